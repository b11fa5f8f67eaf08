"""A judge scores each story with each system's ending, beside the right and the wrong one."""

import shutil
from pathlib import Path

import pytest

import in_process
from ensue.errors import EnsueError
from ensue.records.endings import right_ending, save_endings
from ensue.records.items import read_items
from ensue.reporting.table_files import read_table
from toys import ROOT, plan

pytestmark = pytest.mark.usefixtures("elsewhere")

KNOWING = """
from ensue.models.scorer import Scorer

KIND = {"setup": "knows the right endings"}


class Knowing(Scorer):
    def score(self, items):
        return [(8.0 if item.candidates[0] in RIGHT else 0.0,) for item in items]


SCORER = Knowing
"""
STORIES = {split: f"{split}.csv" for split in ("train", "dev", "test")}
CONFIG = {"stories": {"mine": {**STORIES, "language": "en"}}}
TABLE = "results/mine/ending_coherence.csv"


@pytest.fixture(autouse=True)
def _stories(elsewhere):
    for file in STORIES.values():
        shutil.copy(ROOT / "resources/demo/stories/en" / file, file)


def test_the_controls_and_a_generator_get_the_scores_that_the_judge_implies():
    Path("scorers").mkdir()
    Path("scorers/knowing.py").write_text(KNOWING)
    config = CONFIG | {"models": {"knowing": {"kind": "knowing"}}, "generation": {"judge": "knowing"}}
    in_process.build(config, "results/datasets/mine/test.jsonl")
    stories = read_items(Path("results/datasets/mine/test.jsonl"))
    right = list(map(right_ending, stories))
    Path("scorers/knowing.py").write_text(f"{KNOWING}\nRIGHT = {right!r}")
    # The generator writes ten right endings, six other ones and four without a word.
    jobs = in_process.jobs_of(config).behind([TABLE])
    [endings] = (Path(job.outputs[0]) for job in jobs if job.stage == "write_endings")
    save_endings(endings, stories, [*right[:10], *["Nothing came of it."] * 6, "", "", " ", "."])
    for job in jobs:
        if job.stage not in ("fetch_model", "train_generator", "write_endings"):
            in_process.run(job.resolved(), config)

    cells = {(cell.row, cell.metric): cell for cell in read_table(TABLE.removesuffix(".csv"))[1]}
    above = {row: cell.value for (row, metric), cell in cells.items() if metric == "above_wrong"}
    assert above == {
        "mine": (10 + 6 / 2) / 20 * 100,
        "right ending": 100,
        "wrong ending": 50,
        "last sentence": 50,
    }
    score = cells["mine", "judge_score"]
    assert (score.value, score.n) == (10 * 2 / 16, 16) and "have no score: 4" in score.note
    # Student's interval for ten scores of 2 and six of 0.
    assert (score.ci_low, score.ci_high) == pytest.approx((0.717, 1.783), abs=0.001)
    assert cells["mine", "above_wrong"].ci_low < 65 < cells["mine", "above_wrong"].ci_high


def test_a_judge_that_learns_is_the_run_of_the_story_tables_and_is_checked_for_leaks():
    planned = plan(**CONFIG, generation={"judge": "mbert"})
    of_judge, of_table = (
        {job.outputs[0] for job in planned.jobs.behind([target]) if job.stage in ("train", "check_apart")}
        for target in (TABLE, "results/mine/table.csv")
    )
    assert len(of_judge) == 2 and of_judge <= of_table


def test_an_unknown_judge_is_refused():
    with pytest.raises(EnsueError, match=r"generation\.judge.*mbert"):
        plan(generation={"judge": "mbret"})
