import pytest
import torch

from ensue.models import hardware


@pytest.fixture
def old_card(monkeypatch):
    def fail(*_, **__):
        raise RuntimeError("CUDA error: no kernel image is available for execution on the device\nSee more.")

    monkeypatch.setattr(torch.cuda, "is_available", lambda: True)
    monkeypatch.setattr(torch, "ones", fail)
    hardware._gpu_works.cache_clear()
    yield
    hardware._gpu_works.cache_clear()


def test_a_gpu_that_cannot_compute_gives_the_cpu_and_says_why_once(old_card, caplog):
    assert hardware.device().type == "cpu"
    assert hardware.choose_precision("auto", exact_on_cpu=True) == "fp32"
    [warning] = caplog.messages
    assert warning.startswith("Using the CPU") and warning.endswith("for execution on the device")


def test_attention_does_not_use_cudnn():
    assert not torch.backends.cuda.cudnn_sdp_enabled()
