"""The steps of `fetch`, `estimate` and `check`. They make no result, so they are no stages."""

from pathlib import Path
from typing import TYPE_CHECKING

from ensue.jobs import logged

if TYPE_CHECKING:
    from ensue.jobs import snakemake

params = snakemake.params
with logged(snakemake.log[0]):
    match params.step:
        case "restore_models":
            from ensue.sources.checkpoints import checkpoint_folder

            # This downloads a model again if it has left Hugging Face's cache since it was recorded.
            for record in params.models:
                checkpoint_folder(Path(record))
        case "count_requests":
            from ensue.models.language.costs import request_costs

            print(request_costs(params.prompted), flush=True)
        case "try_download":
            from ensue.execution.trials import try_download

            try_download(params.download, params.download.context.mirror)
        case "try_model":
            from ensue.execution.trials import try_model

            try_model(params.trial, dict(snakemake.resources.items()))
        case "report_trials":
            from ensue.execution.forecast import report_trials

            report_trials(params.checks.trials, params.checks.allowances, params.checks.untried)
