"""Streaming through an XML file of talks."""

from collections.abc import Iterator
from xml.etree.ElementTree import Element, ParseError, iterparse

from ensue.corpora.input_files import InputFile
from ensue.errors import EnsueError


def xml_elements(file: InputFile, tag: str) -> Iterator[Element]:
    """Yield each element named `tag`. It is emptied when the next is asked for."""
    with file.open() as stream:
        try:
            for _, element in iterparse(stream):
                if element.tag == tag:
                    yield element
                    element.clear()
        except (ParseError, LookupError, ValueError) as error:  # The last two: an unknown encoding.
            raise EnsueError(f"{file.place} is cut short or is not well-formed XML ({error}).") from error
