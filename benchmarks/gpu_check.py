"""Run the CUDA tests, then time Ensue against the stock recipes on full-size models with random weights."""

import argparse
import subprocess
import sys
from collections.abc import Iterator
from pathlib import Path
from tempfile import TemporaryDirectory

import encoding
import finetuning
import generating
from inputs import ROOT, Model, write_csv
from random_models import made_up_items, random_model
from turns import Way, take_turns

from ensue.studies.plan import Plan

TESTS = ["tests/models/test_cuda.py", "tests/models/test_packed.py"]
ROUNDS = {
    "finetune_stories": 30,
    "finetune_passages": 50,
    "encode_stories": 10,
    "train_generator": 3,
    "write_endings": 2,
}


def benchmarks(scratch: Path, rounds: dict[str, int], is_tiny: bool) -> Iterator[tuple[str, dict[str, Way]]]:
    paper, laptop = (Plan({"preset": preset}, ROOT) for preset in ("paper", "laptop"))
    stories, passages = made_up_items(1000, 4, 2, 12), made_up_items(1000, 3, 1, 22)
    bert, xlmr, mbart = (
        random_model(scratch / name, name, is_tiny) for name in ("bert", "xlm-roberta", "mbart")
    )

    def model(record: Path, plan: Plan, name: str) -> Model:
        return Model(record, {**plan.catalogue.models[name].settings, "check_tokenizer": False})

    for name, own, items in (
        ("finetune_stories", model(bert, paper, "mbert"), stories),
        ("finetune_passages", model(xlmr, paper, "xlmr"), passages),
    ):
        yield name, finetuning.ways(own, items, rounds[name])
    yield "encode_stories", encoding.ways(model(bert, laptop, "mbert"), stories, rounds["encode_stories"])
    generator = {**paper.generation.settings["generator"], "check_tokenizer": False}
    writer = Model(mbart, generator | ({"batch_size": 4} if is_tiny else {}))
    yield "train_generator", generating.training_ways(writer, stories[: writer.settings["batch_size"]])
    yield "write_endings", generating.writing_ways(writer, stories[: 2 if is_tiny else 120])


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument(
        "--tiny", action="store_true", help="tiny models and no tests, to try this without a GPU"
    )
    parser.add_argument("--output", type=Path, default=Path("results/benchmarks/gpu.csv"))
    arguments, rows = parser.parse_args(), []
    # In another process, so that this one holds no memory on the card.
    probe = "import torch; print(torch.cuda.get_device_name(), 'with PyTorch', torch.__version__)"
    if (
        not arguments.tiny
        and subprocess.run([sys.executable, "-c", probe], stderr=subprocess.DEVNULL).returncode
    ):
        raise SystemExit("PyTorch finds no GPU here. ARGS=--tiny tries the timings on the CPU.")
    failed = (
        not arguments.tiny
        and subprocess.run([sys.executable, "-m", "pytest", "-q", *TESTS], cwd=ROOT).returncode
    )
    rounds = dict.fromkeys(ROUNDS, 1) if arguments.tiny else ROUNDS
    with TemporaryDirectory() as scratch:
        for name, ways in benchmarks(Path(scratch), rounds, arguments.tiny):
            timings = take_turns(
                {way: ways[way] for way in ("baseline", "baseline_bf16", "default")}, rounds[name]
            )
            *stock, own = (timing.seconds for timing in timings.values())
            rows.append(
                [name, *(f"{each:.3f}" for each in (*stock, own)), *(f"{each / own:.2f}" for each in stock)]
            )
            write_csv(arguments.output, "name,fp32_s,bf16_s,ensue_s,ratio_to_fp32,ratio_to_bf16", rows)
            print(f"Timed {name}", flush=True)
    print(arguments.output.read_text(), end="")
    if failed:
        raise SystemExit("The CUDA tests failed. Their output is above.")


if __name__ == "__main__":
    main()
