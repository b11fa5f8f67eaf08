from pathlib import Path

import pytest

from ensue.errors import EnsueError
from rating_sheets import Study, fill
from toys import ROOT, plan

OWN = {
    "stories": {"tales": {"path": str(ROOT / "resources/demo/stories/en/train.csv"), "language": "en"}},
    "translations": {"contes": {"stories": "tales", "language": "fr", "checkpoint": "google-t5/t5-small"}},
}


def test_the_papers_tables_are_in_the_default_target_and_need_nothing():
    planned = plan(**OWN)
    names = ["table7", "table9", "table10", "table11", "appendix_c", "human_accuracy"]
    assert {f"results/{name}.csv" for name in names} <= set(planned.targets())
    assert not [file for table in planned.ratings.tables for file in planned.ratings.table_inputs(table)]
    own = {table for table in planned.ratings.tables if not table.startswith("cloze/")}
    assert {"tales/ending_ratings", "tales/error_analysis", "contes/translation_ratings"} < own
    assert own <= planned.on_request
    assert not Path("ratings").exists()


def test_own_translations_are_matched_by_id_and_have_no_papers_figure():
    study = Study(**OWN)
    fill(study.export("contes/translation")[0], lambda row: {"adequacy": 4})
    cell = study.table("contes/translation_ratings")["Score", "adequacy"]
    assert (cell["value"], cell["n"], cell["paper"], cell["status"]) == ("4.0", "100", "", "substitute")
    assert "tales translated by google-t5/t5-small" in cell["setup"]


def test_the_model_to_analyse_is_a_setting():
    study = Study(skip=["indobert"])
    skipped = study.ratings
    with pytest.raises(EnsueError, match=r"take indobert out of `skip`.*ratings\.analysis\.model"):
        study.export("analysis")
    assert "results/cloze/sheets/analysis.md" not in skipped.paper_sheets()
    assert "No sheets for cloze/sheets/analysis" in skipped.paper_sheets_message()
    for model, status in (("indobert", "faithful"), ("mbert", "substitute"), ("mine", "substitute")):
        planned = plan(
            preset="paper", models={"mine": {"kind": "overlap"}}, ratings={"analysis": {"model": model}}
        )
        part = planned.ratings.evaluations["cloze/sheets/analysis"]["parts"]["predictions"]
        assert part["labels"]["status"] == status
        assert part["files"]["predictions"].endswith("/predictions/id.jsonl")
        assert part["files"]["predictions"].split("/", 2)[2].split("/predictions")[0] in planned.request.runs


def test_gated_stories_are_asked_for_before_sheets():
    cells = Study(preset="laptop", skip=["xstorycloze"]).table("table10")
    assert "resources/supplied" in cells["Score", "EN-ID fluency"]["note"]
    assert "resources/supplied" not in cells["Score", "ID-EN fluency"]["note"]


@pytest.mark.parametrize(
    ("settings", "message"),
    [
        ({"folder": "results/mine"}, "would be lost"),
        ({"folder": "."}, "just for ratings"),
        ({"rater": 2}, "Did you mean 'raters'"),
        ({"choice": {"size": 0}}, "ratings.choice.size"),
        ({"rounds": "bcdfgh"}, "no key of a round 'bcdfgh'"),
        ({"analysis": {"model": "mbret"}}, "Did you mean 'mbert'"),
    ],
)
def test_bad_settings_are_named(settings, message):
    with pytest.raises(EnsueError, match=message):
        plan(ratings=settings)
