"""From raw text, or from pairs that are ready, to the datasets of the coherence study."""

from typing import TYPE_CHECKING

from ensue.records.jobs import Job
from ensue.records.stages import Version, stage
from ensue.stages.reasons import CODE_PAGE

if TYPE_CHECKING:
    from ensue.studies.plan import Plan

_SENTENCES = "it splits and cleans more languages correctly, and records how much text it kept"
_UNKNOWN_WORDS = "it drops sentences with <unk>"
_LASTING_IDS = "removing a document no longer moves others"


@stage(
    version=Version(1),
    kinds={
        "iwslt": Version(3, _UNKNOWN_WORDS),
        "jsonl": Version(3, f"{_UNKNOWN_WORDS}, and {_LASTING_IDS}"),
        "mtedx": Version(2, _SENTENCES),
        "subtitles": Version(3, f"{CODE_PAGE}, and {_UNKNOWN_WORDS}"),
        "ted2020": Version(3, _UNKNOWN_WORDS),
        "text": Version(3, f"{CODE_PAGE}, {_UNKNOWN_WORDS}, and {_LASTING_IDS}"),
        "wikipedia": Version(2, _SENTENCES),
    },
    inputs=["files", "dump", "stanza", "kept"],
    outputs=["results/corpora/{corpus}/documents.jsonl", "results/corpora/{corpus}/reading.json"],
    node="compute",
    resources={"mem_mb": 2000, "mem_mb_per_thread": 500, "runtime": 720},
)
def read_corpus(job: Job) -> None:
    """Read a dump, talks or text into documents of clean sentences."""
    from ensue.datasets.passages.stored_corpora import store_corpus
    from ensue.records.files import read_json
    from ensue.sources.served_files import note_state, served_state

    dump, folder = job.optional_path("dump"), job.output.parent
    source = read_json(dump)["source"] if dump else job.settings["source"]
    stanza, earlier_ids = job.optional_path("stanza"), job.optional_path("kept")
    reading, selection = job.settings["reading"], job.settings["selection"]
    # The server's state is taken first, so that a change during the reading is noticed later.
    state = served_state(source) if "://" in source else None
    store_corpus(source, reading, selection, stanza, job.context.threads, folder, earlier_ids)
    note_state(state, folder)


def _rules_by_distances(plan: "Plan") -> dict[str, list[str]]:
    """A rule's outputs are fixed, so corpora with other distances need a rule of their own."""
    from ensue.datasets.passages.configurations import PAIR_SPLITS, configurations

    corpora = plan.catalogue.corpora
    in_use = [corpora.distances, *(corpus.settings["distances"] for corpus in corpora.built.values())]
    rules = {}
    for number, distances in enumerate(dict.fromkeys(in_use)):
        name = f"pair_passages_{number}" if number else "pair_passages"
        rules[name] = [
            f"results/datasets/{{corpus}}.{configuration.name}/{split}.jsonl"
            for configuration in configurations(distances)
            for split in PAIR_SPLITS
        ]
    return rules


@stage(version=Version(1), inputs=["documents", "reading", "ids", "code"], outputs=_rules_by_distances)
def pair_passages(job: Job) -> None:
    """Draw the prompts and targets of every configuration."""
    from ensue.datasets.passages.stored_corpora import pair_stored_corpus
    from ensue.records.items import write_items

    folder, corpus = job.path("documents").parent, job.wildcards["corpus"]
    dataset = pair_stored_corpus(folder, job.settings["settings"], job.optional_path("ids"))
    datasets_folder = job.output.parents[1]
    for (configuration, split), items in dataset.items.items():
        write_items(datasets_folder / f"{corpus}.{configuration}" / f"{split}.jsonl", items)


@stage(
    version=Version(1),
    inputs=["pairs"],
    outputs=["results/datasets/{corpus}.{configuration}/{split}.jsonl"],
    log="logs/import_pairs/{corpus}.{configuration}/{split}.log",
)
def import_pairs(job: Job) -> None:
    """Read one of the coherence authors' released files."""
    from ensue.corpora.released_pairs import read_pairs
    from ensue.datasets.passages.configurations import Configuration
    from ensue.records.items import write_items

    side = Configuration.named(job.wildcards["configuration"]).side
    write_items(job.output, read_pairs(job.path("pairs"), job.settings["language"], side))


@stage(version=Version(2, CODE_PAGE), inputs=["pairs"], outputs=["results/datasets/{dataset}/{split}.jsonl"])
def read_pairs(job: Job) -> None:
    """Read coherence pairs that a user has ready."""
    from ensue.corpora.pair_tables import read_pair_table
    from ensue.records.items import write_items

    write_items(job.output, read_pair_table(job.path("pairs"), **job.settings))
