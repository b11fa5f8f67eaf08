"""The coherence paper's extractor. It is under the AGPL, so it is run and never imported.

On a damaged dump it hangs or reports success. It is therefore given only pages that were parsed
here, and each of them must come back.
"""

import json
import os
import signal
import subprocess
import sys
from contextlib import suppress
from importlib.util import find_spec
from xml.sax.saxutils import escape

from ensue.corpora.wikipedia.pages import Page
from ensue.errors import EnsueError

# With no definitions, templates vanish but parser functions such as formatnum still work.
COMMAND = [sys.executable, "-m", "wikiextractor.WikiExtractor", "/dev/stdin", "--output", "-", "--json"]
COMMAND += ["--quiet", "--html-safe", "", "--processes", "1", "--templates", os.devnull]
# A batch takes about a second.
TIMEOUT_SECONDS = 300.0

# It skips every title that starts with this namespace's name; the colon spares "Template matching".
_HEADER = '<mediawiki>\n<siteinfo>\n<namespace key="10">Template:</namespace>\n</siteinfo>\n'


def check_installed() -> None:
    if find_spec("wikiextractor") is None:
        raise EnsueError("wikiextractor is not installed. Install it, or choose the `clean` extractor.")


def extract(pages: list[Page]) -> list[list[str]]:
    """Return each page's paragraphs, exactly as wikiextractor writes them."""
    if not pages:
        return []
    where = f"the pages from '{pages[0].title}' to '{pages[-1].title}'"
    output, errors = _run(_HEADER + "".join(map(_xml, range(len(pages)), pages)) + "</mediawiki>\n", where)
    try:
        texts = {int(record["id"]): record["text"] for record in map(json.loads, output.splitlines())}
    except (ValueError, KeyError, TypeError) as error:
        raise EnsueError(f"wikiextractor wrote unreadable output for {where}. {errors}".strip()) from error
    if lost := [page.title for number, page in enumerate(pages) if number not in texts]:
        raise EnsueError(
            f"wikiextractor reported success but lost {len(lost)} of {len(pages)} pages, "
            f"the first being '{lost[0]}'. {errors}".strip()
        )
    return [list(filter(str.strip, texts[number].split("\n"))) for number in range(len(pages))]


def _xml(number: int, page: Page) -> str:
    # It reads line by line, not as XML, and needs this layout.
    return (
        f"<page>\n<title>{escape(page.title)}</title>\n<ns>0</ns>\n<id>{number}</id>\n"
        f"<text>{escape(page.text, {chr(34): '&quot;'})}</text>\n</page>\n"
    )


def _run(xml: str, where: str) -> tuple[bytes, str]:
    pipe, environment = subprocess.PIPE, {**os.environ, "PYTHONUTF8": "1"}
    with subprocess.Popen(
        COMMAND, stdin=pipe, stdout=pipe, stderr=pipe, env=environment, start_new_session=True
    ) as process:
        try:
            output, errors = process.communicate(xml.encode(), TIMEOUT_SECONDS)
        except subprocess.TimeoutExpired as error:
            raise EnsueError(
                f"wikiextractor hung on {where} and was stopped after {TIMEOUT_SECONDS:.0f} s. "
                "The `clean` extractor may read them."
            ) from error
        finally:
            # The whole group, since it has children of its own. SIGTERM lets them free shared memory.
            if process.returncode is None:
                with suppress(ProcessLookupError):
                    os.killpg(process.pid, signal.SIGTERM)
    last_error = errors.decode(errors="replace").strip().rpartition("\n")[2]
    if process.returncode:
        raise EnsueError(f"wikiextractor failed on {where} (status {process.returncode}). {last_error}")
    return output, last_error
