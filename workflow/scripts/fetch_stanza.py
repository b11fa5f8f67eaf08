import shutil
from pathlib import Path
from typing import TYPE_CHECKING

from ensue.corpora.segmentation.stanza_tokenizer import fetch
from ensue.jobs import job

if TYPE_CHECKING:
    from ensue.jobs import snakemake

with job(snakemake.log[0]):
    language, mirror = snakemake.wildcards.language, snakemake.params.places.mirror
    if mirror and (mirror / "stanza" / language).is_dir():
        shutil.copytree(mirror / "stanza" / language, snakemake.output[0], dirs_exist_ok=True)
    else:
        fetch(language, Path(snakemake.output[0]))
