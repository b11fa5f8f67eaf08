import shutil
from contextlib import chdir
from dataclasses import replace
from pathlib import Path

import pytest
from playwright.sync_api import sync_playwright

import planted
from audited import STORIES, build
from ensue.records.cells import Cell
from ensue.reporting.figure_files import write_missing_figure
from ensue.reporting.grids import Grid
from ensue.reporting.report.page import write_report
from ensue.reporting.table_files import write_table
from ensue.studies.report import Report

CHROMIUM = shutil.which("chromium")
MARKUP = '</script><i id="planted">{{ 7 * 7 }} &amp; Café</i>'

pytestmark = pytest.mark.skipif(not CHROMIUM, reason="chromium is not installed")


@pytest.fixture(scope="module")
def report(tmp_path_factory):
    folder, splits = tmp_path_factory.mktemp("report"), planted.splits(planted.longer)
    marked = {
        "id": MARKUP,
        "context": (MARKUP, "w" * 300),
        "candidates": (MARKUP, "x" * 400),
        "labels": (1, 0),
    }
    splits["test"][0] = replace(splits["test"][0], **marked)
    with chdir(folder):
        planned = build("cloze/table5", STORIES, splits)
        grid = Grid(MARKUP, ["example", MARKUP], [[MARKUP, "y" * 300]], [MARKUP])
        cell = Cell(
            row=MARKUP, column=MARKUP, metric="words", value=3, paper=5, status="faithful", note=MARKUP
        )
        write_table(Path("results/demo/cloze/table2.csv"), grid, grid, [cell])
        write_missing_figure(Path("results/demo/cloze/figure1.png"), "A figure", "No data.")
        write_report(Path("report.html"), Path("files"), Report(planned, []).layout())
    return folder / "report.html"


@pytest.fixture(scope="module")
def browser():
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=CHROMIUM)


@pytest.fixture
def page(browser, report):
    """Every test also checks that the page reports no error and loads nothing else."""
    page, faults = browser.new_page(offline=True), []
    page.on("pageerror", lambda error: faults.append(error.message))
    page.on("console", lambda message: faults.append(message.text))
    page.on("request", lambda request: request.url == report.as_uri() or faults.append(request.url))
    page.goto(report.as_uri())
    yield page
    page.close()
    assert faults == []


def test_a_score_stands_beside_the_papers_with_its_meaning(page):
    table = page.locator("[id='cloze/table5']")
    row = table.locator("table").first.locator("tbody tr").nth(1).inner_text()
    assert " ".join(row.split()) == "ID missing paper 68.1 100.0† 100.0 to 100.0 paper 78.2 (+21.8)"
    assert "Missing (4 cells in ID', ID+ID'): Skipped: take en-to-id out of `skip`" in table.inner_text()
    assert "Runs that significantly beat the best context-free baseline: 1 of 2." in table.inner_text()
    assert "Picking the longer ending scores" in page.locator("main > ul").first.inner_text()
    assert page.locator("img").evaluate("image => image.naturalWidth") > 0
    assert page.evaluate("[...document.links].every(link => document.getElementById(link.hash.slice(1)))")


def test_errors_can_be_chosen_searched_and_paged(page):
    entries = page.locator("#list li")
    assert page.inner_text("#count").startswith("Stories, Table 5: wrong on 0 of 300")
    assert entries.count() == 0
    page.select_option("#run", label="EN' / ID")
    assert entries.count() == 20
    page.click("#more")
    assert f"wrong on {entries.count()} of 300" in page.inner_text("#count")
    assert page.locator("#more").is_hidden()
    page.fill("#search", "CAFE planted")
    assert entries.count() == 1
    page.fill("#search", "nothing (like this")
    assert entries.count() == 0
    assert "Matches: 0" in page.inner_text("#count")


def test_users_text_stays_text(page):
    page.select_option("#run", label="EN' / ID")
    assert f"Right: {MARKUP}" in page.locator("#list li").first.inner_text()
    assert page.locator("[id='cloze/table2']").inner_text().count(MARKUP) == 6
    assert page.locator("#planted, i").count() == 0


def test_a_phone_never_scrolls_the_page_sideways(page):
    page.set_viewport_size({"width": 360, "height": 740})
    page.select_option("#run", label="EN' / ID")
    page.evaluate("document.querySelectorAll('details').forEach(each => each.open = true)")
    assert page.evaluate("document.documentElement.scrollWidth") == 360
