from collections import Counter
from dataclasses import replace
from itertools import pairwise

import pytest
from hypothesis import assume, given
from hypothesis import strategies as st

from ensue.datasets.passages.configurations import PAIR_SPLITS, Configuration, configurations
from ensue.datasets.passages.pairs import NOT_DRAWN, OVER_LIMIT, build_dataset, write_dataset
from ensue.datasets.passages.prompts import REPEATED_ID, REPEATED_PROMPT
from ensue.datasets.passages.settings import PassageSettings
from ensue.errors import EnsueError
from ensue.records.documents import Document
from ensue.records.items import read_items

EVERYTHING = PassageSettings(size="max")


def talk(id, length, text=None):
    return Document.from_paragraphs(id, "", [[f"{text or id} says {at}." for at in range(length)]])


def talks(count, prompts):
    return [talk(f"talk {number}", 20 + 3 * prompts) for number in range(count)]


@st.composite
def corpora(draw):
    """Documents with paragraph breaks, dropped sentences and refrains, and each one's own layout."""
    random = draw(st.randoms(use_true_random=True))
    layouts = {}
    for number in range(draw(st.integers(5, 12))):
        id = f"doc#{number}%23"
        layouts[id] = [
            [
                random.choices([f"{id} {paragraph} {at}.", None, "Yes.", "yes!"], [30, 1, 1, 1])[0]
                for at in range(random.choice([1, 4, 5, 9, 20, 50]))
            ]
            for paragraph in range(random.randint(2, 6))
        ]
    return layouts


@st.composite
def built(draw):
    layouts = draw(corpora())
    settings = PassageSettings(
        size=draw(st.sampled_from(["max", "max", 8, 12, 22])),
        test_size=draw(st.sampled_from([None, None, 4])),
        prompt_length=draw(st.integers(1, 4)),
        distances=draw(st.sampled_from([(-10, -5, 5, 10), (-2, 2), (3,), ()])),
        max_per_document=draw(st.sampled_from([3, 50])),
        seed=draw(st.integers(0, 1000)),
    )
    documents = [Document.from_paragraphs(id, "", paragraphs) for id, paragraphs in layouts.items()]
    try:
        return layouts, documents, build_dataset(documents, "en", settings)
    except EnsueError as error:
        assume("too small" not in str(error))
        raise


def start(item):
    return int(item.id.rpartition("#")[2])


def wording(sentence):
    return sentence.lower().rstrip(".!")


@given(built())
def test_prompts_and_targets_stand_where_their_configuration_says(case):
    layouts, _, dataset = case
    length = dataset.settings.prompt_length
    for (name, _), items in dataset.items.items():
        kind = Configuration.named(name)
        for item in items:
            text = [sentence for paragraph in layouts[item.document] for sentence in paragraph]
            owner = [number for number, paragraph in enumerate(layouts[item.document]) for _ in paragraph]
            first, last = start(item), start(item) + length - 1
            assert item.context == tuple(text[first : last + 1])
            assert first > 0 and owner[first - 1] == owner[last + 1]
            assert None not in text[first - 1 : last + 2]
            distant = {d: (first if d < 0 else last) + d for d in dataset.settings.distances}
            assert all(at >= 0 and text[at] is not None for at in distant.values())
            assert (item.side, item.language) == ("after" if name.startswith("FW") else "before", "en")
            if item.labels == (1,):
                assert item.candidates == (text[last + 1 if item.side == "after" else first - 1],)
                continue
            assert wording(item.candidates[0]) not in map(wording, text[first - 1 : last + 2])
            if kind.distance is not None:
                assert item.candidates == (text[distant[kind.distance]],)


@given(built())
def test_splits_share_no_document_not_even_through_negatives(case):
    layouts, _, dataset = case
    used = {split: {item.document for item in dataset.items["FW_OUT", split]} for split in PAIR_SPLITS}
    assert used["train"].isdisjoint(used["test"])
    for split in PAIR_SPLITS:
        assert len(used[split]) >= 2
        for item in dataset.items["FW_OUT", split] + dataset.items["BW_OUT", split]:
            if item.labels == (0,):
                others = used[split] - {item.document}
                assert any(item.candidates[0] in paragraph for id in others for paragraph in layouts[id])


@given(built())
def test_configurations_share_balanced_distinct_prompts(case):
    _, _, dataset = case
    settings = dataset.settings
    assert len(dataset.items) == 4 * (len(settings.distances) + 1)
    for split, size in zip(PAIR_SPLITS, settings.split_sizes, strict=True):
        items = dataset.items["FW_OUT", split]
        for kind in configurations(settings.distances):
            others = dataset.items[kind.name, split]
            assert [(i.id, i.context, i.labels) for i in others] == [
                (i.id, i.context, i.labels) for i in items
            ]
        assert size in (None, len(items))
        assert Counter(item.labels for item in items) == {(0,): len(items) / 2, (1,): len(items) / 2}
        for document, count in Counter(item.document for item in items).items():
            own = [item for item in items if item.document == document]
            assert count <= min(len(items) / 2, settings.max_per_document)
            assert abs(2 * sum(item.labels[0] for item in own) - count) <= 1
            assert all(b - a >= settings.prompt_length for a, b in pairwise(sorted(map(start, own))))
    both = dataset.items["FW_OUT", "train"] + dataset.items["FW_OUT", "test"]
    assert len({item.context for item in both}) == len({item.id for item in both}) == len(both)


@given(built())
def test_every_sentence_is_in_a_prompt_or_counted_as_lost(case):
    _, documents, dataset = case
    pairs = sum(len(dataset.items["FW_OUT", split]) for split in PAIR_SPLITS)
    prompts = pairs + dataset.drops[NOT_DRAWN] + dataset.drops[OVER_LIMIT]
    lost = sum(count for reason, count in dataset.drops.items() if reason.startswith("sentences"))
    sentences = sum(len(run) for document in documents for run in document.runs)
    assert prompts * dataset.settings.prompt_length + lost == sentences


@given(st.lists(st.integers(0, 12), max_size=14), st.sampled_from([None, 4]))
def test_the_sizes_that_the_too_small_message_offers_are_true(prompts, test_size):
    documents = [talk(f"t{number}", 20 + 3 * count) for number, count in enumerate(prompts)]
    with pytest.raises(EnsueError, match="too small") as refusal:
        build_dataset(documents, "en", PassageSettings(test_size=test_size))
    message = str(refusal.value)
    if sum(count > 0 for count in prompts) < 4:
        assert "It can give 0 pairs: each split needs two documents" in message
        return
    train, test = (
        len(build_dataset(documents, "en", EVERYTHING).items["FW+5", split]) for split in PAIR_SPLITS
    )
    assert f"It can give {train + test} pairs ({train} train, {test} test) with `size: max`" in message
    if offered := [int(part.partition("`")[0]) for part in message.split("`size: ")[2:]]:
        build_dataset(documents, "en", PassageSettings(size=offered[0], test_size=test_size))
        with pytest.raises(EnsueError, match="too small"):
            build_dataset(documents, "en", PassageSettings(size=offered[0] + 2, test_size=test_size))


def test_the_too_small_message_says_where_the_rest_went():
    with pytest.raises(EnsueError) as refusal:
        build_dataset(talks(8, prompts=6), "en", PassageSettings(), {"redirects": 1200})
    assert str(refusal.value).splitlines() == [
        "The corpus is too small for 8,800 pairs (8,000 train, 800 test). "
        "Usable contexts: 48. Documents that have any: 8.",
        "It can give 48 pairs (36 train, 12 test) with `size: max`, or 36 train and 4 test with `size: 40`.",
        "The rest was lost as:",
        "  redirects: 1,200",
        "  sentences too near the start or end of their document: 160",
    ]


def test_the_default_is_the_papers_size_and_configurations():
    dataset = build_dataset(talks(200, prompts=45), "en", PassageSettings())
    names = "FW-10 FW-5 FW+5 FW+10 FW_OUT BW-10 BW-5 BW+5 BW+10 BW_OUT".split()  # noqa: SIM905
    sizes = {(name, split): size for name in names for split, size in (("train", 8000), ("test", 800))}
    assert {key: len(items) for key, items in dataset.items.items()} == sizes


def test_the_shortest_usable_document_has_23_sentences():
    dataset = build_dataset([talk(id, 23) for id in "abcd"] + [talk("e", 22)], "en", EVERYTHING)
    ids = sorted(item.id for split in PAIR_SPLITS for item in dataset.items["BW-10", split])
    assert ids == ["a#10", "b#10", "c#10", "d#10"]


@pytest.mark.parametrize(("name", "offset"), [("FW_OUT", 3), ("BW_OUT", -1)])
def test_foreign_negatives_are_other_prompts_true_targets_each_used_once(name, offset):
    items = build_dataset(talks(40, prompts=4), "en", EVERYTHING).items[name, "train"]
    true_targets = {f"{item.document} says {start(item) + offset}." for item in items}
    negatives = [item.candidates[0] for item in items if item.labels == (0,)]
    assert set(negatives) <= true_targets
    assert len(set(negatives)) == len(negatives)


def test_neither_row_nor_position_tells_the_label():
    items = build_dataset(talks(220, prompts=2), "en", EVERYTHING).items["FW+10", "train"]
    for half in (items[:200], items[::2], [item for item in items if start(item) == 10]):
        assert sum(item.labels[0] for item in half) / len(half) == pytest.approx(0.5, abs=0.1)


def test_a_long_document_gives_no_more_than_the_others_while_they_last():
    dataset = build_dataset([talk("book", 3000), *talks(21, prompts=5)], "en", PassageSettings(size=66))
    assert Counter(item.document for item in dataset.items["FW+5", "train"]).most_common(1)[0][1] <= 4


def test_a_copied_document_cannot_reach_the_other_split():
    original = talk("a", 35)
    shifted = Document.from_paragraphs("shifted", "", [["Hello.", *original.runs[0]]])
    copies = [talk("copy", 35, text="a"), shifted, talk("a", 35, text="same id")]
    dataset = build_dataset([original, *copies, *talks(3, prompts=5)], "en", EVERYTHING)
    assert (dataset.drops[REPEATED_PROMPT], dataset.drops[REPEATED_ID]) == (30, 15)
    assert dataset.items == build_dataset([original, *talks(3, prompts=5)], "en", EVERYTHING).items


def test_line_breaks_within_a_sentence_become_spaces():
    dataset = build_dataset([talk(id, 23, text=f"{id} \r\n too") for id in "abcd"], "en", EVERYTHING)
    item = dataset.items["FW+5", "test"][0]
    assert item.context[0] == f"{item.document} too says 10."


def test_the_seed_alone_decides_the_bytes(tmp_path):
    def written(name, documents, seed):
        write_dataset(tmp_path / name, build_dataset(documents, "en", replace(EVERYTHING, seed=seed)))
        return [path.read_bytes() for path in sorted((tmp_path / name).glob("*/*.jsonl"))]

    documents = talks(8, prompts=4)
    assert written("a", documents, 1) == written("b", documents[::-1], 1) != written("c", documents, 2)
    expected = build_dataset(documents, "en", replace(EVERYTHING, seed=1)).items["FW+10", "test"]
    assert read_items(tmp_path / "a/FW+10/test.jsonl") == expected
