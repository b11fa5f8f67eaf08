import pytest
from hypothesis import given
from hypothesis import strategies as st

from ensue.datasets.stories.split_settings import SplitSettings
from ensue.errors import EnsueError


@pytest.mark.parametrize(
    ("setting", "total", "sizes"),
    [
        ({}, 2335, [1000, 200, 1135]),
        ({}, 1400, [1000, 200, 200]),
        ({}, 70, [50, 10, 10]),
        ({}, 3, [1, 1, 1]),
        ({"train": 5, "dev": 1}, 10, [5, 1, 4]),
        ({"train": 5, "dev": 1, "test": 2}, 10, [5, 1, 2]),
        ({"dev": 0.1, "test": 20}, 100, [70, 10, 20]),
        ({"train": 0.57, "dev": 0.29}, 100, [57, 29, 14]),
        ({"train": 0.8, "dev": 0.1, "test": 0.1}, 29, [23, 3, 3]),
        ({"train": 0, "dev": 0}, 10, [0, 0, 10]),
    ],
)
def test_sizes(setting, total, sizes):
    assert list(SplitSettings.from_mapping(setting).sizes(total).values()) == sizes


@given(st.integers(100, 100_000), st.integers(1, 49), st.integers(1, 49))
def test_fractions_that_add_up_to_one_use_every_story(total, dev, test):
    sizes = SplitSettings(train=(100 - dev - test) / 100, dev=dev / 100, test=test / 100).sizes(total)
    assert sum(sizes.values()) == total
    assert abs(sizes["dev"] - total * dev / 100) < 1


@pytest.mark.parametrize(
    ("setting", "total", "message"),
    [
        ({"trian": 1}, 10, "unknown key 'trian'"),
        ({"train": 5}, 10, "at least two"),
        ({"train": "80%", "dev": 1}, 10, "`train` must be a count or a fraction"),
        ({"train": 1, "dev": -1}, 10, "`dev` must be"),
        ({"train": 0.8, "dev": 0.3}, 10, "more than 1"),
        ({"seed": "a"}, 10, "`seed` must be"),
        ({"writers_apart": "no"}, 10, "true or false"),
        ({"near_duplicate_threshold": 60}, 10, "up to 1"),
        ({"train": 8, "dev": 2}, 10, "10 different stories are too few"),
        ({"train": 8, "dev": 2, "test": 2}, 10, "too few"),
        ({"dev": 0.01, "test": 0.5}, 10, "too few"),
        ({}, 2, "at least three"),
    ],
)
def test_an_impossible_split_is_explained(setting, total, message):
    with pytest.raises(EnsueError, match=message):
        SplitSettings.from_mapping(setting).sizes(total)
