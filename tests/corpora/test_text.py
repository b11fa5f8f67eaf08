import gzip
import re
import textwrap

import pytest

from corpus_reading import read, sentences, write, write_zip
from ensue.corpora.formats import text
from ensue.errors import EnsueError

pytestmark = pytest.mark.slow

PARAGRAPHS = [
    ["The shop opened in spring.", "It sold clocks (mostly old ones) to farmers.", "Nobody paid on time."],
    ["Warning: Springs can bite.", "The owner learned that twice.", "He kept both scars."],
]
JOINED = [" ".join(paragraph) for paragraph in PARAGRAPHS]


@pytest.mark.parametrize(
    "content",
    [
        "\n\n".join(JOINED),
        "\n".join(JOINED),
        "\n\n".join(textwrap.fill(paragraph, 40) for paragraph in JOINED),
        "\n\n".join("\n".join(paragraph) for paragraph in PARAGRAPHS),
        f"The Shop\n{JOINED[0]}\nIts Owner\n{JOINED[1]}",
        f"# The shop?\n\n{JOINED[0]}\n\nIts Owner\n=====\n{JOINED[1]}",
        "\r\n \r\n".join(JOINED).encode("utf-16"),
    ],
)
def test_prose_keeps_its_paragraphs(tmp_path, content):
    assert read(text, write(tmp_path / "a.txt", content))[0] == {"a": PARAGRAPHS}


def test_blank_lines_in_a_talk_are_no_paragraphs(tmp_path):
    path = write(tmp_path / "a.txt", "I&#39;m a\nclockmaker.\n\n(Laughter)\n\nHost: Really?\n")
    assert read(text, path)[0] == {"a": [["I'm a clockmaker.", "Really?"]]}


def test_captions_are_known_by_their_ragged_lines(tmp_path):
    captions = "When I opened the case of the clock,\nI found\na wheel,\nand it was bent.\n\n" * 6
    assert [len(run) for run in read(text, write(tmp_path / "a.txt", captions))[0]["a"]] == [6]


def test_the_layout_can_be_set(tmp_path):
    path = write(tmp_path / "a.txt", "One came.\nTwo came.\n\nHost: Three came.")
    assert read(text, path, layout="talk")[0]["a"] == [["One came.", "Two came.", "Three came."]]
    assert read(text, path, layout="lines")[0]["a"] == [["One came."], ["Two came."], ["Host: Three came."]]
    with pytest.raises(EnsueError, match="Unknown layout"):
        read(text, tmp_path, layout="poem")


def test_a_folder_and_its_zip_give_the_same_documents(tmp_path):
    files = {"b.TXT": "Bee.", "a/z.txt": "Zed.", "a/copy.txt": "Bee.", "b.txt.gz": gzip.compress(b"Gee.")}
    files |= {"empty.txt": "", "photo.png": "x", ".git/x.txt": "No.", "__MACOSX/b.txt": "No."}
    files |= {"._b.txt": "No.", "~$b.txt": "No.", "Thumbs.db": "No.", "README.txt": "No.", "a.txt": "Ay."}
    for name, content in files.items():
        write(tmp_path / "folder" / name, content)
    (tmp_path / "folder/a/loop").symlink_to(tmp_path / "folder")
    for source in (tmp_path / "folder", write_zip(tmp_path / "corpus.zip", files)):
        runs, drops = read(text, source)
        assert list(zip(runs, sentences(runs), strict=True)) == [
            ("a/copy", "Bee."),
            ("a/z", "Zed."),
            ("a", "Ay."),
            ("b", "Gee."),
        ]
        assert drops == {
            "copy of an earlier document": 1,
            "document without words": 1,
            "file of another format": 1,
        }


@pytest.mark.parametrize(
    ("name", "content", "message"),
    [
        ("a.txt.gz", gzip.compress(b"Hello there. " * 99)[:-12], "cut short"),
        ("a.zip", b"PK\x03\x04 and no more", "cut short"),
        ("a.zip", "<!doctype html><title>404</title>", "HTML page"),
        ("a.txt", "\n<html><body>Not found.</body></html>", "HTML page"),
        ("a.txt", "", "no usable text"),
        ("a.srt", "1\n00:00:01,000 --> 00:00:02,000\nHi.", "format 'subtitles'"),
    ],
)
def test_unusable_files(tmp_path, name, content, message):
    with pytest.raises(EnsueError, match=message):
        read(text, write(tmp_path / name, content))


def test_a_damaged_archive_in_a_folder_stops_the_reading(tmp_path):
    write(tmp_path / "a.txt", "Fine.")
    write(tmp_path / "b.txt.gz", gzip.compress(b"Hello there. " * 99)[:-12])
    with pytest.raises(EnsueError, match=r"b\.txt\.gz is cut short"):
        read(text, tmp_path)


def test_nothing_to_read(tmp_path):
    with pytest.raises(EnsueError, match=r"holds no \.txt, \.md"):
        read(text, tmp_path)
    with pytest.raises(EnsueError, match="no such file"):
        read(text, tmp_path / "absent")


def test_real_captions(samples):
    runs, drops = read(text, samples / "talks_en_300.zip")
    assert (len(runs), drops["document without punctuation"]) == (298, 2)
    assert runs["10_myths_about_psychology_debunked_Ben_Ambridge"][0][0] == (
        "You've heard of your I.Q., your general intelligence, but what's your Psy-Q?"
    )
    assert sum(map(len, runs.values())) < 330
    leftover = re.compile(r"\(Laughter|\(Applause|&#?\w+;|♪|Reviewer:|\bCA:|  ")
    assert not list(filter(leftover.search, sentences(runs)))


@pytest.mark.parametrize("name", ["a.txt", "a.md"])
@pytest.mark.parametrize("mark", ["<unk>", "<UNK>", "&lt;unk&gt;"])
def test_a_sentence_with_an_unknown_word_is_dropped_and_counted(tmp_path, name, mark):
    content = f"{mark} built the tower. It is <b>tall</b>. It stands on a {mark}. The lamp is automatic."
    runs, drops = read(text, write(tmp_path / name, content))
    assert runs == {"a": [["It is tall."], ["The lamp is automatic."]]}
    assert drops == {"sentence with words missing": 2}
