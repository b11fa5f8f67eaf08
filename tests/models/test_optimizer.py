import pytest
import torch

from ensue.models.training.optimizer import Optimizer


@pytest.mark.parametrize(
    ("warmup", "rates"),
    [
        (0.4, [0, 1 / 2, 1, 2 / 3, 1 / 3, 0]),
        (0, [1, 4 / 5, 3 / 5, 2 / 5, 1 / 5, 0]),
        (1, [0, 1 / 5, 2 / 5, 3 / 5, 4 / 5, 0]),
    ],
)
def test_the_rate_rises_over_the_warm_up_and_then_falls_to_zero(warmup, rates):
    network = torch.nn.Linear(1, 1)
    optimizer = Optimizer(network, "fp32", steps=5, learning_rate=1.0, warmup=warmup)
    for rate in rates:
        assert optimizer.adam.param_groups[0]["lr"] == rate
        optimizer.step(lambda piece: network(piece).sum(), [torch.ones(1)])
