"""Looking for test items in the corpora that a dataset is compared with."""

from ensue.records.jobs import Job
from ensue.records.stages import TABLE, Version, stage


@stage(
    version=Version(1),
    inputs=["tests", "corpus"],
    outputs=["results/audits/contamination/{dataset}/{corpus}.json"],
    node="compute",
    resources={"mem_mb": 4000, "runtime": 720},
)
def search_corpus(job: Job) -> None:
    """Read through one corpus, and note the test items that it holds."""
    from ensue.audit.contamination.corpora import search_corpus
    from ensue.records.files import write_json

    write_json(job.output, search_corpus(job.paths("tests"), job.paths("corpus"), job.settings))


@stage(version=Version(1), inputs=["files"], outputs=TABLE)
def contamination_table(job: Job) -> None:
    """List the test items that were found in any of the corpora."""
    from ensue.reporting.contamination import write_contamination

    write_contamination(job.output, job.paths("files"), job.settings["layout"])
