"""The memory of loading and of LoRA, by the benchmark's fake tensors, on a few layers of an 8B model."""

from importlib import import_module

import pytest

from toys import ROOT

LAYERS = 2


@pytest.fixture
def benchmark(monkeypatch):
    monkeypatch.syspath_prepend(ROOT / "benchmarks")
    return import_module("gpu_memory")


def checkpoint(benchmark, folder, layers):
    return benchmark.hollow_checkpoint(folder, benchmark.SIZES["8B"] | {"num_hidden_layers": layers})


def test_loading_copies_nothing_on_the_host_and_keeps_16_bits(benchmark, tmp_path):
    stored = checkpoint(benchmark, tmp_path, LAYERS)
    peak = benchmark.loading(tmp_path, cards=1)
    output_layer_in_fp32 = 4 * 128_256 * 4096
    assert peak["host"] < 0.01 * stored
    assert stored < peak["cards"] < 1.01 * stored + output_layer_in_fp32


def test_lora_on_all_32_layers_would_fit_a_card_of_80_gb(benchmark, tmp_path):
    peaks = []
    for layers in (LAYERS - 1, LAYERS):
        checkpoint(benchmark, tmp_path / str(layers), layers)
        peaks.append(benchmark.lora_step(tmp_path / str(layers), cards=1)["cards"])
    each_layer = peaks[1] - peaks[0]
    # A layer's weights take 0.44 GB in 16 bits. Its activations, if they were kept, would take 2 more.
    assert 0.44e9 < each_layer < 0.7e9
    assert peaks[1] + (32 - LAYERS) * each_layer < 40e9
