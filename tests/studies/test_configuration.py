import re
import tomllib

import pytest
import yaml

from ensue.errors import EnsueError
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
        ({"vectors": {"id": {}}}, "vectors.id: give either `path` or `text`"),
    ],
)
def test_a_fault_is_named(config, message):
    with pytest.raises(EnsueError, match=re.escape(message)):
        plan(**config)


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


def test_the_conda_environment_has_the_package_pins():
    environment = yaml.safe_load((ROOT / "envs/ensue.yaml").read_text())
    package = tomllib.loads((ROOT / "pyproject.toml").read_text())
    assert environment["dependencies"][-1]["pip"] == package["project"]["dependencies"]


def test_the_planning_environment_has_some_of_the_package_pins():
    pins = yaml.safe_load((ROOT / "envs/planning.yaml").read_text())["dependencies"][-1]["pip"]
    assert set(pins) < set(tomllib.loads((ROOT / "pyproject.toml").read_text())["project"]["dependencies"])
    assert str(tuple(pin.split("==")[0] for pin in pins)).replace("'", '"') in (
        ROOT / "rules/package.smk"
    ).read_text("utf-8")


def test_every_key_is_documented():
    manual = (ROOT / "config/README.md").read_text()
    keys = set(plan().config) | {key for model in plan().catalogue.models.values() for key in model.settings}
    assert [key for key in sorted(keys) if f"`{key}`" not in manual] == []
