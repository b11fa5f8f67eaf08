from pathlib import Path
from typing import TYPE_CHECKING

from ensue.datasets.stories.collection import listed_stories
from ensue.jobs import job
from ensue.records.items import write_items

if TYPE_CHECKING:
    from ensue.jobs import snakemake

with job(snakemake.log[0]) as planned:
    spec = planned.settings["spec"]
    write_items(
        Path(snakemake.output[0]), listed_stories(Path(spec["path"]), spec["language"], spec["columns"])
    )
