"""Reading, splitting and translating stories."""

from pathlib import Path

from ensue.records.jobs import Job
from ensue.records.stages import BY_CONTENT, Version, stage
from ensue.stages.reasons import CODE_PAGE, GROUPS


@stage(
    version=Version(3, CODE_PAGE),
    inputs=["stories", "ids", "code"],
    outputs=["results/datasets/{dataset}/{split}.jsonl"],
)
def story_split(job: Job) -> None:
    """Read a story file as one split of a dataset."""
    from ensue.datasets.stories.files import build_split

    split = job.wildcards["split"]
    build_split(job.path("stories"), job.paths("ids"), split, job.settings["spec"], job.output)


@stage(
    version=Version(6, f"an edit no longer moves other stories, {CODE_PAGE}, and {GROUPS}"),
    inputs=["files", "ids", "code"],
    outputs=[
        "results/datasets/{dataset}/train.jsonl",
        "results/datasets/{dataset}/dev.jsonl",
        "results/datasets/{dataset}/test.jsonl",
        "results/datasets/{dataset}/report.json",
        "results/datasets/{dataset}/split.csv",
    ],
)
def split_stories(job: Job) -> None:
    """Merge writers' files, take out duplicates, and split the stories."""
    from ensue.datasets.split_files import write_split_file
    from ensue.datasets.stories.files import write_stories
    from ensue.datasets.stories.splits import split_stories
    from ensue.records.files import write_json

    spec, folder = job.settings["spec"], job.output.parent
    source = Path(spec["path"]).expanduser()
    split_settings = dict(spec["split"])
    if frozen_ids := job.optional_path("ids"):
        split_settings["ids"] = str(frozen_ids)
    result = split_stories(source, spec["language"], spec["columns"], split_settings)
    is_length_matched, negatives = spec.get("length_matched", False), spec.get("negatives", "given")
    for split, stories in result.splits.items():
        write_stories(folder / f"{split}.jsonl", stories, source, is_length_matched, negatives)
    write_split_file(folder / "split.csv", result.rows)
    write_json(folder / "report.json", result.report)


@stage(version=BY_CONTENT, inputs=["files"], outputs=["splits/{file}"], node="login")
def keep_split(job: Job) -> None:
    """Write down a split that an earlier Ensue stored, so that it does not move."""
    from ensue.datasets.kept_splits import keep_split

    keep_split(job.settings, job.output)


@stage(version=Version(2, CODE_PAGE), inputs=["files"], outputs=["results/datasets/{dataset}/listed.jsonl"])
def list_stories(job: Job) -> None:
    """Keep a user's stories in their own order, which a file of answers counts by."""
    from ensue.datasets.stories.collection import listed_stories
    from ensue.records.items import write_items

    spec = job.settings["spec"]
    write_items(job.output, listed_stories(Path(spec["path"]), spec["language"], spec["columns"]))


@stage(
    version=Version(1),
    inputs=["files", "items"],
    outputs=["results/datasets/{dataset}/categories/{name}.json"],
)
def list_categories(job: Job) -> None:
    """Read the further columns of a dataset's stories that a user keeps, or breaks scores down by."""
    from ensue.datasets.stories.categories import list_categories

    list_categories(job.path("files"), job.path("items"), job.settings["spec"], job.output)


@stage(
    version=Version(2, "a sentence that comes out empty is no longer left in its old language"),
    inputs=["stories", "checkpoint"],
    outputs=["results/datasets/{dataset}/{split}.jsonl"],
    node="compute",
)
def translate(job: Job) -> None:
    """Translate one split of a story dataset, sentence by sentence."""
    from ensue.models.generation.translation import translate_stories

    settings = job.settings["settings"]
    translate_stories(job.path("stories"), job.path("checkpoint"), settings, job.code, job.output)
