"""Time the standard recipes and Ensue in turn, and write summary.csv and details.csv."""

from argparse import Namespace
from collections.abc import Iterator
from functools import partial
from pathlib import Path
from statistics import median
from tempfile import TemporaryDirectory

import dumps
import encoding
import finetuning
from inputs import Inputs, parser_with_mirror, write_csv
from turns import EndRound, Timing, Way, take_turns

from ensue.errors import EnsueError

ROUNDS = {"finetune_stories": 5, "finetune_passages": 7, "encode_stories": 3, "dump_to_dataset": 3}
PRODUCTS = 10


def model_ways(name: str, inputs: Inputs, rounds: int) -> dict[str, Way]:
    if name == "finetune_stories":
        return finetuning.ways(inputs.model("paper", "mbert"), inputs.stories(), rounds)
    if name == "finetune_passages":
        return finetuning.ways(inputs.model("paper", "xlmr"), inputs.passages(), rounds)
    return encoding.ways(inputs.model("laptop", "mbert"), inputs.stories(), rounds)


def multiply(precision: str, end_round: EndRound) -> None:
    """The largest product in a layer of BERT, for 2,048 tokens."""
    import torch

    from ensue.models import hardware

    dtype = hardware.DTYPES[hardware.choose_precision(precision)]
    states, weights = (torch.randn(size, 768).to(hardware.device(), dtype) for size in (2048, 3072))
    while True:
        for _ in range(PRODUCTS):
            torch.nn.functional.linear(states, weights)
        end_round(PRODUCTS * 2 * states.numel() * len(weights))


def time_dump(inputs: Inputs, rounds: int, arguments: Namespace) -> dict[str, Timing]:
    header, streams = dumps.make_streams(dumps.sample_beside(inputs.mirror))
    dump = dumps.write_dump(inputs.scratch, header, streams, dumps.streams_in(arguments.megabytes, streams))
    pairs, runs = dumps.pairs_for(arguments.megabytes), []
    for seed in range(rounds):
        baseline = dumps.run_wikiextractor(dump, arguments.cores)
        runs.append((baseline, dumps.run_job(dump, "clean", arguments.cores, pairs, seed)))
    return {
        way: Timing(median(run.seconds for run in own), 0, max(run.peak_megabytes for run in own))
        for way, own in zip(("baseline", "default"), zip(*runs, strict=True), strict=True)
    }


def measure(inputs: Inputs, arguments: Namespace) -> Iterator[tuple[str, dict[str, Timing]]]:
    products: dict[str, Way] = {"default": partial(multiply, "auto"), "fp32": partial(multiply, "fp32")}
    yield "matrix_product", take_turns(products, 3, arguments.cpu_time)
    for name in arguments.only:
        rounds = arguments.rounds or ROUNDS[name]
        if name == "dump_to_dataset":
            yield name, time_dump(inputs, rounds, arguments)
            continue
        ways = model_ways(name, inputs, rounds)
        if not arguments.stock_bf16:
            del ways["baseline_bf16"]
        yield name, take_turns(ways, rounds, arguments.cpu_time)


def takes_16_bits(name: str, way: str) -> bool:
    """Where the hardware has them. Fine-tuning by default does so only on a GPU."""
    import torch

    if way == "default":
        return not name.startswith("finetune") or torch.cuda.is_available()
    return way in ("mixed", "shared", "baseline_bf16")


def write_results(folder: Path, results: dict[str, dict[str, Timing]]) -> None:
    summary, details = [], []
    for name, timings in results.items():
        for way, timing in timings.items():
            product = results["matrix_product"]["default" if takes_16_bits(name, way) else "fp32"]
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
