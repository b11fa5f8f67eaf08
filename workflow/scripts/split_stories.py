from pathlib import Path
from typing import TYPE_CHECKING

from ensue.datasets.split_files import write_split_file
from ensue.datasets.stories.files import write_stories
from ensue.datasets.stories.splits import split_stories
from ensue.jobs import job
from ensue.records.files import write_json

if TYPE_CHECKING:
    from ensue.jobs import snakemake

with job(snakemake.log[0]) as planned:
    spec = planned.settings["spec"]
    source = Path(spec["path"]).expanduser()
    frozen = {"ids": snakemake.input.ids[0]} if snakemake.input.ids else {}
    result = split_stories(source, spec["language"], spec["columns"], {**spec["split"], **frozen})
    sampler = spec.get("length_matched", False), spec.get("negatives", "given")
    for split, stories in result.splits.items():
        write_stories(Path(snakemake.output[split]), stories, source, *sampler)
    report = Path(snakemake.output.report)
    write_split_file(report.with_name("split.csv"), result.rows)
    write_json(report, result.report)
