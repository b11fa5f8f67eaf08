"""The manual's links lead somewhere, and its reference of settings is the schemas'."""

import re
import runpy

import pytest

from toys import ROOT

PAGES = sorted([*ROOT.glob("*.md"), *ROOT.glob("docs/**/*.md"), ROOT / "config/README.md"])


def prose_of(page):
    return re.sub(r"^```.*?^```", "", page.read_text("utf-8"), flags=re.S | re.M)


def anchors_of(page):
    headings = re.findall(r"^#+ (.+)", prose_of(page), re.M)
    return {re.sub(r"[^\w -]", "", heading.lower()).replace(" ", "-") for heading in headings}


@pytest.mark.parametrize("page", PAGES, ids=lambda page: str(page.relative_to(ROOT)))
def test_every_link_leads_to_a_file_and_its_heading(page):
    broken = []
    for link in re.findall(r"\]\((?!https?:)([^)\s]+)\)", prose_of(page)):
        name, _, anchor = link.partition("#")
        target = page.parent / name if name else page
        if not target.exists() or (anchor and anchor not in anchors_of(target)):
            broken.append(link)
    assert broken == []


def test_the_readme_leads_to_every_page():
    readme = (ROOT / "README.md").read_text("utf-8")
    pages = [str(page.relative_to(ROOT)) for page in ROOT.glob("docs/**/*.md")]
    assert [page for page in pages if f"({page})" not in readme] == []


def test_the_settings_page_is_current_and_explains_every_key():
    script = runpy.run_path(str(ROOT / "docs/settings_page.py"))
    page = script["page"]()
    assert page == script["PAGE"].read_text("utf-8"), "Run python docs/settings_page.py."
    assert re.findall(r"^\| (\S+) .*\|  \|$", page, re.M) == []
