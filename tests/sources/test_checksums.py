import hashlib
import os
from pathlib import Path

import pytest

from ensue.sources import checksums


@pytest.fixture
def reads(elsewhere, monkeypatch):
    """The files that are read, in a study whose files count as settled at once."""
    Path("results").mkdir()
    names, read = [], checksums._read
    monkeypatch.setattr(checksums, "SETTLING_SECONDS", -1)
    monkeypatch.setattr(checksums, "_read", lambda path, kind: names.append(path.name) or read(path, kind))
    return names


def in_a_new_call(path):
    checksums._remembered.cache_clear()
    return checksums.checksum(path)


def test_a_large_file_is_read_once_until_any_byte_of_it_changes(reads):
    file, data = Path("dump"), bytearray(3 << 20)
    file.write_bytes(data)
    assert in_a_new_call(file) == in_a_new_call(file) == f"sha256:{hashlib.sha256(data).hexdigest()}"
    assert reads == ["dump"]
    before, data[len(data) // 2] = file.stat(), 1
    while file.stat().st_ctime_ns == before.st_ctime_ns:
        file.write_bytes(data)
        os.utime(file, ns=(before.st_atime_ns, before.st_mtime_ns))
    assert in_a_new_call(file) == f"sha256:{hashlib.sha256(data).hexdigest()}"


@pytest.mark.parametrize("damage", [b"", b"[]", b"\0\0"])
def test_a_damaged_cache_is_passed_over(reads, damage):
    Path("dump").write_bytes(bytes(2 << 20))
    expected = in_a_new_call(Path("dump"))
    next(checksums.CACHE.iterdir()).write_bytes(damage)
    assert in_a_new_call(Path("dump")) == expected


def test_a_file_that_has_just_changed_is_not_remembered(reads, monkeypatch):
    monkeypatch.setattr(checksums, "SETTLING_SECONDS", 3600)
    Path("dump").write_bytes(bytes(2 << 20))
    checksums.checksum(Path("dump"))
    assert not checksums.CACHE.exists()
