"""Tagging a story dataset, and the tables and figures that describe it."""

from ensue.records.jobs import Job
from ensue.records.stages import FIGURE, TABLE, Version, stage
from ensue.stages.reasons import CODE_PAGE, GATED, LATEX


@stage(
    version=Version(2, CODE_PAGE),
    inputs=["train", "dev", "test"],
    outputs=[
        "results/tagged/{data}/train.jsonl",
        "results/tagged/{data}/dev.jsonl",
        "results/tagged/{data}/test.jsonl",
    ],
)
def tagged_data(job: Job) -> None:
    """Read and check a tagger's training, dev and test files."""
    from ensue.corpora.tagged_text import read_tagged_text
    from ensue.records.tagged import write_tagged

    for output in job.output_paths:
        source = job.path(output.stem)
        write_tagged(output, read_tagged_text(source, job.settings["entities"], job.settings["language"]))


@stage(
    version=Version(1),
    kinds={"finetune": Version(1), "frozen": Version(1)},
    inputs=["train", "dev", "checkpoint"],
    outputs=["results/taggers/{tagger}/model/"],
    node="compute",
)
def train_tagger(job: Job) -> None:
    """Fit a part-of-speech or named-entity tagger."""
    from ensue.models.tagging.tagger import train_tagger

    train, dev = job.path("train"), job.path("dev")
    train_tagger(job.output, job.settings["settings"], job.paths("checkpoint"), train, dev, job.code)


@stage(
    version=Version(1),
    kinds={"finetune": Version(1), "frozen": Version(1), "stanza": Version(1)},
    inputs=["model", "checkpoint", "test", "stories"],
    outputs=[
        "results/taggers/{tagger}/{dataset}/test.jsonl",
        "results/taggers/{tagger}/{dataset}/stories.jsonl",
    ],
    node="compute",
)
def tag(job: Job) -> None:
    """Tag the tagger's test set and the stories. One job for both loads the model once."""
    from ensue.models.tagging.tagger import load_tagger, tag_stories, tag_test_set

    tagged_test, tagged_stories = job.output_paths
    tagger = load_tagger(job.path("model"), job.settings["settings"], job.paths("checkpoint"))
    tag_test_set(tagger, job.path("test"), tagged_test)
    tag_stories(tagger, job.paths("stories"), tagged_stories)


@stage(
    version=Version(5, f"{GATED}, and {LATEX}"),
    inputs=["files"],
    outputs=lambda plan: {"describe_table": TABLE, "describe_figure": FIGURE},
)
def describe(job: Job) -> None:
    """Count what a table or figure says about the stories."""
    from ensue.reporting.description.products import write_product

    write_product(job.output, job.settings["layout"])
