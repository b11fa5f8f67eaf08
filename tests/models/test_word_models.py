import gzip
import sys
from dataclasses import replace

import numpy as np
import pytest
from gensim.models.fasttext import FastText, save_facebook_model

from ensue.corpora.stories import read_stories
from ensue.datasets.derived import shorten
from ensue.errors import EnsueError
from ensue.metrics.accuracy import accuracy
from ensue.models.run_folders import new_scorer
from ensue.models.scorer import Assets
from ensue.models.vector_training import train_vectors
from ensue.models.word_vectors import pick_vectors, read_vectors
from ensue.records.items import Item, write_items
from ensue.records.predictions import predictions_of
from toys import FILLERS, settings, stories

pytestmark = pytest.mark.slow

VEC = b"4 2\ngood 1 0 \nbad -1 0 \nday 0 1 \nunused 5 5 \n"
TEXT = "\n".join([*FILLERS, "Good day.", "A bad day."] * 20)


@pytest.fixture
def pick(tmp_path):
    def pick(name, content=None):
        if content is not None:
            (tmp_path / name).write_bytes(content)
        write_items(tmp_path / "items", stories(20))
        pick_vectors(tmp_path / name, [tmp_path / "items"], tmp_path / "picked.npz")
        return {word: vector.tolist() for word, vector in read_vectors([tmp_path / "picked.npz"]).items()}

    return pick


@pytest.fixture(params=["fasttext", "gensim"])
def library(request, monkeypatch):
    pytest.importorskip(request.param)
    if request.param == "gensim":
        monkeypatch.setitem(sys.modules, "fasttext", None)


def story(context, *candidates):
    return Item("a", (context,), candidates, (1, 0), "a", "xx")


@pytest.mark.parametrize(
    ("name", "content"),
    [
        ("a.vec", VEC),
        ("a.vec.gz", gzip.compress(VEC)),
        ("a.vec", b"\xef\xbb\xbf" + VEC.replace(b" \n", b"\r\n") + b"\r\n"),
    ],
)
def test_only_the_words_needed_are_kept(pick, name, content):
    assert pick(name, content) == {"good": [1, 0], "bad": [-1, 0], "day": [0, 1]}


@pytest.mark.parametrize(
    ("name", "content", "message"),
    [
        ("a.vec.gz", gzip.compress(VEC)[:-12], "cut short"),
        ("a.vec", VEC[:-12], "announces 4 words and holds 3"),
        ("a.vec", VEC[:-4], "mid-line"),
        ("a.vec", b"<html>Not found</html>", "line 1: not a fastText"),
        ("a.vec", VEC.replace(b"bad -1 0", b"bad -1"), "line 3: not a fastText"),
        ("a.vec", b"1 2\nlain 1 1\n", "none of the words"),
    ],
)
def test_bad_vectors_are_named(pick, name, content, message):
    with pytest.raises(EnsueError, match=message):
        pick(name, content)


def test_a_bin_gives_the_vectors_of_its_own_words_unless_it_is_damaged(pick, tmp_path, library):
    model = FastText([["good", "day"]] * 20, vector_size=4, bucket=50, workers=1)
    save_facebook_model(model, str(tmp_path / "a.bin"))
    assert pick("a.bin") == {word: pytest.approx(model.wv[word], abs=1e-6) for word in ("good", "day")}
    for content in (b"", VEC * 9, (tmp_path / "a.bin").read_bytes()[:95]):
        with pytest.raises(EnsueError, match="not a fastText model"):
            pick("b.bin", content)


def test_both_libraries_read_fasttexts_own_bin_alike(pick, tmp_path, monkeypatch):
    fasttext = pytest.importorskip("fasttext")
    (tmp_path / "text").write_text("good day\n" * 20)
    model = fasttext.train_unsupervised(str(tmp_path / "text"), dim=4, bucket=50, thread=1, verbose=0)
    model.save_model(str(tmp_path / "a.bin"))
    assert pick("a.bin") == {word: model[word].tolist() for word in ("good", "day")}
    monkeypatch.setitem(sys.modules, "fasttext", None)
    assert pick("a.bin") == {word: pytest.approx(model[word], abs=1e-6) for word in ("good", "day")}


def test_trained_vectors_are_the_same_every_time(pick, tmp_path, library):
    (tmp_path / "text.gz").write_bytes(gzip.compress(TEXT.encode()))
    for name in ("a.vec", "b.vec"):
        train_vectors([tmp_path / "text.gz"], {"dimensions": 8, "epochs": 2, "min_count": 1}, tmp_path / name)
    assert pick("a.vec") == pick("b.vec")
    assert len(pick("a.vec")["good"]) == 8


@pytest.mark.parametrize("text", ["", "rare words"])
def test_too_little_text_for_vectors_is_an_error(tmp_path, library, text):
    (tmp_path / "text").write_text(text)
    with pytest.raises(EnsueError, match="could not learn from"):
        train_vectors([tmp_path / "text"], {"dimensions": 8, "epochs": 2, "min_count": 5}, tmp_path / "a.vec")


def test_cosine_ignores_unknown_words(pick, tmp_path):
    pick("a.vec", VEC)
    scorer = new_scorer(settings("cosine"), Assets(vectors=[tmp_path / "picked.npz"]), 0)
    assert scorer.score([story("Good day lain", "GOOD lain", "lain")]) == [pytest.approx((np.sqrt(0.5), 0))]


def test_the_bilstm_learns_and_a_saved_one_scores_the_same(pick, tmp_path):
    pick("a.vec", VEC)
    small = settings("bilstm", hidden=8, epochs=5)
    trained, loaded = (new_scorer(small, Assets(vectors=[tmp_path / "picked.npz"]), 1) for _ in range(2))
    trained.fit(stories(60), stories(20, seed=1))
    test = [*stories(20, seed=2), replace(stories(1)[0], context=())]
    assert accuracy(predictions_of(test, trained.score(test))) >= 90
    trained.save(tmp_path)
    loaded.load(tmp_path)
    assert loaded.score(test) == trained.score(test)
    assert loaded.score(test[:1]) == [pytest.approx(loaded.score(test)[0], abs=1e-5)]


def test_overlap_reads_any_script():
    scorer = new_scorer(settings("overlap"), Assets(), 0)
    assert scorer.score([story("Año, мир!", "МИР", "aço")]) == [pytest.approx((2 / 3, 0))]


@pytest.mark.parametrize(("sentences", "paper"), [(1, 40.2), (2, 49.5), (3, 52.9), (4, 52.8)])
def test_overlap_gives_the_papers_column(mirror, sentences, paper):
    test = [shorten(each, sentences) for each in read_stories(mirror / "indocloze/data_id/test.csv", "id")]
    scores = new_scorer(settings("overlap"), Assets(), 0).score(test)
    assert accuracy(predictions_of(test, scores)) == pytest.approx(paper, abs=0.15)


def small_bilstm(tmp_path, items, **changes):
    chosen = settings("bilstm", hidden=4, epochs=10, **changes)
    scorer = new_scorer(chosen, Assets(vectors=[tmp_path / "picked.npz"]), 1)
    scorer.fit(items, [])
    return scorer


def test_the_bilstm_leaves_out_punctuation_if_asked(pick, tmp_path):
    pick("a.vec", VEC)
    items = [story("Good, good day!", "bad.", "?")]
    assert small_bilstm(tmp_path, items).words == ["!", ",", ".", "?", "bad", "day", "good"]
    assert small_bilstm(tmp_path, items, punctuation=False).words == ["?", "bad", "day", "good"]


def test_the_bilstms_penalty_shrinks_only_its_recurrent_weights(pick, tmp_path):
    pick("a.vec", VEC)
    free, held = (small_bilstm(tmp_path, stories(40), recurrent_l2=l2).network for l2 in (0, 0.2))
    for name, weights in held.named_parameters():
        if ".weight_" in name:
            assert (weights.norm() < 0.4 * free.get_parameter(name).norm()) == ("_hh_" in name)
