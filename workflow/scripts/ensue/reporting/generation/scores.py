"""How near each system's endings come to the right ones."""

from collections.abc import Iterator, Mapping
from dataclasses import replace
from pathlib import Path

from ensue.metrics.endings.baselines import BASELINES
from ensue.records.cells import Cell
from ensue.records.files import read_json, read_json_lines
from ensue.records.specs import EndingsTable
from ensue.reporting.generation.tables import (
    labels_of,
    lines_by_place,
    measured,
    noted,
    systems_of,
    write_rows,
)
from ensue.reporting.table_files import BRACKETS

METRICS = {
    "rouge_l": "ROUGE-L",
    "bleu": "BLEU",
    "meteor": "METEOR",
    "bertscore": "BERTScore",
    "corpus_bleu": "corpus BLEU",
}
KEY = (
    "BLEU is the mean of smoothed BLEU-4 scores of single sentences, which the paper is inferred to use. "
    "Corpus BLEU is BLEU-4 of all endings together. The last three rows use no model: they give the story's "
    "last sentence before the ending, another story's right ending, or the dataset's wrong ending."
)


def write(path: Path, spec: EndingsTable) -> None:
    notes = [KEY, BRACKETS] if spec["paper"] else [KEY]
    empty = {place: sum(line["empty"] for line in own) for place, own in lines_by_place(spec).items()}
    if counts := [f"{system} on {test}: {count:,}" for (system, test), count in empty.items() if count]:
        notes.append(f"Empty endings, which score zero. {', '.join(counts)}.")
    write_rows(path, "Written endings against the right ones", METRICS, list(_cells(spec)), notes)


def _cells(spec: EndingsTable) -> Iterator[Cell]:
    lines, files = lines_by_place(spec), spec["files"]
    signatures = read_json(Path(files["metrics"]))["metrics"] if files else {}
    drawn = sum(1 for _ in read_json_lines(Path(files["rocstories"]))) if "rocstories" in files else None
    for system in [*systems_of(spec), *BASELINES]:
        for column, test in spec["tests"].items():
            own, source = lines[system, column], test["systems"].get(system, test["stories"])
            empty = sum(line["empty"] for line in own)
            has_rocstories = files.get("rocstories") in source.get("trained_on", [])
            for metric in METRICS:
                needed = [spec["bertscore"]] if metric == "bertscore" else []
                labels = labels_of(test, system, *needed)
                paper = spec["paper"].get(system, {}).get(column, {}).get(metric)
                cell = Cell(row=system, column=column, metric=metric, paper=paper, **labels)
                if cell.status != "missing":
                    deviations = _deviations(metric, spec)
                    if has_rocstories and drawn != spec["rocstories"]:
                        deviations.append(f"{drawn:,} ROCStories, not the paper's {spec['rocstories']:,}")
                    if deviations:
                        cell = replace(cell, status="substitute", setup="; ".join([cell.setup, *deviations]))
                    note = f"{_signature(signatures[column], metric)}; empty endings: {empty}"
                    cell = replace(cell, **measured(own, metric), note=noted(test, system, note))
                yield cell


def _signature(measured: Mapping[str, str], metric: str) -> str:
    if metric == "bleu":
        method = "mean sentence BLEU-4 (that the paper's is too is inferred from its figures)"
        return measured["bleu"].replace("corpus BLEU-4", method).replace("eff:no", "eff:yes")
    return measured[metric.removeprefix("corpus_")]


def _deviations(metric: str, spec: EndingsTable) -> list[str]:
    if metric == "corpus_bleu":
        return ["corpus BLEU is not in the paper"]
    if metric == "meteor":
        return ["METEOR without synonyms"]
    if metric == "bertscore" and spec["bertscore"]["labels"]["status"] != "faithful":
        return ["BERTScore by layer {layer} of {checkpoint}".format_map(spec["bertscore"]["settings"])]
    return []
