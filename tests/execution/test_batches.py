from dataclasses import replace
from graphlib import TopologicalSorter
from pathlib import Path

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

import in_process
from ensue.datasets import derived
from ensue.errors import EnsueError
from ensue.execution.adoption import Records
from ensue.execution.batches import LARGEST_BATCH, Batches
from ensue.execution.staleness import Staleness
from ensue.records.jobs import Context, Job, Jobs
from ensue.scoring import load_run
from in_process import build, jobs_of
from toys import ROOT

STORIES = str(ROOT / "resources/demo/stories/en/train.csv")


def study(models, datasets=1, **more):
    stories = {f"set{at}": {"path": STORIES, "language": "en", "models": models} for at in range(datasets)}
    return {"stories": stories, **more}


def batched(jobs, targets, is_unbuilt=lambda job: True, cores=1):
    """The batches, and the jobs that Snakemake would see."""
    needed = jobs.behind(targets)
    batches = Batches(jobs, needed, is_unbuilt, cores)
    return batches, [job for job in needed if batches.last_of(job) is job]


def run_batch(*steps):
    *earlier, last = steps
    in_process.run(replace(last.resolved(), context=Context(earlier_steps=earlier)), {})


@st.composite
def graphs(draw):
    jobs = []
    for at in range(draw(st.integers(1, 25))):
        read = draw(st.sets(st.integers(0, at - 1), max_size=3)) if at else ()
        is_trivial = not read and draw(st.booleans())
        batch = draw(st.sampled_from(["", "a", "a", "b"]))
        inputs = {"test": [f"file{each}" for each in read]}
        jobs.append(
            Job("predict", {"at": str(at)}, inputs, [f"file{at}"], batch=batch, is_trivial=is_trivial)
        )
    return jobs, set(draw(st.sets(st.sampled_from(jobs), max_size=3)))


@given(graphs())
def test_every_job_is_done_after_its_inputs_and_a_built_one_stays_alone(graph):
    planned, built = graph
    jobs = Jobs(planned)
    batches, seen = batched(jobs, [job.outputs[0] for job in planned], lambda job: job not in built)
    assert all(batches.steps(job) == [job] and job in seen for job in built)
    waits = {job: [batches.last_of(jobs.making(file)) for file in batches.input_files(job)] for job in seen}
    done = set()
    for job in TopologicalSorter(waits).static_order():
        for step in batches.steps(job):
            assert done.issuperset(jobs.producers(step))
            done.add(step)
    assert done == set(planned)


def test_a_large_study_has_few_jobs_but_enough_for_every_core(elsewhere):
    models = {f"model{at}": f"someone/model{at}" for at in range(3)}
    config = study([*models], datasets=10, preset="demo") | {"models": models}
    targets = [f"results/set{at}/table.csv" for at in range(10)]
    jobs = jobs_of(config, targets)
    batches, seen = batched(jobs, targets, cores=2)
    assert len(seen) < len(jobs.behind(targets)) / 5
    assert max(len(batches.steps(job)) for job in seen) == LARGEST_BATCH
    _, on_many_cores = batched(jobs, targets, cores=64)
    assert sum(job.stage == "encode" for job in on_many_cores) >= 64


def test_a_model_that_learns_nothing_has_no_training_job_and_its_run_loads(elsewhere):
    config, targets = study(["ngram"]), ["results/set0/table.csv"]
    jobs = jobs_of(config, targets)
    batches, seen = batched(jobs, targets, cores=None)
    assert "train" not in {job.stage for job in seen}
    for job in seen:
        run_batch(*batches.steps(job))
    assert build(config, *targets) == []
    [model] = Path("results/runs").glob("ngram-*/untrained/*/model")
    shared, unrelated = load_run(model).score(["The cat sat."], ["The cat left.", "Rain fell."])
    assert shared > unrelated
    _, seen = batched(jobs, [str(model)])
    assert [job.stage for job in seen] == ["train"]


def test_a_batch_loads_its_encoder_once_and_gives_the_same_features(elsewhere, tiny_bert, monkeypatch):
    from ensue.models.encoders import frozen

    config = study(["tiny"]) | {"models": {"tiny": {"kind": "frozen", "checkpoint": str(tiny_bert)}}}
    jobs = jobs_of(config)
    encodings = [job for job in jobs.behind(["results/set0/table.csv"]) if job.stage == "encode"][:3]
    build(config, *(job.outputs[0] for job in encodings))
    alone = [dict(np.load(job.output)) for job in encodings]
    for job in encodings:
        job.output.unlink()
    loads = []
    monkeypatch.setattr(frozen, "ENCODER", lambda *given: loads.append(1) or frozen.FrozenEncoder(*given))
    run_batch(*encodings)
    assert len(loads) == 1
    for job, expected in zip(encodings, alone, strict=True):
        np.testing.assert_equal(dict(np.load(job.output)), expected)
        assert Staleness(jobs).cause(job) is None
    assert len({Records().of(job.outputs[0]).environment["auto_precision"] for job in encodings}) == 1


def test_a_failed_batch_keeps_its_finished_steps_and_goes_on_from_there(elsewhere, monkeypatch, capsys):
    config = study(["ngram"])
    jobs = jobs_of(config)
    first, second, last = [job for job in jobs.of_stage("shorten_context") if "set0" in job.outputs[0]][:3]
    build(config, *first.input_files, *second.input_files, *last.input_files)
    shorten = derived.shorten_split

    def fail_second(items, sentences, output):
        shorten(items, sentences, output)
        if output == second.output:
            raise EnsueError("No room.")

    with monkeypatch.context() as patch, pytest.raises(SystemExit):
        patch.setattr(derived, "shorten_split", fail_second)
        run_batch(first, second, last)
    assert [job.output.exists() for job in (first, second, last)] == [True, False, False]
    assert f"Could not make {second.output}." in capsys.readouterr().err
    made = first.output.stat().st_ino
    run_batch(first, second, last)
    assert first.output.stat().st_ino == made
    assert not any(map(Staleness(jobs).cause, (first, second, last)))
