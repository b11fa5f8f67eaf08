import csv
from pathlib import Path

import pytest

from ensue.datasets.stories.rocstories import draw_stories
from ensue.errors import EnsueError
from ensue.models.generation.measuring import measure_endings
from ensue.records.endings import right_ending, save_endings
from ensue.records.items import read_items, write_items
from ensue.reporting.generation import examples, faults, scores
from tiny_writers import counting_stories
from toys import ROOT, plan, record_of

pytestmark = pytest.mark.slow

FORM = "https://cs.rochester.edu/nlp/rocstories/"


def supply(*groups):
    for name in plan().catalogue.sources.gated:
        if name.startswith(groups):
            Path("resources/supplied", name).parent.mkdir(parents=True, exist_ok=True)
            Path("resources/supplied", name).write_text("x")


def statuses(**config):
    endings = plan(**config).generation.endings
    return {
        (system, test): part["labels"]["status"]
        for test, own in endings.items()
        for system, part in own.items()
    }


def test_without_gated_files_only_indonesian_on_indonesian_is_planned(elsewhere):
    assert [place for place, status in statuses().items() if status != "missing"] == [("ID", "id")]
    supply("storycloze")
    assert [system for (system, _), status in statuses().items() if status != "missing"] == ["ID", "ID"]
    note = plan().generation.endings["id"]["EN+ID"]["labels"]["note"]
    assert FORM in note and "ROCStories__spring2016" in note and "generation.rocstories.path" in note


def test_the_paper_preset_is_faithful_and_continues_from_the_english_run(elsewhere):
    supply("storycloze", "rocstories")
    assert set(statuses(preset="paper").values()) == {"faithful"}
    generation = plan(preset="paper", generation={"gpus": 4}).generation
    english, indonesian, both = generation.runs.values()
    assert generation.training_inputs(both.name)["start"] == english.file("model")
    assert "mbart-large-50" in generation.training_inputs(indonesian.name)["start"]
    assert generation.training_inputs(english.name)["dev"] == [
        f"results/datasets/en/{split}.jsonl" for split in ("train", "dev")
    ]
    assert (generation.settings.job("train")["gpu"], generation.settings.job("write")["gpu"]) == (4, 1)
    assert list(generation.runs) == list(plan(preset="paper").generation.runs)
    assert plan().generation.settings.job("train")["gpu"] == 0


@pytest.mark.parametrize(
    "change", [{"generator": {"epochs": 2}}, {"decoding": {"beams": 1}}, {"rocstories": {"size": "500"}}]
)
def test_any_departure_is_a_substitute(elsewhere, change):
    supply("storycloze", "rocstories")
    assert statuses(preset="paper", generation=change)["EN", "id"] == "substitute"


def test_other_decoding_keeps_the_runs_and_the_earlier_endings(elsewhere):
    usual, wider = (plan(generation=given).generation for given in ({}, {"decoding": {"beams": 3}}))
    assert list(usual.runs) == list(wider.runs)
    assert usual.endings["id"]["ID"]["files"] != wider.endings["id"]["ID"]["files"]


def test_own_stories_get_products_on_request_and_a_leak_check(elsewhere):
    planned = plan(
        stories={"mine": {"path": str(ROOT / "resources/demo/stories/id/train.csv"), "language": "ms"}}
    )
    assert planned.generation.request.on_request == (
        "mine/generation",
        "mine/ending_faults",
        "mine/ending_coherence",
        "mine/endings",
    )
    assert "results/mine/generation.csv" not in planned.targets()
    assert "results/datasets/mine/apart/mine.json" in planned.jobs.of_stage("write_endings")[-1].input_files


@pytest.mark.parametrize(
    ("given", "message"),
    [
        ({"generator": {"epoch": 2}}, "Did you mean 'epochs'"),
        ({"generator": "t5"}, "generation.generator"),
        ({"decoding": {"min_tokens": 99}}, "above `max_tokens`"),
        ({"rocstories": {"size": "all"}}, "a number of stories, or max"),
        ({"rocstories": {"path": "absent.csv"}}, "absent.csv does not exist"),
        ({"rocstories": {"path": "."}}, "is a folder"),
    ],
)
def test_bad_settings(elsewhere, given, message):
    with pytest.raises(EnsueError, match=message):
        plan(generation=given)


def test_training_stories_are_drawn_without_held_out_ones(elsewhere):
    held_out = counting_stories("en", 1)
    write_items(Path("test"), held_out)
    rows = [[*map(str.upper, held_out[0].context), "End."], *([f"A {n}.", "B.", "C."] for n in range(9))]
    Path("own.csv").write_text("\n".join(map(",".join, [["a", "b", "c"], *rows])))

    def drawn(size):
        spec = {"language": "en", "columns": {"context": ["a", "b"], "right": "c"}, "size": size}
        draw_stories(Path("own.csv"), [Path("test")], spec, Path("out"))
        return read_items(Path("out"))

    assert [story.context[0] for story in drawn(None)] == [f"A {n}." for n in range(9)]
    assert drawn(3) == drawn(6)[:3] and len(drawn(99)) == 9


def build(planned, ending_of):
    """Make the tables from these endings, in the place of a model's."""
    generation = planned.generation
    for name, systems in generation.endings.items():
        stories = counting_stories(name, 4)
        for split in ("train", "test"):
            write_items(Path(planned.catalogue.datasets[name].file(split)), stories)
        for part in (part for part in systems.values() if part["files"]):
            save_endings(Path(part["files"]["endings"]), stories, list(map(ending_of, stories)))
    write_items(Path(planned.catalogue.datasets["id-to-en"].file("train")), counting_stories("en", 9))
    if files := generation.specs["cloze/ending_faults"]["files"]:
        measure_endings(generation.comparisons["cloze"], *map(Path, files.values()))
    cells = {}
    for name, module in (("table6", scores), ("ending_faults", faults)):
        module.write(Path(f"{name}.csv"), generation.specs[f"cloze/{name}"])
        with Path(f"{name}.cells.csv").open(encoding="utf-8") as file:
            cells |= {(row["row"], row["column"], row["metric"]): row for row in csv.DictReader(file)}
    examples.write(Path("figure.png"), generation.specs["cloze/figure4"])
    return cells


def test_an_empty_ending_scores_zero_and_is_counted(elsewhere, tiny_bert):
    planned = plan(generation={"bertscore": {"layer": 1}})
    record = Path(planned.generation.comparisons["cloze"]["bertscore"]["files"]["checkpoint"])
    record.parent.mkdir(parents=True)
    record.write_bytes(record_of(tiny_bert).read_bytes())
    cells = build(planned, lambda story: "." if story.id.endswith("0") else right_ending(story))
    for metric in ("rouge_l", "bertscore"):
        cell = cells["ID", "ID", metric]
        assert float(cell["value"]) == pytest.approx(75) and cell["n"] == "4"
        assert cell["note"].endswith("empty endings: 1")
    assert (
        "layer 1" in cells["ID", "ID", "bertscore"]["note"] and "tok:13a" in cells["ID", "ID", "bleu"]["note"]
    )
    assert "one seed" in cells["ID", "ID", "bleu"]["note"]
    assert "one seed" not in cells["wrong ending", "ID", "bleu"]["note"]
    assert "no stemmer" in cells["ID", "ID", "rouge_l"]["note"]
    assert float(cells["wrong ending", "ID", "rouge_l"]["value"]) == 50
    assert float(cells["ID", "ID", "empty"]["value"]) == 25
    assert "automatic" in cells["ID", "ID", "code_mixing"]["setup"]
    absent = cells["EN", "ID", "bleu"]
    assert (absent["value"], absent["paper"], absent["status"]) == ("", "6.6", "missing") and FORM in absent[
        "note"
    ]
    assert "ID on ID: 1" in Path("table6.md").read_text("utf-8")


def test_a_rocstories_file_of_another_size_is_no_faithful_cell(elsewhere):
    supply("storycloze", "rocstories")
    planned = plan(preset="paper", skip=["bertscore"])
    write_items(Path(planned.generation.rocstories.stage().train), counting_stories("en", 7))
    cells = build(planned, lambda story: "$x$ " + "y" * 900)
    assert "7 ROCStories, not the paper's 45,496" in cells["EN+ID", "EN", "bleu"]["setup"]
    found = [cells[system, "EN", metric]["status"] for system in ("EN", "ID") for metric in scores.METRICS]
    assert found[:5] == ["substitute", "substitute", "substitute", "missing", "substitute"]
    assert found[5:] == ["faithful", "faithful", "substitute", "missing", "substitute"]
    assert "inferred" in cells["ID", "EN", "bleu"]["note"] and not cells["ID", "EN", "corpus_bleu"]["paper"]


def test_skipping_generation_needs_no_file_and_no_model(elsewhere):
    planned = plan(skip=["generation"])
    assert not any(map(planned.generation.shown_files, planned.generation.specs))
    assert not any("t5" in record for record in planned.checkpoints())
    assert {cell["note"] for cell in build(planned, str).values()} == {
        "Skipped: take generation out of `skip`."
    }
