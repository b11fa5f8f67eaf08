"""The best matrix product that Ensue's kernels reach at a precision: the limit of every path."""

import math
import time
from collections.abc import Callable, Iterator
from functools import partial

from turns import EndRound

# For each thread, in one trial.
TRIAL_OPERATIONS = 2e10
TRIALS_IN_ROUND = 5
# Tokens, inputs and outputs of BERT's and SmolLM2's layers.
SHAPES = ((2048, 768, 3072), (1024, 3072, 768), (512, 768, 768), (256, 576, 1536))


def best_product(setting: str, or_int8: bool, end_round: EndRound) -> None:
    import torch

    from ensue.models import hardware
    from ensue.models.kernels.threads import side_by_side

    def on_shared_threads(kernel: Callable[[], object], calls: int) -> None:
        for _ in range(calls):
            kernel()

    def on_own_threads(kernel: Callable[[], object], calls: int) -> None:
        threads = torch.get_num_threads()
        list(side_by_side(partial(on_shared_threads, kernel), [calls // threads] * threads))

    methods = [on_shared_threads]
    if hardware.device().type == "cpu":
        methods.append(on_own_threads)
    trials = []
    for kernel, operations in _kernels(setting, or_int8):
        # The first call compiles the kernel.
        kernel()
        # Every thread makes the same number of calls.
        calls = torch.get_num_threads() * math.ceil(TRIAL_OPERATIONS / operations)
        trials += [(partial(method, kernel, calls), calls * operations) for method in methods]
    trial, operations = max(trials, key=lambda each: each[1] / _seconds(each[0]))
    while True:
        for _ in range(TRIALS_IN_ROUND):
            trial()
        end_round(TRIALS_IN_ROUND * operations)


def _kernels(setting: str, or_int8: bool) -> Iterator[tuple[Callable[[], object], int]]:
    import torch

    from ensue.models import hardware
    from ensue.models.kernels import cpu, int8

    precision = hardware.choose_precision(setting, or_int8=or_int8)
    for tokens, inputs, outputs in SHAPES:
        states, weight = (
            torch.randn(rows, inputs).to(hardware.device(), hardware.DTYPES[precision])
            for rows in (tokens, outputs)
        )
        if precision == "int8":
            kernels = [partial(int8.multiply, int8.round_inputs(states)[0], int8.round_weight(weight))]
        else:
            choices = [torch.nn.functional.linear, *([cpu.product] if states.is_cpu else [])]
            kernels = [partial(each, states, weight) for each in choices]
        yield from ((kernel, 2 * tokens * inputs * outputs) for kernel in kernels)


def _seconds(trial: Callable[[], object]) -> float:
    start = time.perf_counter()
    trial()
    return time.perf_counter() - start
