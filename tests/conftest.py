import gc
import os
from pathlib import Path

import pytest
from hypothesis import settings

settings.register_profile("seeded", derandomize=True, deadline=None, database=None, max_examples=50)
settings.load_profile("seeded")
# With PyTorch and transformers loaded, each full search for garbage takes a third of a second.
gc.set_threshold(100_000)

LONGEST = {"test_random_changes.py", "test_upgrade.py", "test_demo.py", "test_tutorial.py"}


def pytest_collection_modifyitems(items):
    """The longest tests go first, so that no worker is left alone with one at the end."""
    items.sort(key=lambda item: (item.path.name not in LONGEST, item.path.parent.name != "workflow"))
    # This one mostly waits, which costs nothing while the other workers are busy.
    items.sort(key=lambda item: item.path.name != "test_slurm.py")


@pytest.hookimpl(optionalhook=True)
def pytest_xdist_auto_num_workers():
    """One worker more than there are cores keeps them busy while a test waits for SLURM or a download."""
    return os.cpu_count() + 1


def pytest_make_parametrize_id(val):
    """An archive holds the time, and parallel workers must give each test the same name."""
    return "bytes" if isinstance(val, bytes) else None


@pytest.fixture(scope="session")
def mirror():
    """The real data. Tests that ask for it are skipped unless ENSUE_MIRROR is set."""
    if not os.environ.get("ENSUE_MIRROR"):
        pytest.skip("ENSUE_MIRROR is not set")
    return Path(os.environ["ENSUE_MIRROR"]).resolve()


@pytest.fixture(scope="session")
def samples(mirror):
    """Excerpts of real dumps and talks, in `samples/` beside the mirror."""
    if not (mirror.parent / "samples").is_dir():
        pytest.skip("there is no samples folder beside the mirror")
    return mirror.parent / "samples"


@pytest.fixture(scope="session")
def tiny_bert(tmp_path_factory):
    from tiny_models import tiny_encoder

    return tiny_encoder(tmp_path_factory.mktemp("tiny-bert"))


@pytest.fixture
def elsewhere(tmp_path, monkeypatch):
    """An empty working folder, with no mirror."""
    monkeypatch.chdir(tmp_path)
    monkeypatch.delenv("ENSUE_MIRROR", raising=False)
    return tmp_path


@pytest.fixture(scope="module")
def one_thread():
    """More are slower for a tiny model, round differently, and do not survive a fork."""
    import torch

    threads = torch.get_num_threads()
    torch.set_num_threads(1)
    yield
    torch.set_num_threads(threads)
