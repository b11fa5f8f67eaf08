"""From a user's files to items.csv, through the workbook, and back."""

import csv
import json
import random
import shutil
import subprocess
from contextlib import chdir
from pathlib import Path

import pytest
from openpyxl import load_workbook
from playwright.sync_api import sync_playwright

import planted
from ensue.corpora.stories import read_stories
from ensue.errors import EnsueError
from ensue.execution.edits import keep_edits
from ensue.records.items import SPLITS, read_items
from ensue.records.stages import declared
from in_process import build, jobs_of

pytestmark = [pytest.mark.slow, pytest.mark.usefixtures("elsewhere")]

HEADER = ["First", "Second", "Good", "Bad", "Topic"]
COLUMNS = {"context": ["First", "Second"], "right": "Good", "wrong": "Bad"}
AWKWARD = ["=1+1", "-5", "007", "1/2", "TRUE", '</script><i id="planted">"Año," 日本語</i>']
SIZES = {"train": 20, "dev": 5, "test": 10}
ITEMS, WORKBOOK = "results/mine/items.csv", "results/mine/items.xlsx"


def rows(count, seed):
    rng = random.Random(seed)
    return [[*(planted.sentence(rng) for _ in range(4)), f"topic {at % 3}"] for at in range(count)]


def write(path, lines):
    Path(path).parent.mkdir(exist_ok=True)
    with Path(path).open("w", encoding="utf-8", newline="") as file:
        csv.writer(file).writerows(lines)


def read(path=ITEMS):
    with Path(path).open(encoding="utf-8") as file:
        return list(csv.DictReader(file))


def study(**entry):
    mine = {"language": "en", "columns": COLUMNS, "models": ["ngram"], **entry}
    return {"skip": ["audit-encoder"], "stories": {"mine": mine}}


def stored(name="mine"):
    return {split: read_items(Path(f"results/datasets/{name}/{split}.jsonl")) for split in SPLITS}


def edit(change, source=WORKBOOK):
    """Save the workbook as mended.xlsx, after `change` has edited the list of its rows."""
    book = load_workbook(source)
    sheet = book["Stories"]
    header, *lines = sheet.values
    lines = [dict(zip(header, line, strict=True)) for line in lines]
    change(lines)
    sheet.delete_rows(2, sheet.max_row)
    for number, line in enumerate(lines, 2):
        for column, name in enumerate(header, 1):
            cell = sheet.cell(number, column, line.get(name))
            if isinstance(cell.value, str):
                cell.data_type = "s"
    book.save("mended.xlsx")


@pytest.fixture(scope="module")
def audited(tmp_path_factory):
    """One of Ani's stories has markup. Budi's last are a copy of Ani's first, and one with equal endings."""
    ani, budi = rows(20, 0), rows(20, 1)
    for line, text in zip(ani[1:], AWKWARD, strict=False):
        line[0] = text
    budi[-1][3] = budi[-1][2]
    budi[-2] = [text.upper() for text in ani[0]]
    with chdir(folder := tmp_path_factory.mktemp("audited")):
        write("writers/Ani.csv", [["Our stories"], [], HEADER, *ani])
        write("writers/Budi.csv", [HEADER, *budi])
        build(study(path="writers", split=SIZES), WORKBOOK)
    return folder


@pytest.fixture
def writers(audited, elsewhere):
    shutil.copytree(audited, elsewhere, dirs_exist_ok=True)
    return study(path="writers", split=SIZES)


def test_every_row_of_the_users_files_is_listed_with_its_flags(writers):
    items = {(each["writer"], each["row"]): each for each in read()}
    assert len(items) == 40
    original, copy = items["Ani", "4"], items["Budi", "20"]
    assert copy["flags"].startswith("exact duplicate") and "Ani.csv, row 4" in copy["flags"]
    assert (copy["twin"], original["twin"], copy["group"]) == (original["id"], copy["id"], original["group"])
    assert [each["split"] for each in items.values()].count("unused") == 4
    assert "removed" in (original["split"], copy["split"])
    assert items["Ani", "5"]["context"].startswith("'=1+1")
    assert all(bool(each["length margin"]) == (each["split"] in SPLITS) for each in items.values())
    counts = [
        (each["writer"], each["flagged"], each["equal endings"]) for each in read("results/mine/writers.csv")
    ]
    assert counts == [("Ani", "2", "0"), ("Budi", "2", "1")]


@pytest.mark.parametrize("format", [None, "xlsx"])
def test_a_sorted_workbook_gives_the_same_dataset(writers, format):
    before, path = stored(), "mended.xlsx"
    edit(random.Random(0).shuffle)
    if format:
        if not shutil.which("soffice"):
            pytest.skip("needs LibreOffice Calc")
        profile = f"-env:UserInstallation={Path('profile').resolve().as_uri()}"
        command = ["soffice", profile, "--headless", "--convert-to", format, "--outdir", "saved", path]
        subprocess.run(command, check=True, capture_output=True)
        path = str(next(Path("saved").iterdir()))
    build(study(path=path), "results/datasets/mine/test.jsonl")
    assert stored() == before


def test_mending_keeps_the_split_and_the_next_audit_says_what_improved(writers):
    before = {story.id: split for split, own in stored().items() for story in own}

    def mend(lines):
        lines[:] = [line for line in lines if line["Ensue split"]]
        for line, new in zip(lines, rows(len(lines), 2), strict=True):
            line.update(zip(["Context 1", "Context 2", "Ending 1", "Ending 2"], new, strict=False))
        gone = [line for line in lines if line["Ensue split"] in ("unused", "train")][:9]
        lines[:] = [line for line in reversed(lines) if line not in gone]
        lines.append(
            {"Context 1": "A new story.", "Ending 1": "Good.", "Ending 2": "Bad.", "Right ending": 2}
        )

    edit(mend)
    writers["stories"]["mine"] |= {"path": "mended.xlsx", "columns": {**COLUMNS, "keep": ["Topic"]}}
    build(writers, WORKBOOK, "results/mine/export/README.md")
    after = {each["id"]: each for each in read()}
    (new,) = (each for each in after.values() if each["context"] == "A new story.")
    assert new["right ending"] == "Bad."
    kept = before.keys() & after.keys()
    assert len(kept) >= 26 and all(after[id]["split"] == before[id] for id in kept)
    assert {each["writer"] for each in after.values()} == {"Ani", "Budi", ""}
    page = Path("results/mine/items.md").read_text()
    assert "Flagged items: 4 before, 0 now" in page and "Equal endings: 1 before, 0 now" in page
    assert "Items added: 1. Deleted: 10. Moved to another split: 0." in page
    assert [cell.value for cell in load_workbook(WORKBOOK)["Stories"][1]].count("Topic") == 1


def test_a_workbook_under_a_new_name_is_compared_with_its_own_column_of_problems(writers):
    edit(lambda lines: lines[-1].update({"Ending 2": "Another ending."}))
    build({**writers, "stories": {"new": {"path": "mended.xlsx", "language": "en"}}}, "results/new/items.csv")
    assert "Equal endings: 1 before, 0 now" in Path("results/new/items.md").read_text()


def test_a_workbook_stands_in_for_the_file_of_each_split():
    for seed, split in enumerate(SPLITS):
        lines = ([number, "Citra", *line] for number, line in enumerate(rows(6, seed), 1))
        write(f"{split}.csv", [["id", "Penulis", *HEADER], *lines])
    build(study(**{split: f"{split}.csv" for split in SPLITS}, writer="Penulis"), WORKBOOK)
    assert {each["writer"] for each in read()} == {"Citra"} and len({each["group"] for each in read()}) == 18
    before = {split: [story.context for story in own] for split, own in stored().items()}
    edit(list.reverse)
    mended = study(**dict.fromkeys(SPLITS, "mended.xlsx"))
    build(mended, ITEMS)
    assert {split: [story.context for story in own] for split, own in stored().items()} == before

    for split, message in [(None, "row 2: 'Ensue split' is empty"), ("tset", "row 2: 'Ensue split' must be")]:
        edit(lambda lines, split=split: lines[0].update({"Ensue split": split}))
        with pytest.raises(EnsueError, match=message):
            job = jobs_of(mended).making("results/datasets/mine/test.jsonl")
            declared(job.stage).function(job)


@pytest.mark.parametrize(
    "columns",
    [
        {"right": 3, "wrong": [4, 1]},
        {"context": 1, "following": 2, "right": 3, "wrong": 4},
        {"context": "{1}: {2}", "right": 3, "wrong": 4},
    ],
)
def test_any_layout_comes_back_from_its_workbook(columns):
    write("test.csv", rows(6, 0))
    build(study(test="test.csv", columns=columns), WORKBOOK)
    original = read_stories(Path("test.csv"), "en", columns)
    assert read_stories(Path(WORKBOOK), "en", columns) == read_stories(Path(WORKBOOK), "en") == original


def test_stories_without_wrong_endings_come_back_without_the_borrowed_ones():
    write("stories.csv", [HEADER, *rows(12, 0)])
    columns = {"context": ["First", "Second"], "right": "Good"}
    entry = {"negatives": "length_matched", "split": {"train": 4, "dev": 3, "test": 4}, "columns": columns}
    build(study(path="stories.csv", **entry), WORKBOOK)
    assert read_stories(Path(WORKBOOK), "en") == read_stories(Path("stories.csv"), "en", columns)


def test_edits_in_results_survive_and_that_file_is_refused_as_input(writers):
    edit(list.pop)
    shutil.copy("mended.xlsx", WORKBOOK)
    assert WORKBOOK not in [file for job in jobs_of(writers).behind([ITEMS]) for file in job.outputs]
    jobs = jobs_of(writers)
    ((_, copy),) = keep_edits(jobs.making(WORKBOOK), jobs)
    assert copy.read_bytes() == Path("mended.xlsx").read_bytes()
    with pytest.raises(EnsueError, match="Move your edited workbook out of results/"):
        jobs_of(study(path=WORKBOOK))


def test_labels_are_checked_with_current_predictions_and_no_model_runs_for_it():
    lines = rows(60, 0)
    write("test.csv", [HEADER, *lines])
    for name in "ab":
        ids = [story.id for story in read_stories(Path("test.csv"), "en", COLUMNS)]
        answers = ({"id": id, "choice": 1 if at == 7 else 0} for at, id in enumerate(ids))
        Path(f"{name}.jsonl").write_text("\n".join(map(json.dumps, answers)))
    models = {name: {"kind": "predictions", "files": {"mine": f"{name}.jsonl"}} for name in "ab"}
    config = study(test="test.csv", models=["a", "b", "ngram"]) | {"models": models}
    assert "predict" not in {job.stage for job in build(config, ITEMS)}
    assert not any(each["suspicion"] for each in read())

    build(config, ITEMS, "results/mine/table.csv")
    (suspect,) = (each for each in read() if each["flags"])
    assert suspect["row"] == "9" and lines[7][3] in suspect["flags"] and float(suspect["suspicion"]) > 0.95
    assert build(config, ITEMS) == []

    write("test.csv", [HEADER, *lines[1:]])
    assert "predict" not in {job.stage for job in build(config, ITEMS)}
    assert "No label was checked" in Path("results/mine/items.md").read_text()


def test_keep_takes_a_list_and_the_card_counts_what_each_filter_dropped():
    train, test = rows(30, 0), rows(40, 1)
    test[0], test[1], test[2] = train[0], test[3], [*test[4][:2], test[4][3], test[4][2], ""]
    test[5][3], test[6][0] = test[5][2], "Tom &amp; Jerry"
    write("train.csv", [HEADER, *train])
    write("test.csv", [HEADER, *test])
    config = study(train="train.csv", test="test.csv")
    keep = ["cue_neutral", "undamaged", "answerable", "distinct"]
    config["stories"]["fair"] = {"from": "mine", "keep": keep, "cues": ["punctuation"]}
    build(config, "results/fair/export/README.md", "results/fair/items.csv")
    card = Path("results/fair/export/README.md").read_text().partition("test: 34 of 40 items pass")[2]
    for counted in (
        "`distinct` dropped 4 ",
        "`answerable` dropped 1 ",
        "`undamaged` dropped 1 ",
        "of 34 items",
    ):
        assert counted in card
    kept = read("results/fair/items.csv")
    assert not any(each["flags"] for each in kept)
    assert {int(each["row"]) - 2 for each in kept if each["split"] == "test"} == {1, *range(7, 40)}
    config["stories"]["fair"]["keep"] = ["distinkt"]
    with pytest.raises(EnsueError, match="distinct"):
        jobs_of(config)


def test_the_sound_copy_of_a_damaged_story_is_kept():
    test = rows(10, 1)
    test[0] = [f"{test[1][0]} &amp;", *test[1][1:]]
    write("test.csv", [HEADER, *test])
    config = study(test="test.csv")
    config["stories"]["fair"] = {"from": "mine", "keep": ["distinct", "undamaged"]}
    build(config, "results/fair/items.csv")
    assert [int(each["row"]) - 2 for each in read("results/fair/items.csv")] == list(range(1, 10))


def test_rated_texts_and_pairs_have_an_item_audit():
    texts = [[" ".join(line[:4]), at % 5] for at, line in enumerate(rows(8, 0))]
    write("essays.csv", [["text", "rating"], *texts, [texts[0][0].upper(), 2]])
    essays = {"test": "essays.csv", "language": "en", "columns": {"text": "text", "ratings": ["rating"]}}
    config = {"preset": "demo", "skip": ["audit-encoder"], "texts": {"essays": essays}}
    build(config, "results/essays/items.csv", "results/ted-en/items.csv")
    assert [each["row"] for each in read("results/essays/items.csv") if each["flags"]] == ["2", "10"]
    assert all(each["candidate"] and each["length margin"] for each in read("results/ted-en/items.csv"))


@pytest.mark.skipif(not shutil.which("chromium"), reason="chromium is not installed")
def test_the_report_lets_a_reader_filter_the_flagged_items(writers):
    edit(lambda lines: lines[6].update({"Context 2": "Left &amp; over"}))
    config = study(path="mended.xlsx")
    build(config, ITEMS, "results/report.html")
    with sync_playwright() as playwright:
        page = playwright.chromium.launch(executable_path=shutil.which("chromium")).new_page()
        page.goto(Path("results/report.html").resolve().as_uri())
        assert "Nothing has been built" not in page.inner_text("main")
        listed = page.locator("#flagged-list li")
        assert listed.count() == 4
        page.select_option("#flagged-writer", "Budi")
        assert listed.count() == 2
        page.select_option("#flagged-kind", "equal endings")
        assert listed.count() == 1
        page.select_option("#flagged-kind", "")
        page.select_option("#flagged-writer", "")
        page.fill("#flagged-search", "ano 日本語")
        assert AWKWARD[-1] in listed.inner_text() and not page.locator("#planted").count()
