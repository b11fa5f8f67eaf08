# ruff: noqa: E501  A case reads best on one line.
import json

import pytest

from corpus_reading import read, write
from ensue.corpora.formats import infer_format, jsonl, text
from ensue.errors import EnsueError

MARKDOWN = """---
title: Bread. A guide.
---
# Bread

Use *cold* water[^1] and `salt`.
See [the guide][g] &amp; wait. <!-- Not yet. -->

![A loaf.](loaf.png)

- Flour first.
1. Then water.

| Step. | Time. |
|---|---|
| Mix it. | Now. |

```
print("No.")
```

    indented code.

It __rises__ 2 * 3 times.

[g]: https://example.org/guide
[^1]: From the tap.
"""
BOOK = """Title: Salt. It is free.
***START OF THIS PROJECT GUTENBERG EBOOK THE SALT
ROAD***

Produced by Ann Lee and the Online
Proofreading Team.

Chapter One.

He left _very_ early.

End of the Project Gutenberg EBook of Salt. By Ann.

*** END OF THIS PROJECT GUTENBERG EBOOK ***
Give money.
"""


@pytest.mark.parametrize(
    ("name", "language", "content", "expected"),
    [
        ("a.md", "en", MARKDOWN, "Use cold water and salt.|See the guide & wait./It rises 2 * 3 times."),
        ("a.txt", "en", "See [it](https://example.org). Use **cold** water.", "See it.|Use cold water."),
        ("a.txt", "en", BOOK, "He left very early."),
        ("a.txt", "en", "\x1b[1;31mIt failed.\x1b[0m It \x1b[4mran\x1b(B\x1b[m again.", "It failed.|It ran again."),
        ("a.txt", "en", "IV.\n\nWe left.\n\nPART 2. A Storm.\n\nChapter 3 was hard.", "We left./Chapter 3 was hard."),
        ("a.txt", "en", "CHAPTER I.\nThe Ford\nThe river had risen in the night and was loud.", "The river had risen in the night and was loud."),
        ("a.txt", "en", "We left. He sang,\n\n‘la la la.’ We slept.", "We left./We slept."),
        ("a.txt", "pl", "Rozdział II. Powrót\n\nWrócił.\n\nRozdział 3.\n\nSpał.", "Wrócił./Spał."),
        ("a.txt", "de", "3. Kapitel.\n\nEr ging.", "Er ging."),
        ("a.txt", "zh", "第三章 回家\n他在天黑以前回到了山下的家里。\n母亲在等他。", "他在天黑以前回到了山下的家里。|母亲在等他。"),
        ("a.txt", "ja", "戸が開いた。\n「ただいま」\n「おかえり」\nと母が言った。", "戸が開いた。|「ただいま」|「おかえり」と母が言った。"),
        ("a.txt", "th", "ยายปลูกมะม่วง\nปีนี้ฝนตกมาก\n\nหลานเก็บไปขาย", "ยายปลูกมะม่วง|ปีนี้ฝนตกมาก/หลานเก็บไปขาย"),
    ],
)  # fmt: skip
def test_only_running_text_is_kept(tmp_path, name, language, content, expected):
    runs, _ = read(text, write(tmp_path / name, content), language)
    assert runs == {"a": [run.split("|") for run in expected.split("/")]}


def test_markdown_decides_the_format_only_when_it_is_alone(tmp_path):
    write(tmp_path / "notes.md", "Hi.")
    assert infer_format(tmp_path) == "text"
    write(tmp_path / "a.srt", "")
    assert infer_format(tmp_path) == "subtitles"


@pytest.mark.parametrize("name", ["a.conllu", "a.txt"])
def test_a_treebank_gives_its_documents(tmp_path, name):
    def word(id, form, misc="_"):
        return f"{id}\t{form}\t_\tX\t_\t_\t_\t_\t_\t{misc}\n"

    content = f"# newdoc id = x\n# text = Er kam.\n{word(1, 'Er')}\n"
    content += word("1-2", "Im") + word(1, "In") + word(2, "dem") + word("2.1", "ist")
    content += word(3, "Haus", "SpaceAfter=No") + word(4, ".")
    content += f"\n# newpar\n# text = Gut.\n{word(1, 'Gut')}\n# newdoc id = y\n# text = Ja.\n{word(1, 'Ja')}"
    runs, _ = read(text, write(tmp_path / name, content), "de")
    assert runs == {"x": [["Er kam.", "Im Haus."], ["Gut."]], "y": [["Ja."]]}
    with pytest.raises(EnsueError, match="is not CoNLL-U"):
        read(text, write(tmp_path / name, f"{content}\nJust words.\n"), "de")


@pytest.mark.parametrize("indent", [None, 2])
def test_a_corpus_as_one_json_array(tmp_path, indent):
    content = json.dumps([{"id": "x", "text": "One. Two."}, {"text": "Three."}], indent=indent)
    runs, _ = read(jsonl, write(tmp_path / "a.json", f"\ufeff\n{content}"))
    assert runs == {"x": [["One.", "Two."]], "a:2": [["Three."]]}
    with pytest.raises(EnsueError, match="entry 2 is not a whole JSON object"):
        read(jsonl, write(tmp_path / "a.json", '[{"text": "One."}, 2]'))
