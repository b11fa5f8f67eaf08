from dataclasses import replace

import pytest

from ensue.datasets.derived import sample, shorten
from ensue.datasets.stories.files import build_split, shuffle_candidates
from ensue.errors import EnsueError
from ensue.records.items import read_items
from toys import ROOT, pairs, stories

VALIDATION = "storycloze/cloze_test_val__spring2016 - cloze_test_ALL_val.csv"
ENGLISH_SPLIT = [ROOT / "resources/english_split.csv"]
DEMO = ROOT / "resources/demo/stories/en/dev.csv"


def test_shuffling_keeps_the_right_ending_and_forgets_the_files_order():
    right_first = [replace(story, candidates=("yes", "no"), labels=(1, 0)) for story in stories(200)]
    shuffled = list(map(shuffle_candidates, right_first))
    assert all(story.candidates[story.labels.index(1)] == "yes" for story in shuffled)
    assert 80 < sum(story.labels[0] for story in shuffled) < 120
    assert shuffled == [
        shuffle_candidates(replace(s, candidates=("no", "yes"), labels=(0, 1))) for s in right_first
    ]


@pytest.mark.parametrize(
    ("side", "kept", "context"),
    [("after", 0, ""), ("after", 2, "cd"), ("after", 9, "abcd"), ("before", 2, "ab")],
)
def test_a_shorter_context_is_the_part_nearest_the_candidate(side, kept, context):
    assert shorten(replace(stories(1)[0], context=tuple("abcd"), side=side), kept).context == tuple(context)


def test_a_sample_is_balanced_whatever_the_files_order():
    items = pairs(200)
    drawn = sample(sorted(items, key=lambda item: item.labels), 40)
    assert sum(item.labels[0] for item in drawn) == 20
    assert drawn == sample(items, 40)
    assert len(sample(items, 500)) == 200


def test_another_file_under_the_official_name_is_refused(tmp_path):
    with pytest.raises(EnsueError, match="lacks 188 of the 188 dev stories"):
        build_split(DEMO, ENGLISH_SPLIT, "dev", {"language": "en"}, tmp_path / "out")
    with pytest.raises(EnsueError, match=r"10 stories in .* are not those of the released test set"):
        build_split(DEMO, [], "test", {"language": "en", "ids_digest": "other"}, tmp_path / "out")


def test_the_english_split_has_the_papers_sizes(mirror, tmp_path):
    ids = []
    for split in ("train", "dev"):
        build_split(mirror / VALIDATION, ENGLISH_SPLIT, split, {"language": "en"}, tmp_path / split)
        ids.append({story.id for story in read_items(tmp_path / split)})
    assert (len(ids[0]), len(ids[1]), ids[0] & ids[1]) == (1683, 188, set())
