from dataclasses import replace
from pathlib import Path
from types import SimpleNamespace

import pytest
import torch

from ensue.corpora.stories import read_stories
from ensue.errors import EnsueError
from ensue.models.generation.translation import _instruction, translate_stories
from ensue.models.generation.writer import Writer
from ensue.records.items import read_items, write_items
from ensue.sources.checkpoints import fetch_checkpoint
from tiny_writers import counting_stories, kill_during, tiny_translator
from toys import ROOT, cells, plan, record_of

pytestmark = [pytest.mark.slow, pytest.mark.usefixtures("one_thread")]

T5 = "google-t5/t5-small"


def translate(record, stories, language="id", output="out", **changes):
    entry = {"stories": "en", "language": language, "checkpoint": "toy", "precision": "fp32", **changes}
    write_items(Path("in"), stories)
    settings = plan(translations={"new": entry}).translations.translators["new"].settings
    translate_stories(Path("in"), record, settings, "a", Path(output))
    return read_items(Path(output))


def test_t5_translates_english_into_french(elsewhere, caplog):
    fetch_checkpoint(T5, plan().catalogue.sources.manifest["models"][T5], None, Path("t5.json"))
    original = read_stories(ROOT / "resources/demo/stories/en/train.csv", "en")[2]
    [story] = translate(Path("t5.json"), [original], "fr")
    assert story.context[0] == "Priya voulait un chien."
    assert "samedi" in story.context[1] and "chiens" in story.candidates[1]
    assert story == replace(original, context=story.context, candidates=story.candidates, language="fr")
    # Beam search writes only unknown tokens for this one.
    [short] = translate(Path("t5.json"), [replace(original, context=("Ok.",))], "fr")
    assert short.context == ("Ok.",)
    assert "came out unchanged, such as 'Ok.'" in caplog.text
    with pytest.raises(EnsueError, match="translates en to de, en to fr, en to ro, but not en to id"):
        translate(Path("t5.json"), [original], "id")


def test_mbart_reads_one_language_and_writes_another(mbart, elsewhere, monkeypatch):
    seen = []

    def write(writer, inputs, decoding):
        seen.extend(writer.tokenizer.convert_ids_to_tokens([inputs[0][0], *writer._opening(False).values()]))
        texts = writer.tokenizer.batch_decode(inputs, skip_special_tokens=True)
        return [text.upper() for text in texts]

    monkeypatch.setattr(Writer, "write", write)
    stories = counting_stories("en", 5)
    for story, original in zip(translate(mbart, stories), stories, strict=True):
        assert story.context == tuple(map(str.upper, original.context))
        assert story.candidates == tuple(map(str.upper, original.candidates))
    assert seen == ["en_XX", "id_ID"]


def favour(monkeypatch, *tokens):
    """Make the model prefer these tokens to all others, and the first most."""
    set_languages = Writer.set_languages

    def set_and_bias(writer, source, target):
        set_languages(writer, source, target)
        for place, token in enumerate(writer.tokenizer.convert_tokens_to_ids(list(tokens))):
            writer.network.final_logits_bias[0, token] = 100 - 20 * place

    monkeypatch.setattr(Writer, "set_languages", set_and_bias)


@pytest.mark.parametrize("beams", [1, 3])
def test_a_model_that_would_stop_at_once_still_translates(mbart, elsewhere, monkeypatch, beams):
    favour(monkeypatch, "</s>", "▁day")
    original = replace(counting_stories("en", 1)[0], context=("one two", "..."))
    [story] = translate(mbart, [original], beams=beams, check_tokenizer=False)
    assert story.context == ("day", "...")
    assert story.candidates == ("day", "day")


def test_a_sentence_is_never_left_in_its_old_language(mbart, elsewhere, monkeypatch):
    favour(monkeypatch, "</s>", "<unk>")
    with pytest.raises(EnsueError, match="toy writes no word for this sentence of story en-0-0"):
        translate(mbart, counting_stories("en", 1))
    assert not Path("out").exists()


@pytest.mark.skipif(torch.cuda.is_available(), reason="CUDA does not survive a fork")
def test_translation_resumes_after_kill_9(mbart, elsewhere, monkeypatch, caplog):
    monkeypatch.setattr("ensue.models.generation.writer.BATCH_ROWS", 8)
    stories = counting_stories("en", 4)
    undisturbed = translate(mbart, stories, output="undisturbed")
    monkeypatch.setenv("ENSUE_CHECKPOINT_SECONDS", "0")
    kill_during(lambda: translate(mbart, stories), Writer, "write", 3)
    max(Path("results/progress").rglob("*.pt")).write_text("")
    with caplog.at_level("INFO", "ensue"):
        assert translate(mbart, stories) == undisturbed
    assert "Resuming after 4 of" in caplog.text


def test_a_sentence_too_long_for_the_model_is_refused(mbart, elsewhere):
    story = replace(counting_stories("en", 1)[0], context=("day " * 70,))
    with pytest.raises(EnsueError, match=r"Story en-0-0 has a sentence of 72 tokens.*at most 64"):
        translate(mbart, [story])


def test_marian_names_its_languages():
    def instruction(target, **tokenizer):
        settings, network = {"checkpoint": "opus", "language_tokens": {}}, SimpleNamespace(config=None)
        writer = SimpleNamespace(settings=settings, network=network, tokenizer=SimpleNamespace(**tokenizer))
        return _instruction(writer, "en", target)

    assert instruction("fr", supported_language_codes=[">>fra<<", ">>ita<<"]) == ">>fra<< "
    assert instruction("id", source_lang="eng", target_lang="ind") == ""
    with pytest.raises(EnsueError, match="translates id to en, but not en to id"):
        instruction("id", source_lang="id", target_lang="en")


def test_a_translation_takes_the_released_ones_place_as_a_substitute(elsewhere):
    config = {"preset": "paper", "translations": {"id-to-en": {"checkpoint": "some/model"}}}
    cell = cells("cloze/table5", **config)["EN'", "ID", "accuracy"]
    assert cell["status"] == "substitute" and "id translated by some/model" in cell["setup"]
    assert cells("cloze/table5", preset="paper")["EN'", "ID", "accuracy"]["status"] == "faithful"
    files = [f"results/datasets/own-id-to-en/{split}.jsonl" for split in ("train", "dev")]
    assert plan(**config).translations.targets() == files


def test_a_translation_lacks_what_its_original_lacks_and_can_be_translated_again(elsewhere):
    there = {"stories": "en", "language": "fr", "checkpoint": "a"}
    again = {"stories": "fr", "language": "en", "checkpoint": "b"}
    planned = plan(translations={"fr": there, "back": again}, skip=["xstorycloze"])
    back = planned.catalogue.datasets["back"]
    assert back.deviation == "en translated by a; fr translated by b"
    assert "cs.rochester.edu" in back.lacking["test"]
    assert planned.translations.targets() == []


@pytest.mark.parametrize(
    ("name", "entry", "message"),
    [
        ("new", {"stories": "idd"}, "no stories are called 'idd'. Did you mean 'id'"),
        ("new", {"language": "ID"}, "in 'ID' already"),
        ("new", {"language": False}, "put it in quotes"),
        ("new", {"beam": 2}, "Did you mean 'beams'"),
        ("en", {}, "another dataset has this name"),
        ("own-new", {}, "are Ensue's"),
        ("id-to-en", {}, "this name is for `id` in 'en'"),
    ],
)
def test_bad_entries(elsewhere, name, entry, message):
    with pytest.raises(EnsueError, match=message):
        plan(translations={name: {"stories": "id", "language": "fr", "checkpoint": "a", **entry}})


@pytest.mark.filterwarnings("ignore:Recommended")
@pytest.mark.parametrize("beams", [1, 2])
@pytest.mark.parametrize(
    ("family", "read", "written"),
    [("marian", ">>fra<<", None), ("m2m_100", "__en__", "__fr__"), ("nllb", "eng_Latn", "fra_Latn")],
)
def test_each_family_is_told_its_languages(elsewhere, monkeypatch, family, read, written, beams):
    folder, seen, write = tiny_translator(elsewhere, family), [], Writer.write

    def spy(writer, inputs, decoding):
        token, generate = writer.tokenizer.convert_ids_to_tokens, writer.network.generate
        writer.network.generate = lambda **given: seen.append(generate(**given)) or seen[-1]
        texts = write(writer, inputs, {**decoding, "max_tokens": 5})
        assert token(inputs[0][0]) == read and written in (None, token(seen[0][0, 1].item()))
        # A random model may write nothing but its language token.
        return [f"{text} fin" for text in texts]

    monkeypatch.setattr(Writer, "write", spy)
    [story] = translate(record_of(folder), counting_stories("en", 1), "fr", beams=beams)
    assert len(seen) == 1 and story.language == "fr"
    assert not any(mark in " ".join(story.context) for mark in ("__", "_Latn"))
