import csv
import shutil
from pathlib import Path

import pytest

from ensue.corpora.sheets import SheetError
from ensue.ratings.answers import read_answers
from ensue.ratings.returned import collect_answers
from ensue.ratings.tasks import TASKS
from ensue.ratings.words import Vocabulary
from rating_sheets import ENDING_HEADERS, choose, fill, rows_of, stories, write_csv

pytestmark = pytest.mark.slow

YES_OR_NO, SCALE = TASKS["endings"].questions[0], TASKS["translation"].questions[0]
RETURNED = Path("ratings/returned")


@pytest.fixture
def rows(study):
    """The first rater's choices, all right."""
    return [row | choose(row) for row in rows_of(study.export("choice")[0])]


def right_answers(study):
    return sum(study.key.entries[each.number - 1].truth == each.value for each in study.answers())


def faults(study):
    with pytest.raises(SheetError) as error:
        study.answers()
    return error.value.faults


def test_words():
    read = Vocabulary(yes_words=["Ndiyo"], no_words=["si"]).read
    for value, words in [
        (1, ["yes", "Y", "ya", "1", "1.0", " Iya. ", "TRUE", "✔️", "ndiyo"]),
        (0, ["no", "N", "Tidak", "0", "False", "si"]),
        (None, ["", "NA", "n/a"]),
    ]:
        assert [read(word, YES_OR_NO, None) for word in words] == [value] * len(words)
    assert [read(word, SCALE, 5) for word in ("4", "4.0", "4,00", "'4", "４")] == [4] * 5


@pytest.mark.parametrize("word", ["t", "x", "-", "?", "...", "2", "yes/no"])
def test_an_unclear_word_is_not_guessed(word):
    with pytest.raises(ValueError, match="yes or no"):
        Vocabulary().read(word, YES_OR_NO, None)


@pytest.mark.parametrize("word", ["0", "6", "4.5", "-4", "yes", "1,000", "2026-04-05 00:00:00"])
def test_a_number_off_the_scale_is_refused(word):
    with pytest.raises(ValueError, match="from 1 to 5"):
        Vocabulary().read(word, SCALE, 5)


@pytest.mark.parametrize(
    "options", [{}, {"delimiter": ";", "encoding": "utf-8-sig"}, {"delimiter": "\t", "encoding": "utf-16"}]
)
def test_a_sorted_renamed_partly_filled_csv(study, rows, options):
    rows.sort(key=lambda row: row["story"])
    rows[3]["answer"] = ""
    write_csv(RETURNED / "Ani {final} (2).CSV", [dict(reversed(row.items())) for row in rows[1:]], **options)
    assert right_answers(study) == len(study.answers()) == 10


def test_ids_and_short_headers_are_enough(study):
    rows = rows_of(study.export("endings")[1])
    write_csv(RETURNED / "b.csv", [{"ID": row["id"].upper(), **dict.fromkeys("ABCDEF", "y")} for row in rows])
    assert [(each.rater, each.value) for each in study.answers()] == [(2, 1)] * 48 * 6


def test_all_bad_answers_of_all_files_are_reported_at_once(study, rows):
    rows[0]["answer"], rows[5]["answer"], rows[7]["id"], rows[8]["id"] = 3, "both", "", rows[8]["id"] + "9"
    write_csv(RETURNED / "a.csv", rows)
    sheet = study.export("endings")[0]
    second = rows_of(sheet)[1]["id"]
    fill(sheet, lambda row: {ENDING_HEADERS[1]: "maybe"} if row["id"] == second else None)
    (RETURNED / "b.ods").write_bytes(b"PK")
    (RETURNED / "pay.csv").write_text("name,fee\nAni,1\n")
    found = faults(study)
    assert found[:2] == [
        "ratings/returned/a.csv, row 2: '3' under 'answer' is not a whole number from 1 to 2.",
        "ratings/returned/a.csv, row 7: 'both' under 'answer' is not a whole number from 1 to 2.",
    ]
    expected = [
        "row 9: '' is not a row's id",
        "row 10: no sheet",
        "Save it as .xlsx",
        "pay.csv: found no header",
    ]
    assert all(text in fault for text, fault in zip(expected, found[2:-1], strict=True))
    assert found[-1] == f"{sheet}, sheet 'Ratings', row 3: 'maybe' under 'B: common sense' is not yes or no."


def test_one_raters_files_are_merged_unless_they_disagree(study, rows):
    write_csv(RETURNED / "monday.csv", rows[:8])
    write_csv(RETURNED / "tuesday.csv", rows[4:])
    assert right_answers(study) == 12
    rows[4]["answer"] = 3 - rows[4]["answer"]
    write_csv(RETURNED / "tuesday.csv", rows[4:])
    conflict, advice = faults(study)
    assert conflict.endswith("tuesday.csv, row 2: 'answer' differs from ratings/returned/monday.csv, row 6.")
    assert "If another person filled it" in advice
    write_csv(RETURNED / "tuesday.csv", [row | {"id": row["id"].replace("-1-", "-7-")} for row in rows[4:]])
    assert {each.rater for each in study.answers()} == {1, 7}


def test_a_sheet_finds_its_own_key_among_several(study, rows):
    old_key, old_file = study.key, study.key_file
    study.build("choice", stories(12, "other"))
    study.export("choice", build=False)
    write_csv(RETURNED / f"{study.key.round}-rater2.csv", rows)
    assert {(each.round, each.rater) for each in study.answers()} == {(old_key.round, 1)}
    old_file.unlink()
    (fault,) = faults(study)
    assert f"12 rows are of the round {old_key.round}, whose key" in fault


def test_ids_that_were_sorted_without_their_rows_are_caught(study, rows):
    ids = sorted(row["id"] for row in rows)
    write_csv(RETURNED / "a.csv", [row | {"id": id} for row, id in zip(rows, ids, strict=True)])
    assert "Were only some columns sorted?" in faults(study)[0]


def test_a_header_that_was_sorted_among_the_rows_loses_none_silently(study, rows):
    lines = [row.values() for row in rows]
    with (RETURNED / "a.csv").open("w", newline="") as file:
        csv.writer(file).writerows([*lines[:5], rows[0].keys(), *lines[5:]])
    assert "a.csv: 5 rows, such as" in faults(study)[0]


def test_a_mended_typo_a_total_and_clutter_do_no_harm(study, rows, caplog):
    rows[0] |= {"story": rows[0]["story"] + " and more", "comment": "odd story"}
    write_csv(RETURNED / "a.csv", [*rows, {"id": "Total", "answer": 18}])
    for name in ("~$a.xlsx", ".~lock.a.csv#", "notes.txt", "invoice.pdf"):
        (RETURNED / name).write_text("nothing to rate")
    assert right_answers(study) == 12
    assert "odd story" in {each.comment for each in study.answers()}
    for warning in ("row 2: the text is not as exported", "row 14 is left out", "invoice.pdf is not read"):
        assert warning in caplog.text


def test_the_folder_may_move(study, rows):
    write_csv(RETURNED / "a.csv", rows)
    shutil.move("ratings", "paid work [2026]")
    study.configure(ratings={"folder": "paid work [2026]"})
    assert study.table("human_accuracy")["human", "accuracy"]["value"] == "100.0"


def test_a_sheet_is_read_in_the_code_page_of_its_stories(study, rows):
    rows[0]["comment"] = "Ayşe için çok kolay."
    write_csv(RETURNED / "a.csv", rows[:1], encoding="cp1254")
    reading = study.ratings.reading()
    assert reading["languages"]["cloze/choice"] == "id"
    collect_answers(Path("answers.jsonl"), reading | {"languages": {"cloze/choice": "tr"}})
    assert [each.comment for each in read_answers(Path("answers.jsonl"))] == ["Ayşe için çok kolay."]
