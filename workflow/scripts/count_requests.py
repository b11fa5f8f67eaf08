from typing import TYPE_CHECKING

from ensue.jobs import job
from ensue.models.language.costs import request_costs

if TYPE_CHECKING:
    from ensue.jobs import snakemake

with job(snakemake.log[0]):
    print(request_costs(snakemake.params.prompted), flush=True)
