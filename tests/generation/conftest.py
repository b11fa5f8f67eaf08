import pytest
import torch

from tiny_writers import tiny_mbart
from toys import record_of


@pytest.fixture(scope="session")
def mbart(tmp_path_factory):
    """The record of a tiny mBART-50, inside its folder."""
    return record_of(tiny_mbart(tmp_path_factory.mktemp("tiny-mbart")))


@pytest.fixture(autouse=True)
def one_thread():
    """More are slower for a tiny model, and do not survive a fork."""
    threads = torch.get_num_threads()
    torch.set_num_threads(1)
    yield
    torch.set_num_threads(threads)
