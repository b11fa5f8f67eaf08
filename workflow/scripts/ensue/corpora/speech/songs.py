"""Lyrics between music notes. They are words left out, so they leave a gap."""

from collections import Counter

import regex

from ensue.corpora.drops import remove
from ensue.corpora.plain_text import LOST
from ensue.corpora.speech.position import BREAK, goes_on_in_lower_case, is_between_sentences

_NOTE = "[♪♫♬♩🎵🎶]"
_OTHER = "[^♪♫♬♩🎵🎶]"
_NOTES_ALONE = regex.compile(rf"(?m)^[- ]*(?:{_NOTE} *)+(?:[(\[][^\n]*[)\]] *{_NOTE}* *)?$")
# A note that starts a line opens a verse, since some captioners never close one.
_VERSE = rf"{_NOTE}+(?:{_OTHER}{{1,2000}}(?<!\n[- ]*){_NOTE}+|[^\n]*)"
_SONG = regex.compile(rf"(?:{_VERSE}\s*)+")
_LATE_CLOSING_NOTE = regex.compile(rf"({_NOTE}{_OTHER}{{1,2000}})({_NOTE})")


def remove_songs(text: str, drops: Counter[str]) -> str:
    def leave_gap(song: regex.Match[str]) -> str:
        if not any(map(str.isalpha, song[0])):
            return " "
        remove(drops, "song", song[0], 1)
        announced = text[max(song.start() - 3, 0) : song.start()].rstrip().endswith(":")
        before = BREAK if announced or is_between_sentences(text, song.start()) else ""
        return f"{before}{LOST}{' ' if goes_on_in_lower_case(text, song.end()) else BREAK}"

    for notes in _NOTES_ALONE.findall(text):
        remove(drops, "sound marker", notes)
    return _SONG.sub(leave_gap, _NOTES_ALONE.sub("", text))


def rejoin_closing_notes(text: str) -> str:
    """Undo a corpus's own splitting, which sends the note after a full stop to the next line."""
    return _LATE_CLOSING_NOTE.sub(lambda verse: f"{verse[1].rstrip()} {verse[2]}", text)
