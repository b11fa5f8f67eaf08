"""Writing endings for stories, and measuring them."""

from importlib import import_module
from typing import TYPE_CHECKING

from ensue.records.jobs import Job
from ensue.records.stages import FIGURE, TABLE, Version, stage
from ensue.stages.reasons import GATED, INTERVALS, LATEX, WORDS

if TYPE_CHECKING:
    from ensue.studies.plan import Plan


@stage(version=Version(1), inputs=["stories", "held_out"], outputs=["results/generators/data/{name}.jsonl"])
def read_rocstories(job: Job) -> None:
    """Draw the English generator's training stories, without any that it is checked or tested on."""
    from ensue.datasets.stories.rocstories import draw_stories

    draw_stories(job.path("stories"), job.paths("held_out"), job.settings["spec"], job.output)


@stage(
    version=Version(1),
    inputs=["start", "train", "dev"],
    outputs=["results/generators/{run}/model/"],
    node="compute",
)
def train_generator(job: Job) -> None:
    """Fine-tune a pretrained model, or an earlier run, to write a story's ending."""
    from ensue.models.generation.generator import train_generator

    start, train, dev = job.path("start"), job.path("train"), job.paths("dev")
    train_generator(job.output, start, train, dev, job.settings["settings"], job.code, job.context.gpus)


def _endings_by_decoding(plan: "Plan") -> dict[str, list[str]]:
    folder = f"endings-{plan.generation.settings.digest('decoding')}"
    return {"write_endings": [f"results/generators/{{run}}/{folder}/{{dataset}}.jsonl"]}


@stage(version=Version(1), inputs=["model", "test", "checks"], outputs=_endings_by_decoding, node="compute")
def write_endings(job: Job) -> None:
    """Write an ending for each test story."""
    from ensue.datasets.leaks import refuse_leaks
    from ensue.models.generation.generator import write_endings

    refuse_leaks(job.paths("checks"))
    write_endings(job.path("model"), job.path("test"), job.settings["decoding"], job.code, job.output)


@stage(
    version=Version(2, WORDS),
    inputs=["files"],
    outputs=[
        "results/generators/scores/<preset>/{comparison}.jsonl",
        "results/generators/scores/<preset>/{comparison}.json",
    ],
    node="compute",
    resources={"mem_mb": 6000, "runtime": 60},
)
def measure_endings(job: Job) -> None:
    """Score each system's and each baseline's ending of each test story."""
    from ensue.models.generation.measuring import measure_endings

    scores, metrics = job.output_paths
    measure_endings(job.settings["comparison"], scores, metrics)


@stage(version=Version(1), inputs=["stories", "endings"], outputs=["results/datasets/{dataset}/test.jsonl"])
def continue_stories(job: Job) -> None:
    """Join each test story's premise with each written ending, for a judge to score."""
    from ensue.datasets.stories.continued import write_continued

    write_continued(job.path("stories"), job.settings["endings"], job.output)


@stage(
    version=Version(6, f"{GATED}, {INTERVALS}, and {LATEX}"),
    inputs=["files"],
    outputs=lambda plan: {"generation_table": TABLE, "generation_figure": FIGURE},
)
def show_endings(job: Job) -> None:
    """Sum the endings' scores or faults, or show some endings."""
    layout = job.settings["layout"]
    import_module(layout["module"]).write(job.output, layout)
