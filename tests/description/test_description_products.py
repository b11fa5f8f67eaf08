import csv
from pathlib import Path

import matplotlib
import pytest

from ensue.corpora.stories import read_stories
from ensue.datasets.stories.files import write_stories
from ensue.records.items import Item, write_items
from ensue.records.tagged import Tagged, write_tagged
from ensue.reporting.description.products import write_product

pytestmark = pytest.mark.slow

SPLITS = ("train", "dev", "test")
STORY = Item("a", ("Ia pergi ke pasar", "=Ia pergi."), ("Ia $tidur_ | lagi", "Ia pulang"), (0, 1), "a", "id")


def build(description, name):
    """Return a table's cells by row, column and metric."""
    write_product(Path(f"{name}.csv"), description.specs[f"cloze/{name}"])
    with Path(f"{name}.cells.csv").open(encoding="utf-8") as file:
        return {(row["row"], row["column"], row["metric"]): row for row in csv.DictReader(file)}


def numbers(cells):
    return {key[:2]: float(cell["value"]) for key, cell in cells.items() if cell["value"]}


def put_tags(description, product, task, **texts):
    files = description.specs[f"cloze/{product}"]["parts"][task]["files"]
    for name, text in texts.items():
        pairs = (word.rsplit("/", 1) for word in text.split())
        write_tagged(Path(files[name]), [Tagged(*zip(*pairs, strict=True))])


@pytest.fixture
def description(describe):
    for folder in ("id", "id-to-en", "en"):
        for count, split in enumerate(SPLITS, 1):
            write_items(Path(f"results/datasets/{folder}/{split}.jsonl"), [STORY] * count)
    return describe()


def test_counts_take_both_endings_and_tell_them_by_label(description):
    values = {row: value for (row, _), value in numbers(build(description, "counts")).items()}
    assert (values["stories"], values["sentences"], values["words"]) == (6, 24, 72)
    assert (values["median words, right ending"], values["median words, wrong ending"]) == (2, 4)


def test_ngrams_have_both_denominators(description):
    cells = build(description, "table8")
    assert cells["rank 1", "bigram", "count"]["note"] == "ia pergi"
    assert float(cells["rank 1", "bigram", "share"]["value"]) == pytest.approx(100 * 12 / 42, abs=1e-3)
    assert float(cells["rank 1", "bigram", "per_distinct"]["value"]) == 100 * 12 / 6


def test_examples_stay_text(description):
    build(description, "table2")
    assert "| 1 | right ending | Ia pulang |" in Path("table2.md").read_text()
    assert r"wrong ending & Ia \$tidur\_ \textbar{} lagi" in Path("table2.tex").read_text()


def test_sizes_without_the_gated_files(description):
    cells = build(description, "table3")
    assert {column for _, column in numbers(cells)} == {"ID train", "ID dev", "ID test", "EN train", "EN dev"}
    assert "XStoryCloze" in cells["classification", "EN train", "stories"]["setup"]
    assert "ROCStories_spring2016.csv" in cells["generation", "EN train", "stories"]["note"]


def test_english_generation_trains_on_rocstories(description, describe):
    downloads = Path("resources/downloads")
    rocstories = downloads / "rocstories/ROCStories__spring2016 - ROCStories_spring2016.csv"
    cloze = downloads / "storycloze/cloze_test_val__spring2016 - cloze_test_ALL_val.csv"
    for file in (rocstories, cloze):
        file.parent.mkdir(parents=True)
        file.write_text("sentence1,sentence2,sentence3,sentence4,sentence5\n" + "A.,B.,C.,D.,E.\n" * 4)
    cells = build(describe(), "table3")
    assert (numbers(cells)["generation", "EN train"], numbers(cells)["generation", "EN dev"]) == (4, 3)
    assert cells["generation", "EN train", "stories"]["status"] == "substitute"


def test_names_and_verbs_are_counted(description):
    put_tags(description, "table1", "ner", stories="Rio/B-PERSON di/O SD/B-ORG Maju/I-ORG Rio/B-PERSON")
    cells = build(description, "table1")
    assert [numbers(cells)["mentions", column] for column in ("person", "location", "organization")] == [
        2,
        0,
        1,
    ]
    assert cells["rank 1", "organization", "count"]["note"] == "SD Maju"
    put_tags(description, "verbs", "pos", stories="Pergi/VB ke/IN pergi/VB makan/VB")
    values = numbers(build(description, "verbs"))
    assert (values["tokens", "verbs"], values["distinct", "verbs"]) == (3, 2)


def test_stanza_is_scored_on_verbs_alone(describe):
    description = describe(taggers={"pos": {"kind": "stanza"}})
    put_tags(description, "taggers", "pos", gold="ia/PRP makan/VB", test="ia/PRON makan/VERB")
    put_tags(description, "taggers", "ner", gold="SD/B-ORG Maju/I-ORG", test="SD/B-ORG Maju/O")
    assert numbers(build(description, "taggers")) == {
        ("pos", "verb_f1"): 100,
        ("ner", "token_accuracy"): 50,
        ("ner", "entity_f1"): 0,
    }


def test_with_the_stories_skipped_every_product_is_made_and_has_no_value(describe):
    description = describe(skip=["id", "en"])
    for table in description.request.tables:
        cells = build(description, Path(table).name).values()
        assert {(cell["status"], cell["value"]) for cell in cells} == {("missing", "")}
    for figure in description.request.figures:
        write_product(Path("figure.png"), description.specs[figure])


@pytest.mark.parametrize("figure", ["figure1", "figure2"])
def test_figures_have_the_same_bytes_whatever_the_date_and_style(figure, description, monkeypatch):
    put_tags(description, "figure2", "pos", stories=r"$\nonsense$/VB pergi/VB")
    write_product(Path("first.png"), description.specs[f"cloze/{figure}"])
    monkeypatch.setenv("SOURCE_DATE_EPOCH", "0")
    with matplotlib.rc_context({"axes.facecolor": "red"}):
        write_product(Path("second.png"), description.specs[f"cloze/{figure}"])
    for suffix in ("png", "pdf"):
        assert Path(f"first.{suffix}").read_bytes() == Path(f"second.{suffix}").read_bytes()


def test_the_released_stories_give_the_papers_figures(mirror, describe):
    names = {f"id/{split}": split for split in SPLITS}
    names |= {f"id-to-en/{split}": f"{split}-translate" for split in SPLITS[:2]}
    for name, file in names.items():
        source = mirror / f"indocloze/data_id/{file}.csv"
        write_stories(Path(f"results/datasets/{name}.jsonl"), read_stories(source, "id"), source)
    description = describe()
    counts = numbers(build(description, "counts"))
    assert (counts["sentences", "value"], counts["words", "value"]) == (14_010, 106_479)
    cells = build(description, "table8")
    bigrams = [cells[f"rank {rank}", "bigram", "per_distinct"] for rank in range(1, 6)]
    papers = ["pergi ke", "tidak bisa", "hari ini", "teman temannya", "tidak pernah"]
    assert [cell["note"] for cell in bigrams] == papers
    assert all(abs(float(cell["value"]) - float(cell["paper"])) < 0.01 for cell in bigrams)
    build(description, "table2")
    examples = Path("table2.md").read_text()
    assert "Rani dan Rina" in examples
    assert "Boni has 5 balloons" in examples
