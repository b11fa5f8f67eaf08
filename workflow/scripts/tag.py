from pathlib import Path
from typing import TYPE_CHECKING

from ensue.jobs import job, paths
from ensue.models.tagging.runs import load_tagger, tag_stories, tag_test_set

if TYPE_CHECKING:
    from ensue.jobs import snakemake

with job(snakemake.log[0]) as planned:
    files, output = snakemake.input, snakemake.output
    tagger = load_tagger(Path(files.model), planned.settings["settings"], paths(files.checkpoint))
    tag_test_set(tagger, Path(files.test), Path(output.test))
    tag_stories(tagger, paths(files.stories), Path(output.stories))
