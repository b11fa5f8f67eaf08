from functools import partial
from pathlib import Path

import pytest

from ensue.records.files import write_json
from ensue.sources.checkpoints import ModelRecord
from ensue.studies.job_sizes import JobSizes
from ensue.studies.models import Checkpoint
from ensue.studies.resources import DownloadSizes
from toys import plan

GB = 1000


def model_folder(name, gigabytes, dtype="bfloat16", shards=2):
    """Its files are sparse, and take no disk."""
    write_json(Path(name, "config.json"), {"dtype": dtype})
    for shard in range(shards):
        with Path(name, f"model-{shard}.safetensors").open("wb") as file:
            file.truncate(int(gigabytes * 1e9 / shards))
    return f"./{name}"


def sizer(script, name, **config):
    """A function from a card's size to the resources of the first such job on the model `name`."""
    planned = plan(preset="paper", **config)
    jobs, record = planned.jobs, Checkpoint(name).file
    job = next(
        job
        for job in jobs.of_stage(script)
        if any(record in each.outputs for each in jobs.behind(job.outputs))
    )
    return partial(JobSizes(jobs, DownloadSizes(planned.bundle), None).resources, job, job.resources)


def scorer_sizer(script, **model):
    table = {"train": ["id"], "test": ["id"], "models": ["mine"]}
    return sizer(script, model["checkpoint"], models={"mine": model}, tables={"mine": table})


@pytest.fixture(autouse=True)
def no_cached_models(elsewhere, monkeypatch):
    monkeypatch.setenv("HF_HUB_CACHE", str(elsewhere / "cache"))


@pytest.mark.parametrize(
    ("script", "model", "gigabytes", "card", "cards"),
    [
        ("encode", {"kind": "likelihood", "precision": "auto"}, 15, 40, 1),
        ("encode", {"kind": "likelihood", "precision": "fp32"}, 15, 24, 2),
        ("encode", {"kind": "likelihood", "precision": "auto"}, 140, 80, 3),
        ("predict", {"kind": "prompt", "precision": "auto"}, 140, 40, 5),
        ("train", {"lora": 8}, 16, 80, 1),
        ("train", {"lora": 8}, 140, 80, 4),
        ("predict", {"lora": 8}, 140, 80, 4),
    ],
)
def test_a_job_gets_the_memory_and_cards_of_its_model(script, model, gigabytes, card, cards):
    asked = scorer_sizer(script, checkpoint=model_folder("large", gigabytes), **model)(card * GB)
    assert asked["gpu"] == cards
    assert 1.2 * gigabytes * GB < asked["mem_mb"] < 2.2 * gigabytes * GB


@pytest.mark.parametrize(
    ("method", "gigabytes", "cards"), [("fp8", 25, 2), ("mxfp4", 14, 2), ("gptq", 25, 1)]
)
def test_weights_that_are_widened_count_at_their_size_on_the_card(method, gigabytes, cards):
    folder = model_folder("packed", gigabytes)
    write_json(Path(folder, "config.json"), {"quantization_config": {"quant_method": method}})
    assert scorer_sizer("encode", kind="likelihood", checkpoint=folder)(40 * GB)["gpu"] == cards


def test_a_multimodal_model_has_the_number_format_of_its_text_decoder():
    folder = model_folder("wrapped", 20)
    write_json(Path(folder, "config.json"), {"dtype": None, "text_config": {"dtype": "bfloat16"}})
    assert scorer_sizer("encode", kind="likelihood", precision="fp32", checkpoint=folder)(40 * GB)["gpu"] == 2


def test_full_fine_tuning_holds_several_copies_in_32_bits_and_stays_on_one_card():
    asked = scorer_sizer("train", kind="finetune", checkpoint=model_folder("large", 6))(16 * GB)
    assert (asked["gpu"], asked["mem_mb"]) == (1, 124 * GB)


def test_an_adapter_is_as_large_as_its_base():
    write_json(Path("tuned/adapter_config.json"), {"base_model_name_or_path": model_folder("base", 140)})
    asked = scorer_sizer("encode", kind="likelihood", precision="auto", checkpoint="./tuned")(80 * GB)
    assert (asked["gpu"], asked["mem_mb"]) == (3, 179 * GB)


def test_a_model_on_the_hub_is_measured_once_it_is_fetched():
    sized = scorer_sizer("encode", kind="likelihood", precision="auto", checkpoint="lab/large")
    assert sized(80 * GB)["gpu"] == 1
    known = ModelRecord(name="lab/large", revision="abc", folder=model_folder("abc", 140), checksums={})
    write_json(Path(Checkpoint("lab/large").file), known)
    assert sized(80 * GB)["gpu"] == 3


@pytest.mark.parametrize(
    ("script", "gigabytes"),
    [
        ("train_generator", 404),
        ("write_endings", 54),
        ("translate", 54),
        ("train_tagger", 404),
        ("tag", 54),
    ],
)
def test_generators_translators_and_taggers_are_sized_too(script, gigabytes):
    model = {"checkpoint": model_folder("large", 40, "float32")}
    config = {
        "generation": {"generator": model},
        "translations": {"sw": {"stories": "id", "language": "sw", **model}},
        "models": {"large": model},
        "taggers": {"pos": {"encoder": "large"}},
    }
    assert sizer(script, model["checkpoint"], **config)(80 * GB)["mem_mb"] == gigabytes * GB
