from dataclasses import replace

import pytest

import planted
from ensue.datasets.leaks import check_leaks, left_out, refuse_leaks
from ensue.errors import EnsueError
from ensue.records.items import write_items
from planted import edited
from toys import ROOT, stories

STORIES, OTHERS = planted.items(40, 0), planted.items(20, 1)
STOCK = (
    "This talk was given to a local audience at an open event.",
    "Thank you all so much for coming here tonight.",
)


@pytest.fixture
def check(tmp_path):
    def leaked(trained, tested, test_folder="other", id_files=(), **options):
        train, test = tmp_path / "mine/train.jsonl", tmp_path / test_folder / "test.jsonl"
        write_items(train, trained)
        write_items(test, tested)
        check_leaks([train], id_files, test, tmp_path / "apart.json", **options)
        return left_out([tmp_path / "apart.json"])

    return leaked


def numbered(items, language="en"):
    return [replace(story, document=f"s{n}", language=language) for n, story in enumerate(items)]


def talks(count, seed):
    """Pairs whose sentences are long enough to tell."""
    pairs = planted.items(count, seed, pairs=True)
    return [replace(pair, context=tuple(f"{text} {text}" for text in pair.context)) for pair in pairs]


def test_a_few_copies_edits_and_twins_are_left_out(check, tmp_path):
    copy = replace(OTHERS[0], context=tuple(f"{text.upper()}!" for text in STORIES[0].context))
    twin = replace(OTHERS[1], candidates=STORIES[1].candidates, labels=STORIES[1].labels[::-1])
    assert check(STORIES, [copy, twin, edited(STORIES[2]), *OTHERS[2:]]) == {"1-0", "1-1", "new 0-2"}
    with pytest.raises(EnsueError, match="3 test items are in the training data"):
        refuse_leaks([tmp_path / "apart.json"])


def test_a_test_set_of_edited_training_stories_is_refused(check):
    with pytest.raises(EnsueError, match="40 of the 40 test items of other leak from what mine trains on"):
        check(STORIES, list(map(edited, STORIES)))


@pytest.mark.parametrize(("passages", "questions"), [(4, 25), (8, 21), (60, 25)])
def test_an_edited_passage_leaks_however_many_questions_it_has(check, passages, questions):
    trained = planted.questions(passages, questions)
    with pytest.raises(EnsueError, match=f"{passages} of the {passages} test items"):
        check(trained, list(map(edited, trained[::questions])))


def test_a_rewritten_story_leaks_through_its_endings(check):
    rewritten = replace(OTHERS[0], candidates=STORIES[0].candidates, labels=STORIES[0].labels)
    assert check(STORIES, [rewritten, *OTHERS[1:]]) == {"1-0"}


@pytest.mark.parametrize("folder", ["mine", "other"])
def test_pairs_whose_train_and_test_are_one_file_are_refused(check, folder):
    pairs = planted.items(40, 0, pairs=True)
    with pytest.raises(EnsueError, match="40 of the 40 test items"):
        check(pairs, pairs, folder)


def test_short_stories_of_a_few_stock_words_are_no_copies_of_each_other(check):
    items = [*stories(24), *stories(8, seed=1), *stories(20, seed=2)]
    short = [replace(story, context=story.context[-2:]) for story in items]
    assert check(short[:32], short[32:]) == set()


def test_a_clean_check_leaves_the_record_of_earlier_releases(check, tmp_path):
    assert check(STORIES, OTHERS) == set()
    assert "left_out" not in (tmp_path / "apart.json").read_text()


def test_row_numbers_count_only_where_the_texts_cannot_be_compared(check):
    trained, tested = numbered(STORIES), numbered(OTHERS, "sw")
    assert check(trained, numbered(OTHERS)) == set()
    assert check(trained, tested, search=lambda *_: set(), is_search_reliable=True) == set()
    with pytest.raises(EnsueError, match="20 have the id of a training story"):
        check(trained, tested)


def test_a_few_translations_are_refused_where_the_search_misses_most(check):
    found = {"search": lambda *_: {0, 1, 2}}
    assert check(STORIES, OTHERS, **found, is_search_reliable=True) == {"1-0", "1-1", "1-2"}
    with pytest.raises(EnsueError, match="3 translate a training item"):
        check(STORIES, OTHERS, **found)


def test_a_document_in_both_splits_of_one_dataset_is_left_out(check):
    pairs = planted.items(80, 0, pairs=True)
    assert check(pairs[:42], pairs[42:], "mine") == {"0-42", "0-43"}
    assert check(pairs[:42], pairs[42:], "other") == set()


def test_a_talk_that_two_corpora_cut_differently_is_left_out_whole(check):
    trained, tested = talks(40, 0), talks(40, 1)
    for at in (0, 1):
        tested[at] = replace(tested[at], context=(*tested[at].context, trained[at].context[0]))
    assert check(trained, tested) == {"1-0", "1-1", "1-2", "1-3"}


def test_stock_sentences_are_no_leak(check):
    def opened_alike(items):
        return [replace(item, context=(*STOCK, *item.context)) for item in items]

    def closed_alike(pairs):
        return [replace(pair, context=STOCK) if at % 4 == 0 else pair for at, pair in enumerate(pairs)]

    assert check(opened_alike(STORIES), opened_alike(OTHERS)) == set()
    assert check(closed_alike(talks(16, 0)), closed_alike(talks(8, 1))) == set()


def test_xstorycloze_is_no_test_for_the_translated_english_stories(check):
    listed = ROOT / "resources/english_split.csv"
    assert check(STORIES, OTHERS, id_files=[listed]) == set()
    known = listed.read_text().splitlines()[1].split(",")[0]
    with pytest.raises(EnsueError, match=f"1 have the id of a training story, such as '{known}'"):
        check(STORIES, [replace(OTHERS[0], id=known, document=known), *OTHERS[1:]], id_files=[listed])
