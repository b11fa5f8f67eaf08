import json
import subprocess
import sys
from pathlib import Path

import pytest

from ensue.corpora.sheets import SheetError
from ensue.corpora.stories import read_stories
from ensue.errors import EnsueError
from ensue.records.items import Item

DEMO = Path(__file__).parents[2] / "resources/demo/stories"
INDOCLOZE = "Kalimat-1,Kalimat-2,Kalimat-3,Kalimat-4,Correct Ending,Incorrect Ending\n"
STORY_CLOZE = (
    "InputStoryid,InputSentence1,InputSentence2,InputSentence3,InputSentence4,"
    "RandomFifthSentenceQuiz1,RandomFifthSentenceQuiz2,AnswerRightEnding\n"
)
XSTORYCLOZE = (
    "story_id,input_sentence_1,input_sentence_2,input_sentence_3,input_sentence_4,"
    "sentence_quiz1,sentence_quiz2,answer_right_ending\n"
)
ROCSTORIES = "storyid,storytitle,sentence1,sentence2,sentence3,sentence4,sentence5\n"
CONTEXT = ("A.", "None", "NA", "D.")


@pytest.fixture
def read(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)

    def read(text, columns=None, name="a.csv"):
        Path(name).write_text(text, encoding="utf-8")
        return read_stories(Path(name), "id", columns)

    return read


@pytest.mark.parametrize(
    ("text", "candidates", "labels"),
    [
        ("id," + INDOCLOZE + "s1,A.,None,NA,D.,Good.,Bad.", ("Good.", "Bad."), (1, 0)),
        (STORY_CLOZE + "s1,A.,None,NA,D.,Bad.,Good.,2", ("Bad.", "Good."), (0, 1)),
        (XSTORYCLOZE + "s1,A.,None,NA,D.,Good.,Bad.,1", ("Good.", "Bad."), (1, 0)),
        (ROCSTORIES + "s1,,A.,None,NA,D.,Good.", ("Good.",), (1,)),
        (
            json.dumps({"id": "s1", "context": CONTEXT, "candidates": ["Bad.", "Odd.", "Good."], "label": 2}),
            ("Bad.", "Odd.", "Good."),
            (0, 0, 1),
        ),
    ],
)
def test_each_known_set_of_columns(read, text, candidates, labels):
    assert read(text) == [Item("s1", CONTEXT, candidates, labels, "s1", "id")]


@pytest.mark.parametrize("answer", ["2", " 02", "2.0", '"2,00"', "2.00E+00"])
def test_an_answer_as_spreadsheets_show_it(read, answer):
    assert read(f"{STORY_CLOZE}s1,A,B,C,D,E,F,{answer}")[0].labels == (0, 1)


def test_known_context_headers_with_other_endings_ask_for_columns(read):
    with pytest.raises(EnsueError, match=r"a\.csv: .* Kalimat 4, Akhir A, Akhir B, Jawaban\. Name them with"):
        read("Kalimat 1,Kalimat 2,Kalimat 3,Kalimat 4,Akhir A,Akhir B,Jawaban\nA,B,C,D,E,F,1")


def test_all_faults_come_at_once_with_file_and_row(read):
    rows = [
        "s1,A,,C,D,E,F,1",
        "",
        "s2,A,B,C,D,E,F,0",
        "s3,#NAME?,B,C,D,E,F,",
        f"s4,A,B,C,D,{'e' * 5001},F,1.5",
    ]
    with pytest.raises(SheetError) as error:
        read(STORY_CLOZE.replace("InputSentence4", "Fourth") + "\n".join(rows))
    assert error.value.faults == [
        "a.csv, row 1: the column 'InputSentence4' is missing.",
        "a.csv, row 2: 'InputSentence2' is empty.",
        "a.csv, row 4: 'AnswerRightEnding' must be 1 or 2, not '0'.",
        "a.csv, row 5: 'InputSentence1' holds the spreadsheet error #NAME?. "
        "Type the sentence again after an apostrophe.",
        "a.csv, row 5: 'AnswerRightEnding' must be 1 or 2, not ''.",
        "a.csv, row 6: 'RandomFifthSentenceQuiz1' is longer than the limit of 5000 characters.",
        "a.csv, row 6: 'AnswerRightEnding' must be 1 or 2, not '1.5'.",
    ]


@pytest.mark.parametrize(
    ("change", "message"),
    [
        ({"label": 2}, "line 1: 'label' must be 0 or 1, not '2'"),
        ({"context": "A. B."}, "'context' must be a JSON list"),
        ({"candidates": ["B.", " "]}, "sentence 2 of 'candidates' is empty"),
        ({"context": ["A \ud83d"]}, "half of a character"),
    ],
)
def test_faults_in_the_form_that_inspect_prints(read, change, message):
    with pytest.raises(SheetError, match=message):
        read(json.dumps({"context": ["A."], "candidates": ["B.", "C."], "label": 0} | change), name="a.jsonl")


def test_unknown_headers_are_answered_with_the_known_ones(read):
    with pytest.raises(EnsueError, match=r"(?s)starts with 'a,b,c'.*`columns`.*IndoCloze: Kalimat-1"):
        read("a,b,c\n1,2,3\n")


def test_a_header_alone_is_no_dataset(read):
    with pytest.raises(EnsueError, match="holds no stories"):
        read(INDOCLOZE)


def test_repeats_and_equal_endings_are_kept_and_reported(read, caplog):
    first, twin, repeat = read(INDOCLOZE + "A,B,C,D,E,F\nA,B,C,D,E,E\nA,B,C,D,E,F\n")
    assert (repeat.id, repeat.document) == (f"{first.id}-2", first.id)
    assert twin.candidates == ("E", "E")
    assert caplog.messages == [
        "a.csv, row 3: two endings are the same.",
        "a.csv, row 4: repeats the story of a.csv, row 2.",
    ]


def test_a_suffix_never_collides_with_an_id_of_the_file(read, caplog):
    stories = read(STORY_CLOZE + "s,A,B,C,D,E,F,1\ns,G,B,C,D,E,F,1\ns-2,H,B,C,D,E,F,1\n")
    assert [story.id for story in stories] == ["s", "s-3", "s-2"]
    assert "row 3: another story has the id 's'" in caplog.text


def test_a_story_without_an_id_gets_the_same_one_in_any_columns(read):
    assert read(INDOCLOZE + "A,B,C,D,E,F")[0].id == read(STORY_CLOZE + ",A,B,C,D,F,E,2")[0].id


@pytest.mark.parametrize(
    ("columns", "candidates", "labels"),
    [
        ({"right": "y", "wrong": "x"}, ("Y.", "X."), (1, 0)),
        ({"right": "y", "wrong": ["x", "結末"]}, ("Y.", "X.", "Z."), (1, 0, 0)),
        ({"right": "y"}, ("Y.",), (1,)),
        ({"endings": ["x", "y"], "answer": "number"}, ("X.", "Y."), (1, 0)),
        ({"endings": ["x", "y"], "answer": "number", "answer_values": [0, 1]}, ("X.", "Y."), (0, 1)),
        ({"endings": ["x", "y"], "answer": "letter", "answer_values": ["A", "B"]}, ("X.", "Y."), (0, 1)),
    ],
)
def test_a_users_own_headers(read, columns, candidates, labels):
    text = "Key,1,2,X,Y,結末,Number,Letter\nk,A.,B.,X.,Y.,Z.,1,b\n"
    stories = read(text, {"id": "key", "context": [1, 2], **columns})
    assert stories == [Item("k", ("A.", "B."), candidates, labels, "k", "id")]


@pytest.mark.parametrize(
    ("columns", "message"),
    [
        ({"context": "a", "rigth": "b"}, "unknown key 'rigth'"),
        ({"context": "a", "endings": ["b", "c"]}, "or with `endings` and `answer`"),
        ({"context": "a", "right": "b", "wrong": "B"}, "named twice"),
        ({"context": "a", "right": "b", "id": False}, "Put it in quotes"),
        ({"context": "a", "right": ["b", "c"]}, "takes one header"),
        ({"context": "a", "endings": ["b", "c"], "answer": "d", "answer_values": [1]}, "for each of"),
    ],
)
def test_a_wrong_columns_setting_is_explained(read, columns, message):
    with pytest.raises(EnsueError, match=message):
        read(INDOCLOZE, columns)


def test_reading_stories_imports_nothing_heavy():
    code = "import sys, ensue.corpora.stories; print({'pandas', 'torch', 'numpy'} & set(sys.modules))"
    assert subprocess.check_output([sys.executable, "-c", code], text=True).strip() == "set()"


@pytest.mark.parametrize("language", ["id", "en"])
def test_the_demo_sample_is_whole_and_length_is_no_cue(language, caplog):
    sizes = {"train": 40, "dev": 10, "test": 20, "train-translate": 40, "dev-translate": 10}
    for name, size in sizes.items():
        stories = read_stories(DEMO / language / f"{name}.csv", language)
        longer = sum(story.labels[len(story.candidates[1]) > len(story.candidates[0])] for story in stories)
        assert len(stories) == size
        assert 0.4 <= longer / size <= 0.6
    assert not caplog.messages


def test_the_real_indonesian_stories(mirror, caplog):
    splits = [
        read_stories(mirror / f"indocloze/data_id/{name}.csv", "id") for name in ("train", "dev", "test")
    ]
    sentences = [
        sentence for split in splits for each in split for sentence in each.context + each.candidates
    ]
    assert list(map(len, splits)) == [1000, 200, 1135]
    assert (len(sentences), len(" ".join(sentences).split())) == (14_010, 106_479)
    assert len(caplog.messages) == 1
    assert "test.csv, row 907: repeats" in caplog.text


def test_the_real_english_stories_and_their_translation(mirror, caplog):
    assert [len(read_stories(path, "en")) for path in (mirror / "storycloze").glob("*.csv")] == [1871, 1871]
    assert len(read_stories(mirror / "indocloze/data_en/train-translate.csv", "id")) == 1683
    assert "row 1487: two endings are the same" in caplog.text
