"""Every format gives all its text, in the documents that Ensue's other readers name."""

import bz2
import gzip
import io
import json
import tarfile
import zipfile

import pandas as pd
import pytest

from ensue.audit.contamination.folding import folded
from ensue.corpora import limits
from ensue.corpora.raw_text import json_records, raw_text
from ensue.corpora.raw_text.pieces import RawReading
from ensue.errors import EnsueError

ONE, TWO = "le café était fermé", "alors nous sommes partis"
BOTH = f"{ONE}\n{TWO}"
PAGE = "<mediawiki><page><ns>1</ns><id>7</id><revision><text>{}</text></revision></page></mediawiki>"
WIKITEXT = "* le [[Coffeehouse|café]] était fermé&lt;ref&gt;{{cite|a}}&lt;/ref&gt;{{a|{{b}}}} " + TWO
CUES = "1\n00:00:01,000 --> 00:00:02,000\n<font color=red>{}</font>\n\n2\n00:00:02,000 --> 00:00:03,000\n{}\n"
WORD = "1\tx\t_\t_\t_\t_\t0\t_\t_\t_\n\n"


def zipped(name, text, compression=zipfile.ZIP_STORED):
    data = io.BytesIO()
    with zipfile.ZipFile(data, "w", compression) as archive:
        archive.writestr(name, text)
    return data.getvalue()


def tarred(files):
    data = io.BytesIO()
    with tarfile.open(fileobj=data, mode="w:gz") as archive:
        for name, text in files.items():
            member = tarfile.TarInfo(name)
            member.size = len(text.encode())
            archive.addfile(member, io.BytesIO(text.encode()))
    return data.getvalue()


def workbook():
    data = io.BytesIO()
    pd.DataFrame({"a": [ONE], "b": [TWO]}).to_excel(data)
    return data.getvalue()


SPLIT = "it-fr/data/test/txt/test"
FILES = {
    "plain.txt": (BOTH, "plain"),
    "utf16.txt": (BOTH.encode("utf-16"), "utf16"),
    "windows.txt": (BOTH.encode("cp1252"), "windows"),
    "stray.txt.gz": (gzip.compress(b"\xff\0" + BOTH.encode()), "stray"),
    "part-0001": (BOTH, "part-0001"),
    "page.html": (f"<html><p>{ONE}</p><p>{TWO}</p></html>", "page"),
    "texts.zip": (zipped("a/b.md", f"> {ONE}\n> {TWO}"), "a/b"),
    "texts.tar.gz": (tarred({"a/b.txt": BOTH}), "a/b"),
    "lines.jsonl": ('{"text": "a"}\n\n' + json.dumps({"text": BOTH}), "lines:3"),
    "chat.jsonl": (json.dumps({"id": 5, "turns": [{"say": ONE}, {"say": TWO}]}), "5"),
    "array.json": (json.dumps([{"text": "a"}, {"text": BOTH}], indent=2), "array:2"),
    "broken.jsonl": ('{"text": "cut \\u00\n' + json.dumps({"text": BOTH})[:-2], "broken:2"),
    "rows.parquet": (pd.DataFrame({"id": ["a", "b"], "text": ["x", BOTH]}).to_parquet(), "b"),
    "sheet.xlsx": (workbook(), "sheet"),
    "talk.en.srt": (CUES.format(ONE, TWO).replace("\n", "\r\n"), "talk.en"),
    "words.conllu": (f"# newdoc id = n\n# text = {ONE}\n{WORD}# text = {TWO}\n{WORD}", "n"),
    "frwiki-pages.xml.bz2": (bz2.compress(PAGE.format(WIKITEXT).encode()), "7"),
    "IWSLT.xml": (f'<a><doc docid="9"><seg id="1">{ONE}</seg><seg id="2">{TWO}</seg></doc></a>', "9"),
    "train.tags.fr-en.fr": (f"<talkid>4</talkid>\n{BOTH}\n", "4"),
    "fr.zip": (zipped("TED2020/raw/fr/ted2020-3.xml", f'<t><s id="1">{ONE}</s><s id="2">{TWO}</s></t>'), "3"),
    "ted2020.tsv": (f"talkid\ten\tfr\n8\tshut\t{ONE}\n8\tleft\t{TWO}\n", "8"),
    "mtedx_it-fr.tgz": (tarred({f"{SPLIT}.fr": BOTH, f"{SPLIT}.yaml": "- {wav: t.wav}\n" * 2}), "t"),
}


def documents(path, reading=None):
    texts = []
    for name, text, is_continued in raw_text(path, reading or RawReading("fr")):
        if is_continued:
            texts[-1][1] += text
        else:
            texts.append([name, text])
    return texts


@pytest.mark.parametrize("name", FILES)
def test_a_document_has_its_text_in_one_piece(tmp_path, name):
    content, document = FILES[name]
    (tmp_path / name).write_bytes(content.encode() if isinstance(content, str) else content)
    holders = [
        id for id, text in documents(tmp_path / name) if folded(BOTH) in folded(text.replace("\0", ""))
    ]
    assert holders == [document]


def test_a_record_that_is_too_long_to_parse_keeps_its_id_and_its_text(tmp_path, monkeypatch):
    monkeypatch.setattr(json_records, "LONGEST_PARSED", 100)
    text = 'é "quoted" {braces}\n' * 20_000
    (tmp_path / "a.jsonl").write_text(json.dumps({"id": "big", "text": text}) + '\n{"text": "next"}\n')
    (name, read), following = documents(tmp_path / "a.jsonl")
    assert (name, following) == ("big", ["a:2", "next"])
    assert folded(read).endswith(folded(text))


@pytest.mark.parametrize(
    ("name", "form", "pack"),
    [
        ("a.txt.gz", "{}", lambda text: gzip.compress(text.encode())),
        ("a.jsonl.bz2", '{{"text": "{}"}}', lambda text: bz2.compress(text.encode(), 1)),
        ("a.zip", "<a>{}</a>", lambda text: zipped("a.xml", text, zipfile.ZIP_DEFLATED)),
        ("a.tgz", "{}", lambda text: tarred({"a.txt": text})),
    ],
)
def test_a_stream_has_no_limit_on_its_size_or_its_lines(tmp_path, monkeypatch, name, form, pack):
    monkeypatch.setattr(limits, "MAX_MEGABYTES", 0)
    (tmp_path / name).write_bytes(pack(form.format("word " * 20_000 + ONE)))
    assert "".join(each.text for each in raw_text(tmp_path / name, RawReading("fr"))).endswith(ONE)


def test_a_file_that_is_read_whole_keeps_its_limit_within_an_archive(tmp_path, monkeypatch):
    monkeypatch.setattr(limits, "MAX_MEGABYTES", 0)
    (tmp_path / "a.tgz").write_bytes(tarred({"a.xlsx": "word " * 20_000}))
    with pytest.raises(EnsueError, match="unpacks to more than the limit"):
        documents(tmp_path / "a.tgz")


def test_a_picture_among_texts_is_counted(tmp_path):
    (tmp_path / "a.txt").write_text(BOTH, "utf-8")
    (tmp_path / "b.png").write_bytes(bytes(range(256)))
    reading = RawReading()
    assert documents(tmp_path, reading) == [["a", BOTH]]
    assert reading.unread == {".png": 1}


@pytest.mark.parametrize(
    ("name", "content", "message"),
    [
        ("a.jsonl.zst", bytes(range(256)), "is not text"),
        ("a.txt.gz", gzip.compress(BOTH.encode())[:-9], "cut short"),
        ("a.txt", b" \n", "holds no text"),
        ("a.txt", "вечером шёл сильный дождь".encode("cp1251"), "is not UTF-8"),
        ("a.xml", b"<a>text", "not well-formed"),
    ],
)
def test_a_corpus_that_cannot_be_read_does_not_pass_for_clean(tmp_path, name, content, message):
    (tmp_path / name).write_bytes(content)
    with pytest.raises(EnsueError, match=message):
        documents(tmp_path, RawReading())
