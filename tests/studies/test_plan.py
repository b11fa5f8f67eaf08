import subprocess
import sys
from collections import Counter

import pytest

from ensue.errors import EnsueError
from toys import ROOT, cells, plan

pytestmark = [pytest.mark.slow, pytest.mark.usefixtures("elsewhere")]


def files(planned, table, row, column):
    return next(
        cell["predictions"]
        for cell in planned.score_tables[table]["cells"]
        if (cell["cell"]["row"], cell["cell"]["column"]) == (row, column)
    )


def supply_english(folder):
    (folder / "resources/supplied").mkdir(parents=True)
    for part in ("val", "test"):
        (folder / f"resources/supplied/cloze_test_{part}__spring2016 - cloze_test_ALL_{part}.csv").touch()


def test_without_story_cloze_only_the_cells_that_need_it_are_missing(elsewhere):
    table = cells("cloze/table5")
    assert [place[1] for place, cell in table.items() if cell["status"] != "missing"] == ["ID"] * 7
    assert "English train and dev from XStoryCloze" in table["EN", "ID", "accuracy"]["setup"]
    table = cells("cloze/table5", skip=["xstorycloze"])
    filled = {place[:2] for place, cell in table.items() if cell["status"] != "missing"}
    assert filled == {("ID", "ID"), ("EN'", "ID"), ("ID'", "ID"), ("ID+ID'", "ID")}
    assert "https://cs.rochester.edu/nlp/rocstories/" in table["EN", "ID", "accuracy"]["note"]
    supply_english(elsewhere)
    assert {cell["status"] for cell in cells("cloze/table5").values()} == {"substitute"}


def test_only_the_papers_method_is_faithful():
    place = ("ID", "ID", "accuracy")
    assert cells("cloze/table5", preset="paper")[place]["status"] == "faithful"
    cut = cells("cloze/table5", preset="paper", models={"mbert": {"epochs": 3, "seeds": [1]}})[place]
    assert cut["status"] == "substitute"
    assert cut["setup"].endswith("uncased (epochs=3, seeds=[1])")
    laptop = {column: c["status"] for (row, column, _), c in cells("cloze/table4").items() if row == "s4"}
    assert laptop == dict.fromkeys(["ngram", "fasttext", "lstm"], "faithful") | dict.fromkeys(
        ["mbert", "indobert"], "substitute"
    )


def test_trained_vectors_and_rebuilt_corpora_are_substitutes(elsewhere):
    (elsewhere / "news.txt").write_text("words")
    table = cells("cloze/table4", vectors={"id": {"text": "news.txt"}})
    for column in ("fasttext", "lstm"):
        assert table["s4", column, "accuracy"]["status"] == "substitute"
        assert "vectors trained on news.txt" in table["s4", column, "accuracy"]["setup"]
    assert {c["status"] for c in cells("coherence/table3", preset="paper").values()} == {"faithful"}
    assert {c["status"] for c in cells("coherence/table3", preset="paper", origin="raw").values()} == {
        "substitute"
    }


def test_tables_share_their_runs():
    planned = plan(preset="paper")
    assert files(planned, "cloze/table4", "s1-s4", "mbert") == files(planned, "cloze/table5", "ID", "ID")
    assert (
        files(planned, "coherence/table7", "FW+10", "IT")
        == files(planned, "coherence/table2", "TED IT", "IT")
        == files(planned, "coherence/table3", "TED-TED", "IT")
    )


def test_a_method_without_randomness_runs_once():
    planned = plan()
    counts = [len(files(planned, "cloze/table4", "s4", column)) for column in ("ngram", "mbert", "lstm")]
    assert counts == [1, 1, 3]


def test_presets_and_settings_never_share_a_run_by_accident():
    configs = [{"preset": name} for name in ("paper", "laptop", "demo")] + [
        {"models": {"mbert": {"layers": 2}}}
    ]
    assert len({files(plan(**config), "cloze/table5", "ID", "ID")[0] for config in configs}) == 4


def test_a_head_setting_keeps_the_features():
    usual, changed = (plan(models=m).catalogue.models["mbert"] for m in ({}, {"mbert": {"strengths": [9]}}))
    assert usual.encoder_folder == changed.encoder_folder
    assert usual.folder != changed.folder


def test_the_paper_keeps_only_the_coherence_models_that_are_used_again():
    request = plan(preset="paper").request
    kept = Counter(request.runs[name].model.name[:4] for name in request.run_names(kept=True))
    assert (kept["xlmr"], kept["mono"], kept["base"], len(request.run_names(kept=False))) == (
        12,
        10,
        0,
        190,
    )
    assert plan(preset="paper", keep_models=True).request.run_names(kept=False) == []


def test_skip_takes_a_family_of_corpora():
    table = cells("coherence/table3", skip=["wiki", "ted-fr"])
    filled = {place[:2] for place, cell in table.items() if cell["status"] != "missing"}
    assert filled == {("TED-TED", language) for language in ("EN", "ES", "IT", "PT")}


def test_raw_origin_takes_each_presets_tools():
    def tools(preset):
        corpora = plan(preset=preset, origin="raw").catalogue.corpora.by_name
        reading = corpora["wiki-it"].raw.reading
        return reading["options"]["extractor"], reading["splitter"], corpora["ted-it"].raw.source

    archive = "https://www.openslr.org/resources/100/mtedx_it.tgz"
    assert tools("paper") == ("wikiextractor", "stanza", archive)
    assert tools("laptop") == ("clean", "sentencex", archive)


def test_a_distance_that_was_not_built_is_missing():
    table = cells("coherence/table7", origin="raw", passages={"distances": [10]})
    assert table["FW+10", "EN", "f1"]["status"] == "substitute"
    assert table["FW-5", "EN", "f1"]["note"] == "Add -5 to `passages.distances`."


def test_planning_imports_nothing_heavy():
    code = (
        "import sys, pathlib; from ensue.studies.plan import Plan; Plan({}, pathlib.Path(sys.argv[1])).jobs;"
        "import ensue.studies.report, ensue.studies.estimate, ensue.execution.invocation;"
        "print(sorted({'torch', 'numpy', 'pandas', 'matplotlib', 'snakemake'} & set(sys.modules)))"
    )
    assert subprocess.check_output([sys.executable, "-c", code, ROOT], text=True) == "[]\n"


def test_own_stories_take_their_languages_published_vectors(elsewhere):
    (elsewhere / "su.csv").touch()
    downloads = plan(stories={"id": {"path": "su.csv", "language": "su"}}).catalogue.sources.downloads
    assert downloads["fasttext/cc.su.300.vec.gz"]["url"].endswith("/vectors-crawl/cc.su.300.vec.gz")


def test_a_replaced_dataset_does_not_meet_its_released_translation(elsewhere):
    (elsewhere / "a.csv").touch()
    own = {"id": {"path": "a.csv", "language": "id"}}
    assert "`stories.id-to-en`" in cells("cloze/table5", stories=own)["EN'", "ID", "accuracy"]["note"]
    own["id-to-en"] = {"train": "a.csv", "dev": "a.csv", "language": "en"}
    assert cells("cloze/table5", stories=own)["EN'", "ID", "accuracy"]["status"] == "substitute"


@pytest.mark.parametrize(("header", "status"), [("2000000 300", "faithful"), ("50000 300", "substitute")])
def test_shortened_vectors_are_not_the_published_ones(elsewhere, header, status):
    (elsewhere / "cc.id.300.vec").write_text(f"{header}\n")
    table = cells("cloze/table4", vectors={"id": {"path": "cc.id.300.vec"}})
    assert table["s4", "fasttext", "accuracy"]["status"] == status


def test_the_order_of_seeds_and_a_pin_keep_a_cell_faithful():
    table = cells(
        "cloze/table5", preset="paper", models={"mbert": {"seeds": [100, 1, 10], "revision": "abc"}}
    )
    assert table["ID", "ID", "accuracy"]["status"] == "faithful"


def test_settings_that_do_nothing_are_announced():
    lines = plan(vectors={"ind": {"path": "x"}}, extractor="clean").announcements()
    assert "No table uses these settings: vectors.ind, extractor (without origin=raw)." in lines


def test_other_settings_read_the_same_dump():
    configs = [{}, {"preset": "paper"}, {"passages": {"seed": 3}}]
    corpora = [
        plan(corpora={"wiki-it": {}}, **config).catalogue.corpora.by_name["wiki-it"] for config in configs
    ]
    assert len({corpus.folder for corpus in corpora}) == 3
    assert len({corpus.raw.dump_record for corpus in corpora}) == 1


def test_a_dumps_index_is_an_input(elsewhere):
    names = ["xwiki-multistream.xml.bz2", "xwiki-multistream-index.txt.bz2"]
    for name in names:
        (elsewhere / name).touch()
    assert (
        plan(corpora={"wiki-it": {"path": names[0]}}).catalogue.corpora.by_name["wiki-it"].raw.inputs == names
    )


def test_braces_in_a_path_are_refused_by_name(elsewhere):
    (elsewhere / "a {b}.csv").touch()
    with pytest.raises(EnsueError, match=r"braces in a \{b\}"):
        plan(stories={"mine": {"path": "a {b}.csv", "language": "id"}})


def test_a_table_may_be_called_best_except_under_that_preset(elsewhere):
    tables = {"best": {"test": ["id"]}}
    assert plan(tables=tables).other_presets == {"paper", "demo"}
    with pytest.raises(EnsueError, match=r"tables\.best: a study, preset"):
        plan(tables=tables, preset="best")
