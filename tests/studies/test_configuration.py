import re

import pytest

from ensue.errors import EnsueError
from ensue.studies.settings.configuration import check_given, read_configuration
from toys import ROOT, plan

pytestmark = pytest.mark.usefixtures("elsewhere")


@pytest.mark.parametrize(
    ("config", "message"),
    [
        ({"presett": "demo"}, "presett: unknown key. Did you mean 'preset'?"),
        ({"preset": "gpu"}, "preset: 'gpu' is not one of"),
        ({"skip": ["indobret"]}, "nothing is called 'indobret'. Did you mean 'indobert'?"),
        ({"models": {"mbret": {"layers": 2}}}, "models.mbret: unknown model. Did you mean 'mbert'?"),
        ({"models": {"lstm": {"epoch": 2}}}, "models.lstm.epoch: unknown key. Did you mean 'epochs'?"),
        ({"models": {"lstm": {"epochs": "many"}}}, "models.lstm.epochs: 'many' is not of type 'integer'"),
        ({"models": {"lstm": {"kind": "lstm"}}}, "unknown kind 'lstm'. Did you mean 'bilstm'?"),
        ({"mirror": "nowhere"}, "The mirror nowhere is not a folder"),
        (
            {"stories": {"mine": {"path": "no.csv", "language": "sw"}}},
            "stories.mine.path: no.csv does not exist",
        ),
        ({"stories": {"mine": {"dev": ".", "language": "sw"}}}, "or else `train`, `dev` and `test`"),
        ({"stories": {"mine": {"path": ".", "language": False}}}, "put it in quotes"),
        ({"stories": {"a b": {"path": ".", "language": "sw"}}}, "a name has up to 64 ASCII letters"),
        ({"corpora": {"demo": {}}}, "corpora.demo: a study, preset, folder or other dataset has this name"),
        ({"corpora": {"news": {"language": "sw"}}}, "corpora.news: give its `format`"),
        ({"corpora": {"news": {"language": "sw", "format": "text"}}}, "corpora.news: give its `path`"),
        ({"corpora": {"wiki-it": {"size": "all"}}}, "corpora.wiki-it.size: give a number of pairs, or max"),
        ({"corpora": {"wiki-it": {"size": 101}}}, "corpora.wiki-it: `size` must be an even number"),
        (
            {"stories": {"mine": {"path": ".", "language": "indonesain"}}},
            "stories.mine.language: 'indonesain' is no language code. Did you mean 'id', for Indonesian?",
        ),
        ({"corpora": {"wiki-swahili": {}}}, "Did you mean 'sw', for Swahili?"),
        ({"abbreviations": {"English": ["Dr."]}}, "abbreviations.English: 'English' is no language code"),
        ({"vectors": {"qqqqq": {}}}, "Give one such as id or pt-BR."),
        ({"vectors": {"id": {}}}, "vectors.id: give either `path` or `text`"),
    ],
)
def test_a_fault_is_named(config, message):
    with pytest.raises(EnsueError, match=re.escape(message)):
        plan(**config)


@pytest.mark.parametrize("code", ["id", "ID", "pt_BR", "zh-min-nan", "simple", "tum", "qaa", "x-mine"])
def test_a_language_code_need_not_be_a_common_one(code):
    assert plan(abbreviations={code: ["a."]}).config["abbreviations"] == {code: ["a."]}


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("# Nothing yet.\n", {}),
        ("", {}),
        ("---\n# Nothing yet.\n", {}),
        ("\ufeffpreset: demo\r\n", {"preset": "demo"}),
        ('{\n\t"preset": "demo"\n}', {"preset": "demo"}),
        ("a: &a {x: 1, y: 1}\nb: {<<: *a, x: 2}\n", {"a": {"x": 1, "y": 1}, "b": {"x": 2, "y": 1}}),
        ("stories: {a: 1}\nskip: []\nstories: {b: 2}\n", "gives `stories` twice, on lines 1 and 3."),
        ("models:\n  a: x\n  'a': y\n", "gives `models.a` twice, on lines 2 and 3."),
        ('{"skip": [],\t"skip": []}', "gives `skip` twice."),
        ("- preset\n", "must hold keys with their values"),
        ("preset: demo\n\tskip: []\n", "line 2"),
    ],
)
def test_a_file_is_read_whole_or_refused(elsewhere, text, expected):
    (elsewhere / "c.yaml").write_text(text, "utf-8", newline="")
    if isinstance(expected, dict):
        assert read_configuration(elsewhere / "c.yaml") == expected
    else:
        with pytest.raises(EnsueError, match=re.escape(expected)):
            read_configuration(elsewhere / "c.yaml")


def test_a_hosts_own_keys_may_repeat(elsewhere):
    (elsewhere / "c.yaml").write_text("samples: 1\nsamples: 2\nensue:\n  stories: {}\n  stories: {}\n")
    with pytest.raises(EnsueError, match=r"`ensue\.stories` twice"):
        check_given(["c.yaml"], only_ours=True)


def test_all_faults_come_at_once():
    with pytest.raises(EnsueError, match=r"(?s)mirorr.*orign.*preset"):
        plan(mirorr="x", orign="raw", preset="x")


def test_values_typed_on_the_command_line_mean_what_they_say():
    typed = {
        "epochs": "3",
        "learning_rate": "2e-5",
        "seeds": ["1"],
        "lowercase": "true",
        "train_items": "null",
    }
    written = {"epochs": 3, "learning_rate": 2e-5, "seeds": [1], "lowercase": True}
    first, second = (plan(preset="paper", models={"mbert": each}).catalogue for each in (typed, written))
    assert first.models["mbert"] == second.models["mbert"]
    assert plan(skip="IndoBERT, wiki").catalogue.skip == {"indobert", "wiki"}
    assert plan(dumps={"date": 20240101}).config["dumps"]["date"] == "20240101"


def test_the_mirror_setting_goes_before_the_variable(elsewhere, monkeypatch):
    monkeypatch.setenv("ENSUE_MIRROR", str(elsewhere))
    assert plan().config["mirror"] == elsewhere
    assert plan(mirror=str(ROOT)).config["mirror"] == ROOT
