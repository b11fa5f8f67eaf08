from typing import TYPE_CHECKING

from ensue.execution.forecast import report_trials
from ensue.jobs import logged

if TYPE_CHECKING:
    from ensue.jobs import snakemake

with logged(snakemake.log[0]):
    report_trials(*snakemake.params.checks.arguments)
