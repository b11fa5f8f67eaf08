"""Reading rated texts."""

from ensue.records.jobs import Job
from ensue.records.stages import Version, stage


@stage(
    version=Version(1),
    inputs=["texts"],
    outputs=["results/datasets/{dataset}/{split}.jsonl", "results/datasets/{dataset}/{split}.unrated.json"],
)
def text_split(job: Job) -> None:
    """Read a table of rated texts as one split of a dataset, and list the texts that have no rating."""
    from ensue.corpora.rated_texts import read_rated_texts
    from ensue.records.files import write_json
    from ensue.records.items import write_items

    items, unrated = job.output_paths
    texts = read_rated_texts(job.path("texts"), **job.settings["spec"])
    write_items(items, texts.items)
    write_json(unrated, {"ids": texts.unrated})


@stage(version=Version(1), inputs=["texts"], outputs=["results/datasets/{dataset}/categories/{name}.json"])
def text_categories(job: Job) -> None:
    """Read the further columns of rated texts: those that a user keeps, or that hold a measure's scores."""
    from ensue.corpora.rated_texts import read_rated_texts
    from ensue.records.categories import write_categories

    write_categories(job.output, read_rated_texts(job.path("texts"), **job.settings["spec"]).items)
