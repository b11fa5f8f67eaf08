import pytest

from ensue.errors import EnsueError

pytestmark = pytest.mark.slow


def labels(description, product, part):
    return description.specs[f"cloze/{product}"]["parts"][part]["labels"]


def test_only_the_papers_tagger_is_faithful(describe):
    paper = {"status": "faithful", "setup": "fine-tuned indolem/indobert-base-uncased"}
    assert labels(describe(preset="paper"), "table1", "ner") == paper
    assert labels(describe(), "table1", "ner")["status"] == "substitute"
    changed = describe(preset="paper", taggers={"ner": {"epochs": "2"}})
    assert labels(changed, "table1", "ner") == {
        "status": "substitute",
        "setup": paper["setup"] + " (epochs=2)",
    }
    assert labels(changed, "figure2", "pos") == paper


def test_only_fine_tuning_asks_for_a_gpu(describe):
    for preset, gpus in {"paper": 1, "laptop": 0}.items():
        assert {run.job["gpu"] for run in describe(preset=preset).taggers.values()} == {gpus}


def test_a_skipped_encoder_needs_no_job(describe):
    description = describe(preset="paper", skip=["IndoBERT"])
    assert description.inputs("cloze/table1") == description.inputs("cloze/figure2") == []
    assert labels(description, "taggers", "pos")["note"] == "Skipped: take IndoBERT out of `skip`."
    assert labels(describe(skip=["indobert"]), "taggers", "pos")["status"] == "substitute"


def test_presets_share_no_tagger(describe):
    names = [name for preset in ("paper", "laptop", "demo") for name in describe(preset=preset).taggers]
    assert len(set(names)) == 6


def test_stanza_is_fetched_or_found_and_never_trained(describe, tmp_path):
    for more, model in [({}, "resources/models/stanza-pos-id"), ({"folder": str(tmp_path)}, str(tmp_path))]:
        pos, _ = describe(taggers={"pos": {"kind": "stanza", **more}}).taggers.values()
        assert pos.tagging_inputs()["model"] == model


def test_another_language_needs_its_own_tagged_text(describe, tmp_path):
    (tmp_path / "file").touch()
    stories = {"id": {"path": "file", "language": "su"}}
    description = describe(
        stories=stories,
        skip=["fasttext", "lstm"],
        taggers={"pos": {"data": dict.fromkeys(["train", "dev", "test"], "file")}},
    )
    assert labels(description, "table1", "ner")["note"] == "Give tagged text in 'su' as `taggers.ner.data`."
    assert labels(description, "verbs", "pos")["setup"].endswith("own tagged text; own stories (id)")
    assert list(description.specs["cloze/table2"]["parts"]) == ["stories"]


@pytest.mark.parametrize(
    ("taggers", "message"),
    [
        ({"poss": {}}, "Did you mean 'pos'"),
        ({"pos": "stanza"}, "taggers.pos: 'stanza' is not of type 'object'"),
        ({"ner": {"kind": "stanza"}}, "'stanza' is no ner tagger"),
        ({"pos": {"layers": 3}}, "taggers.pos.layers: unknown key. Did you mean 'layer'"),
        ({"pos": {"encoder": "lstm"}}, "no encoder is called 'lstm'"),
        ({"pos": {"kind": "stanza", "folder": "absent"}}, "absent is not a folder"),
        (
            {"ner": {"data": {"train": "a", "dev": "a", "test": "a"}}},
            "taggers.ner.data.train: a is not a file",
        ),
    ],
)
def test_faults_name_their_key(taggers, message, describe):
    with pytest.raises(EnsueError, match=message):
        describe(taggers=taggers)
