import bz2
import multiprocessing
from itertools import islice

import pytest

from corpora.wikipedia.dumps import (
    ERROR_PAGE,
    index_of,
    read_all,
    start,
    villages,
    write_dump,
    write_multistream,
)
from ensue.corpora.wikipedia import multistream
from ensue.errors import EnsueError


@pytest.fixture
def dump(tmp_path):
    return write_multistream(tmp_path, villages(120))


def by_id(documents):
    return sorted(documents, key=lambda document: int(document.id))


def test_a_seed_shuffles_the_same_documents(dump, tmp_path):
    in_order, plain = read_all(write_dump(tmp_path, villages(120)))
    shuffled, reading = read_all(dump, seed=1)
    assert by_id(shuffled) == in_order != shuffled
    assert reading.drops == plain.drops
    assert shuffled == read_all(dump, seed=1)[0] != read_all(dump, seed=2)[0]


@pytest.mark.parametrize("span_bytes", [7, 100, 331, 5000])
def test_streams_beyond_the_head_of_the_index_are_each_read_once(dump, monkeypatch, span_bytes):
    expected = by_id(read_all(dump)[0])
    index = index_of(dump).with_suffix("")
    index.write_bytes(bz2.decompress(index_of(dump).read_bytes()))
    monkeypatch.setattr(multistream, "INDEX_HEAD_BYTES", 200)
    monkeypatch.setattr(multistream, "SPAN_BYTES", span_bytes)
    documents, _ = read_all(dump, index=index)
    assert by_id(documents) == expected != documents


def test_workers_change_nothing_and_stop_with_the_reader(dump):
    results = []
    before = set(multiprocessing.active_children())
    for workers in (1, 2, 3):
        documents, reading = start(dump, workers=workers)
        results.append((list(islice(documents, 30)), reading.drops))
        assert reading.facts["order"] == "random"
        assert len(set(multiprocessing.active_children()) - before) == (workers if workers > 1 else 0)
        documents.close()
        assert set(multiprocessing.active_children()) <= before
    assert results[0] == results[1] == results[2]
    assert results[0][1]["sentence with an unknown template"] == 30


def test_without_its_index_a_dump_is_read_in_order(dump, tmp_path):
    index = index_of(dump).rename(tmp_path / "elsewhere.bz2")
    documents, reading = read_all(dump)
    assert documents == by_id(documents) and len(documents) == 103 and "order" not in reading.facts
    assert read_all(dump, index=str(index))[1].facts["order"] == "random"


def test_finds_the_index_of_a_part(tmp_path):
    (index := tmp_path / "enwiki-multistream-index2.txt-p11p20.bz2").touch()
    assert multistream.index_beside(str(tmp_path / "enwiki-multistream2.xml-p11p20.bz2")) == str(index)


@pytest.mark.parametrize("keep", [1000, -100, -5, -len(bz2.compress(b"</mediawiki>\n"))])
def test_truncation_is_found_before_the_first_document(dump, keep):
    dump.write_bytes(dump.read_bytes()[:keep])
    with pytest.raises(EnsueError, match="truncated"):
        next(start(dump)[0])


def test_damage_comes_at_the_same_place_for_any_workers(dump):
    data = bytearray(dump.read_bytes())
    data[len(data) // 2] ^= 0xFF
    dump.write_bytes(data)
    seen = {1: [], 2: []}
    for workers, documents in seen.items():
        with pytest.raises(EnsueError, match="damaged"):
            documents.extend(start(dump, workers=workers)[0])
    assert seen[1] == seen[2]


def test_wrong_files_are_refused(dump, tmp_path):
    other = write_multistream(tmp_path / "other", villages(20), per_stream=3)
    with pytest.raises(EnsueError, match="is not the index of"):
        read_all(dump, index=index_of(other))
    index_of(other).write_bytes(ERROR_PAGE)
    with pytest.raises(EnsueError, match="no multistream index"):
        read_all(other)
    dump.write_bytes(ERROR_PAGE)
    with pytest.raises(EnsueError, match="HTML error page"):
        read_all(dump)
