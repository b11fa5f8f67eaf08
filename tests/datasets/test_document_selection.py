import tracemalloc
from unittest.mock import patch

import pytest
from hypothesis import given
from hypothesis import strategies as st

from ensue.corpora.reading import Reading
from ensue.corpora.segmentation import Segmenter
from ensue.datasets.passages import document_selection
from ensue.datasets.passages.document_selection import NO_PROMPT, NOT_SAMPLED, ONLY_REPEATS, select_documents
from ensue.datasets.passages.pairs import build_dataset
from ensue.datasets.passages.prompts import NEAR_EDGE
from ensue.datasets.passages.settings import PassageSettings
from ensue.errors import EnsueError
from ensue.records.documents import Document


def talk(number, prompts=1, text=None):
    sentences = [f"{text or number} says {at}." for at in range(20 + 3 * prompts)]
    return Document.from_paragraphs(str(number), "", [sentences])


def select(documents, order="file", **settings):
    def read():
        reading.facts["order"] = order
        try:
            yield from documents
        finally:
            reading.facts["closed"] = "yes"

    reading = Reading(Segmenter("en"))
    reader = read()
    selected = select_documents(reader, reading, PassageSettings(**settings))
    assert reading.facts["closed"] == "yes"
    return selected, reading.drops


def test_a_reader_in_random_order_is_closed_as_soon_as_there_is_enough():
    documents = map(talk, range(1000))
    selected, _ = select(documents, "random", size=22)
    assert [document.id for document in selected] == [str(number) for number in range(22)]
    assert next(documents).id == "22"


def test_copies_do_not_count_towards_enough():
    copies = [talk(number, text="same") for number in range(30)]
    selected, drops = select([*copies, *map(talk, range(30, 99))], "random", size=22)
    assert (len(selected), drops[ONLY_REPEATS]) == (22, 29)


def test_any_other_reader_is_sampled_from_end_to_end():
    selected, drops = select(map(talk, range(1200)), size=110, usual_per_document=1)
    assert (len(selected), drops[NOT_SAMPLED]) == (110, 1090)
    assert {int(document.id) // 120 for document in selected} == set(range(10))
    assert selected != select(map(talk, range(1200)), size=110, usual_per_document=1, seed=1)[0]


def test_memory_does_not_grow_with_the_corpus():
    def peak(count):
        tracemalloc.start()
        try:
            select(map(talk, range(count)), size=22)
            return tracemalloc.get_traced_memory()[1]
        finally:
            tracemalloc.stop()

    with patch.object(document_selection, "BATCH", 50):
        assert peak(1500) < 1.5 * peak(150)


@given(
    prompts=st.lists(st.integers(0, 14), min_size=4, max_size=90),
    size=st.sampled_from([4, 22, 40, 100]),
    test_size=st.sampled_from([None, 0.4]),
    order=st.sampled_from(["random", "file"]),
    seed=st.integers(0, 99),
)
def test_selection_never_makes_a_corpus_too_small(prompts, size, test_size, order, seed):
    documents = [talk(number, count) for number, count in enumerate(prompts)]
    settings = {"size": size, "test_size": test_size and 2 * round(size * test_size / 2), "seed": seed}
    selected, drops = select(documents, order, **settings)
    try:
        build_dataset(selected, "en", PassageSettings(**settings))
    except EnsueError:
        assert len(selected) + drops[NO_PROMPT] == len(documents)


@given(st.permutations(range(60)), st.integers(1, 70))
def test_the_sample_depends_on_neither_order_nor_batches(numbers, batch):
    expected = select((talk(number, number % 3) for number in range(60)), size=12)
    with patch.object(document_selection, "BATCH", batch):
        assert select((talk(number, number % 3) for number in numbers), size=12) == expected


@pytest.mark.parametrize("order", ["random", "file"])
def test_max_keeps_every_document_with_a_prompt_and_counts_losses_once(order):
    selected, drops = select([talk(number, number % 2) for number in range(10)], order, size="max")
    assert sorted(document.id for document in selected) == ["1", "3", "5", "7", "9"]
    dataset = build_dataset(selected, "en", PassageSettings(size="max"), drops)
    assert (dataset.drops[NO_PROMPT], dataset.drops[NEAR_EDGE]) == (5, 200)


def test_an_empty_corpus_is_too_small():
    selected, drops = select([])
    with pytest.raises(EnsueError, match="It can give 0 pairs"):
        build_dataset(selected, "en", PassageSettings(), drops)
