"""Datasets that are derived from others, and the check for leaks between two datasets."""

from functools import partial

from ensue.records.jobs import Job
from ensue.records.stages import Version, stage
from ensue.stages.reasons import GROUPS


@stage(
    version=Version(1),
    inputs=["items"],
    outputs=["results/datasets/{dataset}.context{sentences}/{split}.jsonl"],
    log="logs/shorten_context/{dataset}.context{sentences}/{split}.log",
)
def shorten_context(job: Job) -> None:
    """Keep only the context sentences nearest to the candidates."""
    from ensue.datasets.derived import shorten_split

    shorten_split(job.path("items"), int(job.wildcards["sentences"]), job.output)


@stage(
    version=Version(1),
    inputs=["items"],
    outputs=["results/datasets/{dataset}.sample{size}/{split}.jsonl"],
    log="logs/sample_training/{dataset}.sample{size}/{split}.log",
)
def sample_training(job: Job) -> None:
    """Draw a smaller training set. Dev stays whole."""
    from ensue.datasets.derived import sample
    from ensue.records.items import read_items, write_items

    items = read_items(job.path("items"))
    if job.wildcards["split"] == "train":
        items = sample(items, int(job.wildcards["size"]))
    write_items(job.output, items)


@stage(
    version=Version(4, f"held-out dev sets keep groups together and survive an edit, and {GROUPS}"),
    inputs=["source", "ids"],
    outputs=["results/datasets/{dataset}.{selection}/{split}.jsonl"],
    log="logs/select_items/{dataset}.{selection}/{split}.log",
)
def select_items(job: Job) -> None:
    """Draw a smaller test set, or hold out data on which a sweep chooses."""
    from ensue.datasets.derived import select
    from ensue.records.items import read_items, write_items

    write_items(job.output, select(read_items(job.path("source")), **job.settings))


@stage(
    version=Version(4, f"a cue that the stack misses is balanced out too, and {GROUPS}"),
    inputs=["train", "split", "checkpoint"],
    outputs=["results/datasets/{dataset}/{split}.jsonl", "results/datasets/{dataset}/{split}.kept.md"],
    node="compute",
    resources={"mem_mb": 4000, "runtime": 60},
)
def keep_neutral(job: Job) -> None:
    """Keep the items on which a stack of cues is at chance."""
    from ensue.audit.neutral import keep_neutral

    items, card = job.output_paths
    train, encoder = job.optional_path("train"), job.optional_path("checkpoint")
    keep_neutral(train, job.path("split"), job.settings["cues"], encoder, items, card)


@stage(
    version=Version(5, f"it finds edited copies, overlapping pairs and translations, and {GROUPS}"),
    inputs=["train", "ids", "test", "checkpoint"],
    outputs=["results/datasets/{dataset}/apart/{train}.json"],
    node="compute",
    resources={"mem_mb": 4000, "runtime": 20},
    # It runs before any training, which a refusal would waste.
    priority=8,
)
def check_apart(job: Job) -> None:
    """List the test items that have leaked from a training set, or refuse if many have."""
    from ensue.datasets.leaks import check_leaks

    search = None
    if encoder := job.optional_path("checkpoint"):
        from ensue.audit.translations import translated_items  # It imports PyTorch.

        search = partial(translated_items, encoder)
    check_leaks(job.paths("train"), job.paths("ids"), job.path("test"), job.output, search, **job.settings)
