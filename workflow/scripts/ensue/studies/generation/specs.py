"""What the metrics need beside the endings, and the specs of a comparison's three products."""

from ensue.corpora.languages import same_language
from ensue.records.jobs import Settings
from ensue.records.specs import (
    CellSource,
    Comparison,
    EndingsFigure,
    EndingsTable,
    GenerationTest,
    PaperFigures,
)
from ensue.studies.catalogue import Catalogue
from ensue.studies.cell_sources import cell_source, files_of
from ensue.studies.generation.settings import GenerationSettings
from ensue.studies.generation.stages import absence, lacking

REPORTING = "ensue.reporting.generation"


def bertscore_source(settings: GenerationSettings, catalogue: Catalogue) -> CellSource:
    if absent := absence(catalogue, ["bertscore"]):
        return absent
    record = settings.checkpoint("bertscore").file
    planned = cell_source({"checkpoint": record}, same_method=settings.is_papers("bertscore"))
    return {**planned, "settings": settings["bertscore"]}


def words_source(name: str, study: Settings, catalogue: Catalogue) -> CellSource | None:
    """The training stories whose words tell a test set's language from the one that may be mixed in.

    That is English, or else the language of the study's other test set. Other English stories have none.
    """
    datasets, tests = catalogue.datasets, study["tests"].values()
    is_english = same_language(datasets[name].language, "en")
    # A list of words is not worth the download of a stand-in.
    english = [each for each in study["english"] if not datasets[each].has_stand_in]
    if not is_english:
        named = english
    elif name in tests:
        named = list(tests)
    else:
        named = []
    others = [each for each in named if not same_language(datasets[each].language, datasets[name].language)]
    sources = [
        absence(
            catalogue, [name, other], lacking(datasets[name], "train") + lacking(datasets[other], "train")
        )
        or cell_source({"own": datasets[name].file("train"), "other": datasets[other].file("train")})
        for other in others
    ]
    return max(sources, key=lambda each: bool(each["files"]), default=None)


def table_layouts(
    comparison: Comparison, stem: str, paper: dict[str, PaperFigures]
) -> tuple[EndingsTable, EndingsTable]:
    """Return those of the scores and of the faults. `stem` names the files of `measure_endings`."""
    is_measured = any(test["stories"]["files"] for test in comparison["tests"].values())
    files = {"scores": f"{stem}.jsonl", "metrics": f"{stem}.json"} if is_measured else {}
    return (
        {**comparison, "files": files, "module": f"{REPORTING}.scores", "paper": paper},
        {**comparison, "files": files, "module": f"{REPORTING}.faults"},
    )


def with_size_check(spec: EndingsTable, rocstories: str, size: int) -> EndingsTable:
    """A gated file has no checksum, so only its size tells another release from the paper's."""
    sources = (each for test in spec["tests"].values() for each in test["systems"].values())
    if any(each["labels"]["status"] == "faithful" and rocstories in each["trained_on"] for each in sources):
        return {**spec, "files": {**spec["files"], "rocstories": rocstories}, "rocstories": size}
    return spec


def figure_layout(test: GenerationTest, settings: GenerationSettings) -> EndingsFigure:
    files = files_of([test["stories"], *test["systems"].values()])
    return {
        "module": f"{REPORTING}.examples",
        "stories": test["stories"],
        "systems": test["systems"],
        "files": {file: file for file in files},
        "examples": settings["examples"],
        "papers_examples": settings.study["figure"]["examples"],
    }
