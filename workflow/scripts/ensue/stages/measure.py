"""Making the heads of Ensue's own measure of coherence."""

from ensue.records.jobs import Job
from ensue.records.stages import Version, stage


@stage(
    version=Version(1),
    inputs=["texts", "tests", "checkpoint"],
    outputs=["results/measure/coherence_config.json"],
    log="logs/learn_measure.log",
    node="compute",
    resources={"mem_mb": 6000, "runtime": 240},
)
def learn_measure(job: Job) -> None:
    """Learn the coherence measure's heads from whole and damaged passages."""
    from ensue.models.coherence.heads import write_heads
    from ensue.models.coherence.learning import learn_heads
    from ensue.models.coherence.states import TextEncoder
    from ensue.models.coherence.training_text import training_passages
    from ensue.records.items import read_items
    from ensue.sources.checkpoints import checkpoint_folder

    settings = job.settings
    tests = read_items(*job.paths("tests"))
    passages, accounts = training_passages(settings["texts"], tests, settings["passages"])
    heads = learn_heads(
        passages, TextEncoder(checkpoint_folder(job.path("checkpoint")), settings["precision"])
    )
    origin = {"encoder": settings["encoder"], "texts": accounts, "apart_from": settings["apart_from"]}
    write_heads(job.output, heads, origin)
