"""Small dumps and a server for them."""

import bz2
import re
from collections import Counter
from http.server import SimpleHTTPRequestHandler
from pathlib import Path
from xml.sax.saxutils import escape

from ensue.corpora import wikipedia
from ensue.corpora.reading import Reading
from ensue.corpora.segmentation import Segmenter

HEADER = """<mediawiki xmlns="http://www.mediawiki.org/xml/export-0.11/">
<siteinfo><namespaces>
<namespace key="0" /><namespace key="1">Majadiliano</namespace>
<namespace key="6">Faili</namespace><namespace key="14">Jamii</namespace>
</namespaces></siteinfo>
"""
FOOTER = "</mediawiki>\n"
ERROR_PAGE = b"<!DOCTYPE html>\n<html><body><h1>503 Service Unavailable</h1></body></html>"


def page(id, text, title=None, ns="<ns>0</ns>"):
    revision = f"<revision><id>9{id}</id><text>{escape(text)}</text></revision>"
    return f"<page><title>{title or f'Page {id}'}</title>{ns}<id>{id}</id>{revision}</page>\n"


def villages(count):
    """Each page has two sentences to keep and one to drop; every seventh is a redirect."""
    text = "Village {0} lies on a hill. It has {{{{seats}}}} seats. Its well is {0} years old."
    return [page(id, text.format(id) if id % 7 else "#REDIRECT [[Hill]]") for id in range(1, count + 1)]


def write_dump(folder, pages):
    path = folder / "dump.xml"
    path.write_text(HEADER + "".join(pages) + FOOTER, encoding="utf-8")
    return path


def write_multistream(folder, pages, date="20240101", per_stream=4):
    folder.mkdir(parents=True, exist_ok=True)
    data, lines = bz2.compress(HEADER.encode()), []
    for start in range(0, len(pages), per_stream):
        lines += [f"{len(data)}:{start + at}:Page: {start + at}\n" for at in range(per_stream)]
        data += bz2.compress("".join(pages[start : start + per_stream]).encode())
    path = folder / f"enwiki-{date}-pages-articles-multistream.xml.bz2"
    path.write_bytes(data + bz2.compress(FOOTER.encode()))
    index_of(path).write_bytes(bz2.compress("".join(lines).encode()))
    return path


def index_of(dump):
    return dump.with_name(dump.name.replace(".xml", "-index.txt"))


def start(source, language="en", seed=0, workers=1, **options):
    reading = Reading(Segmenter(language), seed, workers, options)
    return wikipedia.read(source, reading), reading


def read_all(source, *arguments, **options):
    documents, reading = start(source, *arguments, **options)
    return list(documents), reading


class RangeHandler(SimpleHTTPRequestHandler):
    """Serves a folder with ranges. The server's `faults` replace the next answers, one each."""

    protocol_version = "HTTP/1.1"
    disable_nagle_algorithm = True

    def do_GET(self):
        server, path = self.server, Path(self.translate_path(self.path))
        server.clients[self.client_address, self.headers["User-Agent"]] += 1
        fault = server.faults.pop(0) if server.faults else None
        if isinstance(fault, tuple):
            return self._answer(*fault)
        asked = re.fullmatch(r"bytes=(\d+)-(\d+)", self.headers.get("Range", ""))
        if not asked or not path.is_file():
            return super().do_GET()
        whole = path.read_bytes()
        data = whole[int(asked[1]) : int(asked[2]) + 1]
        server.sent[path.name] += len(data)
        self.close_connection = fault == "hang up"
        sent = {"Content-Range": f"bytes {asked[1]}-{int(asked[1]) + len(data) - 1}/{len(whole)}"}
        return self._answer(206, sent, data, cut=fault == "hang up")

    def _answer(self, status, headers, body=b"", cut=False):
        self.send_response(status)
        for name, value in {**headers, "Content-Length": len(body)}.items():
            self.send_header(name, value)
        self.end_headers()
        self.wfile.write(body[:-1] if cut else body)

    def log_message(self, *arguments):
        pass

    @staticmethod
    def prepare(server):
        server.faults, server.clients, server.sent = [], Counter(), Counter()
        server.url = f"http://127.0.0.1:{server.server_port}"
