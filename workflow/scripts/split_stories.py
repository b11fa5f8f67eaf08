from pathlib import Path
from typing import TYPE_CHECKING

from ensue.datasets.stories.files import write_stories
from ensue.datasets.stories.splits import split_stories
from ensue.jobs import job
from ensue.records.files import write_json

if TYPE_CHECKING:
    from ensue.jobs import snakemake

with job(snakemake.log[0]) as planned:
    spec = planned.settings["spec"]
    source = Path(spec["path"]).expanduser()
    result = split_stories(source, spec["language"], spec["columns"], spec["split"])
    sampler = spec.get("length_matched", False), spec.get("negatives", "given")
    for split, stories in result.splits.items():
        write_stories(Path(snakemake.output[split]), stories, source, *sampler)
    write_json(Path(snakemake.output.report), result.report)
