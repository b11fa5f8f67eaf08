from pathlib import Path
from typing import TYPE_CHECKING

from ensue.datasets.passages.stored_corpora import pair_stored_corpus
from ensue.jobs import job
from ensue.records.items import write_items

if TYPE_CHECKING:
    from ensue.jobs import snakemake

with job(snakemake.log[0]) as planned:
    ids = Path(snakemake.input.ids[0]) if snakemake.input.get("ids") else None
    dataset = pair_stored_corpus(Path(snakemake.input.documents).parent, planned.settings["settings"], ids)
    for (configuration, split), items in dataset.items.items():
        write_items(Path(snakemake.output[f"{configuration}/{split}"]), items)
