import os
import sys
import time
from itertools import islice

import pytest

from corpora.wikipedia.dumps import page, read_all, start, villages, write_dump, write_multistream
from ensue.corpora.wikipedia import wikiextractor, workers
from ensue.corpora.wikipedia.pages import Page
from ensue.errors import EnsueError


def test_gives_the_programs_own_text(tmp_path):
    pages = [
        page(
            1,
            "Salt & Rope has {{seats}} seats.<ref>A.</ref> It is {{formatnum:1200}} m² wide.\n\nIt thrives.",
        ),
        page(2, "Rain falls.", title="Template matching", ns=""),
        page(3, "{{box}}"),
    ]
    documents, reading = read_all(write_dump(tmp_path, pages), extractor="wikiextractor")
    assert [document.runs for document in documents] == [
        (("Salt & Rope has seats.", "It is 1,200 m² wide."), ("It thrives.",)),
        (("Rain falls.",),),
    ]
    assert reading.drops == {"page with no usable sentence": 1}


def test_reads_streams_on_workers(tmp_path):
    dump = write_multistream(tmp_path, villages(24))
    documents, _ = start(dump, workers=2, extractor="wikiextractor")
    assert [document.id for document in islice(documents, 5)] == [d.id for d in read_all(dump)[0][:5]]
    documents.close()


@pytest.mark.parametrize(
    ("program", "message"),
    [
        ("pass", "reported success but lost 2 of 2 pages"),
        ("print('<html>')", "unreadable output"),
        ("raise SystemExit('No space left')", "status 1.*No space left"),
        ("import time; time.sleep(3600)", "hung on the pages from 'Page 1' to 'Page 2'"),
    ],
)
def test_its_failures_are_caught(tmp_path, monkeypatch, program, message):
    monkeypatch.setattr(wikiextractor, "COMMAND", [sys.executable, "-c", program])
    if "sleep" in program:
        monkeypatch.setattr(wikiextractor, "TIMEOUT_SECONDS", 0.2)
    with pytest.raises(EnsueError, match=message):
        read_all(write_dump(tmp_path, villages(2)), extractor="wikiextractor")


def test_a_stopped_worker_takes_the_program_with_it(tmp_path, monkeypatch):
    note = tmp_path / "pid"
    program = (
        f"import os, sys, time; sys.stdin.read(); os.symlink(str(os.getpid()), '{note}'); time.sleep(3600)"
    )
    monkeypatch.setattr(wikiextractor, "COMMAND", [sys.executable, "-c", program])
    results = workers.map_in_order(wikiextractor.extract, [[], [Page("1", "A", "Rain falls.")]], 2)
    next(results)
    while not note.is_symlink():
        time.sleep(0.01)
    results.close()
    with pytest.raises(ProcessLookupError):
        os.kill(int(note.readlink().name), 0)
