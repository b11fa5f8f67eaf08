"""The coherence measure. All texts here are model-written or drawn at random."""

import json
import shutil
import textwrap
from itertools import chain, islice
from pathlib import Path
from statistics import fmean

import numpy as np
import pandas as pd
import pytest

import ensue
import in_process
import rated_texts
from ensue.cli import main
from ensue.corpora.text_sentences import text_of_sentences
from ensue.direct import coherence as direct
from ensue.errors import EnsueError
from ensue.models.coherence import ENCODER, HEADS_FILE
from ensue.models.coherence.damage import examples
from ensue.models.coherence.heads import SHIPPED, heads_for, read_heads
from ensue.models.coherence.repetition import repeated_shares
from ensue.models.coherence.spelling import plain_spelling
from ensue.models.coherence.states import TextEncoder
from ensue.models.run_folders import new_scorer
from ensue.models.scorer import Assets
from ensue.models.scorers import KINDS
from ensue.sources.checkpoints import fetch_checkpoint
from tiny_measure import documents, sentences, tiny_measure, write_corpus

pytestmark = pytest.mark.usefixtures("one_thread")

STORY = [
    "Maria missed the last bus on Friday night.",
    "She had no money for a taxi, so she decided to walk home.",
    "The road was dark, and it soon began to rain.",
    "By the time she reached her door, she was soaked.",
    "She promised herself that she would leave earlier next time.",
]


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    return tiny_measure(tmp_path_factory.mktemp("measure"))


@pytest.fixture
def tiny(folder, monkeypatch, elsewhere):
    monkeypatch.setattr(direct, "ENCODER", str(folder))


def scores(*texts):
    return list(ensue.coherence([" ".join(text) for text in texts])["score"])


def printed(capsys, *arguments):
    assert main(["coherence", *arguments]) == 0
    return [json.loads(line) for line in capsys.readouterr().out.splitlines()]


def test_a_row_has_the_id_the_score_and_each_sentence(tiny):
    frame = ensue.coherence(pd.Series({"story": " ".join(STORY), "line": "One sentence alone"}))
    assert list(frame.columns) == ["id", "score", "sentences"]
    assert list(frame["id"]) == ["story", "line"]
    assert [each["text"] for each in frame["sentences"][0]] == STORY
    assert frame["sentences"][1] == [
        {"text": "One sentence alone", "score": pytest.approx(frame["score"][1])}
    ]
    assert all(0 < score < 1 for score in frame["score"])


def test_a_score_does_not_depend_on_the_other_texts(tiny):
    assert scores(sentences(30), STORY, STORY[:1])[1] == scores(STORY)[0]


@pytest.mark.parametrize("seed", range(3))
def test_repeating_a_sentence_or_the_text_lowers_the_score(tiny, seed):
    text = sentences(4, seed)
    repeated = [[*text[:at], text[copied], *text[at:]] for at in range(1, 5) for copied in range(at)]
    plain, *others = scores(text, text * 2, [*text, text[0].upper()], *repeated)
    assert max(others) < plain


def test_a_phrase_counts_as_repeated_within_a_sentence_and_near_it():
    assert repeated_shares(["She went home early.", "So she went home."]) == [0, 0.5]
    assert repeated_shares(["go on and go on and go on"]) == [0.5]
    assert repeated_shares(["She went home.", *["No."] * 8, "She went home again."])[-1] == 0


def test_a_text_longer_than_the_window_is_read_to_its_end(tiny):
    text = sentences(80)
    first, second = ensue.coherence([" ".join([*text, last]) for last in STORY[:2]])["sentences"]
    assert [each["text"] for each in first] == [*text, STORY[0]]
    assert first[0] == second[0]
    assert first[-1]["score"] != second[-1]["score"]
    unpunctuated = " ".join(text).replace(".", "").lower()
    assert len(set(scores([unpunctuated, "good"], [unpunctuated, "bad"]))) == 2


def test_each_token_keeps_its_own_state_across_windows(folder, monkeypatch):
    encoder = TextEncoder(folder, "fp32")
    monkeypatch.setattr(encoder, "_encode", np.array)
    for length in (1, 126, 127, 500):
        tokens = list(range(length))
        assert list(encoder._token_states([tokens, [7], tokens])) == [*tokens, 7, *tokens]


def test_tokenised_text_is_spelt_as_typed_text_is():
    typed = "He said, “I don’t want Tom’s $5 (or 10%).”"
    tokenised = "he said , `` I do n't want Tom 's $ 5 -LRB- or 10 % -RRB- . ''"
    assert (
        plain_spelling(tokenised) == plain_spelling(typed) == "He said, \"I don't want Tom's $5 (or 10%).\""
    )


def test_lower_cased_and_tokenised_text_has_the_same_sentences(tiny):
    text = " ".join(STORY).lower().replace(".", " .").replace(",", " ,")
    assert scores([text]) == scores(STORY)


@pytest.mark.parametrize("text", ["", " \n", "... ?", None, float("nan"), "essay.txt"])
def test_what_is_no_text_is_refused(tiny, text):
    with pytest.raises(EnsueError, match=r"no words|no string|file's name"):
        ensue.coherence([" ".join(STORY), text])


def test_all_of_a_string_is_scored(tiny):
    [found] = ensue.coherence("My Day\n\nI use <b> tags.\n\nAnd then")["sentences"]
    assert [each["text"] for each in found] == ["My Day", "I use <b> tags.", "And then"]


def test_a_file_scores_the_same_however_it_was_saved(tiny, capsys):
    text = " ".join(STORY)
    Path("texts").mkdir()
    saved = {
        "plain.txt": text.encode(),
        "windows.txt": textwrap.fill(text, 40).replace("\n", "\r\n").encode("utf-8-sig"),
        "wide.txt": "\n\n".join(["A wet night", *STORY]).encode("utf-16"),
        "marked.md": f"# A wet night\n\n{text.replace('dark', '**dark**')}\n".encode(),
    }
    for name, content in saved.items():
        Path("texts", name).write_bytes(content)
    lines = printed(capsys, "texts", "--language", "en")
    assert [line["id"] for line in lines] == [f"texts/{name}" for name in sorted(saved)]
    assert {line["score"] for line in lines} == set(scores(STORY))


def test_an_unfinished_sentence_is_scored_and_a_list_is_named(tiny, capsys, caplog):
    Path("cut.md").write_text(f"- Buy milk.\n\n{STORY[0]}\n\nAnd then she")
    [line] = printed(capsys, "cut.md")
    assert [each["text"] for each in line["sentences"]] == [STORY[0], "And then she"]
    assert "Buy milk." in caplog.text


@pytest.mark.parametrize(("name", "fault"), [("empty.txt", "no words"), ("texts.csv", "is a table")])
def test_a_bad_file_stops_the_command_before_any_score(tiny, capsys, name, fault):
    Path("good.txt").write_text(STORY[0])
    Path(name).write_text("")
    assert main(["coherence", "good.txt", name]) == 1
    output = capsys.readouterr()
    assert not output.out
    assert fault in output.err


def test_a_table_gives_the_same_scores_and_can_learn_the_ratings(tiny, folder):
    rows = rated_texts.rows(sources=12)
    for row in rows:
        own = sentences(3, row["Key"])
        row["Essay"] = " ".join(own + own[:1] * row["R1"])
    entry = {"kind": "coherence", "checkpoint": str(folder)}
    models = {"plain": entry, "learnt": {**entry, "learn_ratings": True}}
    config = rated_texts.config(rows, models, path="essays.csv", train="dev", test="test")
    config["texts"]["essays"]["columns"] = {**rated_texts.COLUMNS, "split": "part"}
    cells = in_process.table(config, "essays/table")
    values = {row: float(cell["value"]) for (row, _, metric), cell in cells.items() if metric == "spearman"}
    # Here the raters reward copies, which only the head that learns from them can know.
    assert values["plain"] < 0 < 0.5 < values["learnt"]
    [file] = Path("results/runs").glob("plain-*/*/*/predictions/*.jsonl")
    line = json.loads(file.read_text().splitlines()[0])
    [row] = ensue.coherence(line["candidate"]).to_dict("records")
    assert (line["score"], line["sentences"]) == (row["score"], row["sentences"])


def test_a_pair_is_scored_as_one_text_in_reading_order(tiny, folder):
    fetch_checkpoint(str(folder), {}, None, Path("record.json"))
    settings = {"kind": "coherence", "checkpoint": str(folder), "precision": "auto", "learn_ratings": False}
    scorer = new_scorer(settings, Assets(checkpoint=[Path("record.json")]), 0)
    after = ensue.Item("a", tuple(STORY[:2]), (STORY[2],), (1,), "d", "en")
    before = ensue.Item("b", tuple(STORY[1:3]), (STORY[0],), (1,), "d", "en", "before")
    assert scorer.score([after, before]) == [tuple(scores(STORY[:3]))] * 2
    assert scorer.score([text_of_sentences("c", ["...", "!"], "d", "en")]) == [(0.0,)]


def test_damage_is_labelled_where_it_was_done():
    for whole, shuffled, other in examples(documents(), 24):
        assert [whole.sentences[place] for place in shuffled.places] == list(shuffled.sentences)
        assert shuffled.sentences != whole.sentences
        for sentence, original, spans in zip(other.sentences, whole.sentences, other.garbled, strict=False):
            assert bool(spans) == (sentence != original)


def test_the_workflow_learns_heads_apart_from_the_test_texts(elsewhere, folder):
    shutil.copytree(folder, "encoder", ignore=shutil.ignore_patterns(HEADS_FILE))
    with pytest.raises(EnsueError, match="comes with heads for"):
        heads_for("./encoder", Path("encoder"))
    rows = rated_texts.rows()
    rows[0]["Essay"] = next(each for run in documents()[0].runs for each in run if len(each.split()) >= 8)
    text = {"path": write_corpus("corpus"), "language": "en", "passages": 20, "credit": "drawn at random"}
    measure = {"checkpoint": "./encoder", "texts": [text], "passages": 18, "apart_from": ["essays"]}
    target = Path("results/measure", HEADS_FILE)
    in_process.build({**rated_texts.config(rows), "measure": measure}, str(target))
    [account] = json.loads(target.read_text())["texts"]
    assert (account["documents"], account["documents_left_out"], account["passages"]) == (5, 1, 18)
    assert len(read_heads(target).order.weights) == 3 * 32


def test_the_shipped_heads_are_for_the_pinned_default_encoder():
    assert KINDS["coherence"]["settings"]["checkpoint"]["default"] == ENCODER
    assert json.loads(SHIPPED.read_text("utf-8"))["encoder"].startswith(f"{ENCODER}@")


@pytest.mark.slow
def test_the_real_measure_finds_damage():
    intruded = [*STORY[:2], "Copper is mined in large open pits in northern Chile.", *STORY[2:]]
    shuffled = [STORY[at] for at in (3, 0, 4, 2, 1)]
    frame = ensue.coherence([" ".join(text) for text in (STORY, intruded, shuffled)])
    whole, with_intruder, out_of_order = frame["score"]
    assert whole > max(with_intruder, out_of_order)
    assert min(frame["sentences"][1], key=lambda each: each["score"])["text"] == intruded[2]


@pytest.mark.slow
def test_a_longer_excerpt_scores_no_higher_on_average(samples):
    reading = ensue.Reading(ensue.Segmenter("en"))
    gains = []
    for talk in islice(ensue.document_reader("text")(samples / "talks_en_300.zip", reading), 14, 22):
        excerpt = list(chain(*talk.runs))[20:29]
        long, *short = scores(excerpt, excerpt[:3], excerpt[3:6], excerpt[6:])
        gains.append(long - fmean(short))
    # Eight excerpts give a mean with a standard error of about 0.01.
    assert fmean(gains) < 0.02
