import pytest

from ensue.records.items import read_items
from tiny_writers import wordy_mbart

pytestmark = pytest.mark.slow


def test_own_stories_get_endings_and_a_translation(project):
    model = str(wordy_mbart(project / "tiny mbart"))
    own = {split: f"resources/demo/stories/id/{split}.csv" for split in ("train", "dev", "test")}
    config = {
        "stories": {"mine": {**own, "language": "id"}},
        "translations": {"mine-fr": {"stories": "mine", "language": "fr", "checkpoint": model, "beams": 1}},
        "generation": {"generator": {"checkpoint": model, "output_tokens": 8}},
        # The code-mixing check would download these stories for their English words.
        "skip": ["bertscore", "id-to-en"],
    }
    project.configure(**config)
    project.run("results/mine/generation.csv", "results/datasets/mine-fr/dev.jsonl")

    cells = project.cells("mine/generation")
    assert [cells["mine", "mine", metric]["n"] for metric in ("rouge_l", "bleu", "meteor")] == ["20"] * 3
    assert cells["mine", "mine", "bertscore"]["status"] == "missing"
    assert float(cells["wrong ending", "mine", "rouge_l"]["value"]) > 0
    original, french = (
        read_items(project / f"results/datasets/{name}/dev.jsonl") for name in ("mine", "mine-fr")
    )
    assert [(story.id, story.labels, "fr") for story in original] == [
        (story.id, story.labels, story.language) for story in french
    ]

    config["generation"]["decoding"] = {"beams": 2}
    project.configure(**config)
    jobs = project.jobs("results/mine/generation.csv", "translations")
    assert (jobs["train_generator"], jobs["write_endings"], jobs["translate"]) == (0, 1, 2)
