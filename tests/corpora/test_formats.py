from zipfile import ZipFile

import pytest

from ensue.corpora.formats import DOCUMENT_FORMATS, document_reader, infer_format, infer_language
from ensue.errors import EnsueError

HEADER = "Kalimat-1\tKalimat-2\tKalimat-3\tKalimat-4\tCorrect Ending\tIncorrect Ending\r\n"


@pytest.mark.parametrize(
    ("name", "content", "format"),
    [
        ("a.CSV", b"", "stories"),
        ("a.xlsx", b"", "stories"),
        ("a.txt", HEADER.encode("utf-16"), "stories"),
        ("a.txt", b"The context, the label and the candidates were known.", "text"),
        ("a.jsonl", b'{"context": ["A."], "candidates": ["B."], "label": 0}', "stories"),
        ("a.jsonl", b'{"id": "a", "title": "A", "runs": [["A."]], "label": 1}', "jsonl"),
        ("a.jsonl.gz", b"", "jsonl"),
        ("a.it.vtt", b"", "subtitles"),
        ("itwiki-20240101-pages-articles-multistream.xml.bz2", b"", "wikipedia"),
        ("enwiki-latest-pages-articles1.xml-p1p41242.bz2", b"", "wikipedia"),
        ("mtedx_it.tgz", b"", "mtedx"),
        ("ted2020.tsv.gz", b"", "ted2020"),
        ("IWSLT16.TED.tst2010.fr-en.en.xml", b"", "iwslt"),
    ],
)
def test_a_files_format(tmp_path, name, content, format):
    (tmp_path / name).write_bytes(content)
    assert infer_format(tmp_path / name) == format


def test_an_archive_and_an_address(tmp_path):
    with ZipFile(tmp_path / "en.zip", "w") as archive:
        for name in ("README.txt", "TED2020/raw/en/ted2020-1.xml"):
            archive.writestr(name, "")
    assert infer_format(tmp_path / "en.zip") == "ted2020"
    assert infer_format("https://example.invalid/mtedx_es.tgz") == "mtedx"


def test_a_folder_has_the_format_of_its_files_unless_they_differ(tmp_path):
    for name in ("a.srt", "b.vtt", "README.txt", "a.mp4"):
        (tmp_path / name).touch()
    assert infer_format(tmp_path) == "subtitles"
    (tmp_path / "c.txt").touch()
    with pytest.raises(EnsueError, match=r"\(subtitles, text\). Choose one with --format"):
        infer_format(tmp_path)


def test_a_name_that_says_nothing_asks_for_the_format(tmp_path):
    (tmp_path / "dump.xml").touch()
    with pytest.raises(EnsueError, match="Give --format: stories, wikipedia"):
        infer_format(tmp_path / "dump.xml")


@pytest.mark.parametrize(
    ("name", "format", "language"),
    [
        ("dumps/itwiki-latest-pages-articles.xml.bz2", "wikipedia", "it"),
        ("simplewiki-latest-pages-articles.xml.bz2", "wikipedia", None),
        ("mtedx_pt.tgz", "mtedx", "pt"),
        ("talk.fr.srt", "subtitles", "fr"),
        ("notes.to.txt", "text", None),
    ],
)
def test_the_language_in_a_name(name, format, language):
    assert infer_language(name, format) == language


def test_every_format_of_documents_has_a_reader():
    assert all(callable(document_reader(format)) for format in DOCUMENT_FORMATS)
    with pytest.raises(EnsueError, match="Choose from wikipedia"):
        document_reader("stories")
