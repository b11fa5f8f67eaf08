"""Datasets in the layouts that other tools read."""

from collections.abc import Iterator
from typing import TYPE_CHECKING

from ensue.errors import EnsueError
from ensue.records.jobs import Files, Job, JobSpec
from ensue.records.stages import Version, stage

if TYPE_CHECKING:
    from ensue.studies.plan import Plan


def _folders(plan: "Plan", name: str) -> list[dict[str, str]]:
    """The wildcards of results/NAME and of results/PRESET/NAME. An export may be asked for under either."""
    return [{"preset": "", "name": name}, {"preset": f"{plan.preset}/", "name": name}]


def _dataset_exports(plan: "Plan") -> Iterator[JobSpec]:
    from ensue.studies.exports import export_inputs, export_spec

    catalogue = plan.catalogue
    for name in [*catalogue.datasets, *catalogue.corpora.by_name]:
        for wildcards in _folders(plan, name):
            try:
                inputs = {"data": export_inputs(name, catalogue)}
                yield JobSpec(wildcards, inputs, {"layout": export_spec(name, catalogue)})
            except EnsueError as error:
                yield JobSpec(wildcards, refusal=str(error))
    for name, texts in catalogue.texts.by_name.items():
        files = " and ".join(texts.files())
        refusal = f"An export poses multiple-choice questions, and {name} holds rated texts. Ask for {files}."
        yield from (JobSpec(wildcards, refusal=refusal) for wildcards in _folders(plan, name))


@stage(
    version=Version(3, "its ids say in which order the endings stand"),
    inputs=["data"],
    outputs=[
        "results/{preset}{name}/export/README.md",
        "results/{preset}{name}/export/data/",
        "results/{preset}{name}/export/lm_eval/",
    ],
    log="logs/export_dataset/{preset}{name}.log",
    jobs=_dataset_exports,
)
def export_dataset(job: Job) -> None:
    """Write a dataset for Hugging Face datasets and lm-evaluation-harness."""
    from ensue.datasets.export.hub import export_dataset

    export_dataset(job.output.parent, job.settings["layout"])


def _passage_exports(plan: "Plan") -> Iterator[JobSpec]:
    for name, corpus in plan.catalogue.corpora.by_name.items():
        for wildcards in _folders(plan, name):
            if corpus.raw:
                inputs: dict[str, Files] = {**corpus.raw.stored_files(), "ids": list(corpus.split_ids)}
                settings = {"settings": corpus.settings, "licence": corpus.licence}
                yield JobSpec(wildcards, inputs, settings)
            elif corpus.released:
                refusal = f"{name} is read from the authors' files. Add origin=raw to build it."
                yield JobSpec(wildcards, refusal=refusal)
            else:
                refusal = f"{name} is not built from raw text. Ask for results/{name}/export/README.md."
                yield JobSpec(wildcards, refusal=refusal)


@stage(
    version=Version(4, "it lists the split of each document, and says context and candidate in its card"),
    inputs=["documents", "reading", "ids"],
    outputs=[
        "results/{preset}{name}/dataset/README.md",
        "results/{preset}{name}/dataset/forward/",
        "results/{preset}{name}/dataset/backwards/",
        "results/{preset}{name}/dataset/split.csv",
    ],
    log="logs/export_passages/{preset}{name}.log",
    jobs=_passage_exports,
)
def export_passages(job: Job) -> None:
    """Write a corpus's pairs in the authors' layout, with a data card."""
    from ensue.corpora.drops import TextAccount
    from ensue.datasets.export.passages import export_dataset
    from ensue.datasets.passages.stored_corpora import pair_stored_corpus
    from ensue.records.files import read_json

    reading = read_json(job.path("reading"))
    export_dataset(
        job.output.parent,
        pair_stored_corpus(job.path("reading").parent, job.settings["settings"], job.optional_path("ids")),
        name=job.wildcards["name"],
        source=reading["source"],
        licence=job.settings["licence"],
        facts=reading["facts"],
        text=TextAccount.from_json(reading["text"]),
        warnings=reading["warnings"],
    )
