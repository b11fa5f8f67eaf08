"""A small file that unpacks to a great deal is refused at the limit, which is 1 MB here."""

import bz2
import gzip
import io
import json
import lzma
import tarfile
import tracemalloc
from random import Random
from zipfile import ZIP_DEFLATED, ZipFile

import pyarrow.parquet
import pytest

from corpus_reading import read, write
from ensue.corpora import limits, sheet_files
from ensue.corpora.formats import iwslt, jsonl, mtedx, subtitles, ted2020, text
from ensue.corpora.wikipedia import sequential
from ensue.corpora.wikipedia.multistream import Streams
from ensue.errors import EnsueError
from ensue.models.vector_training import train_vectors

ENDLESS = b"a" * (16 << 20)
PAGE = b"<mediawiki><page><title>A</title><ns>0</ns><id>1</id><revision><text>"


@pytest.fixture(autouse=True)
def low_limit(monkeypatch):
    for module in (limits, mtedx):
        monkeypatch.setattr(module, "MAX_MEGABYTES", 1)
    monkeypatch.setattr(sheet_files, "MAX_UNPACKED_MEGABYTES", 2)


def assert_refused_early(action):
    tracemalloc.start()
    try:
        with pytest.raises(EnsueError, match="than the limit of"):
            action()
        _, peak = tracemalloc.get_traced_memory()
    finally:
        tracemalloc.stop()
    assert peak < len(ENDLESS) / 2


@pytest.mark.parametrize(
    ("format", "name", "start"),
    [
        (jsonl, "a.jsonl", b'{"text": "'),
        (jsonl, "a.json", b'[{"text": "'),
        (text, "a.txt", b""),
        (subtitles, "a.srt", b""),
        (ted2020, "ted2020.tsv", b""),
        (ted2020, "ted2020-1.xml", b"<document><s>"),
        (iwslt, "train.tags.en-de.en", b""),
    ],
)
def test_every_format_refuses_it(tmp_path, format, name, start):
    file = write(tmp_path / f"{name}.gz", gzip.compress(start + ENDLESS, 6))
    assert_refused_early(lambda: read(format, file))


def test_every_way_of_packing_is_refused(tmp_path):
    with ZipFile(tmp_path / "a.zip", "w", ZIP_DEFLATED) as archive:
        archive.writestr("a.json", b"[" + ENDLESS)
    with ZipFile(tmp_path / "twice.zip", "w", ZIP_DEFLATED) as archive:
        archive.writestr("a.json.gz", gzip.compress(b"[" + ENDLESS, 0))
    write(tmp_path / "a.json.bz2", bz2.compress(b"[" + ENDLESS))
    write(tmp_path / "a.json.xz", lzma.compress(b"[" + ENDLESS, preset=0))
    for file in sorted(tmp_path.iterdir()):
        assert_refused_early(lambda file=file: read(jsonl, file))


def test_a_long_line_is_refused_in_a_plain_file_too(tmp_path):
    file = write(tmp_path / "a.jsonl", b'{"text": "Fine."}\n{"text": "' + ENDLESS)
    assert_refused_early(lambda: read(jsonl, file))
    with pytest.raises(EnsueError, match="line 2 is longer"):
        read(jsonl, file)
    assert_refused_early(lambda: train_vectors([file], {}, tmp_path / "trained.vec"))


def test_dumps_and_archives_of_talks_are_refused(tmp_path):
    packed = bz2.compress(PAGE + ENDLESS)
    dump = write(tmp_path / "enwiki.xml.bz2", packed)
    assert_refused_early(lambda: list(sequential.batches(dump)))
    assert_refused_early(lambda: Streams("dump", 0, packed).parse({}))
    with tarfile.open(tmp_path / "mtedx_it.tgz", "w:gz", compresslevel=1) as archive:
        member = tarfile.TarInfo("it-it/data/train/txt/train.it")
        member.size = len(ENDLESS)
        archive.addfile(member, io.BytesIO(ENDLESS))
    assert_refused_early(lambda: read(mtedx, tmp_path / "mtedx_it.tgz", "it"))


def test_a_text_that_parquet_stores_once_for_every_row_is_refused(tmp_path):
    repeated = pyarrow.DictionaryArray.from_arrays([0] * 1000, ["a" * 500_000])
    pyarrow.parquet.write_table(pyarrow.table({"text": repeated}), tmp_path / "a", store_schema=False)
    batches = limits.parquet_batches(pyarrow.parquet.ParquetFile(tmp_path / "a"))
    assert next(batches).nbytes < 2 << 20
    assert_refused_early(lambda: list(sheet_files.parquet_objects((tmp_path / "a").read_bytes(), tmp_path)))


def test_real_text_may_be_larger_than_the_limit_on_one_line_of_an_array(tmp_path):
    random = Random(0)
    records = [
        {"sentences": [f"Story {at} is short."], "note": random.randbytes(500).hex()} for at in range(2000)
    ]
    file = write(tmp_path / "a.json.gz", gzip.compress(json.dumps(records).encode(), 1))
    documents, _ = read(jsonl, file)
    assert len(documents) == 2000
