"""The corpora that a dataset is compared with, and the jobs that search them for its test items."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import replace
from pathlib import Path
from typing import Any, NamedTuple, cast

from ensue.errors import EnsueError
from ensue.records.digests import digest
from ensue.records.jobs import Job, Settings
from ensue.studies.catalogue import Catalogue
from ensue.studies.cell_sources import cell_source
from ensue.studies.data.datasets import Dataset
from ensue.studies.requests import Request, joined, product
from ensue.studies.searched_corpora import is_absent, labelled, without_its_corpus
from ensue.studies.settings.configuration import user_files
from ensue.studies.settings.schema import check_known, suggestion
from ensue.studies.settings.types import Config

KEY = "compare_with"
SECTIONS = ("stories", "texts", "corpora")
# The options of a corpus that say how all its text is read. The others choose what is usable for pairs.
_OPTIONS = ("encoding", "id_field")


class Comparison(NamedTuple):
    """`key` is its place in the configuration."""

    key: str
    dataset: str
    corpora: Sequence[str]


def without_comparisons(config: Config) -> tuple[Config, list[Comparison]]:
    """No other planner reads `compare_with`. An entry with nothing else replaces no built-in dataset."""
    rest: dict[str, Any] = dict(config)
    comparisons = []
    for section in SECTIONS:
        entries = {}
        for name, entry in rest[section].items():
            if KEY in entry:
                comparisons.append(Comparison(f"{section}.{name}.{KEY}", name, entry[KEY]))
            if entry.keys() != {KEY}:
                entries[name] = {key: value for key, value in entry.items() if key != KEY}
        rest[section] = entries
    return cast(Config, rest), comparisons


def compared_only(comparisons: Sequence[Comparison]) -> set[str]:
    """The names that are searched, and whose own items are not looked for."""
    searched = {name for each in comparisons for name in each.corpora}
    return searched - {each.dataset for each in comparisons}


class Contamination:
    """`searches` has, by the file of each test set that is compared, the records of its searches.

    `only_searched` has the path of each entry under `corpora` that serves for nothing else.
    """

    def __init__(
        self, catalogue: Catalogue, comparisons: Sequence[Comparison], only_searched: Mapping[str, str]
    ) -> None:
        self._catalogue, self.only_searched = catalogue, only_searched
        self.searches: dict[str, list[str]] = {}
        self._known = [*catalogue.datasets, *catalogue.texts.by_name, *catalogue.corpora.by_name]
        self._known += only_searched
        given: dict[str, Comparison] = {}
        for comparison in comparisons:
            names = self._members(comparison.dataset)
            check_known(comparison.key, "dataset or corpus", names, self._known)
            for name in names:
                earlier = given[name].corpora if name in given else ()
                given[name] = Comparison(comparison.key, name, [*earlier, *comparison.corpora])
        inherited = dict(self._inherited(given))
        requests = [self._request(each) for each in (given | inherited).values() if each.corpora]
        on_request = Request(on_request=tuple(f"{name}/contamination" for name in inherited))
        self.request = joined([*requests, on_request])

    @property
    def refusals(self) -> list[str]:
        return list(dict.fromkeys(job.refusal for job in self.request.jobs if job.refusal))

    def unwanted(self, products: Iterable[str], jobs: Iterable[Job]) -> set[str]:
        """Those of a corpus that is only searched, and those that need a search that is refused."""
        refused = {job.outputs[0] for job in self.request.jobs if job.refusal}
        blocked = (job for job in jobs if refused and refused.intersection(job.input_files))
        folder = f"results/{self._catalogue.config['preset']}/"
        unwanted = {table.removeprefix(folder) for job in blocked for table in job.tables}
        return unwanted | {name for name in products if name.partition("/")[0] in self.only_searched}

    def _inherited(self, given: Mapping[str, Comparison]) -> Iterator[tuple[str, Comparison]]:
        """A dataset that is made `from` another has the same corpora, unless it names its own."""
        config = self._catalogue.config
        for name, entry in {**config["stories"], **config["corpora"]}.items():
            if name not in given and entry.get("from") in given:
                source = given[entry["from"]]
                yield name, source._replace(dataset=name, corpora=[c for c in source.corpora if c != name])

    def _request(self, comparison: Comparison) -> Request:
        key, name = comparison.key, comparison.dataset
        tested = [each for each in self._datasets(name) if "test" in each.splits]
        if not tested:
            raise EnsueError(f"{key}: {name} has no test set to look for.")
        if name in comparison.corpora:
            raise EnsueError(
                f"{key}: {name} would find itself. Its audit compares its splits with each other."
            )
        tests = [each.file("test") for each in tested]
        corpora = dict.fromkeys(member for each in comparison.corpora for member in self._members(each))
        labels = labelled((corpus for corpus in corpora if corpus != name), self._known)
        jobs = [self._search(key, name, tested, corpus, label) for corpus, label in labels]
        records = [job.outputs[0] for job in jobs]
        self.searches |= dict.fromkeys(tests, records)
        spec = {
            "title": f"Test items of {name} that other text holds",
            "labels": cell_source({"test": tests[0]}, deviations=[tested[0].deviation])["labels"],
        }
        preset = self._catalogue.config["preset"]
        table = product(preset, f"{name}/contamination", "contamination_table", records, {"layout": spec})
        return joined([Request(tuple(jobs)), table])

    def _search(self, key: str, name: str, tested: Sequence[Dataset], corpus: str, label: str) -> Job:
        stored = corpus if corpus in self._known else f"path-{digest(label)}"
        job = Job(
            "search_corpus",
            {"dataset": name, "corpus": stored},
            {"tests": [each.file("test") for each in tested]},
            [f"results/audits/contamination/{name}/{stored}.json"],
            {"name": label},
            refusal=tested[0].why_absent("test"),
        )
        path = self.only_searched.get(corpus) if corpus in self._known else corpus
        if path and is_absent(path):
            if corpus in self._known:
                refusal = f"{key}: {corpus} cannot be searched, as {path} does not exist."
            else:
                advice = suggestion(corpus, self._known) if corpus.isidentifier() else ""
                refusal = f"{key}: '{corpus}' is no file, folder, corpus or dataset. {advice}".strip()
            source = str(Path(path).expanduser())
            return without_its_corpus(replace(job, settings={"name": label, "source": source}), refusal)
        files, settings, refusal = self._corpus(key, corpus, tested[0].language)
        return replace(
            job,
            inputs={**job.inputs, "corpus": files},
            settings={**job.settings, **settings},
            refusal=refusal or job.refusal,
        )

    def _corpus(self, key: str, name: str, language: str) -> tuple[list[str], Settings, str]:
        """Return its files, how they are read, and why it cannot be searched, if so."""
        if name not in self._known:
            source = str(Path(name).expanduser())
            return user_files(name, key), {"source": source, "reading": {"language": language}}, ""
        corpus = self._catalogue.corpora.by_name.get(name)
        if corpus and corpus.raw:
            raw = corpus.raw
            if raw.is_streamed:
                raise EnsueError(
                    f"{key}: {name} lies on a server, and all of it would have to be read. "
                    "Download it, and give its path."
                )
            options = {each: value for each, value in raw.reading["options"].items() if each in _OPTIONS}
            reading = {"language": corpus.language, "format": raw.reading["format"], "options": options}
            return raw.inputs, {"source": raw.source, "reading": reading}, ""
        datasets = self._datasets(name)
        # Without one of its splits, it would pass for cleaner than it is.
        lacking = next((reason for each in datasets for reason in each.lacking.values()), "")
        return [file for each in datasets for file in each.files()], {}, lacking

    def _members(self, name: str) -> list[str]:
        return self._catalogue.files.expanded([name])

    def _datasets(self, name: str) -> list[Dataset]:
        """A corpus has one for each configuration."""
        catalogue = self._catalogue
        if corpus := catalogue.corpora.by_name.get(name):
            return [corpus.dataset(each) for each in corpus.configurations]
        return [catalogue.texts.by_name.get(name) or catalogue.datasets[name]]
