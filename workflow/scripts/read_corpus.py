from pathlib import Path
from typing import TYPE_CHECKING

from ensue.datasets.passages.stored_corpora import store_corpus
from ensue.jobs import job
from ensue.records.files import read_json

if TYPE_CHECKING:
    from ensue.jobs import snakemake

with job(snakemake.log[0]) as planned:
    files = snakemake.input
    source = read_json(Path(files.dump[0]))["source"] if files.dump else planned.settings["source"]
    stanza = Path(files.stanza[0]) if files.stanza else None
    folder = Path(snakemake.output.documents).parent
    store_corpus(
        source, planned.settings["reading"], planned.settings["selection"], stanza, snakemake.threads, folder
    )
