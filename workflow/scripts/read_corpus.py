from pathlib import Path
from typing import TYPE_CHECKING

from ensue.datasets.passages.stored_corpora import store_corpus
from ensue.jobs import job
from ensue.records.files import read_json
from ensue.sources.served_files import note_state, served_state

if TYPE_CHECKING:
    from ensue.jobs import snakemake

with job(snakemake.log[0]) as planned:
    files = snakemake.input
    source = read_json(Path(files.dump[0]))["source"] if files.dump else planned.settings["source"]
    stanza = Path(files.stanza[0]) if files.stanza else None
    folder = Path(snakemake.output.documents).parent
    earlier_ids = Path(files.kept[0]) if files.get("kept") else None
    reading, selection = planned.settings["reading"], planned.settings["selection"]
    # Taken first, so that a change during the reading shows later.
    state = served_state(source) if "://" in source else None
    store_corpus(source, reading, selection, stanza, snakemake.threads, folder, earlier_ids)
    note_state(state, folder)
