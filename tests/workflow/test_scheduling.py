import pytest

pytestmark = pytest.mark.slow


def test_the_scheduler_keeps_no_timers_unless_a_rate_was_chosen(project):
    with (project / "Snakefile").open("a") as file:
        file.write('\nonsuccess:\n    print("limited:", bool(workflow.scheduler.job_rate_limiter))\n')
    target = "results/datasets/demo-id/{}.jsonl"
    assert "limited: False" in project.run(target.format("dev"), "--config", "preset=demo")
    chosen = ["--max-jobs-per-timespan", "5/1s", "--config", "preset=demo"]
    assert "limited: True" in project.run(target.format("test"), *chosen)
