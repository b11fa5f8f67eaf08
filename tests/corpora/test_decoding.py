import pytest

from ensue.corpora.decoding import decode
from ensue.errors import EnsueError

TEXT = "José’s café opened at nine.\nA coffee cost €2, and the crème brûlée was free.\n"


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "cp1252"])
def test_the_usual_encodings_give_the_same_text(encoding, caplog):
    assert decode(TEXT.encode(encoding), "a.csv") == TEXT
    assert ("a.csv: read as Windows-1252" in caplog.text) == (encoding == "cp1252")


def test_binary_data_is_refused_by_name():
    with pytest.raises(EnsueError, match=r"a\.csv: not text"):
        decode(bytes(range(255)) * 3, "a.csv")
