from pathlib import Path
from typing import TYPE_CHECKING

from ensue.corpora.drops import TextAccount
from ensue.datasets.export.passages import export_dataset
from ensue.datasets.passages.stored_corpora import pair_stored_corpus
from ensue.jobs import job
from ensue.records.files import read_json

if TYPE_CHECKING:
    from ensue.jobs import snakemake

with job(snakemake.log[0]) as planned:
    reading = Path(snakemake.input.reading)
    record = read_json(reading)
    ids = Path(snakemake.input.ids[0]) if snakemake.input.get("ids") else None
    export_dataset(
        Path(snakemake.output.card).parent,
        pair_stored_corpus(reading.parent, planned.settings["settings"], ids),
        name=snakemake.wildcards.name,
        source=record["source"],
        licence=planned.settings["licence"],
        facts=record["facts"],
        text=TextAccount.from_json(record["text"]),
        warnings=record["warnings"],
    )
