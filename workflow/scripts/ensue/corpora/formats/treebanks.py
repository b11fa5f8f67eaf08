"""The sentences of a CoNLL-U file, in the documents and paragraphs that its comments mark."""

import re
from dataclasses import replace
from io import StringIO
from pathlib import PurePosixPath

from conllu import TokenList, parse_incr
from conllu.exceptions import ParseException

from ensue.corpora.input_files import InputFile
from ensue.corpora.plain_text import plain_lines
from ensue.corpora.reading import Reading
from ensue.corpora.usable import usable_sentences
from ensue.errors import EnsueError
from ensue.records.documents import Document

_FIRST_WORD = re.compile(r"(?:(?:#.*|[ \t]*)\n)*+1(?:-\d+)?(?:\t[^\t\n]+){9}")


def is_treebank(text: str) -> bool:
    return bool(_FIRST_WORD.match(text))


def treebank_documents(file: InputFile, text: str, reading: Reading) -> list[Document]:
    documents: list[tuple[str, bool, list[list[str]]]] = []
    try:
        for sentence in parse_incr(StringIO(text)):
            notes = sentence.metadata
            if not documents or "newdoc" in notes or "newdoc id" in notes:
                is_numbered = "newdoc" in notes and not notes.get("newdoc id")
                usual = f"{file.id}:{len(documents) + 1}" if is_numbered else file.id
                documents.append((notes.get("newdoc id") or usual, is_numbered, [[]]))
            paragraphs = documents[-1][2]
            if "newpar" in notes or "newpar id" in notes:
                paragraphs.append([])
            paragraphs[-1].append(" ".join(plain_lines(notes.get("text") or text_from_words(sentence))))
    except ParseException as error:
        raise EnsueError(f"{file.place} is not CoNLL-U: {str(error)[:200]}") from None
    read = []
    for id, is_numbered, paragraphs in documents:
        usable = [usable_sentences(each, reading.drops) for each in paragraphs]
        read.append(
            replace(Document.from_paragraphs(id, PurePosixPath(id).name, usable), is_numbered=is_numbered)
        )
    return read


def text_from_words(sentence: TokenList) -> str:
    """A contraction has the id (first, "-", last) and stands before its parts. An id with "." is no word."""
    pieces, spelt_until = [], 0
    for token in sentence:
        first, mark, last = token["id"] if isinstance(token["id"], tuple) else (token["id"] or 0, "", 0)
        if first > spelt_until and mark != ".":
            pieces += [token["form"], "" if (token.get("misc") or {}).get("SpaceAfter") == "No" else " "]
            spelt_until = last or first
    return "".join(pieces)
