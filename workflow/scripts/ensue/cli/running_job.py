"""A job as the progress display knows it: its name, its bar, its messages and why it failed."""

import re
from collections.abc import Iterator, Mapping, Sequence
from contextlib import suppress
from pathlib import Path

from ensue.execution.terminal import BAR, terminal_file

# How `ensue.jobs.job` starts to tell of a bad input, and of a fault in the code.
_FAILURE = r"Error: |The job failed\."
_HASH = re.compile(r"-[0-9a-f]{8,}\b")


class RunningJob:
    def __init__(self, rule: str, wildcards: Mapping[str, str], logs: Sequence[str]) -> None:
        self.name = _HASH.sub("", " ".join([rule.replace("_", " "), *wildcards.values()]))
        self.bar, self._logs = "", logs
        self._bytes_read, self._is_failing = 0, False

    def new_messages(self) -> Iterator[str]:
        """Return the job's new messages, without its failure, which is shown at the end."""
        for line in self._new_lines():
            self._is_failing |= bool(re.match(_FAILURE, line))
            if line.startswith(BAR):
                self.bar = line.strip()
            elif line.strip() and not self._is_failing:
                yield line

    def end(self) -> None:
        """Another attempt starts with an empty terminal."""
        for log in self._logs[:1]:
            terminal_file(log).unlink(missing_ok=True)

    def failure(self, ending: str = "") -> str:
        """`ending` is what Snakemake knows of how the job ended."""
        texts = [Path(log).read_text("utf-8", "replace").strip() for log in self._logs if Path(log).is_file()]
        cause = next(filter(None, map(_cause, texts)), ending or "It stopped without saying why.")
        logs = f" Its log is {' and '.join(self._logs)}." if self._logs else ""
        return f"The job '{self.name}' failed.{logs}\nerror: {cause}"

    def _new_lines(self) -> list[str]:
        with suppress(FileNotFoundError, IndexError), terminal_file(self._logs[0]).open("rb") as file:
            file.seek(self._bytes_read)
            whole, end, _ = file.read().rpartition(b"\n")
            self._bytes_read += len(whole + end)
            return whole.decode("utf-8", "replace").split("\n")
        return []


def _cause(log: str) -> str:
    """Find the error in a log. Ensue's jobs date their lines, and a shell command logs only its error."""
    stamp = r"\d{4}-\d\d-\d\d \d\d:\d\d:\d\d "
    if told := re.search(rf"^{stamp}Error: (.*)", log, re.M | re.S):
        return told[1]
    if re.search(rf"^{stamp}({_FAILURE})", log, re.M):
        # The exception follows the last indented line of its traceback.
        return re.split(r'^  File ".*\n(?: .*\n)*', log, flags=re.M)[-1]
    return "" if re.match(stamp, log) else log.rpartition("\n")[2]
