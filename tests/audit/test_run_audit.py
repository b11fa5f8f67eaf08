import csv
from pathlib import Path

import pytest

from audited import PAIRS, STORIES, build
from ensue.audit.findings import reliance
from ensue.errors import EnsueError
from ensue.metrics.metric import metric_named
from ensue.reporting.dataset_audits import write_dataset_audits
from ensue.reporting.run_audits import write_comparisons, write_run_audits
from toys import plan

pytestmark = [pytest.mark.slow, pytest.mark.usefixtures("elsewhere")]
FEW_PAIRS = {
    **PAIRS,
    "skip": ["wiki", "ted-es", "FW-10", "FW-5", "FW+5", "BW-10", "BW-5", "BW+5", "BW+10", "BW_OUT"],
}


def rows(name):
    with Path(name).open(encoding="utf-8") as file:
        return list(csv.DictReader(file))


def audited(table, config):
    write_run_audits(Path("cues.csv"), Path("tests.csv"), build(table, config).audit.of_runs[table])
    return {row["run"]: row for row in rows("cues.csv")}, {
        (r["first"], r["second"]): r for r in rows("tests.csv")
    }


def test_a_model_that_only_counts_letters_is_exposed():
    scores, tests = audited("cloze/table5", STORIES)
    counting, perfect = scores["EN' / ID"], scores["ID / ID"]
    assert float(counting["all"]) > 65
    assert (counting["length holds"], counting["length fails"]) == ("100.0", "0.0")
    assert 45 < float(counting["length-balanced"]) <= 50
    assert {perfect[name] for name in ("length holds", "length fails", "length-balanced")} == {"100.0"}
    assert (scores["EN / EN"]["all"], scores["EN / EN"]["setup"]) == ("", "missing")
    assert {pair: row["significant"] for pair, row in tests.items()} == {
        ("ID / ID", "cue: stack"): "yes",
        ("EN' / ID", "cue: stack"): "yes",
        ("ID / ID", "EN' / ID"): "yes",
    }
    assert float(tests["EN' / ID", "cue: stack"]["difference"]) < 0
    assert float(counting["cue-neutral"]) < 58 and perfect["cue-neutral"] == "100.0"
    between = tests["ID / ID", "EN' / ID"]
    assert float(between["difference"]) == pytest.approx(100 - float(counting["all"]), abs=0.05)
    assert float(between["p_holm"]) >= float(between["p"]) > 0
    sizes = {cell["column"]: int(cell["n"]) for cell in rows("cues.cells.csv") if cell["row"] == "ID / ID"}
    assert sizes["length holds"] + sizes["length fails"] == sizes["all"] == 300


def test_pairs_are_compared_by_f1_and_only_on_the_same_items():
    scores, tests = audited("coherence/table7", FEW_PAIRS)
    assert scores["FW+10 / EN"]["length fails"] == "1.0"
    assert float(scores["FW+10 / EN baseline"]["length fails"]) < 0.3
    assert [pair for pair in tests if not pair[1].startswith("cue")] == [
        ("FW+10 / EN", "FW+10 / EN baseline"),
        ("FW_OUT / EN", "FW_OUT / EN baseline"),
    ]
    assert {row["metric"] for row in tests.values()} == {"f1"}


def test_a_study_has_a_row_for_each_dataset():
    config = {**STORIES, "skip": [*STORIES["skip"], "id-to-en"]}
    write_dataset_audits(Path("audit.csv"), build("cloze/table5", config).audit.of_datasets["cloze/audit"])
    assert [(row["dataset"], bool(row["length"])) for row in rows("audit.csv")] == [
        ("id", True),
        ("en", False),
        ("id-to-en", False),
        ("en-to-id", False),
    ]
    # Every planted ending closes alike, so punctuation decides nothing.
    indonesian = next(iter(rows("audit.csv")))
    assert (indonesian["punctuation"], indonesian["punctuation guessing ties"]) == ("0.0", "50.0")
    assert "Picking the longer ending" in Path("audit.md").read_text("utf-8")
    assert "en: Missing. Skipped: take en out" in Path("audit.md").read_text("utf-8")


def test_any_two_runs_can_be_compared_by_cell_or_by_file():
    runs = {run["label"]: run for run in build("cloze/table5", STORIES).audit.of_runs["cloze/table5"]["runs"]}
    Path("mine.jsonl").write_bytes(Path(runs["EN' / ID"]["predictions"][0]).read_bytes())
    compare = [["table5/ID/ID", "mine.jsonl", "cloze/table5/EN'/ID"], ["mine.jsonl", "table5/ID/ID"]]
    compare.append(["table5/ID/ID", "table5/EN/ID"])
    layout = plan(**STORIES, audit={"compare": compare}).audit.comparisons["audits/comparisons"]
    write_comparisons(Path("chosen.csv"), layout)
    assert [row["significant"] for row in rows("chosen.csv")] == ["yes", "yes", "no"]
    assert "Some runs are missing" in Path("chosen.md").read_text("utf-8")
    lines = Path("mine.jsonl").read_text("utf-8").splitlines()
    Path("mine.jsonl").write_text("\ufeff" + "\r\n".join([*lines[::-1], "", ""]), "utf-8")
    write_comparisons(Path("shuffled.csv"), layout)
    assert rows("shuffled.csv") == rows("chosen.csv")
    for text, message in [
        ("\n".join(lines[2:]), "cloze/table5/ID/ID and mine.jsonl do not answer the same items"),
        ("item,score\n", "mine.jsonl, line 1"),
        (lines[0].replace('"score"', '"other"'), "mine.jsonl, line 1"),
        ('{"item": "a", "document": "a", "label": 1, "score": NaN}', "mine.jsonl, line 1"),
        (f"{lines[0]}\n{lines[0]}", "the 2 lines of item 1-0 all have the label 0"),
        ("", "mine.jsonl holds no predictions"),
    ]:
        Path("mine.jsonl").write_text(text, "utf-8")
        with pytest.raises(EnsueError, match=message):
            write_comparisons(Path("chosen.csv"), layout)


@pytest.mark.parametrize(
    ("audit", "message"),
    [
        ({"alfa": 0.1}, "audit.alfa: unknown key. Did you mean 'alpha'"),
        ({"alpha": 5}, "audit.alpha"),
        ({"compare": ["table5/ID/ID", "table5/EN/ID"]}, "two or more different runs"),
        ({"compare": [["table5/ID/ID", "table5/ID/IDN"]]}, "Did you mean 'cloze/table5/ID/ID'"),
        ({"compare": [["table5/ID/ID", "table5/ID/EN"]]}, "tested on different items"),
        ({"compare": [["table5/ID/ID", "gone.jsonl"]]}, "gone.jsonl does not exist"),
    ],
)
def test_a_wrong_setting_is_named(audit, message):
    with pytest.raises(EnsueError, match=message):
        plan(preset="demo", audit=audit)


def test_own_data_is_audited_without_asking_and_without_training():
    Path("stories.csv").touch()
    planned = plan(stories={"mine": {"path": "stories.csv", "language": "id"}}, corpora={"wiki-sw": {}})
    wanted = {"results/mine/audit.csv", "results/mine/table-cues.csv", "results/wiki-sw/audit.csv"}
    assert wanted <= set(planned.targets())
    assert len(planned.audit.dataset_inputs("wiki-sw/audit")) == 21
    *data, encoder = planned.audit.dataset_inputs("mine/audit")
    assert all(file.startswith("results/datasets/mine/") for file in data) and "MiniLM" in encoder
    assert "ted-en/audit" in planned.tables
    assert "results/ted-en/audit.csv" not in planned.targets()


@pytest.mark.parametrize(("n", "said"), [(2, "too few to compare with chance"), (200, "above chance")])
def test_a_handful_of_items_is_not_said_to_beat_chance(n, said):
    score = {"value": 100.0, "ci_low": 100.0, "ci_high": 100.0, "n": n}
    audit = {"chance": 50, "cues": {"length": {"verdict": "found", "guessing_ties": [80]}}}
    text = reliance(
        dict.fromkeys(["all", "length holds", "length fails"], score), audit, metric_named("accuracy")
    )
    assert text.endswith(f"on the {n} items where it does not, which is {said}.")
