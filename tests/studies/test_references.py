import re
import tomllib

import pytest
import yaml

from in_process import jobs_of
from toys import ROOT


def cited(table, **config):
    entries = jobs_of(config).making(f"results/{table}.bib").resolved().settings["entries"]
    return {re.match(r"@\w+\{([^,]+),", entry)[1].partition("-et")[0]: entry for entry in entries}


@pytest.mark.parametrize(
    ("table", "config", "keys"),
    [
        ("table5", {}, {"koto", "devlin", "mostafazadeh", "lin"}),
        ("table5", {"skip": ["xstorycloze"]}, {"koto", "devlin"}),
        ("table4", {"skip": ["mbert", "indobert"]}, {"koto", "grave"}),
        ("coherence/table3", {"preset": "paper"}, {"brunato", "conneau"}),
    ],
)
def test_a_table_cites_what_it_used_and_nothing_else(elsewhere, table, config, keys):
    assert cited(table, **config).keys() == {"ensue", *keys}


def test_an_unknown_model_is_cited_by_its_address(elsewhere):
    config = {"models": {"new": "lab/my_model"}, "tables": {"t": {"test": ["id"], "models": ["new"]}}}
    assert r"https://huggingface.co/lab/my\_model" in cited("t/table", **config)["lab-my-model"]


def test_the_citation_file_is_of_this_version():
    version = tomllib.loads((ROOT / "pyproject.toml").read_text())["project"]["version"]
    assert yaml.safe_load((ROOT / "CITATION.cff").read_text())["version"] == version
