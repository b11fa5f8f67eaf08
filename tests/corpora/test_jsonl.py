import gzip
import json

import pytest

from corpus_reading import read, write
from ensue.corpora.formats import jsonl
from ensue.errors import EnsueError


def lines(*records):
    return "".join(json.dumps(record) + "\n" for record in records)


def test_every_shape_of_record(tmp_path):
    content = lines(
        {"id": 0, "text": "One came. Two came.\n\nThree came."},
        {"id": "s", "sentences": ["Kept. As given", "", "R&amp;D."]},
        {"id": "s", "runs": [["A.", "B."], ["C."]]},
        {"paragraphs": ["Ann came. Bob came.", "All left."]},
        {"id": "none", "text": None},
    )
    assert read(jsonl, write(tmp_path / "a.jsonl.gz", gzip.compress(f"\ufeff{content}\r\n".encode()))) == (
        {
            "0": [["One came.", "Two came."], ["Three came."]],
            "s": [["Kept. As given"], ["R&D."]],
            "s#2": [["A.", "B."], ["C."]],
            "a:4": [["Ann came.", "Bob came."], ["All left."]],
        },
        {"record without text": 1},
    )


def test_other_field_names(tmp_path):
    path = write(tmp_path / "a.jsonl", lines({"key": "k", "speech": "Hello."}))
    assert read(jsonl, path, text_field="speech", id_field="key")[0] == {"k": [["Hello."]]}
    with pytest.raises(EnsueError, match="text_field to one of: key, speech"):
        read(jsonl, path)


@pytest.mark.parametrize(
    ("content", "message"),
    [
        ('{"text": "Hi."}\n{"text": "Hel', "line 2 is not a whole JSON object"),
        ('[{"text": "Hi."}', "one object a line"),
        ('{"text": 5}', "line 1: 'text' must be text"),
        ('{"text": "Café."}'.encode("cp1252"), "not UTF-8"),
        ("<html>Too many requests</html>", "HTML page"),
    ],
)
def test_unusable_files(tmp_path, content, message):
    with pytest.raises(EnsueError, match=message):
        read(jsonl, write(tmp_path / "a.jsonl", content))
