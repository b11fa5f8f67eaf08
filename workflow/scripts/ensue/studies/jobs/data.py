"""The jobs that fetch files and make datasets of them."""

from collections.abc import Iterator
from functools import partial

from ensue.datasets.passages.configurations import PAIR_SPLITS, configurations
from ensue.errors import EnsueError
from ensue.records.items import SPLITS
from ensue.records.jobs import Job
from ensue.studies.catalogue import Catalogue
from ensue.studies.corpora import Corpus
from ensue.studies.datasets import Dataset
from ensue.studies.exports import export_inputs, export_layout
from ensue.studies.plan import Plan


def jobs(plan: Plan) -> Iterator[Job]:
    catalogue = plan.catalogue
    yield from _sources(catalogue)
    yield from _stories(plan)
    for corpus in catalogue.corpora.by_name.values():
        yield from _built_pairs(corpus, catalogue) if corpus.raw else _released_pairs(corpus, catalogue)
    trained_on = (dataset for run in catalogue.runs.values() for dataset in run.train)
    for dataset in {each.folder: each for each in [*trained_on, *catalogue.folders.values()]}.values():
        yield from _derived(dataset)
    for record, (train, test) in catalogue.leak_checks.items():
        names = {"dataset": test.folder, "train": train.folder}
        yield Job("check_apart", names, catalogue.leak_inputs(train.folder, test.folder), [record])
    for preset in ("", f"{plan.preset}/"):
        for name in [*catalogue.datasets, *catalogue.corpora.by_name]:
            yield _export(name, preset, catalogue)
        for name, corpus in catalogue.corpora.by_name.items():
            yield _passage_export(name, preset, corpus)


def _sources(catalogue: Catalogue) -> Iterator[Job]:
    sources = catalogue.sources
    for name, entry in sources.downloads.items():
        yield Job("download", {"file": name}, {}, [sources.path(name)], {"checksum": entry["checksum"]})
    for name in sources.supplied:
        checksum = partial(lambda name: {"checksum": sources.supplied_checksum(name)}, name)
        yield Job("take_supplied", {"file": name}, {}, [sources.path(name)], late_settings=checksum)
    for record, checkpoint in catalogue.checkpoints().items():
        settings = {"name": checkpoint.name, "pin": checkpoint.pin(sources.manifest)}
        yield Job("fetch_model", {"record": record}, {}, [checkpoint.file], settings)
    for raw in catalogue.corpora.raw.values():
        files = raw.input_files()
        if raw.dump:
            yield Job("find_dump", {"record": raw.dump_record}, {}, files["dump"], {"wanted": raw.dump})
        if files["stanza"]:
            yield Job("fetch_stanza", {"language": raw.reading["language"]}, {}, files["stanza"])


def _stories(plan: Plan) -> Iterator[Job]:
    stories = plan.catalogue.stories
    for folder, splits in stories.splits.items():
        for split, files in splits.items():
            inputs, output = {"stories": files.paths, "ids": files.ids}, _file(folder, split)
            yield Job(
                "story_split", {"dataset": folder, "split": split}, inputs, [output], {"spec": files.spec}
            )
    for folder, files in stories.collections.items():
        outputs = [*(_file(folder, split) for split in SPLITS), f"results/datasets/{folder}/report.json"]
        yield Job("split_stories", {"dataset": folder}, {"files": files.paths}, outputs, {"spec": files.spec})
    for folder, translator in plan.translations.translators.items():
        for split in translator.source.splits:
            yield Job(
                "translate",
                {"dataset": folder, "split": split},
                {"stories": translator.source.file(split), "checkpoint": translator.checkpoint},
                [_file(folder, split)],
                {"settings": translator.settings},
                defaults={"settings": plan.translations.defaults},
            )


def _released_pairs(corpus: Corpus, catalogue: Catalogue) -> Iterator[Job]:
    for configuration in corpus.configurations:
        for split in PAIR_SPLITS:
            yield Job(
                "import_pairs",
                {"corpus": corpus.folder, "configuration": configuration, "split": split},
                {"pairs": catalogue.sources.path(corpus.released_file(configuration, split))},
                [_file(f"{corpus.folder}.{configuration}", split)],
                {"language": corpus.language},
            )


def _built_pairs(corpus: Corpus, catalogue: Catalogue) -> Iterator[Job]:
    assert corpus.raw
    raw, stored = corpus.raw, corpus.raw.stored_files()
    settings = {"source": raw.source, "reading": raw.reading, "selection": raw.selection}
    outputs = list(stored.values())
    yield Job(
        "read_corpus", {"corpus": raw.folder}, raw.input_files(), outputs, settings, raw.reading["format"]
    )
    names = [each.name for each in configurations(catalogue.corpora.distances)]
    outputs = [_file(f"{corpus.folder}.{name}", split) for name in names for split in PAIR_SPLITS]
    yield Job("pair_passages", {"corpus": corpus.folder}, stored, outputs, {"settings": corpus.settings})


def _derived(dataset: Dataset) -> Iterator[Job]:
    """A folder such as `id.context2.sample500` names each step from its origin."""
    folder = dataset.folder
    while folder != dataset.origin:
        source, _, step = folder.rpartition(".")
        script, name = ("shorten_context", "sentences") if "context" in step else ("sample_training", "size")
        for split in dataset.splits:
            wildcards = {"dataset": source, name: step.removeprefix("context").removeprefix("sample")}
            yield Job(
                script, {**wildcards, "split": split}, {"items": _file(source, split)}, [_file(folder, split)]
            )
        folder = source


def _export(name: str, preset: str, catalogue: Catalogue) -> Job:
    outputs = [f"results/{preset}{name}/export/{part}" for part in ("README.md", "data", "lm_eval")]
    job = partial(Job, "export_dataset", {"preset": preset, "name": name})
    try:
        return job(
            {"data": export_inputs(name, catalogue)}, outputs, {"layout": export_layout(name, catalogue)}
        )
    except EnsueError as error:
        return job({}, outputs, refusal=str(error))


def _passage_export(name: str, preset: str, corpus: Corpus) -> Job:
    outputs = [f"results/{preset}{name}/dataset/{part}" for part in ("README.md", "forward", "backwards")]
    job = partial(Job, "export_passages", {"preset": preset, "name": name})
    if corpus.raw is None:
        return job(
            {}, outputs, refusal=f"{name} is read from the authors' files. Add origin=raw to build it."
        )
    return job(corpus.raw.stored_files(), outputs, {"settings": corpus.settings, "licence": corpus.licence})


def _file(folder: str, split: str) -> str:
    return f"results/datasets/{folder}/{split}.jsonl"
