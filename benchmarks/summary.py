"""Time the standard recipes, the peers and Ensue in turn, and write the tables of results."""

from argparse import Namespace
from collections.abc import Iterator
from functools import partial
from pathlib import Path
from statistics import median
from tempfile import TemporaryDirectory
from typing import NamedTuple

import dumps
import encoding
import finetuning
import likelihood
import numpy as np
import overhead
import whole_process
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
    "eval_command": 1,
    "dump_to_dataset": 3,
    "scan_dump": 3,
    "demo_table5": 1,
}


class Target(NamedTuple):
    """In the benchmark `name`, the `peer` should take `ratio` times as long as Ensue's `way`, or longer."""

    name: str
    way: str
    peer: str
    ratio: float


TARGETS = (
    Target("encode_stories", "default", "onnxruntime_int8", 1.2),
    Target("encode_stories", "fp32", "onnxruntime_fp32", 1.1),
    Target("likelihood", "default", "baseline", 2.2),
    Target("eval_command", "default", "baseline", 2),
)
OWN_WAYS = ("default", "fp32", "mixed", "shared")


def model_ways(name: str, inputs: Inputs, rounds: int) -> dict[str, Way]:
    if name == "finetune_stories":
        return finetuning.ways(inputs.model("paper", "mbert"), inputs.stories(), rounds)
    if name == "finetune_passages":
        return finetuning.ways(inputs.model("paper", "xlmr"), inputs.passages(), rounds)
    if name in ("likelihood", "few_shot"):
        model = inputs.model("laptop", "causal", likelihood.MODEL)
        shots = 5 if name == "few_shot" else 0
        return likelihood.ways(model, inputs.english_stories(), shots, rounds)
    model = inputs.model("best" if name == "encode_deberta" else "laptop", "mbert")
    ways = encoding.ways(model, inputs.stories(), rounds)
    if name == "encode_deberta":
        # DeBERTa cannot share a context.
        del ways["shared"]
        return ways
    return ways | encoding.peers(model, inputs.stories(), rounds)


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
        elif name == "eval_command":
            model = inputs.model("laptop", "causal", likelihood.MODEL)
            yield name, whole_process.time_commands(inputs, model, rounds, arguments.cpu_time)
        elif name == "demo_table5":
            yield name, overhead.from_nothing("results/table5.csv", rounds)
        else:
            ways = model_ways(name, inputs, rounds)
            if not arguments.stock_bf16:
                ways.pop("baseline_bf16", None)
            kept = {way: each for way, each in ways.items() if way not in arguments.without}
            yield name, take_turns(kept, rounds, arguments.cpu_time)


def at_best_settings(timings: dict[str, Timing]) -> dict[str, Timing]:
    """A way that was timed at several settings has each of them after a colon in its name."""
    best: dict[str, Timing] = {}
    for name, timing in timings.items():
        way = name.partition(":")[0]
        if way not in best or timing.seconds < best[way].seconds:
            best[way] = timing
    return best


def error_of(name: str, timing: Timing, timings: dict[str, Timing]) -> str:
    """For features, the relative distance from fp32. For scores, the largest difference from the harness."""
    is_features = name.startswith("encode")
    exact = at_best_settings(timings).get("fp32" if is_features else "baseline")
    if exact is None or exact.results is None or timing.results is None:
        return ""
    wanted: np.ndarray = exact.results.astype(np.float64)
    if is_features:
        return f"{np.linalg.norm(timing.results - wanted) / np.linalg.norm(wanted):.2g}"
    return f"{np.abs(timing.results - wanted).max():.2g}"


def like_product(name: str, way: str) -> str:
    """The product at this way's precision. Fine-tuning by default is mixed only on a GPU."""
    import torch

    if name == "matrix_product":
        return way
    if way.startswith(("default", "shared", "onnxruntime_int8")) and name.startswith("encode"):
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
            memory, error = f"{timing.peak_megabytes:.0f}", error_of(name, timing, timings)
            details.append([name, way, f"{timing.seconds:.2f}", *speed, memory, error])
            baseline = at_best_settings(timings).get("baseline")
            if baseline and way in OWN_WAYS:
                summary.append([name if way == "default" else f"{name}_{way}", *compared(baseline, timing)])
    write_csv(folder / "summary.csv", "name,baseline_s,ensue_s,ratio", summary)
    write_csv(folder / "details.csv", "name,way,seconds,gflops,share_of_product,peak_mb,error", details)
    header = "name,way,peer,peer_s,ensue_s,ratio,target,met,peer_error,ensue_error"
    write_csv(folder / "peers.csv", header, list(against_peers(results)))


def compared(theirs: Timing, ours: Timing) -> list[str]:
    return [f"{figure:.2f}" for figure in (theirs.seconds, ours.seconds, theirs.seconds / ours.seconds)]


def against_peers(results: dict[str, dict[str, Timing]]) -> Iterator[list[str]]:
    for name, way, peer, ratio in TARGETS:
        best = at_best_settings(results.get(name, {}))
        if way in best and peer in best:
            theirs, ours = best[peer], best[way]
            is_met = theirs.seconds >= ratio * ours.seconds
            errors = (error_of(name, each, best) for each in (theirs, ours))
            yield [name, way, peer, *compared(theirs, ours), f"{ratio}", "yes" if is_met else "no", *errors]


def main() -> None:
    parser = parser_with_mirror(__doc__)
    parser.add_argument("--only", nargs="+", choices=ROUNDS, default=list(ROUNDS))
    parser.add_argument("--rounds", type=int, help="in place of each benchmark's own number")
    parser.add_argument("--stock-bf16", action="store_true", help="also time the baselines in bf16")
    parser.add_argument("--without", nargs="+", default=[], metavar="WAY", help="as named in details.csv")
    dumps.add_options(parser)
    arguments, results = parser.parse_args(), {}
    with TemporaryDirectory() as scratch:
        for name, timings in measure(Inputs(arguments.mirror, Path(scratch)), arguments):
            results[name] = timings
            write_results(arguments.output, results)
            print(f"Timed {name}", flush=True)
    for table in ("details.csv", "summary.csv", "peers.csv"):
        print(f"\n{arguments.output / table}\n{(arguments.output / table).read_text()}", end="")


if __name__ == "__main__":
    try:
        main()
    except EnsueError as error:
        raise SystemExit(f"Error: {error}") from None
