"""How near each system's endings come to the right ones."""

from collections.abc import Iterator
from pathlib import Path

from ensue.metrics.endings.baselines import BASELINES
from ensue.records.cells import Cell
from ensue.records.files import read_json, read_json_lines
from ensue.reporting.generation.cells import Layout, labels_of, lines_by_place, measured, systems_of
from ensue.reporting.generation.tables import write_rows

METRICS = {"rouge_l": "R-L", "bleu": "B", "meteor": "M", "bertscore": "BS"}
KEY = (
    "R-L, B, M and BS are ROUGE-L, BLEU-4, METEOR and BERTScore. The last three rows use no model: they "
    "give the premise's last sentence, another story's right ending, or the dataset's wrong ending."
)


def write(path: Path, layout: Layout) -> None:
    notes = [KEY, *["The paper's figure is in brackets."] * bool(layout["paper"])]
    empty = {place: sum(line["empty"] for line in own) for place, own in lines_by_place(layout).items()}
    if counts := [f"{system} on {test}: {count:,}" for (system, test), count in empty.items() if count]:
        notes.append(f"Empty endings, which score zero. {', '.join(counts)}.")
    write_rows(path, "Written endings against the right ones", METRICS, list(_cells(layout)), notes)


def _cells(layout: Layout) -> Iterator[Cell]:
    lines, files = lines_by_place(layout), layout["files"]
    signatures = read_json(Path(files["metrics"]))["metrics"] if files else {}
    drawn = sum(1 for _ in read_json_lines(Path(files["rocstories"]))) if "rocstories" in files else None
    for system in [*systems_of(layout), *BASELINES]:
        for column, test in layout["tests"].items():
            own = lines[system, column]
            trained_on = test["systems"].get(system, {}).get("trained_on", [])
            for metric in METRICS:
                labels = labels_of(test, system, *[layout["bertscore"]] * (metric == "bertscore"))
                paper = layout["paper"].get(system, {}).get(column, {}).get(metric)
                cell = {"row": system, "column": column, "metric": metric, "paper": paper, **labels}
                if labels["status"] != "missing":
                    departures = _departures(metric, layout)
                    if files.get("rocstories") in trained_on and drawn != layout["rocstories"]:
                        departures.append(f"{drawn:,} ROCStories, not the paper's {layout['rocstories']:,}")
                    if departures:
                        cell |= {"status": "substitute", "setup": "; ".join([labels["setup"], *departures])}
                    note = (
                        f"{signatures[column][metric]}; empty endings: {sum(line['empty'] for line in own)}"
                    )
                    cell |= {**measured(own, metric), "note": note}
                yield Cell(**cell)


def _departures(metric: str, layout: Layout) -> list[str]:
    if metric == "meteor":
        return ["METEOR without synonyms"]
    if metric == "bertscore" and layout["bertscore"]["labels"]["status"] != "faithful":
        return ["BERTScore by layer {layer} of {checkpoint}".format_map(layout["bertscore"]["settings"])]
    return []
