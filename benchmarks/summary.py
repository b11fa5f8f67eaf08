"""Time the standard recipes and Ensue in turn, and write summary.csv and details.csv."""

import re
from argparse import Namespace
from collections.abc import Iterator
from functools import partial
from pathlib import Path
from statistics import median
from tempfile import TemporaryDirectory

import dumps
import encoding
import finetuning
import likelihood
import overhead
from inputs import Inputs, parser_with_mirror, write_csv
from products import best_product
from turns import Timing, Way, take_turns

from ensue.errors import EnsueError

ROUNDS = {
    "finetune_stories": 3,
    "finetune_passages": 5,
    "encode_stories": 3,
    "encode_deberta": 3,
    "likelihood": 3,
    "few_shot": 3,
    "dump_to_dataset": 3,
    "scan_dump": 3,
    "demo_table5": 1,
}


def model_ways(name: str, inputs: Inputs, rounds: int) -> dict[str, Way]:
    if name == "finetune_stories":
        return finetuning.ways(inputs.model("paper", "mbert"), inputs.stories(), rounds)
    if name == "finetune_passages":
        return finetuning.ways(inputs.model("paper", "xlmr"), inputs.passages(), rounds)
    if name in ("likelihood", "few_shot"):
        model = inputs.model("laptop", "causal", likelihood.MODEL)
        shots = 5 if name == "few_shot" else 0
        return likelihood.ways(model, inputs.english_stories(), shots, rounds)
    ways = encoding.ways(
        inputs.model("best" if "deberta" in name else "laptop", "mbert"), inputs.stories(), rounds
    )
    # DeBERTa cannot share a context.
    return {way: each for way, each in ways.items() if (name, way) != ("encode_deberta", "shared")}


def time_dump(inputs: Inputs, rounds: int, arguments: Namespace, is_scan: bool) -> dict[str, Timing]:
    header, streams = dumps.make_streams(dumps.sample_beside(inputs.mirror))
    count = dumps.streams_in(arguments.megabytes // (3 if is_scan else 1), streams)
    dump = dumps.write_dump(inputs.scratch, header, streams, count)
    pairs, runs = 0 if is_scan else dumps.pairs_for(arguments.megabytes), []
    for seed in range(rounds):
        baseline = dumps.run_wikiextractor(dump, arguments.cores)
        runs.append((baseline, dumps.run_job(dump, "clean", arguments.cores, pairs, seed)))
    return {
        way: Timing(median(run.seconds for run in own), 0, max(run.peak_megabytes for run in own))
        for way, own in zip(("baseline", "default"), zip(*runs, strict=True), strict=True)
    }


def measure(inputs: Inputs, arguments: Namespace) -> Iterator[tuple[str, dict[str, Timing]]]:
    products: dict[str, Way] = {
        "fp32": partial(best_product, "fp32", False),
        "mixed": partial(best_product, "auto", False),
        "frozen": partial(best_product, "auto", True),
    }
    yield "matrix_product", take_turns(products, 3, arguments.cpu_time)
    for name in arguments.only:
        rounds = arguments.rounds or ROUNDS[name]
        if name in ("dump_to_dataset", "scan_dump"):
            yield name, time_dump(inputs, rounds, arguments, name == "scan_dump")
        elif name == "demo_table5":
            yield name, overhead.from_nothing("results/table5.csv", rounds)
        else:
            ways = model_ways(name, inputs, rounds)
            if not arguments.stock_bf16:
                ways.pop("baseline_bf16", None)
            timings = take_turns(ways, rounds, arguments.cpu_time)
            # The harness is judged at its best batch size.
            if sized := [timing for way, timing in timings.items() if re.fullmatch(r"baseline_\d+", way)]:
                timings["baseline"] = min(sized, key=lambda timing: timing.seconds)
            yield name, timings


def like_product(name: str, way: str) -> str:
    """The product at this way's precision. Fine-tuning by default is mixed only on a GPU."""
    import torch

    if name == "matrix_product":
        return way
    if way in ("default", "shared") and name.startswith("encode"):
        return "frozen"
    is_mixed = way in ("mixed", "baseline_bf16") or (
        way == "default" and name.startswith("finetune") and torch.cuda.is_available()
    )
    return "mixed" if is_mixed else "fp32"


def write_results(folder: Path, results: dict[str, dict[str, Timing]]) -> None:
    summary, details = [], []
    for name, timings in results.items():
        for way, timing in timings.items():
            product = results["matrix_product"][like_product(name, way)]
            speed = (
                [f"{timing.gflops:.0f}", f"{timing.gflops / product.gflops:.2f}"]
                if timing.gflops
                else ["", ""]
            )
            details.append([name, way, f"{timing.seconds:.2f}", *speed, f"{timing.peak_megabytes:.0f}"])
            if "baseline" in timings and not way.startswith("baseline"):
                seconds = timings["baseline"].seconds, timing.seconds
                figures = (f"{figure:.2f}" for figure in (*seconds, seconds[0] / seconds[1]))
                summary.append([name if way == "default" else f"{name}_{way}", *figures])
    write_csv(folder / "summary.csv", "name,baseline_s,ensue_s,ratio", summary)
    write_csv(folder / "details.csv", "name,way,seconds,gflops,share_of_product,peak_mb", details)


def main() -> None:
    parser = parser_with_mirror(__doc__)
    parser.add_argument("--only", nargs="+", choices=ROUNDS, default=list(ROUNDS))
    parser.add_argument("--rounds", type=int, help="in place of each benchmark's own number")
    parser.add_argument("--stock-bf16", action="store_true", help="also time the baselines in bf16")
    dumps.add_options(parser)
    arguments, results = parser.parse_args(), {}
    with TemporaryDirectory() as scratch:
        for name, timings in measure(Inputs(arguments.mirror, Path(scratch)), arguments):
            results[name] = timings
            write_results(arguments.output, results)
            print(f"Timed {name}", flush=True)
    for table in ("details.csv", "summary.csv"):
        print(f"\n{arguments.output / table}\n{(arguments.output / table).read_text()}", end="")


if __name__ == "__main__":
    try:
        main()
    except EnsueError as error:
        raise SystemExit(f"Error: {error}") from None
