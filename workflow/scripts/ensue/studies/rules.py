"""From the declarations of the stages to their jobs and their rules."""

import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import TYPE_CHECKING

from ensue.records.jobs import Job, Jobs
from ensue.records.stages import FIGURE, TABLE, Stage, declared_stages
from ensue.studies.requests import Request, joined

if TYPE_CHECKING:
    from ensue.studies.plan import Plan

_WILDCARD = re.compile(r"\{(\w+)\}")
_WILDCARD_OR_PRESET = re.compile(r"\{\w+\}|<preset>")


@dataclass(frozen=True)
class Rule:
    """What Snakemake is told of a stage. `wildcard_values` are those of the rule's planned jobs."""

    name: str
    stage: Stage
    outputs: Sequence[str]
    # The outputs that are folders.
    folders: Sequence[str]
    log: str
    wildcard_values: Mapping[str, Sequence[str]]


def declared_request(plan: "Plan") -> Request:
    """The jobs of the stages that plan their own. Their tables and figures are built only when asked for."""
    requests = []
    for stage in declared_stages().values():
        if stage.jobs is None:
            continue
        patterns = _rule_patterns(_patterns_by_rule(stage, plan)[stage.name], plan)
        for spec in stage.jobs(plan):
            outputs = _filled(patterns, spec.wildcards)
            job = Job(stage.name, spec.wildcards, spec.inputs, outputs, spec.settings, refusal=spec.refusal)
            requests.append(_request_for(job, stage))
    return joined(requests)


def _request_for(job: Job, stage: Stage) -> Request:
    if stage.outputs not in (TABLE, FIGURE):
        return Request((job,))
    product = (job.wildcards["product"],)
    if stage.outputs == TABLE:
        return Request((job,), tables=product, on_request=product)
    return Request((job,), figures=product, on_request=product)


def rules_for(plan: "Plan", jobs: Jobs) -> list[Rule]:
    return [rule for stage in declared_stages().values() for rule in _rules_of(stage, plan, jobs)]


def _rules_of(stage: Stage, plan: "Plan", jobs: Jobs) -> list[Rule]:
    rules, without_rule = [], jobs.of_stage(stage.name)
    for name, patterns in _patterns_by_rule(stage, plan).items():
        outputs = _rule_patterns(patterns, plan)
        folders = _rule_patterns([pattern for pattern in patterns if pattern.endswith("/")], plan)
        [log] = _rule_patterns([stage.log or _usual_log(stage, patterns[0])], plan)
        wildcards = _WILDCARD.findall(outputs[0])
        own = {job: None for job in without_rule if _makes(job, outputs)}
        values = {wildcard: [job.wildcards[wildcard] for job in own] for wildcard in wildcards}
        rules.append(Rule(name, stage, outputs, folders, log, values))
        without_rule = [job for job in without_rule if job not in own]
    if without_rule:
        outputs = list(without_rule[0].outputs)
        raise ValueError(
            f"A job of the stage {stage.name} makes {outputs}, which the stage does not declare."
        )
    return rules


def _makes(job: Job, patterns: Sequence[str]) -> bool:
    has_the_wildcards = set(_WILDCARD.findall(patterns[0])) == set(job.wildcards)
    return has_the_wildcards and _filled(patterns, job.wildcards) == list(job.outputs)


def _patterns_by_rule(stage: Stage, plan: "Plan") -> Mapping[str, Sequence[str]]:
    return stage.outputs(plan) if callable(stage.outputs) else {stage.name: stage.outputs}


def _usual_log(stage: Stage, first_output: str) -> str:
    return "/".join(["logs", stage.name, *_WILDCARD_OR_PRESET.findall(first_output)]) + ".log"


def _rule_patterns(patterns: Sequence[str], plan: "Plan") -> list[str]:
    """The patterns as Snakemake takes them."""
    return [pattern.replace("<preset>", plan.preset).removesuffix("/") for pattern in patterns]


def _filled(patterns: Sequence[str], wildcards: Mapping[str, str]) -> list[str]:
    return [pattern.format_map(wildcards) for pattern in patterns]
