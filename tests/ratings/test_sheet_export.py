import shutil
from collections import Counter
from dataclasses import replace
from pathlib import Path

import pytest
from openpyxl import load_workbook

from ensue.errors import EnsueError
from ensue.ratings.keys import Entry, Key, read_key
from ensue.ratings.tasks import TASKS
from ensue.records.files import write_json_lines
from ensue.records.items import write_items
from rating_sheets import Study, choose, fill, number_in, rows_of, stories


def test_the_samples_are_the_papers():
    study = Study(count=160)
    assert [len(rows_of(sheet)) for sheet in study.export("choice")] == [100, 100]
    assert 35 < Counter(entry.truth for entry in study.key.entries)[1] < 65
    study.export("endings")
    assert Counter(entry.part for entry in study.key.entries) == dict.fromkeys(
        ["Gold", "EN", "ID", "EN+ID"], 50
    )
    assert set(Counter(entry.item for entry in study.key.entries).values()) == {4}
    study.export("analysis")
    assert Counter(entry.truth for entry in study.key.entries) == {0: 50, 1: 50}
    assert all(entry.truth == bool(number_in(entry.shown["story"]) % 3) for entry in study.key.entries)
    for direction in ("en-to-id", "id-to-en"):
        rows = rows_of(study.export(f"translation-{direction}")[0])
        assert len(rows) == 100
        assert all(row["original"].replace("original", "translation") == row["translation"] for row in rows)


def test_a_sheet_is_blind_and_each_rater_has_an_order(study):
    study.build("endings")
    for system in ("EN", "ID", "EN+ID"):
        lines = [{"item": story.id, "ending": "the end"} for story in study.test_stories()]
        write_json_lines(study.file("endings", system, "endings"), lines)
    first, second = study.export("endings", build=False)
    book = load_workbook(first)
    assert [sheet.sheet_state for sheet in book] == ["visible", "visible"]
    words = {word for sheet in book for row in sheet.values for cell in row for word in str(cell).split()}
    assert not words & {"Gold", "EN", "ID", "EN+ID"}
    assert len({entry.part for entry in study.key.entries[:12]}) > 2
    orders = [[row["id"][-3:] for row in rows_of(sheet)] for sheet in (first, second)]
    assert orders[0] != orders[1]
    assert sorted(orders[0]) == sorted(orders[1])


def test_the_seed_fixes_the_sheets():
    study = Study(ratings={"choice": {"size": 5}})
    rows = rows_of(study.export("choice")[0])
    shutil.rmtree("ratings")
    assert rows_of(study.export("choice")[0]) == rows
    study.configure(ratings={"choice": {"size": 5}, "seed": 1})
    assert {row["story"] for row in rows_of(study.export("choice")[0])} != {row["story"] for row in rows}


def test_a_stored_key_keeps_its_name_in_later_releases():
    entry = Entry("stories", "a", {"story": "x", "ending 1": "y", "ending 2": "z"}, 1, 2)
    assert Key("cloze/choice", "choice", "id", "", [entry], {}, "2026-01-01").round == "sbbnfp"


def test_answer_cells_are_validated_and_the_instructions_are_there():
    study = Study(ratings={"analysis": {"instructions": "Terima kasih!"}})
    ratings, instructions = load_workbook(study.export("analysis")[0])
    allowed = {
        column: [each.formula1 for each in ratings.data_validations.dataValidation if f"{column}13" in each]
        for column in "DEF"
    }
    assert allowed == {"D": ['"yes,no"'], "E": ['"yes,no"'], "F": ['"0,1,2,3,4"']}
    text = " ".join(str(cell) for row in instructions.values for cell in row)
    assert "Terima kasih!" in text
    assert all(question.wording in text for question in TASKS["analysis"].questions)


def test_prompts_fit_within_excels_limits():
    questions = [question for task in TASKS.values() for question in task.questions]
    assert all(len(question.header) <= 32 and len(question.wording) <= 255 for question in questions)


def test_exporting_again_only_adds_what_is_absent(study):
    sheets = study.export("choice")
    fill(sheets[0], choose)
    before = {file: file.read_bytes() for file in [*sheets, study.key_file]}
    study.configure(ratings={"raters": 3})
    assert len(study.export("choice")) == 3
    study.build("choice", stories(12, "other"))
    assert not set(study.export("choice", build=False)) & set(sheets)
    assert "Other rounds, with other texts, are kept" in study.receipt
    assert {file: file.read_bytes() for file in before} == before


def test_a_named_round_gets_another_rater_from_its_key_alone(study):
    first = study.export("endings")[0]
    shutil.rmtree("results")
    study.configure(ratings={"rounds": study.key.round, "endings": {"raters": 3}})
    assert study.ratings.sheet_inputs("cloze/sheets/endings") == []
    third = study.export("endings", build=False)[2]
    assert sorted(row["ending"] for row in rows_of(third)) == sorted(row["ending"] for row in rows_of(first))


def test_a_small_sample_and_a_lacking_system_are_announced():
    study = Study(skip=["en"])
    study.export("endings")
    assert "These sheets lack EN. Skipped" in study.receipt
    assert "only 12 to draw from, where 50 were wanted" in study.receipt


def test_repeated_stories_empty_endings_and_more_than_two_endings(study):
    first, second = stories(2, "test")
    third = replace(second, candidates=("a", "b", "c"), labels=(0, 0, 1))
    study.build("endings", [first, replace(first, id="again"), third])
    write_json_lines(
        study.file("endings", "EN", "endings"), [{"item": s.id, "ending": " "} for s in (first, third)]
    )
    study.export("endings", build=False)
    assert [entry.shown["ending"] for entry in study.key.entries if entry.part == "EN"] == ["(nothing)"] * 2
    study.export("choice", build=False)
    (entry,) = (entry for entry in study.key.entries if entry.most == 3)
    assert entry.shown[f"ending {entry.truth}"] == "c"


def test_a_translation_with_other_stories_is_refused(study):
    study.build("translation-id-to-en")
    write_items(study.file("translation-id-to-en", "sentences", "translation dev"), stories(3, "other"))
    with pytest.raises(EnsueError, match="cannot be matched"):
        study.export("translation-id-to-en", build=False)
    assert not Path("ratings").exists()


@pytest.mark.parametrize(
    ("old", "new", "message"),
    [
        ("good", "fine", "damaged, edited"),
        ("{", "", "damaged"),
        ('"format": 1', '"format": 2', "later release"),
    ],
)
def test_a_changed_key_is_refused(study, old, new, message):
    study.export("choice")
    study.key_file.write_text(study.key_file.read_text().replace(old, new, 1))
    with pytest.raises(EnsueError, match=message):
        read_key(study.key_file)


def test_every_row_is_tall_enough_for_the_longest_story(study):
    short, long = stories(2, "test")
    study.build("choice", [short, replace(long, context=("word " * 20,) * 4)])
    sheet = load_workbook(study.export("choice", build=False)[0]).worksheets[0]
    assert sheet.row_dimensions[2].height == sheet.row_dimensions[3].height >= 8 * 15
