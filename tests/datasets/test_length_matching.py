import random
from collections import Counter
from dataclasses import replace
from statistics import fmean

import pytest

from ensue.datasets.passages.configurations import configurations
from ensue.datasets.passages.pairs import build_dataset
from ensue.datasets.passages.settings import PassageSettings
from ensue.datasets.samplers.length_matched import wrong_endings
from ensue.errors import EnsueError
from ensue.records.documents import Document
from toys import stories


def corpus():
    rng = random.Random(0)
    return {f"d{d}": [f"d{d} s{s} {'la ' * rng.randrange(40)}end." for s in range(50)] for d in range(30)}


@pytest.mark.parametrize("configuration", configurations(), ids=lambda each: each.name)
def test_matched_negatives_are_nearer_in_length_and_stay_near_their_distance(configuration):
    texts = corpus()
    documents = [Document.from_paragraphs(id, "", [sentences]) for id, sentences in texts.items()]
    gaps = {}
    for negatives in ("exact", "length_matched"):
        dataset = build_dataset(documents, "en", PassageSettings(size="max", negatives=negatives))
        wrong = [item for item in dataset.items[configuration.name, "train"] if not item.labels[0]]
        differences = []
        for item in wrong:
            own, (target,) = texts[item.document], item.candidates
            first = own.index(item.context[0])
            differences.append(abs(len(target) - len(own[first + 3 if item.side == "after" else first - 1])))
            if (distance := configuration.distance) is None:
                assert target not in own
            else:
                assert abs(own.index(target) - (first if distance < 0 else first + 2) - distance) <= 2
        gaps[negatives] = fmean(differences)
    assert gaps["length_matched"] < gaps["exact"] / 2


def test_a_default_size_shrinks_to_what_there_is():
    documents = [Document.from_paragraphs(id, "", [sentences]) for id, sentences in corpus().items()]
    shrunk = build_dataset(documents, "en", PassageSettings(shrink=True))
    assert shrunk.items == build_dataset(documents, "en", PassageSettings(size="max")).items


def test_every_ending_is_as_often_right_as_wrong():
    rng = random.Random(0)
    given = [
        replace(story, candidates=(f"{n} {'x' * rng.randrange(60)}",), labels=(1,))
        for n, story in enumerate(stories(200))
    ]
    matched = wrong_endings(given)
    right, wrong = zip(*(story.candidates for story in matched), strict=True)
    assert right == tuple(story.candidates[0] for story in given)
    assert Counter(right) == Counter(wrong)
    assert all(a != b and abs(len(a) - len(b)) <= 3 for a, b in zip(right, wrong, strict=True))


def test_one_story_has_no_ending_to_borrow():
    with pytest.raises(EnsueError, match="two stories with different endings"):
        wrong_endings(stories(1))
