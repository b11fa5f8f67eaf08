import gzip

import pytest

from corpus_reading import read, sentences, write, write_zip
from ensue.corpora.formats import ted2020
from ensue.errors import EnsueError

TALK = """<?xml version="1.0" encoding="utf-8"?>
<text><s id="1">I mend clocks.</s>
<p id="p2"><s id="2.1">(Laughter) It's
slow.</s><s id="2.2">R&amp;D helps.</s></p><s id="4">(Applause)</s><s id="5">Thanks.</s></text>"""
TABLE = (
    "talk_id\tpt-br\ten\tpt\n"
    '1\tOi.\t"Hello, he said.\tOlá.\n1\t\tNA is a code.\t\n1\tTchau.\tBye.\tAdeus.\n2\t\tAnother talk.\n'
)


def test_an_opus_paragraph_is_no_break(tmp_path):
    files = {"README": "x", "TED2020/raw/en/ted2020-7.xml": TALK, "TED2020/raw/it/ted2020-7.xml": TALK}
    assert read(ted2020, write_zip(tmp_path / "en.zip", files)) == (
        {"7": [["I mend clocks.", "It's slow.", "R&D helps.", "Thanks."]]},
        {"sound marker": 2, "track in another language (it)": 1},
    )


def test_the_table_has_no_quoting(tmp_path):
    path = write(tmp_path / "ted2020.tsv.gz", gzip.compress(TABLE.encode()))
    assert read(ted2020, path)[0] == {
        "1": [['"Hello, he said.', "NA is a code.", "Bye."]],
        "2": [["Another talk."]],
    }


def test_a_table_that_was_saved_again(tmp_path):
    path = write(tmp_path / "a.tsv", 'en\ttalk_id\r\n"He said ""no""\xa0twice."\t1\r\n"Go."\t1\r\n')
    assert read(ted2020, path)[0] == {"1": [['He said "no" twice.', '"Go."']]}


def test_translations_are_read_only_on_request(tmp_path):
    path = write(tmp_path / "ted2020.tsv", TABLE)
    with pytest.raises(EnsueError, match="translated track"):
        read(ted2020, path, "pt")
    assert read(ted2020, path, "pt", translations=True)[0] == {"1": [["Olá."], ["Adeus."]]}
    assert read(ted2020, path, "pt_BR", translations=True)[0] == {"1": [["Oi."], ["Tchau."]]}


@pytest.mark.parametrize(
    ("name", "content", "message"),
    [
        ("a.xml", TALK[:120], "cut short or is not well-formed"),
        ("a.xml", "<text><s><w>Hi</w><w>.</w></s></text>", "raw/"),
        ("en.zip", "<html>Gone</html>", "HTML page"),
        ("a.tsv.gz", gzip.compress(TABLE.encode())[:-9], "cut short"),
        ("a.tsv", "Hello.\tCiao.\n", "no TED2020 table"),
        ("a.tsv", "talk_id\tit\n1\tCiao.\n", "no column for 'en'"),
        ("a.tsv", "talk_id\ten\n1\tA.\n2\tB.\n1\tC.\n", "talk 1 lie apart"),
    ],
)
def test_unusable_files(tmp_path, name, content, message):
    with pytest.raises(EnsueError, match=message):
        read(ted2020, write(tmp_path / name, content))


def test_real_talks(samples):
    runs, _ = read(ted2020, samples / "ted2020/en.zip")
    assert (len(runs), sum(map(len, runs.values()))) == (81, 82)
    assert runs["1647"][0][0] == "Hi."
    assert 9400 < len(sentences(runs)) < 9600
