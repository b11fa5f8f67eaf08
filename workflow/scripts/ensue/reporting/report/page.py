"""Putting the page together."""

import base64
import hashlib
import logging
import re
import shutil
from collections.abc import Mapping
from datetime import UTC, datetime
from pathlib import Path
from typing import Any

from jinja2 import Environment, FileSystemLoader, StrictUndefined

from ensue.records.files import write_text
from ensue.reporting.report.audit_sections import describe_datasets, describe_runs
from ensue.reporting.report.beside_paper import describe_table
from ensue.reporting.report.error_lists import as_script, list_errors
from ensue.reporting.report.matching import matched_runs
from ensue.reporting.report.origins import describe_origin
from ensue.reporting.report.stored_tables import read_table

logger = logging.getLogger(__name__)

TEMPLATES = Path(__file__).parent / "templates"
_STUDIES = {"cloze": "Stories", "coherence": "Coherence", "audits": "Audit"}

Layout = Mapping[str, Any]


def write_report(path: Path, files: Path, layout: Layout) -> None:
    """`layout` is what `ensue.studies.report` planned. `files` gets what `snakemake --report` shows."""
    templates = Environment(
        loader=FileSystemLoader(TEMPLATES),
        autoescape=True,
        undefined=StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
    )
    tables = [_table(name, layout) for name in layout["tables"]]
    figures = [_figure(name, layout) for name in layout["figures"]]
    if not tables and not figures:
        logger.warning("The report is empty. Name a table with it: results/table5.csv results/report.html")
    runs = [(table["heading"], run) for table in tables for run in table["runs"]]
    script = (TEMPLATES / "errors.js").read_text("utf-8")
    page = templates.get_template("page.html").render(
        layout=layout,
        tables=[table for table in tables if table["name"] not in layout["told"]],
        figures=figures,
        datasets=describe_datasets(layout["datasets"], layout["settings"]),
        errors=as_script(list_errors(runs, layout["listed_errors"]))
        if runs and layout["listed_errors"]
        else "",
        script=script,
        script_hash=base64.b64encode(hashlib.sha256(script.encode()).digest()).decode(),
    )
    files.mkdir(parents=True, exist_ok=True)
    for product in [*tables, *figures]:
        stem, suffix = files / product["name"], ".png" if "image" in product else ".csv"
        write_text(Path(f"{stem}.caption"), templates.get_template("caption.html").render(product=product))
        shutil.copyfile(product["stem"] + suffix, f"{stem}{suffix}")
    write_text(path, page)


def _table(name: str, layout: Layout) -> dict[str, Any]:
    product, planned = _product(name, ".cells.csv", layout), layout["runs"].get(name)
    grid, cells = read_table(product["stem"])
    record = Path(f"{product['stem']}.provenance.json")
    matched, unmatched = matched_runs(planned, cells) if planned else ({"runs": []}, 0)
    return {
        **product,
        **describe_table(grid, cells, is_scores=planned is not None),
        "runs": matched["runs"],
        "unmatched": unmatched,
        "audit": describe_runs(matched) if matched["runs"] else None,
        "provenance": describe_origin(record),
    }


def _figure(name: str, layout: Layout) -> dict[str, Any]:
    product = _product(name, ".png", layout)
    return {**product, "image": base64.b64encode(Path(f"{product['stem']}.png").read_bytes()).decode()}


def _product(name: str, suffix: str, layout: Layout) -> dict[str, Any]:
    study, _, short = name.partition("/")
    stem, spaced = f"{layout['folder']}/{name}", re.sub(r"(?<=[a-z])(?=\d)|[_-]", " ", short)
    built = datetime.fromtimestamp(Path(stem + suffix).stat().st_mtime, UTC)
    return {
        "name": name,
        "stem": stem,
        "heading": f"{_STUDIES.get(study, study)}, {spaced.capitalize() if spaced[-1].isdigit() else spaced}",
        "stale": layout["stale"].get(name, ""),
        "built": f"{built:%Y-%m-%d %H:%M} UTC",
    }
