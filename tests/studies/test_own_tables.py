import pytest

from ensue.errors import EnsueError
from ensue.studies.data.datasets import leak_record
from toys import cells, plan

pytestmark = pytest.mark.slow

MINE = {"stories": {"mine": {"path": "a.csv", "language": "su"}}}
TALKS = {"corpora": {"talks": {"format": "text", "path": "a.csv", "language": "en"}}}
GPT2 = {"kind": "likelihood", "checkpoint": "openai-community/gpt2"}


@pytest.fixture(autouse=True)
def data(elsewhere):
    (elsewhere / "a.csv").touch()


def shape(name, **config):
    table = plan(**config).score_tables[f"{name}/table"]
    return table["rows"], table["columns"]


def test_own_stories_get_the_context_ablation_without_a_download_of_vectors():
    assert shape("mine", **MINE) == (["none", "s4", "s3-s4", "s2-s4", "s1-s4"], ["ngram", "mbert"])
    assert "results/mine/table.csv" in plan(**MINE).targets()
    assert shape("mine", **MINE, vectors={"su": {"text": "a.csv"}})[1] == [
        "ngram",
        "fasttext",
        "lstm",
        "mbert",
    ]


def test_rows_follow_the_number_of_context_columns():
    given = {**MINE["stories"]["mine"], "columns": {"context": ["A", "B"], "right": "C", "wrong": "D"}}
    assert shape("mine", stories={"mine": given})[0] == ["none", "s2", "s1-s2"]


def test_a_new_wikipedia_is_one_line():
    rows, _ = shape("wiki-sw", corpora={"wiki-sw": {}})
    assert (len(rows), rows[0], rows[-1]) == (10, "FW-10", "BW_OUT")


def test_a_name_that_starts_like_a_study_is_no_part_of_it():
    assert "results/cloze2/table.csv" not in plan(stories={"cloze2": MINE["stories"]["mine"]}).targets(
        "cloze"
    )


@pytest.mark.parametrize(
    ("preset", "on_stories", "on_pairs"),
    [
        ("laptop", {"kind": "frozen"}, {"kind": "cues", "next_sentence": None}),
        ("paper", {"kind": "finetune", "batch_size": 40}, {"kind": "finetune", "batch_size": 8}),
    ],
)
def test_a_bare_checkpoint_is_used_as_the_preset_uses_its_own(preset, on_stories, on_pairs):
    config = {**MINE, **TALKS, "preset": preset, "models": {"new": "some/model"}}
    catalogue = plan(**config).catalogue
    assert shape("mine", **config)[1][-1] == shape("talks", **config)[1][-1] == "new"
    for task, expected in (("stories", on_stories), ("pairs", on_pairs)):
        assert (
            catalogue.models_by_task[task]["new"].settings.items()
            >= {**expected, "checkpoint": "some/model"}.items()
        )


def test_a_setting_of_one_task_applies_to_that_task_alone():
    catalogue = plan(models={"new": {"checkpoint": "some/model", "layers": 2}}).catalogue
    assert catalogue.models["new"].settings["layers"] == 2
    with pytest.raises(EnsueError, match=r"models.new.layer: unknown key"):
        plan(models={"new": {"checkpoint": "some/model", "layer": 2}})


def test_own_data_trains_and_tests_against_the_built_in():
    tables = {"across": {"models": ["mbert", "gpt2"], "train": ["mine", "mine+id"], "test": ["mine", "id"]}}
    config = {**MINE, "tables": tables, "models": {"gpt2": GPT2}}
    assert shape("across", **config) == (["mbert on mine", "mbert on mine+id", "gpt2"], ["mine", "id"])
    assert "results/datasets/id/apart/mine.json" in plan(**config).request.leak_checks
    assert plan().request.leak_checks == {}


def test_the_released_translation_of_english_is_known_by_its_ids():
    config = {**MINE, "tables": {"across": {"train": ["en-to-id"], "test": ["mine"]}}}
    (ids,) = plan(**config).request.leak_checks[leak_record("en-to-id", "mine")].inputs["ids"]
    assert ids.endswith("english_split.csv")


def test_a_translation_is_checked_for_leaks_through_its_original():
    translations = {"mine-fr": {"stories": "mine", "language": "fr", "checkpoint": "some/model"}}
    planned = plan(**MINE, translations=translations, tables={"t": {"train": ["mine-fr"], "test": ["mine"]}})
    check = planned.request.leak_checks[leak_record("mine-fr", "mine")]
    assert check.inputs["train"][0] == "results/datasets/mine/train.jsonl"


def test_a_corpus_is_compared_with_itself_and_with_others():
    own = plan(**TALKS).request.leak_checks
    assert own and all(check.train == check.test for check in own.values())
    across = plan(**TALKS, tables={"t": {"train": ["talks"], "test": ["ted-en"]}}).request.leak_checks
    assert [across[file].test.folder for file in across.keys() - own.keys()] == ["ted-en.FW+10"]


def test_cells_that_could_only_mislead_are_not_measured():
    models = {"gpt2": {**GPT2, "measure": "against_alone"}}
    assert ("none", "gpt2", "accuracy") not in cells("mine/table", **MINE, models=models)
    across = cells("t/table", **MINE, tables={"t": {"models": ["lstm"], "train": ["id"], "test": ["mine"]}})
    assert across["lstm on id", "mine", "accuracy"]["status"] == "missing"


def test_a_translation_may_start_from_a_later_replacement_and_follows_skip():
    back = {"stories": "id-to-en", "language": "id", "checkpoint": "some/model"}
    translations = {"back": back, "id-to-en": {"checkpoint": "some/model"}}
    assert plan(translations=translations).catalogue.datasets["back"].translated_from.folder == "own-id-to-en"
    assert plan(translations=translations, skip=["id"]).catalogue.datasets["back"].files() == []


def test_a_model_without_a_kind_takes_8_bits_on_stories_alone():
    catalogue = plan(models={"own": {"checkpoint": "some/model", "precision": "int8"}}).catalogue
    assert catalogue.models["own"].settings["precision"] == "int8"
    assert catalogue.models_by_task["pairs"]["own"].settings["precision"] == "auto"


def test_another_recipe_never_takes_a_papers_row():
    ranking = {"checkpoint": "google-bert/bert-base-multilingual-uncased", "objective": "ranking"}
    config = {"preset": "paper", "models": {"ranked": ranking}, "tables": {"t": {"test": ["id"]}}}
    assert cells("cloze/table5", **config) == cells("cloze/table5", preset="paper")
    assert "objective=ranking" in cells("t/table", **config)["ranked", "id", "accuracy"]["setup"]


@pytest.mark.parametrize(
    ("table", "message"),
    [
        ({"test": ["mien"]}, "Did you mean 'mine'"),
        ({"test": ["mine"], "models": ["mbrt"]}, "Did you mean 'mbert'"),
        ({"test": ["mine"], "train": ["ted-en"]}, "holds stories, and one coherence pairs"),
        ({"test": ["id-to-en"]}, "has no test set"),
        ({"test": ["ted-en"], "models": ["ngram"]}, "cannot judge a single pair"),
        ({"test": ["ted-en"], "configuration": "FW+7"}, "no configuration is called"),
    ],
)
def test_a_table_that_cannot_be_is_refused(table, message):
    with pytest.raises(EnsueError, match=message):
        plan(**MINE, tables={"t": table})


def test_a_table_needs_a_name_of_its_own():
    with pytest.raises(EnsueError, match=r"tables\.mine"):
        plan(**MINE, tables={"mine": {"test": ["id"]}})


def test_only_a_size_that_nobody_chose_shrinks():
    def shrinks(name, **spec):
        corpora = {name: {**TALKS["corpora"]["talks"], **spec}}
        return plan(corpora=corpora).catalogue.corpora.by_name[name].settings["shrink"]

    assert (shrinks("talks"), shrinks("talks", size=100), shrinks("ted-en")) == (True, False, False)


def notes(table, **config):
    planned = plan(**config).score_tables[f"{table}/table"]["cells"]
    return {(each["cell"]["row"], each["cell"]["column"]): each["cell"].get("note") for each in planned}


def test_a_test_set_alone_serves_models_that_learn_elsewhere_or_not_at_all():
    config = {
        "stories": {"only": {"test": "a.csv", "language": "su"}},
        "models": {"gpt2": GPT2},
        "translations": {"only-en": {"stories": "only", "language": "en", "checkpoint": "some/model"}},
        "tables": {"across": {"train": ["id", "only-en"], "test": ["only"]}},
    }
    own, across = notes("only", **config), notes("across", **config)
    assert own["s1-s4", "ngram"] is own["s1-s4", "gpt2"] is across["mbert on id", "only"] is None
    assert "`only` has no train set" in own["s1-s4", "mbert"]
    assert "`only-en` has no train set" in across["mbert on only-en", "only"]


def test_stories_without_dev_train_and_are_still_checked_for_leaks():
    config = {"stories": {"mine": {"train": "a.csv", "test": "a.csv", "language": "su"}}}
    assert notes("mine", **config)["s1-s4", "mbert"] is None
    assert list(plan(**config).request.leak_checks) == ["results/datasets/mine/apart/mine.json"]


@pytest.mark.parametrize(("name", "splits"), [("mine", ["dev", "test"]), ("mine", []), ("id", ["test"])])
def test_splits_that_cannot_serve_are_refused(name, splits):
    with pytest.raises(EnsueError, match="give `path`"):
        plan(stories={name: {**dict.fromkeys(splits, "a.csv"), "language": "su"}})


def test_a_pair_has_no_rival_so_its_model_is_not_said_to_rank():
    ranked = {"kind": "finetune", "checkpoint": "some/model", "objective": "ranking"}
    tables = plan(**MINE, **TALKS, models={"ranked": ranked}).score_tables
    setups = [tables[f"{name}/table"]["cells"][-1]["cell"]["setup"] for name in ("mine", "talks")]
    assert ["objective=ranking" in setup for setup in setups] == [True, False]
