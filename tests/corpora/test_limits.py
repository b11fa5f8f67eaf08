"""A small file that unpacks to a great deal is refused at the limit, which is 1 MB here."""

import bz2
import gzip
import io
import json
import lzma
import tarfile
import tracemalloc
from pathlib import Path
from random import Random
from zipfile import ZIP_DEFLATED, ZipFile

import pyarrow.parquet
import pytest

from corpus_reading import read, write
from ensue.corpora import limits, parquet_files, sheet_files
from ensue.corpora.formats import iwslt, jsonl, mtedx, subtitles, ted2020, text
from ensue.corpora.wikipedia import multistream, sequential
from ensue.corpora.wikipedia.multistream import Streams
from ensue.errors import EnsueError
from ensue.models import vector_training
from ensue.models.vector_training import train_vectors

ENDLESS = b"a" * (16 << 20)
PAGE = b"<mediawiki><page><title>A</title><ns>0</ns><id>1</id><revision><text>"


@pytest.fixture(autouse=True)
def low_limit(monkeypatch):
    for module in (limits, mtedx, parquet_files):
        monkeypatch.setattr(module, "MAX_MEGABYTES", 1)
    monkeypatch.setattr(sheet_files, "MAX_UNPACKED_MEGABYTES", 2)
    monkeypatch.setattr(multistream, "_FULL_STREAM_BYTES", 2 << 20)


def assert_refused_early(action):
    # This first attempt also imports what the reader needs, which must not count as its memory.
    with pytest.raises(EnsueError, match="than the limit of"):
        action()
    tracemalloc.start()
    try:
        with pytest.raises(EnsueError):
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
    batches = parquet_files.parquet_batches(io.BytesIO((tmp_path / "a").read_bytes()))
    assert next(batches).nbytes < 2 << 20
    assert_refused_early(lambda: list(sheet_files.parquet_objects((tmp_path / "a").read_bytes(), tmp_path)))


def test_ordinary_parquet_is_read_in_full_batches_and_a_late_long_text_in_small_ones():
    def batches_of(columns, **options):
        file = io.BytesIO()
        pyarrow.parquet.write_table(pyarrow.table(columns), file, **options)
        return list(parquet_files.parquet_batches(file))

    texts = [f"Story {at} is short." * 5 for at in range(4096)]
    columns = {
        "a.b": texts,
        "list": [[text] for text in texts],
        "record": [{"text": text, "number": 1} for text in texts],
        "map": pyarrow.array([[("key", "value")]] * 4096, pyarrow.map_(pyarrow.string(), pyarrow.string())),
        "empty": pyarrow.nulls(4096, pyarrow.string()),
    }
    batches = batches_of(columns, row_group_size=2048)
    assert list(map(len, batches)) == [1024] * 4
    assert pyarrow.Table.from_batches(batches).to_pydict() == pyarrow.table(columns).to_pydict()
    for start in ("short", None):
        late = batches_of({"text": [start] * 2000 + ["a" * 300_000] * 20})
        assert max(batch.nbytes for batch in late) < 2 << 20


def test_real_text_may_be_larger_than_the_limit_on_one_line_of_an_array(tmp_path):
    random = Random(0)
    records = [
        {"sentences": [f"Story {at} is short."], "note": random.randbytes(500).hex()} for at in range(2000)
    ]
    file = write(tmp_path / "a.json.gz", gzip.compress(json.dumps(records).encode(), 1))
    documents, _ = read(jsonl, file)
    assert len(documents) == 2000


def test_json_lines_may_repeat_a_field_that_is_not_read_but_not_their_text(tmp_path):
    def packed(name, repeated):
        records = ({"sentences": [f"Story {at} is short."], repeated: "Write. " * 3000} for at in range(100))
        return write(tmp_path / name, gzip.compress("\n".join(map(json.dumps, records)).encode()))

    documents, _ = read(jsonl, packed("a.jsonl.gz", "prompt"))
    assert len(documents) == 100
    assert_refused_early(lambda: read(jsonl, packed("b.jsonl.gz", "title")))


def test_a_stream_of_long_pages_that_are_all_alike_is_read():
    page = PAGE.removeprefix(b"<mediawiki>") + b"Link report. " * 1200 + b"</text></revision></page>"
    assert len(Streams("dump", 1, bz2.compress(page * 100)).parse({}).pages) == 100


def test_vectors_are_trained_from_a_text_of_one_long_line(tmp_path, monkeypatch):
    corpora = []
    for library in ("_with_fasttext", "_with_gensim"):
        monkeypatch.setattr(
            vector_training, library, lambda corpus, *_: corpora.append(Path(corpus).read_text()) or {}
        )
    words = [f"word{at}" for at in range(120_000)]
    files = [write(tmp_path / "text8", " ".join(words).encode()), write(tmp_path / "b", b"A b. \r\n\nC d ")]
    train_vectors(files, {"dimensions": 2, "epochs": 1, "min_count": 1}, tmp_path / "trained.vec")
    assert [line.split() for line in corpora[0].splitlines()] == [words, ["a", "b", "."], [], ["c", "d"]]
