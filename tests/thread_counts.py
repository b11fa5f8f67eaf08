"""Running a block on a chosen number of PyTorch's threads."""

from contextlib import contextmanager

import torch


@contextmanager
def on_threads(count):
    before = torch.get_num_threads()
    torch.set_num_threads(count)
    try:
        yield
    finally:
        torch.set_num_threads(before)
