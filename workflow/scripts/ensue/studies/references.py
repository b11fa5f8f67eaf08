"""BibTeX for the data and the models behind each table."""

import re
from collections.abc import Iterator, Sequence
from functools import partial
from pathlib import Path

from ensue.records.escaping import latex_text
from ensue.records.jobs import Job, Jobs, Settings
from ensue.studies.plan import Plan
from ensue.studies.targets import names_of

REFERENCES = "config/references.yaml"


def citing_jobs(plan: Plan, jobs: Jobs) -> Iterator[Job]:
    """One for each name of each table. The plan knows what a table uses, so none waits for it."""
    for table in plan.tables:
        entries = partial(_entries, plan, jobs, table)
        for name in names_of(plan, table):
            yield Job("cite", {"name": name}, {}, [f"results/{name}.bib"], late_settings=entries)


def _entries(plan: Plan, jobs: Jobs, table: str) -> Settings:
    known, behind = plan.bundle.read(REFERENCES), jobs.behind(plan.files(table))
    groups = plan.catalogue.sources.manifest["files"]
    downloads = [job.wildcards["file"] for job in behind if job.stage in ("download", "take_supplied")]
    sources = {
        name: group for name, group in groups.items() if any(f.startswith(f"{name}/") for f in downloads)
    }
    on_hub = (entry["hub"] for file, entry in plan.catalogue.stories.hub_files.items() if file in downloads)
    sources |= {
        each["dataset"]: {"url": f"https://huggingface.co/datasets/{each['dataset']}"} for each in on_hub
    }
    models = [job.settings["name"] for job in behind if job.stage == "fetch_model"]
    used = {"ensue", *sources, *models, *(job.stage_with_kind for job in behind)}
    cited = [entry for entry in known if used & set(entry["for"])]
    unknown = used - {name for entry in cited for name in entry["for"]}
    others = [
        _link(name, group.get("url") or group["form"]) for name, group in sources.items() if name in unknown
    ]
    others += [
        _link(name, f"https://huggingface.co/{name}") for name in _on_the_hub(models) if name in unknown
    ]
    return {"entries": [*(entry["bibtex"].strip() for entry in cited), *others]}


def _on_the_hub(models: Sequence[str]) -> list[str]:
    return [name for name in dict.fromkeys(models) if name[0] not in "./~" and not Path(name).is_dir()]


def _link(name: str, url: str) -> str:
    """What Ensue knows no paper for is cited by its address."""
    key, address = re.sub(r"[^A-Za-z0-9]+", "-", name), latex_text(url)
    fields = [
        f"key = {{{key}}}",
        f"title = {{{{{latex_text(name)}}}}}",
        rf"howpublished = {{\texttt{{{address}}}}}",
    ]
    return ",\n  ".join([f"@misc{{{key}", *fields]) + "\n}"
