"""Putting the page together."""

import base64
import hashlib
import logging
import re
import shutil
from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from datetime import UTC, datetime
from functools import partial
from pathlib import Path
from typing import Any

from jinja2 import Environment, FileSystemLoader, StrictUndefined

from ensue.datasets.gated.recognition import WITHHELD
from ensue.metrics.metric import metric_named
from ensue.records.cells import Cell
from ensue.records.files import read_json, write_text
from ensue.records.items import Item
from ensue.records.specs import ReportSpec
from ensue.reporting import sections as further
from ensue.reporting.headings import printed_audit, printed_cells
from ensue.reporting.quoting import Quoting
from ensue.reporting.report.audit_sections import describe_datasets, matched_runs, on_disk
from ensue.reporting.report.beside_paper import describe_table
from ensue.reporting.report.commands import filling_steps, rebuilding
from ensue.reporting.report.downloads import download, downloads_of
from ensue.reporting.report.error_lists import as_script, list_errors
from ensue.reporting.report.explanations import explained
from ensue.reporting.report.pictures import Audited, picture_of, sheet_of
from ensue.reporting.report.table_audits import describe_runs
from ensue.reporting.report.verdicts import PAPERS, Paper, ingredients, task_in_words, verdict
from ensue.reporting.report.wide_tables import grid_parts, panel_parts
from ensue.reporting.table_files import read_table
from ensue.studies.settings.call_options import NO_OPTIONS, CallOptions
from ensue.studies.table_plots import PLOT
from ensue.tasks import GRADED, task_named

logger = logging.getLogger(__name__)

TEMPLATES = Path(__file__).parent / "templates"
_STUDIES = {"audits": "Audit"} | {study: paper.name for study, paper in PAPERS.items()}
LINES = 20


def write_report(
    path: Path, files: Path, spec: ReportSpec, gated: Sequence[str] = (), options: CallOptions = NO_OPTIONS
) -> None:
    """`files` gets what `snakemake --report` shows. `gated` are the gated files that the user has."""
    quoting = Quoting(gated)
    templates = Environment(
        loader=FileSystemLoader([TEMPLATES, further.FOLDER]),
        autoescape=True,
        undefined=StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
    )
    templates.globals.update(
        grid_parts=grid_parts,
        panel_parts=panel_parts,
        download=download,
        rebuilding=partial(rebuilding, spec, options),
    )
    tables = [
        _table(name, spec, options, templates) for name in spec["tables"] if _may_show(name, spec, quoting)
    ]
    figures = [_figure(name, spec) for name in spec["figures"]]
    # A rated text has no right answer, so there is no error to list.
    answered = [table for table in tables if table["runs"] and table["matched"]["task"] != GRADED.name]
    runs = [(table["heading"], run) for table in answered for run in table["runs"]]
    matched = {table["name"]: table["matched"] for table in tables if table["matched"]}
    headings = {table["name"]: table["heading"] for table in tables}
    sections = further.sections_of(further.Page(spec, quoting, matched, headings))
    if not (tables or figures or sections):
        logger.warning("The report is empty. Name a table with it: results/table5.csv results/report.html")
    hidden = {*spec["told"], *(name for each in sections.values() for name in each.replaces)}
    limit, shown = spec["listed_errors"], [table for table in tables if table["name"] not in hidden]
    scripts = [TEMPLATES / name for name in ("pairs.js", "errors.js", "printing.js")]
    script = _joined([*scripts, *further.files_of(sections, ".js")])
    page = templates.get_template("page.html").render(
        spec=spec,
        studies=_studies(shown, figures, spec),
        tables=shown,
        figures=figures,
        datasets=_datasets(spec, quoting),
        errors=as_script(list_errors(runs, limit, quoted=partial(_quoted, spec, quoting)))
        if runs and limit
        else "",
        sections=sections,
        section_bodies={
            name: templates.get_template(f"{name}.html").render({"spec": spec, **each.values})
            for name, each in sections.items()
        },
        style=_joined([TEMPLATES / "style.css", *further.files_of(sections, ".css")]),
        script=script,
        script_hash=base64.b64encode(hashlib.sha256(script.encode()).digest()).decode(),
    )
    files.mkdir(parents=True, exist_ok=True)
    for product in [*tables, *figures]:
        stem, suffix = files / product["name"], ".png" if "image" in product else ".csv"
        write_text(Path(f"{stem}.caption"), templates.get_template("caption.html").render(product=product))
        shutil.copyfile(product["stem"] + suffix, f"{stem}{suffix}")
    write_text(path, page)


def _joined(files: Sequence[Path]) -> str:
    return "\n".join(file.read_text("utf-8") for file in files)


def _may_show(name: str, spec: ReportSpec, quoting: Quoting) -> bool:
    """A table of examples that an earlier release made may quote gated stories."""
    if is_gated := quoting.gate.holds_file(Path(f"{spec['folder']}/{name}.md")):
        logger.warning("The report leaves out %s, which quotes gated stories.", name)
    return not is_gated


def _quoted(spec: ReportSpec, quoting: Quoting, test: str) -> list[Item]:
    whole = {
        table["datasets"][run["dataset"]]["files"]["test"]
        for table in spec["runs"].values()
        for run in table["runs"]
        if run["test"] == test
    }
    return quoting.items(test, *(file for file in whole if Path(file).is_file()))


def _datasets(spec: ReportSpec, quoting: Quoting) -> dict[str, Any]:
    """The audits of the datasets, in which a gated example of a flaw has only its id."""
    described = describe_datasets(spec["datasets"], spec["settings"])
    files = {each["name"]: each["files"] for each in map(on_disk, spec["datasets"])}

    def shown(example: Mapping[str, str], dataset: str) -> Mapping[str, str]:
        is_gated = example["item"] in quoting.gated_ids(files[dataset][example["split"]])
        return {**example, "text": WITHHELD} if is_gated else example

    for each in described["each"]:
        each["flaws"] = [
            (sentence, [shown(example, each["name"]) for example in examples])
            for sentence, examples in each["flaws"]
        ]
    return described


def _table(name: str, spec: ReportSpec, options: CallOptions, templates: Environment) -> dict[str, Any]:
    product, planned = _product(name, ".cells.csv", spec), spec["runs"].get(name)
    grid, cells = read_table(product["stem"])
    matched, unmatched = matched_runs(planned, cells) if planned else (None, 0)
    audit = describe_runs(matched) if matched and matched["runs"] else None
    audited = audit["audited"] if audit else {}
    cells = printed_cells(cells, planned.get("headings", {}) if planned else {})
    picture = picture_of(cells, audited) if planned else None
    has_intervals = any(cell.ci_low is not None for cell in cells)
    files = {
        ".csv": "CSV",
        ".cells.csv": "CSV with intervals" if has_intervals else "CSV by cell",
        ".tex": "LaTeX",
    }
    downloads = downloads_of(name, product["stem"], files)
    if picture:
        drawing = templates.get_template("picture.svg").render(
            picture=picture, sheet=sheet_of(picture, grid.title)
        )
        downloads.append(download("plot as SVG", f"{name}.svg", drawing.encode()))
        if name + PLOT in spec["told"] and name + PLOT not in spec["stale_plots"]:
            downloads += downloads_of(name + PLOT, product["stem"] + PLOT, {".pdf": "plain plot as PDF"})
    neutral = _neutral_scores(cells, audited, planned["metric"]) if planned else {}
    labels = [label for cell in cells for label in (cell.row, cell.column)]
    is_substitute = any(cell.status == "substitute" for cell in cells)
    return {
        **product,
        **describe_table(grid, cells, planned is not None, neutral),
        "scores": cells if planned else [],
        "picture": picture,
        "labels": explained(labels, is_papers=name.partition("/")[0] in PAPERS),
        "papers_setup": spec["paper_setups"].get(name, "") if is_substitute else "",
        "steps": filling_steps(
            name, [cell.note for cell in cells if cell.status == "missing"], spec, options
        ),
        "downloads": downloads,
        "runs": printed_audit(matched)["runs"] if matched else [],
        "matched": printed_audit(matched) if matched else None,
        "unmatched": unmatched,
        "audit": audit,
        "provenance": describe_origin(Path(f"{product['stem']}.provenance.json")),
    }


def _neutral_scores(
    cells: Sequence[Cell], audited: Mapping[tuple[str, str], Audited], metric: str
) -> dict[Cell, float]:
    found = {}
    for cell in cells:
        neutral = audited.get((cell.row, cell.column), Audited()).neutral
        if cell.metric == metric and neutral and neutral["n"]:
            found[cell] = neutral["value"]
    return found


def _figure(name: str, spec: ReportSpec) -> dict[str, Any]:
    product = _product(name, ".png", spec)
    image, pdf = downloads_of(name, product["stem"], {".png": "PNG", ".pdf": "this figure as PDF"})
    # A browser can save the image that it shows, so the page does not hold it twice.
    return {**product, "image": image.address, "downloads": [pdf]}


def _studies(
    tables: Sequence[Mapping[str, Any]], figures: Sequence[Mapping[str, str]], spec: ReportSpec
) -> list[dict[str, Any]]:
    """Each paper that the page has something of, after the user's own tables as one study."""
    groups: dict[Paper | None, list[Mapping[str, Any]]] = defaultdict(list)
    for product in [*tables, *figures]:
        groups[PAPERS.get(product["name"].partition("/")[0])] += [product] if "scores" in product else []
    studies = []
    for paper, own in groups.items():
        scores = {table["name"]: table["scores"] for table in own}
        current = [table["scores"] for table in own if not table["stale"]]
        tested = {name: size for table in own for name, size in _tested(table, spec)}
        audits = [spec["runs"][table["name"]] for table in own if table["scores"]]
        tasks = [task_in_words(task_named(each["task"]), metric_named(each["metric"])) for each in audits]
        studies.append(
            {"paper": paper, "tables": own, "about": ingredients(scores, tasks, tested)}
            | {"verdict": verdict(current) if paper else None}
        )
    return studies


def _tested(table: Mapping[str, Any], spec: ReportSpec) -> Iterator[tuple[str, int]]:
    """A corpus is named once, and not for each of its configurations."""
    sizes = {(cell.row, cell.column): cell.n for cell in table["scores"] if cell.n}
    for run in table["runs"]:
        dataset = spec["runs"][table["name"]]["datasets"][run["dataset"]]
        yield dataset["name"].split()[0], sizes[run["row"], run["column"]]


def _product(name: str, suffix: str, spec: ReportSpec) -> dict[str, str]:
    study, _, short = name.partition("/")
    stem, spaced = f"{spec['folder']}/{name}", re.sub(r"(?<=[a-z])(?=\d)|[_-]", " ", short)
    is_numbered = re.fullmatch(r"(table|figure) \d+|appendix \w", spaced)
    built = datetime.fromtimestamp(Path(stem + suffix).stat().st_mtime, UTC)
    return {
        "name": name,
        "stem": stem,
        "heading": f"{_STUDIES.get(study, study)}, {spaced.title() if is_numbered else spaced}",
        "stale": spec["stale"].get(name, ""),
        "built": f"{built:%Y-%m-%d %H:%M} UTC",
    }


def describe_origin(path: Path) -> dict[str, list[str]]:
    """The gist of a table's provenance. One that an earlier release built has none."""
    if not path.is_file():
        return {}
    record = read_json(path)
    precisions = {each.get("auto_precision") for each in record["environments"]} - {None}
    lines: dict[str, list[str]] = {
        "Ensue": [", ".join(f"{key} {value}" for key, value in record["ensue"].items() if value)],
        "Inputs": [f"{name} {checksum or ''}" for name, checksum in record["inputs"].items()],
        "Models": [f"{model['name']} {model['revision'] or ''}" for model in record["models"]],
        "Seeds": [", ".join(map(str, record["seeds"]))],
        "Devices": record["devices"],
        "Precision chosen for the device": [", ".join(sorted(precisions))],
        "Libraries": [
            ", ".join(f"{name} {' and '.join(each)}" for name, each in record["libraries"].items())
        ],
        "Made before records were kept": record["unrecorded"],
        "Every job and its settings": [str(path)],
    }
    return {name: _first(texts) for name, texts in lines.items() if any(texts)}


def _first(texts: Sequence[str]) -> list[str]:
    return [*texts[:LINES], *([f"and {len(texts) - LINES:,} more"] if len(texts) > LINES else [])]
