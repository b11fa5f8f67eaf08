import shutil
from dataclasses import replace

import pytest

from ensue.datasets.export.hub import export_dataset
from ensue.models.pairs import in_reading_order, pairs_of
from ensue.records.endings import prompt_of
from ensue.records.items import Item, write_items
from toys import pairs, stories

TEMPLATE = "{{ 1 / 0 }} 2020-01-01"


@pytest.fixture
def export(tmp_path, monkeypatch):
    import datasets

    monkeypatch.setattr(datasets.config, "HF_DATASETS_CACHE", tmp_path / "cache")
    monkeypatch.setattr(datasets.config, "HF_HUB_OFFLINE", True)

    def write(items_by_configuration, place="moved elsewhere"):
        files = {}
        for configuration, items in items_by_configuration.items():
            write_items(tmp_path / configuration, items)
            files[configuration] = dict.fromkeys(["train", "dev", "test"], tmp_path / configuration)
        layout = {"name": "mine", "language": "no", "origin": "a test", "licence": "", "files": files}
        export_dataset(tmp_path / "first", layout)
        shutil.rmtree(tmp_path / place, ignore_errors=True)
        return shutil.move(tmp_path / "first", tmp_path / place)

    return write


def evaluate(folder, task):
    """Run the real harness with a model that likes the word good, and else the answer yes."""
    from lm_eval import evaluate
    from lm_eval.api.model import LM
    from lm_eval.tasks import TaskManager

    class Optimist(LM):
        loglikelihood_rolling = generate_until = None

        def loglikelihood(self, requests):
            texts = [request.args for request in requests]
            return [(-1.0 - ("bad" in a + b) * (b != " no") - (b == " no") / 2, False) for a, b in texts]

    tasks = TaskManager(include_path=str(folder / "lm_eval"), include_defaults=False).load([task])
    return evaluate(Optimist(), tasks, bootstrap_iters=0, log_samples=True)


def test_stories_load_in_both_libraries(export):
    import datasets

    items = [
        replace(story, id=f"2020-01-0{n + 1}", context=(TEMPLATE,)) for n, story in enumerate(stories(6))
    ]
    folder = export({"default": items})
    loaded = datasets.load_dataset(str(folder))
    assert set(loaded) == {"train", "validation", "test"}
    assert [(row["id"], row["context"]) for row in loaded["test"]] == [
        (item.id, [TEMPLATE]) for item in items
    ]
    result = evaluate(folder, "ensue_mine")
    assert result["results"]["ensue_mine"]["acc,none"] == 1
    assert result["samples"]["ensue_mine"][0]["arguments"][0][0] == TEMPLATE


def test_each_configuration_is_a_task_of_its_own(export):
    import datasets

    folder = export({"FW+5": pairs(8), "FW-5": pairs(4, side="before")})
    assert len(datasets.load_dataset(str(folder), "FW-5")["test"]) == 4
    result = evaluate(folder, "ensue_mine_fw_plus5")
    assert result["results"]["ensue_mine_fw_plus5"]["acc,none"] == 1
    assert result["n-samples"]["ensue_mine_fw_plus5"]["effective"] == 8


def test_exports_of_one_name_and_a_new_export_each_load_their_own_rows(export):
    import datasets

    for seed, place in enumerate(["one/export", "other/export", "one/export"]):
        items = stories(3, seed)
        folder, ids = export({"default": items}, place), [item.id for item in items]
        assert list(datasets.load_dataset(str(folder))["test"]["id"]) == ids
        assert [each["doc"]["id"] for each in evaluate(folder, "ensue_mine")["samples"]["ensue_mine"]] == ids


@pytest.mark.parametrize(
    ("context", "endings", "prompt"),
    [
        (["A man sits on a roof. he"], ["waves.", "melts."], "A man sits on a roof. he"),
        (["A man sits on a roof.", "he"], ["waves.", "melts."], "A man sits on a roof. he"),
        (["A woman skates", "She"], ["glides.", "I think not."], "A woman skates. She"),
        (["a woman skates", "she"], ["glides.", "melts."], "a woman skates. she"),
        (["Ani lapar", "Dia ke pasar"], ["Dia makan", "Dia tidur"], "Ani lapar. Dia ke pasar."),
        (["ani lapar", "dia ke pasar"], ["dia makan", "dia tidur"], "ani lapar. dia ke pasar."),
    ],
)
def test_a_context_may_end_in_the_middle_of_a_sentence(context, endings, prompt):
    story = Item("1", tuple(context), tuple(endings), (1, 0), "1", "en")
    assert prompt_of(story) == prompt
    assert [in_reading_order(pair) for pair in pairs_of([story])] == [(prompt, each) for each in endings]
