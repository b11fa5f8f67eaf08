import pytest

from ensue.datasets.passages.configurations import Configuration, configurations
from ensue.datasets.passages.settings import PassageSettings
from ensue.errors import EnsueError


@pytest.mark.parametrize(
    ("settings", "sizes"),
    [
        ({}, (8000, 800)),
        ({"size": 220}, (200, 20)),
        ({"size": 100}, (90, 10)),
        ({"size": 4}, (2, 2)),
        ({"size": 100, "test_size": 40}, (60, 40)),
        ({"size": "max"}, (None, None)),
        ({"size": "max", "test_size": 40}, (None, 40)),
    ],
)
def test_split_sizes(settings, sizes):
    assert PassageSettings(**settings).split_sizes == sizes


@pytest.mark.parametrize(
    ("settings", "message"),
    [
        ({"size": 101}, "`size` must be an even number"),
        ({"size": "all"}, "or `max`, not 'all'"),
        ({"size": 40, "test_size": 40}, "at least 42"),
        ({"test_size": 0}, "`test_size` must be"),
        ({"prompt_length": 0}, "`prompt_length` must be"),
        ({"distances": [1, 5]}, "are the positives"),
    ],
)
def test_impossible_settings_are_refused(settings, message):
    with pytest.raises(EnsueError, match=message):
        PassageSettings(**settings)


def test_distances_from_yaml_equal_the_default():
    assert PassageSettings(distances=[10, 5, -5, -10, 5]) == PassageSettings()


def test_configurations_have_the_papers_names_and_folders():
    assert [(kind.name, kind.released_folder) for kind in configurations()][3:7] == [
        ("FW+10", "forward/10"),
        ("FW_OUT", "forward/out"),
        ("BW-10", "backwards/pre_10"),
        ("BW-5", "backwards/pre_5"),
    ]
    assert all(Configuration.named(kind.name) == kind for kind in configurations([-3, 20]))
    with pytest.raises(EnsueError, match="'FW10' is not a configuration"):
        Configuration.named("FW10")
