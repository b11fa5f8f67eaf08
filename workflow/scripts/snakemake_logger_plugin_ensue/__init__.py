"""Snakemake's `--logger ensue`, which `ensue run` selects: one progress display, and then the table."""

from logging import LogRecord

from snakemake_interface_logger_plugins.base import LogHandlerBase


class LogHandler(LogHandlerBase):
    writes_to_file = has_filter = has_formatter = needs_rulegraph = False

    def __post_init__(self) -> None:
        # Every call of Snakemake imports this module, and a checkout's rules must find their own Ensue.
        from ensue.cli.display import Display

        self._display = Display() if self.writes_to_stream else None

    @property
    def writes_to_stream(self) -> bool:
        """Whoever chooses what Snakemake prints gets just that."""
        asked = self.common_settings
        return not (asked.dryrun or asked.verbose or asked.quiet or asked.printshellcmds or asked.debug_dag)

    def emit(self, record: LogRecord) -> None:
        if self._display:
            self._display.take(record)

    def close(self) -> None:
        display, self._display = self._display, None
        if display:
            display.close()
        super().close()
