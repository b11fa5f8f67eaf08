import json
from pathlib import Path

import openpyxl
import pytest

from ensue.corpora.rated_texts import read_rated_texts
from ensue.corpora.text_sentences import sentences_of
from ensue.errors import EnsueError

pytestmark = pytest.mark.usefixtures("elsewhere")
TWO_RATERS = {"ratings": ["a", "b"]}


def read(content, columns=None, name="texts.csv", **more):
    Path(name).write_text(content, encoding="utf-8")
    return read_rated_texts(Path(name), "en", columns, **more)


def ratings(*arguments, **more):
    return [item.rated.ratings for item in read(*arguments, **more).items]


@pytest.mark.parametrize(
    ("cell", "number"),
    [
        ("3,5", 3.5),
        ("3,667", 3.667),
        ("'4", 4),
        ("−1", -1),
        ("４", 4),
        ("٣٫٥", 3.5),
        ("2.5E+00", 2.5),
        ("0", 0),
    ],
)
def test_a_rating_as_people_write_it(cell, number):
    assert ratings(f"Text;Rating\nOne.;{cell}\n") == [(number,)]


@pytest.mark.parametrize(
    "blank", ["", " ", "NA", "N/A", "n.a.", "#N/A", "<NA>", "NaN", "null", "None", "-", "."]
)
def test_a_blank_rating_is_left_out_and_so_is_a_text_with_no_other(blank):
    found = read(f"id,text,a,b\n1,One.,{blank},4\n2,Two.,{blank},{blank}\n", TWO_RATERS)
    assert [(item.rated.ratings, item.rated.rating) for item in found.items] == [((None, 4), 4)]
    assert found.unrated == ["2"]


@pytest.mark.parametrize(
    ("rows", "fault"),
    [
        ("One.;3\n ;4", "row 3: 'text' is empty"),
        ("#NAME?;3", "row 2: 'text' holds the spreadsheet error"),
        ("One.;good", "row 2: 'rating' must be a number"),
        ("One.;inf", "must be a number"),
        ("One.;3/5", "must be a number"),
        ("One.;950\nTwo.;1,250", "row 3: 'rating' is 1,250, which may mean 1.25 or 1250"),
        ("One.;NA", "no text has a rating"),
    ],
)
def test_a_fault_is_refused_with_its_row(rows, fault):
    with pytest.raises(EnsueError, match=fault):
        read(f"text;rating\n{rows}\n")


@pytest.mark.parametrize(
    ("name", "content"), [("t.csv", "text,a\nOne.,1"), ("t.jsonl", '{"text": "One.", "a": 1}')]
)
def test_a_missing_rater_is_refused(name, content):
    with pytest.raises(EnsueError, match="the column 'b' is missing"):
        read(content, TWO_RATERS, name)


def test_json_may_leave_out_a_rating_or_nest_them():
    assert ratings('{"text": "A.", "a": 1, "b": 2}\n{"text": "B.", "b": 3}', TWO_RATERS, "t.jsonl") == [
        (1, 2),
        (None, 3),
    ]
    assert ratings('{"text": ["A.", "B."], "rating": [1, NaN]}', None, "t.jsonl") == [(1, None)]
    nested = {
        "7": {"text": "A.", "by": {"n": 2, "s": {"x": 1, "y": 5}}},
        "8": {"text": "B.", "by": [{"s": 2}]},
    }
    assert ratings(json.dumps(nested), {"ratings": "by", "ratings_key": "s"}, "t.json") == [(1, 5), (2,)]
    assert ratings('text,ratings\nA.,"[1.0, nan, 2]"\nB.,[4. 5.]') == [(1, None, 2), (4, 5)]


def test_a_workbook_and_ratings_in_words():
    book = openpyxl.Workbook()
    for row in (["Our essays"], ["Essay", "a", "b"], ["One.", 2.5, "low"], ["Two.", None, "None"]):
        book.active.append(row)
    book.save("t.xlsx")
    columns = {"text": "Essay", **TWO_RATERS, "values": {"b": {"none": 0, "low": 1}}}
    assert [item.rated.ratings for item in read_rated_texts("t.xlsx", "en", columns).items] == [
        (2.5, 1),
        (None, 0),
    ]


def test_rows_with_one_id_and_one_text_are_its_raters(caplog):
    found = read("id,text,rating\n1,One.,2\n2,Two.,3\n1,One.,4\n2,Other.,5\n").items
    assert [(item.id, item.rated.ratings) for item in found] == [("1", (2, 4)), ("2", (3,)), ("2-2", (5,))]
    assert "row 5: another text has the id '2'" in caplog.text


def test_a_source_is_read_unasked_only_under_the_usual_headers():
    content = "text,rating,source\nOne.,1,news\n"
    assert read(content).items[0].document == "news"
    assert read(content, {"ratings": "rating"}).items[0].rated.source == ""


def test_the_spellings_of_a_name_are_one_name(caplog):
    items = read("id,text,rating,source\n1.0,A.,1,bus\n1.10,B.,2,Bus.\n3,C.,3,bus\n4,D.,4,NA\n").items
    assert [(item.id, item.document) for item in items] == [
        ("1", "bus"),
        ("1.10", "bus"),
        ("3", "bus"),
        ("4", "4"),
    ]
    assert "'Bus.' is read as 'bus'" in caplog.text


def test_a_split_column_picks_rows():
    content = "text,rating,split\nOne.,1,Dev \nTwo.,2,test\n"
    assert ratings(content, split="dev") == [(1,)]
    with pytest.raises(EnsueError, match=r"no row has 'train' under 'split'\. That column has 'Dev', 'test'"):
        read(content, split="train")
    with pytest.raises(EnsueError, match="row 4: 'split' is empty"):
        read(f"{content}Three.,3,\n", split="dev")


def test_words_are_counted_in_scripts_without_spaces():
    (item,) = read("text,rating\n我们今天去学校。,3\n").items
    assert item.rated.words == 4


def test_a_text_keeps_its_paragraphs_but_not_its_wrapping():
    [item] = read('text,rating\n"My day\r\n \r\n\r\nI woke\r\nup.  I ate.\r\n\r\n",3\n').items
    assert item.candidates == ("My day\n\nI woke up. I ate.",)
    assert sentences_of(item) == ("My day", "I woke up.", "I ate.")


def test_a_row_for_each_rater_needs_no_ids():
    rows = "One.,1\nTwo.,2\nThree.,3\nOne.,2\nTwo.,4\nThree.,5\nFour.,1\n"
    assert ratings("text,rating\n" + rows) == [(1, 2), (2, 4), (3, 5), (1,)]


def test_a_rare_repeat_is_one_text_only_with_its_source_and_system():
    rows = "One.,1,a,x\nOne.,2,a,x\nTwo.,3,a,y\nThree.,4,b,x\n"
    assert ratings("text,rating,source,system\n" + rows) == [(1, 2), (3,), (4,)]
    assert ratings("text,rating,source,other\n" + rows) == [(1,), (2,), (3,), (4,)]


def test_ids_that_number_the_ratings_are_refused():
    rows = "1,One.,1\n2,One.,2\n3,Two.,2\n4,Two.,4\n5,Three.,3\n6,Three.,5\n"
    with pytest.raises(EnsueError, match="most texts stand in several rows that differ under 'id'"):
        read("id,text,rating\n" + rows)
