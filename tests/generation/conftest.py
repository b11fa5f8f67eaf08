import pytest

from tiny_writers import tiny_mbart
from toys import record_of


@pytest.fixture(scope="session")
def mbart(tmp_path_factory):
    """The record of a tiny mBART-50, inside its folder."""
    return record_of(tiny_mbart(tmp_path_factory.mktemp("tiny-mbart")))
