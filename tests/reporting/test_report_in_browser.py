import re
import shutil
from contextlib import chdir
from dataclasses import replace
from pathlib import Path
from xml.etree import ElementTree

import pytest
from playwright.sync_api import sync_playwright

import planted
from audited import STORIES, build
from ensue.records.cells import Cell
from ensue.reporting.figure_files import write_missing_figure
from ensue.reporting.grids import Grid
from ensue.reporting.report.page import write_report
from ensue.reporting.table_files import write_table
from ensue.studies.report import ReportPlan

CHROMIUM = shutil.which("chromium")
MARKUP = '</script><i id="planted">{{ 7 * 7 }} &amp; Café</i>'

pytestmark = [pytest.mark.slow, pytest.mark.skipif(not CHROMIUM, reason="chromium is not installed")]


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
        wide = Grid(
            "Wide", ["name", *(f"column {at}" for at in range(30))], [["a row", *["1,234,567 (8,888)"] * 30]]
        )
        write_table(Path("results/demo/cloze/table3.csv"), wide, wide, [replace(cell, paper=None)])
        write_missing_figure(Path("results/demo/cloze/figure1.png"), "A figure", "No data.")
        write_report(Path("report.html"), Path("files"), ReportPlan(planned, []).spec())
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
    page.on("request", lambda request: request.url.startswith(report.as_uri()) or faults.append(request.url))
    page.goto(report.as_uri())
    yield page
    page.close()
    assert faults == []


def test_a_score_stands_beside_the_papers_with_its_meaning(page):
    table = page.locator("[id='cloze/table5']")
    row = table.locator("table").first.locator("tbody tr").nth(1).inner_text()
    shown = "ID missing paper 68.1 100.0† 98.8 to 100.0 cue-neutral 100.0 paper 78.2 (+21.8)"
    assert " ".join(row.split()) == shown
    assert "Each column is the language of the test set, and each row says" in table.inner_text()
    assert "The paper used fine-tuned mBERT" in table.inner_text()
    assert page.inner_text(".verdict").startswith("Are the paper's results reproduced? Cannot tell")
    assert "Missing (ID', ID+ID'): Skipped: take en-to-id out of `skip`" in table.inner_text()
    assert (
        "run results/demo/table5.csv results/report.html --config preset=demo skip=en,en-to-id"
        in table.inner_text()
    )
    assert "EN'\nthe Indonesian stories, machine-translated" in table.inner_text()
    assert table.locator(".warning").inner_text().startswith("Stale: results/datasets/demo-id/test.jsonl")
    assert "Scores that significantly beat the best context-free baseline: 1 of 2." in table.inner_text()
    assert "Picking the longer ending scores" in page.locator("main > ul").first.inner_text()
    assert page.locator("img").evaluate("image => image.naturalWidth") > 0
    assert page.evaluate(
        "[...document.links].every(a => a.download || document.getElementById(a.hash.slice(1)))"
    )


def test_errors_can_be_chosen_searched_and_paged(page):
    entries = page.locator("#list li")
    assert page.inner_text("#count").startswith("Stories, Table 5: EN' / ID is wrong")
    page.select_option("#run", label="ID / ID")
    assert page.inner_text("#count").startswith("Stories, Table 5: ID / ID is wrong on 0 of 300")
    assert entries.count() == 0
    page.select_option("#run", label="EN' / ID")
    assert entries.count() == 20
    page.click("#more")
    assert f"wrong on {entries.count()} of 300" in page.inner_text("#count")
    assert page.locator("#more").is_hidden()
    page.fill("#search", "CAFE planted")
    assert entries.count() == 1
    assert set(entries.locator("mark").all_inner_texts()) == {"Café", "planted"}
    assert entries.locator(".chosen").inner_text() == f"Wrong, and chosen: {'x' * 400}"
    page.fill("#search", "nothing (like this")
    assert entries.count() == 0
    assert "Matches: 0" in page.inner_text("#count")


def test_users_text_stays_text(page):
    page.select_option("#run", label="EN' / ID")
    assert f"Right: {MARKUP}" in page.locator("#list li").first.inner_text()
    assert page.locator("[id='cloze/table2']").inner_text().count(MARKUP) == 6
    assert page.locator("#planted").count() == 0


def test_a_phone_never_scrolls_the_page_sideways(page):
    page.set_viewport_size({"width": 360, "height": 740})
    page.select_option("#run", label="EN' / ID")
    page.evaluate("document.querySelectorAll('details').forEach(each => each.open = true)")
    assert page.evaluate("document.documentElement.scrollWidth") == 360
    page.click("nav >> text=Provenance")
    assert page.locator("nav").bounding_box()["y"] == 0


def test_the_address_keeps_the_selection_through_back_and_reload(page):
    def state():
        run = page.locator("#run option:checked").inner_text()
        assert f": {run} is wrong" in page.inner_text("#count")
        return run, page.input_value("#search"), page.locator("#list li").count()

    page.select_option("#run", label="EN' / ID")
    page.fill("#search", "planted")
    page.goto("about:blank")
    for go in (page.go_back, page.reload):
        go()
        assert state() == ("EN' / ID", "planted", 1)
    page.click("nav >> text=Errors")
    page.wait_for_url(re.compile("search=planted"))
    page.click("nav >> text=Tables")
    page.select_option("#run", label="ID / ID")
    page.go_back()
    page.locator("#list li").wait_for()
    assert state() == ("EN' / ID", "planted", 1)


def test_a_link_to_an_unknown_score_says_so_and_shows_no_other(page, report):
    page.goto(f"{report.as_uri()}#errors?run=gone&search=a")
    page.locator("#count.warning").wait_for()
    assert "no errors of “gone”" in page.inner_text("#count")
    assert page.locator("#list li").count() == 0
    page.select_option("#run", label="EN' / ID")
    assert page.locator("#list li").count() > 0


def test_a_reader_compares_two_scores_in_either_order(page):
    page.click("text=Compare two scores")
    one, other = page.locator(".pairs select").all()
    answer = page.locator(".pairs [role=status]")
    one.select_option("EN' / ID")
    assert "EN' / ID is behind Context-free baseline (stack) by 3.0" in answer.inner_text()
    other.select_option("ID / ID")
    assert re.match(r"EN' / ID is behind ID / ID by .* is -\d.*That is significant", answer.inner_text())
    one.select_option("ID / ID")
    other.select_option("EN' / ID")
    assert re.match(r"ID / ID is ahead of EN' / ID by .* is \+\d", answer.inner_text())


def saved(page, product, label):
    with page.expect_download() as download:
        page.locator(f"[id='{product}']").get_by_role("link", name=label, exact=True).click()
    return download.value.path().read_bytes()


def test_tables_and_figures_download_as_they_lie_on_disk(page, report):
    for label, file in {
        "CSV": "table5.csv",
        "CSV with intervals": "table5.cells.csv",
        "LaTeX": "table5.tex",
        "this figure as PDF": "figure1.pdf",
    }.items():
        stored = report.parent / f"results/demo/cloze/{file}"
        assert saved(page, f"cloze/{file.partition('.')[0]}", label) == stored.read_bytes()
    plot = ElementTree.fromstring(saved(page, "cloze/table5", "plot as SVG"))
    assert "ID, all items: 100.0 (98.8 to 100.0)" in "".join(plot.itertext())


def test_plots_and_wide_tables_print_whole(page):
    # This is the width of A4 paper within its margins.
    page.set_viewport_size({"width": 688, "height": 1000})
    page.emulate_media(media="print")
    page.evaluate("document.querySelectorAll('details').forEach(each => each.open = true)")
    edges = (
        "[...document.querySelectorAll('table, svg, img')].map(each => each.getBoundingClientRect().right)"
    )
    assert max(page.evaluate(edges)) <= 688
    assert page.locator("[id='cloze/table3'] td", has_text="1,234,567").count() == 30
    # Printing leaves out backgrounds, so the marks must be shapes.
    assert page.locator("[id='cloze/table5'] .panels .all circle").count() == 2


def test_faithful_cells_with_several_seeds_give_a_verdict_unless_they_are_stale(browser, elsewhere):
    layout = ReportPlan(build("cloze/table5", {"preset": "paper", "skip": ["en"]}), []).spec()
    page = browser.new_page(offline=True)
    for stale, word in (({}, "Differs"), ({"cloze/table5": "its data has changed"}, "Cannot tell")):
        write_report(Path("report.html"), Path("files"), layout | {"stale": stale})
        page.goto((elsewhere / "report.html").as_uri())
        assert page.inner_text(".verdict b") == word
    assert "Koto, Baldwin and Lau" in page.inner_text(".study")
    assert page.locator(".scores td:has(b)").first.inner_text().startswith("100.0 ± 0.0 ")
    page.select_option("#run", label="EN' / ID")
    assert "wrong with 3 of 3 seeds" in page.locator("#list li").first.inner_text()
    page.close()
