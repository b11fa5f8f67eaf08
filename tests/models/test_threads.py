import threading
from concurrent.futures import ThreadPoolExecutor

import pytest
import torch

from ensue.models.kernels import allocator, cpu
from ensue.models.kernels.threads import even_batches, is_worker, side_by_side
from thread_counts import on_threads


def test_batches_run_at_once_on_one_thread_each_and_come_back_in_order():
    all_three = threading.Barrier(3, timeout=600)

    def work(batch):
        all_three.wait()
        return 2 * batch, torch.get_num_threads(), is_worker(), torch.is_inference_mode_enabled()

    with on_threads(3):
        results = list(side_by_side(work, range(12)))
    assert results == [(batch, (2 * batch, 1, True, True)) for batch in range(12)]
    assert not is_worker()


def test_an_error_stops_the_work_and_leaves_the_threads_as_they_were():
    started = []

    def work(batch):
        started.append(batch)
        raise ValueError("a bad batch")

    with on_threads(2):
        with pytest.raises(ValueError, match="a bad batch"):
            list(side_by_side(work, range(100)))
        with ThreadPoolExecutor(1) as later:
            assert later.submit(torch.get_num_threads).result() == torch.get_num_threads() == 2
    assert len(started) <= 4


@pytest.mark.parametrize(
    ("lengths", "sizes"), [([10] * 30, [5] * 6), ([10] * 4, [2, 2]), ([500, 1, 1], [1, 2]), ([7], [1])]
)
def test_even_batches_hold_every_row_once(lengths, sizes):
    with on_threads(2):
        batches = even_batches(lengths, 64)
    assert [index for batch in batches for index in batch] == list(range(len(lengths)))
    assert list(map(len, batches)) == sizes


@pytest.mark.parametrize("has_bias", [True, False])
def test_a_workers_product_is_that_of_the_layer(has_bias):
    torch.manual_seed(0)
    layer, inputs = torch.nn.Linear(40, 24, has_bias), torch.randn(2, 40, 9).mT
    [(_, found)] = side_by_side(lambda batch: cpu.product(batch, layer.weight, layer.bias), [inputs])
    torch.testing.assert_close(found, layer(inputs).detach())


def test_the_allocator_is_tuned_only_in_a_process_of_ensues_own(monkeypatch):
    tunings = []
    monkeypatch.setattr(allocator, "_is_own_process", False)
    monkeypatch.setattr(allocator, "_tune_glibc", lambda: tunings.append(1))
    list(side_by_side(abs, [1]))
    assert not tunings
    allocator.allow_allocator_tuning()
    list(side_by_side(abs, [1]))
    assert tunings
