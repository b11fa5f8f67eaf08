"""Reporting on the trials: which failed, how long the request will take, and whether its jobs fit."""

from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from pathlib import Path
from textwrap import indent
from typing import NamedTuple

from ensue.errors import EnsueError
from ensue.records.files import read_json
from ensue.records.jobs import Job
from ensue.records.trials import Outcome, Trial, outcome_file, step_name, workload


class Allowance(NamedTuple):
    """What a cluster gives a job at its first attempt, in megabytes and minutes. None is no limit."""

    job: Job
    mem_mb: int | None = None
    runtime: int | None = None


def report_trials(
    trials: Mapping[tuple[str, str], Trial], steps: Sequence[Allowance], untried: Sequence[str] = ()
) -> None:
    outcomes = {name: Outcome(**read_json(Path(trial.file))) for name, trial in trials.items()}
    # Outcomes are deleted once read, since no file would show that the machine has changed.
    for trial in trials.values():
        for job in (trial.steps[-1], *trial.downloads):
            Path(outcome_file(job)).unlink(missing_ok=True)
    lines = [_line(*name, outcome, trials[name]) for name, outcome in sorted(outcomes.items())]
    lines += [f"not tried  {model}: its data is a translation that is still to be made" for model in untried]
    sound = [(trials[name], outcome) for name, outcome in outcomes.items() if not outcome.error]
    seconds = _seconds(sound, steps)
    misfits = list(dict.fromkeys(_misfits(sound, steps, seconds)))
    if seconds:
        total, longest = _duration(sum(seconds.values())), _duration(max(seconds.values()))
        lines.append(f"One after another, these models' jobs ({len(seconds):,}) will take up to {total}.")
        lines.append(f"The longest takes up to {longest}.")
        lines += misfits or ["All of them fit their memory and time."]
    print(*lines or ["These targets need no model."], sep="\n", flush=True)
    if failed := len(outcomes) - len(sound):
        raise EnsueError(f"{failed} of {len(outcomes)} trials failed. Each cause stands above.")


def _line(model: str, language: str, outcome: Outcome, trial: Trial) -> str:
    name = f"{model} ({language})" if language else model
    if outcome.error:
        return f"FAILED     {name}\n" + indent(f"{outcome.error}\nLog: {trial.file}.log", " " * 11)
    gpu = f", and {outcome.gpu_memory / 1000:.1f} GB on the GPU" if outcome.gpu_memory else ""
    return f"ok         {name}: {outcome.memory / 1000:.1f} GB{gpu}; {outcome.device}"


def _seconds(sound: Sequence[tuple[Trial, Outcome]], steps: Sequence[Allowance]) -> dict[Job, float]:
    """Estimate each job's seconds. If its data is still to be made, assume the size of its trial's job."""
    speeds, usual = defaultdict(list), {}
    for trial, outcome in sound:
        for job in trial.steps:
            speeds[step_name(job)].append(outcome.speeds[step_name(job)])
            usual[step_name(job)] = workload(job) or 0
    seconds = {}
    for job, *_ in steps:
        if own := speeds.get(step_name(job)):
            items = workload(job) or usual[step_name(job)]
            seconds[job] = sum(fixed + each * items for fixed, each in own) / len(own)
    return seconds


def _misfits(
    sound: Sequence[tuple[Trial, Outcome]], steps: Sequence[Allowance], seconds: Mapping[Job, float]
) -> Iterator[str]:
    """Name the jobs that need more memory or time than they get.

    A trial measures only its peak memory, which is put down to its heaviest step.
    """
    heaviest = {
        step_name(trial.heaviest): each for trial, each in sorted(sound, key=lambda pair: pair[1].memory)
    }
    late: set[str] = set()
    for job, mem_mb, runtime in sorted(steps, key=lambda each: -seconds.get(each.job, 0)):
        name, rule = step_name(job), "train_temporary" if job.is_temporary else job.stage
        if (outcome := heaviest.get(name)) and outcome.memory > (given := mem_mb or outcome.machine_memory):
            advice = f" Raise {rule}:mem_mb." if mem_mb else ""
            yield f"Does not fit: {name} needs {outcome.memory:,} MB, and gets {given:,}.{advice}"
        if runtime and seconds.get(job, 0) > 60 * runtime and name not in late:
            late.add(name)
            yield (
                f"Does not fit: {name} takes up to {_duration(seconds[job])}, and gets "
                f"{_duration(60 * runtime)}. It resumes in a later attempt, or raise {rule}:runtime."
            )


def _duration(seconds: float) -> str:
    if seconds < 120:
        return f"{seconds:.0f} seconds"
    return f"{seconds / 60:.0f} minutes" if seconds < 7200 else f"{seconds / 3600:,.1f} hours"
