import shutil
from pathlib import Path

import pytest

from ensue.records.files import read_json_lines, write_json_lines
from rating_sheets import ENDING_HEADERS, Study, choose, fill, number_in, rows_of, stories, write_csv

pytestmark = pytest.mark.slow

PRODUCTS = ["human_accuracy", "table7", "table9", "table10", "table11", "appendix_c"]


def values(cells):
    return {place: float(cell["value"]) if cell["value"] else None for place, cell in cells.items()}


def all_yes(row):
    return dict.fromkeys(ENDING_HEADERS, "yes")


def test_without_answers_every_cell_is_missing_and_says_what_to_do(study):
    cells = [cell for product in PRODUCTS for cell in study.table(product).values()]
    assert {(cell["status"], cell["value"]) for cell in cells} == {("missing", "")}
    assert all(
        "results/cloze/sheets/" in cell["note"] and "ratings/returned" in cell["note"] for cell in cells
    )
    assert sum(bool(cell["paper"]) for cell in cells) == 1 + 16 + 2 + 8 + 6 + 6
    study.table("table9")
    assert "disputes" not in study.markdown
    study.export("endings")
    assert {cell["status"] for cell in study.table("table7").values()} == {"missing"}
    assert study.ratings.table_inputs("cloze/table7") == ["results/ratings/answers.jsonl"]


@pytest.mark.parametrize("fault", ["answer", "header", "workbook", "key"])
def test_a_fault_holds_back_only_its_own_evaluation(study, fault, caplog):
    fill(study.export("choice")[0], choose)
    sheet = study.export("endings")[0]
    fill(sheet, all_yes)
    if fault == "answer":
        fill(sheet, lambda row: all_yes(row) | {ENDING_HEADERS[0]: "perhaps"})
    elif fault == "header":
        write_csv(sheet.with_name("mine.csv"), [{"code": row["id"], "all": "yes"} for row in rows_of(sheet)])
    elif fault == "workbook":
        sheet.write_bytes(sheet.read_bytes()[:200])
    else:
        next(Path("ratings/keys/cloze/endings").iterdir()).write_text("{")
    assert values(study.table("human_accuracy"))["human", "accuracy"] == 100
    cells = study.table("table7").values()
    assert all(cell["status"] == "missing" and "Held back" in cell["note"] for cell in cells)
    assert all("cloze/endings/" in cell["note"] for cell in cells)
    assert "these have no scores: cloze/endings." in caplog.text


def test_only_the_papers_whole_process_is_faithful():
    study = Study(count=100, preset="laptop")
    first, second = study.export("choice")
    fill(first, lambda row: choose(row, wrong_on=[0]))
    assert study.table("human_accuracy")["human", "accuracy"]["status"] == "substitute"
    fill(second, lambda row: choose(row, wrong_on=[1, 2, 3]) if number_in(row["story"]) else None)
    cell = study.table("human_accuracy")["human", "accuracy"]
    assert (cell["status"], cell["value"]) == ("substitute", "97.5")
    assert "only 199 of 200 answers" in cell["setup"]
    fill(second, lambda row: choose(row, wrong_on=[1, 2, 3]))
    cells = study.table("human_accuracy")
    assert list(values(cells).values()) == [98, 99, 97, 0.92]
    assert "Agreement between raters on answer: Cohen's kappa is 0.92, over 100 rows." in study.markdown
    assert {(cell["status"], cell["n"], cell["note"]) for cell in cells.values()} == {("faithful", "100", "")}
    assert 94 < float(cells["human", "accuracy"]["ci_low"]) < 98
    assert "| human | 98.0 (99) |" in study.markdown


def test_endings_give_tables_7_9_and_11(study):
    def answer(row, limit):
        story, by_en = number_in(row["story"]), row["ending"].endswith("by EN")
        gold = row["ending"].endswith("good")
        marks = [story < limit, gold, True, not by_en, by_en and story < 3, by_en and story == 3]
        return dict(zip(ENDING_HEADERS, map(int, marks), strict=True))

    for sheet, limit in zip(study.export("endings"), (6, 9), strict=True):
        fill(sheet, lambda row, limit=limit: answer(row, limit))
    study.table("table7")
    assert [list(row.values())[:5] for row in study.data] == [
        ["Gold", "62.5", "100.0", "100.0", "100.0"],
        ["EN", "62.5", "0.0", "100.0", "0.0"],
        ["ID", "62.5", "0.0", "100.0", "100.0"],
        ["EN+ID", "62.5", "0.0", "100.0", "100.0"],
    ]
    kappas = study.table("table11")
    # For A they agree on 3 in 4, and by chance on 1/2 * 3/4 + 1/2 * 1/4.
    assert list(values(kappas).values()) == [0.5, 1, None, 1, 1, 1]
    assert kappas["C", "kappa"]["note"] == "Not defined, because the answers do not vary."
    mixing = values(study.table("table9"))
    assert (mixing["EN", "code-mixed"], mixing["EN", "natural"]) == (pytest.approx(33.3333), 75)
    assert (mixing["ID", "code-mixed"], mixing["ID", "natural"]) == (0, None)
    assert study.data[1]["unnatural examples"] == "story 3 by EN"
    assert {number_in(text) for text in study.data[1]["natural examples"].split(" / ")} < {0, 1, 2}


def test_a_direction_of_table_10_fills_in_by_itself():
    study = Study(count=1, ratings={"translation": {"size": 5}})
    first, second = study.export("translation-id-to-en")
    fill(first, lambda row: {"adequacy": int(row["id"][-1]), "fluency": 5})
    assert "needs two raters" in study.table("table10")["Pearson", "ID-EN adequacy"]["note"]
    fill(second, lambda row: {"adequacy": [2, 1, 4, 3, 5][int(row["id"][-1]) - 1], "fluency": 4})
    cells = study.table("table10")
    assert [list(row.values())[:5] for row in study.data] == [
        ["Pearson", "", "", "0.8", ""],
        ["Score", "", "", "3.0", "4.5"],
    ]
    assert "translation-en-to-id.md" in cells["Score", "EN-ID fluency"]["note"]


def test_appendix_c_parts_wrong_from_right(study):
    def answer(row):
        story = number_in(row["story"])
        return {"temporal": story < 3, "causal": "ya", "sentences needed": 2 if story % 3 else 4}

    fill(study.export("analysis")[0], answer)
    study.table("appendix_c")
    assert [list(row.values())[:4] for row in study.data] == [
        ["FP", "25.0", "100.0", "4.0"],
        ["TP", "25.0", "100.0", "2.0"],
    ]


def test_ratings_outlive_their_outputs_and_the_table_says_what_changed(study):
    fill(study.export("endings")[0], all_yes)
    before = study.table("table7")
    assert {cell["note"] for cell in before.values()} == {""}
    file = study.file("endings", "ID", "endings")
    lines = list(read_json_lines(file))
    write_json_lines(file, [line | {"ending": "new"} for line in lines[:5]] + lines[5:])
    after = study.table("table7")
    assert values(after) == values(before)
    assert after["EN", "A"]["note"] == ""
    assert "ID: the outputs have changed since they were rated: 5 of 12 rows." in study.markdown
    assert "changed" in study.data[2]["setup"]
    shutil.rmtree("results")
    assert study.ratings.table_inputs("cloze/table7") == ["results/ratings/answers.jsonl"]
    assert "not compared" in study.table("table7")["ID", "A"]["note"]
    study.configure(skip=["generation"], ratings={"seed": 5, "endings": {"size": 3}})
    assert values(study.table("table7")) == values(before)


def test_another_preset_keeps_the_rated_setup():
    study = Study(preset="laptop")
    fill(study.export("endings")[0], all_yes)
    rated = study.table("table7")["ID", "A"]
    study.configure(preset="paper")
    cell = study.table("table7")["ID", "A"]
    assert (cell["value"], cell["status"], cell["setup"]) == ("100.0", "substitute", rated["setup"])
    assert "the settings have changed" in cell["note"]


def test_ratings_of_the_demo_stay_out_of_real_tables(study):
    fill(study.export("choice")[0], choose)
    study.configure(preset="laptop")
    assert study.table("human_accuracy")["human", "accuracy"]["status"] == "missing"
    assert f"Round {study.key.round} (demo-id" in study.markdown


def test_the_newest_answered_round_is_shown_unless_another_is_named(study):
    def accuracy():
        return study.table("human_accuracy")["human", "accuracy"]["value"]

    fill(study.export("choice")[0], choose)
    old = study.key.round
    study.build("choice", stories(12, "other"))
    sheet = study.export("choice", build=False)[0]
    assert accuracy() == "100.0"
    fill(sheet, lambda row: choose(row, wrong_on=range(6)))
    assert accuracy() == "50.0"
    assert f"Round {old}" in study.markdown
    study.configure(ratings={"rounds": [old]})
    assert accuracy() == "100.0"
