import json
from pathlib import Path

import pytest

from corpus_reading import read, sentences, write
from ensue.corpora.formats import subtitles
from ensue.errors import EnsueError

# Invented, model-written files with one fault each.
FOLDER = Path(__file__).with_name("subtitle_cases")
CASES = json.loads((FOLDER / "expected.json").read_bytes())["files"]


def srt(*cues):
    return "".join(f"{n}\n00:00:0{n},000 --> 00:00:0{n},900\n{cue}\n\n" for n, cue in enumerate(cues, 1))


@pytest.mark.parametrize("name", CASES)
def test_cases(name):
    case = CASES[name]
    if case["sentences"]:
        assert sentences(read(subtitles, FOLDER / name, case["lang"])[0]) == case["sentences"]
    else:
        with pytest.raises(EnsueError, match=r"without punctuation|without words|another language|HTML"):
            read(subtitles, FOLDER / name, case["lang"])


@pytest.mark.parametrize(
    "save",
    [
        lambda text: text.replace("\n", "\r\n").encode("utf-16"),
        lambda text: text.replace("\n", "\r"),
        lambda text: text.replace("\n", "\r\r\n"),
        lambda text: text.replace("\n", "\n\n"),
        lambda text: text.replace("\n\n", "\n"),
        lambda text: "\n".join(line for line in text.split("\n") if len(line) != 1),
    ],
)
def test_however_the_file_was_saved(tmp_path, save):
    path = write(tmp_path / "a.srt", save(srt("It opened in", "1998", "and closed.")))
    assert read(subtitles, path)[0] == {"a": [["It opened in 1998 and closed."]]}


def test_a_speaker_may_repeat_a_line(tmp_path):
    path = write(tmp_path / "a.srt", srt("Never.", "Never.", "I mean it."))
    assert read(subtitles, path)[0] == {"a": [["Never.", "Never.", "I mean it."]]}


def test_rolling_captions_without_word_times(tmp_path):
    path = write(tmp_path / "a.srt", srt("It rang.", "It rang.\nI came.", "I came.\nI left."))
    assert read(subtitles, path)[0] == {"a": [["It rang.", "I came.", "I left."]]}


def test_a_folder_keeps_the_tracks_in_the_language_and_names_bad_files(tmp_path, caplog):
    for name in ("a.en-US.srt", "a.fre.srt", "a.es.forced.srt", "what.to.do.srt"):
        write(tmp_path / name, srt(f"This is {name[:4].replace('.', '')} speaking."))
    write(tmp_path / "b.vtt", "<!DOCTYPE html><html>Not found.</html>")
    runs, drops = read(subtitles, tmp_path)
    assert list(runs) == ["a.en-US", "what.to.do"]
    assert drops == {
        "track in another language (fr)": 1,
        "track in another language (es)": 1,
        "unreadable file": 1,
    }
    assert "b.vtt is an HTML page" in caplog.text


@pytest.mark.parametrize(
    ("content", "message"), [("Just prose.", "has no cues"), (srt("Hi.") + "2\n00:00:0", "cut short")]
)
def test_unusable_files(tmp_path, content, message):
    with pytest.raises(EnsueError, match=message):
        read(subtitles, write(tmp_path / "a.srt", content))
