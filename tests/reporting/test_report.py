import json
import re
from dataclasses import replace
from pathlib import Path

import pytest
from hypothesis import given
from hypothesis import strategies as st

import planted
from audited import STORIES, build, by_length, perfect
from ensue.errors import EnsueError
from ensue.execution import provenance
from ensue.records.cells import Cell
from ensue.records.items import read_items, write_items
from ensue.records.jobs import Job
from ensue.records.predictions import write_predictions
from ensue.reporting.generation.scores import METRICS
from ensue.reporting.grids import Grid
from ensue.reporting.report.beside_paper import describe_table
from ensue.reporting.report.error_lists import as_script, list_errors
from ensue.reporting.report.page import write_report
from ensue.reporting.report.pictures import AXIS, Audited, picture_of
from ensue.reporting.table_files import read_table, write_table
from ensue.studies.report import ReportPlan
from toys import plan

pytestmark = pytest.mark.slow

TABLE = "cloze/table5"
GONE = "are gone, or were made with other settings"


def page(planned):
    write_report(Path("report.html"), Path("files"), ReportPlan(planned, []).spec())
    return Path("report.html").read_text("utf-8")


def counting_run(planned):
    return next(run for run in planned.audit.of_runs[TABLE]["runs"] if run["label"] == "EN' / ID")


@pytest.mark.parametrize(
    ("target", "asked"),
    [
        ("results/table5.csv", {TABLE}),
        ("./results/cloze/table5.md", {TABLE}),
        ("results/demo/cloze/table5.cells.csv", {TABLE}),
        ("results/table5-cues.csv", {TABLE, f"{TABLE}-cues"}),
        ("results/coherence/figure1.pdf", {"coherence/figure1", "coherence/table6", "coherence/table7"}),
        ("results/report.html", set()),
        ("results/paper/table5.csv", set()),
    ],
)
def test_the_report_waits_for_what_is_asked_under_any_of_its_names(elsewhere, target, asked):
    assert ReportPlan(plan(preset="demo"), [target]).asked == asked


def test_the_report_waits_for_the_training_split_that_its_audit_learns_from(elsewhere):
    planned = plan(preset="demo", skip=["fasttext", "lstm", "mbert", "indobert"])
    inputs = ReportPlan(planned, ["results/table4.csv"]).inputs()
    assert set(planned.audit.dataset_inputs("id/audit")) <= set(inputs)


def test_results_may_be_a_link_to_another_disk(elsewhere):
    (elsewhere / "scratch").mkdir()
    (elsewhere / "results").symlink_to("scratch")
    assert ReportPlan(plan(preset="demo"), [str(elsewhere / "results/table5.csv")]).asked == {TABLE}


def test_a_table_from_other_settings_is_shown_without_the_planned_runs_errors(elsewhere):
    assert GONE not in page(build(TABLE, STORIES))
    text = page(plan(**STORIES, models={"mbert": {"layers": 2}}))
    assert "<b>100.0</b>" in text
    assert GONE in text
    assert 'id="errors"' not in text


def test_the_page_names_the_precision_that_was_chosen(elsewhere, monkeypatch):
    planned = build(TABLE, STORIES)
    monkeypatch.setattr("ensue.execution.environment.auto_precision", lambda: "int8")
    job = Job("score_table", {}, {}, [f"results/demo/{TABLE}.cells.csv"])
    provenance.complete(provenance.begin(job, "score_table"))
    assert re.search("Precision chosen for the device.{0,40}int8", page(planned), re.S)


def test_predictions_that_no_longer_fit_the_table_or_the_data_are_left_out(elsewhere):
    planned = build(TABLE, STORIES)
    run = counting_run(planned)
    file = Path(run["predictions"][0])
    file.write_text(re.sub(r'"score": [^}]*', '"score": 0', file.read_text("utf-8")), "utf-8")
    assert "behind 1 of its scores" in page(planned)
    items = read_items(Path(run["test"]))
    write_items(Path(run["test"]), [replace(items[0], candidates=("new", "endings")), *items[1:]])
    assert "behind 2 of its scores" in page(planned)


def test_a_run_is_read_against_the_cue_that_its_test_set_has(elsewhere):
    text = page(build(TABLE, STORIES, planted.splits(lambda text: "yes " + text[4:].strip())))
    assert (
        "100.0 where the candidate alone points to the answer, and 100.0 on the 43 items where it does not"
        in text
    )


def test_the_best_baseline_has_one_score_in_the_summary_the_plot_and_the_audit(elsewhere):
    text = page(build(TABLE, STORIES))
    summary, _, rest = text.partition('<h2 id="tables">')
    (value,) = set(re.findall(r"best context-free baseline: ([\d.]+)</title>", rest))
    assert f"uses the stack of cues. Its accuracy is {value}." in rest
    for part in (summary, rest.partition('<h2 id="audit">')[2]):
        assert f"A stack of the context-free baselines scores {value} " in part
    assert re.search(
        r"ID / ID</b> scores 100.0 on all 300 items, and 100.0 on the \d+ that are cue-neutral", rest
    )
    assert re.search(r"So about \d+% of the lead over chance \(50.0\) rests on the cues", summary)


def test_the_errors_open_where_there_is_a_story_to_read(elsewhere):
    def run(name, sentences, scorer):
        items = [replace(item, context=("A sentence.",) * sentences) for item in planted.items(20, 0)]
        write_items(Path(f"{name}.items"), items)
        write_predictions(Path(f"{name}.jsonl"), items, list(map(scorer, items)))
        return "table", {"label": name, "test": f"{name}.items", "predictions": [f"{name}.jsonl"]}

    runs = [
        run("none", 0, by_length),
        run("right", 5, perfect),
        run("one", 1, by_length),
        run("all", 4, by_length),
    ]
    assert list_errors(runs, limit=5)["opening"] == 3
    assert list_errors(runs[1::-1], limit=5)["opening"] == 1


def test_the_headings_of_written_endings_are_those_of_their_note():
    cells = [
        Cell(row="a", column="EN", metric=name, value=1.5, paper=2.5, status="faithful") for name in METRICS
    ]
    table = describe_table(Grid("T", ["train"], []), cells, is_scores=False)
    assert [panel["name"] for panel in table["panels"]] == list(METRICS.values())


def test_the_picture_sets_the_cue_neutral_score_and_the_baseline_beside_each_run():
    cell = Cell(
        row="a", column="b", metric="accuracy", value=80, ci_low=78, ci_high=82, paper=75, status="faithful"
    )
    neutral = {"value": 59, "ci_low": 54, "ci_high": 63, "n": 448}
    picture = picture_of([cell], {("a", "b"): Audited(neutral, 73)})
    assert list(map(picture.told, picture.panels[0].lines[0].marks)) == [
        "all items: 80.0 (78.0 to 82.0)",
        "cue-neutral items: 59.0 (54.0 to 63.0)",
        "the paper: 75.0",
        "best context-free baseline: 73.0",
    ]
    assert [(picture.x(value) - picture.left) / AXIS for value in (50, 80, 90)] == [0, 0.75, 1]


def test_many_datasets_without_a_cue_are_folded_away(elsewhere):
    splits = {split: planted.items(8, seed, pairs=True) for seed, split in enumerate(["train", "test"])}
    config = {"preset": "demo", "skip": ["ted-es", "baseline", "BW_OUT", "BW+5", "BW-5"]}
    build("coherence/table6", config, splits)
    text = page(build("coherence/table7", config, splits))
    assert "No clear cue was found in any of the 14 datasets." in text
    assert text.partition("With no clear cue: 14")[2].count("Too few items to tell whether") == 14


def test_tables_with_no_value_share_one_line_of_the_summary(elsewhere):
    config = {**STORIES, "skip": ["id", "en"]}
    build("cloze/table4", config)
    summary = re.sub(r"<[^>]+>", "", page(build(TABLE, config)))
    assert "Missing altogether: Table 4; Table 5." in summary


def test_no_listed_errors_leaves_no_story_text(elsewhere):
    planned = build(TABLE, {**STORIES, "audit": {"listed_errors": 0}})
    text = page(planned)
    assert "Picking the longer ending" in text
    assert not any(item.context[0] in text for item in read_items(Path(counting_run(planned)["test"])))


def test_runs_share_a_bounded_list_of_their_most_confident_errors(elsewhere):
    run = counting_run(build(TABLE, STORIES))
    whole = list_errors([("one", run)], limit=1000)
    gaps = [abs(len(endings[0]) - len(endings[1])) for _, _, endings, *_ in whole["items"]]
    assert gaps == sorted(gaps, reverse=True)
    assert len(gaps) == whole["runs"][0]["wrong"] > 50
    assert len(list_errors([("one", run)], limit=7)["items"]) == 7
    bounded = list_errors([("one", run), ("two", run)], limit=1000, budget=3000)
    assert len(as_script(bounded)) < 3600
    first, second = (len(each["errors"]) for each in bounded["runs"])
    assert first - 1 <= second <= first == len(bounded["items"])


def test_a_difference_is_marked_when_the_papers_figure_is_outside_the_interval():
    cell = Cell(row="a", column="x", metric="f1", value=0.7, ci_low=0.664, ci_high=0.736, status="substitute")
    cells = [replace(cell, column=str(paper), paper=paper, n=800) for paper in (0.74, 0.75, 0.6)]
    table = describe_table(Grid("T", ["corner"], []), cells, is_scores=True)
    shown = table["panels"][0]["rows"][0][1]
    assert [(each["difference"], each["differs"]) for each in shown] == [
        ("−0.04", False),
        ("−0.05", True),
        ("+0.10", True),
    ]
    assert shown[0]["interval"] == "0.66 to 0.74"
    assert "within the 95% interval in 1 of 3 cells" in table["summary"]
    few = [replace(each, n=20) for each in cells]
    assert "paper" not in describe_table(Grid("T", ["corner"], []), few, is_scores=True)["summary"]


TEXTS = st.text("ab \\|*_'=<>-#\n", max_size=8).map(lambda text: " ".join(text.split()))


@given(st.lists(TEXTS, min_size=5, max_size=5))
def test_a_table_reads_back_as_it_was_written(tmp_path_factory, texts):
    stem = tmp_path_factory.getbasetemp() / "table"
    grid = Grid(texts[0], texts[1:3], [texts[3:5]], [f"Note {texts[0]}".strip()])
    cell = Cell(row=f"={texts[1]}", column="c", metric="m", value=1.5, status="faithful")
    write_table(stem.with_suffix(".csv"), grid, grid, [cell])
    assert read_table(str(stem)) == (grid, [cell])


def test_an_edited_table_is_named(elsewhere):
    planned = build(TABLE, STORIES)
    Path(f"results/demo/{TABLE}.cells.csv").write_text("row;column\nID;ID\n")
    with pytest.raises(EnsueError, match=r"table5\.md was changed after Ensue wrote it"):
        page(planned)


def test_embedded_data_cannot_close_its_element():
    assert "<" not in as_script(["</script><!--"])
    assert json.loads(as_script(["</script><!--"])) == ["</script><!--"]


def test_a_table_with_no_paper_behind_it_is_summed_up_by_its_range():
    cells = [
        Cell(row=row, column="mine", metric="f1", value=value, ci_low=0.5, ci_high=0.9, status="substitute")
        for row, value in (("FW+5", 0.684), ("FW_OUT", 0.87))
    ]
    summary = describe_table(Grid("", ["", "mine"], []), cells, is_scores=True)["summary"]
    assert summary == "F1 runs from 0.68 (FW+5 / mine) to 0.87 (FW_OUT / mine)."
