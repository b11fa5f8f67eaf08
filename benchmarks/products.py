"""The best matrix product that Ensue's kernels reach at a precision: the limit of every path."""

import time
from collections.abc import Callable, Iterator
from functools import partial

from turns import EndRound

SECONDS = 0.5
# Tokens, inputs and outputs of BERT's and SmolLM2's layers.
SHAPES = ((2048, 768, 3072), (1024, 3072, 768), (512, 768, 768), (256, 576, 1536))


def best_product(setting: str, or_int8: bool, end_round: EndRound) -> None:
    kernels = list(_kernels(setting, or_int8))
    kernel, operations = max(kernels, key=lambda each: each[1] * _calls_per_second(each[0]))
    calls = round(_calls_per_second(kernel))
    while True:
        for _ in range(calls):
            kernel()
        end_round(calls * operations)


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


def _calls_per_second(kernel: Callable[[], object]) -> float:
    kernel()
    start, calls = time.perf_counter(), 0
    while time.perf_counter() - start < SECONDS:
        kernel()
        calls += 1
    return calls / (time.perf_counter() - start)
