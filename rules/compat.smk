# What Snakemake's documented features cannot do. Nothing else may know its insides.

import os
import subprocess
import sys

import snakemake
from snakemake.exceptions import WorkflowError

TESTED_WITH = "9.27"
if not snakemake.__version__.startswith(f"{TESTED_WITH}."):
    raise WorkflowError(
        f"Ensue relies on parts of Snakemake {TESTED_WITH} that other versions may change, and this is "
        f"{snakemake.__version__}. Install it with: pip install 'snakemake=={TESTED_WITH}.*'"
    )

from snakemake.io import is_callable
from snakemake.jobs import GroupJob, Reason
from snakemake.logging import logger as snakemake_logger
from snakemake.resources import GroupResources, Resource
from snakemake.script import PythonScript

from ensue.execution.lifeline import hold_lifeline
from ensue.execution.preemption import Endings
from ensue.execution.workers import Workers, can_fork
from ensue.records.jobs import Job

# A workflow is not told how it was called: by which profile, in which process, or with which targets.
PROFILE = os.getenv("ENSUE_PROFILE")
IS_MODULE = not workflow.modifier.is_main_snakefile()
IS_MAIN_PROCESS, IS_SUBMITTED = workflow.is_main_process, workflow.remote_exec
HAS_CORES = bool(workflow.resource_settings.cores)
SURVEYS = {workflow.modifier.modify_rulename(name) for name in ("fetch", "estimate", "check")}

if IS_MODULE and any(workflow.modifier.modify_path(name) != name for name in ("results/x", "resources/x")):
    raise WorkflowError("Ensue writes to results/ and resources/. Take the prefix out of the module.")

hold_lifeline()


def given_settings():
    return workflow.configfiles, workflow.config_settings.config_args


def target_files():
    """A rule stands for the files that it names."""
    files = []
    for target in workflow.dag_settings.targets or [workflow.default_target]:
        named = workflow.get_rule(target) if workflow.is_rule(target) else None
        files += [*named.input, *named.output] if named else [os.path.relpath(target)]
    return [str(file) for file in files if not is_callable(file)]


def is_forced(job):
    forced = workflow.dag_settings.forcerun
    return workflow.dag_settings.forceall or workflow.modifier.modify_rulename(job.stage) in forced


def submitted_wildcards():
    return [dict(each.wildcards_dict) for each in workflow.dag_settings.target_jobs or ()]


def set_default_target(name):
    if not IS_MODULE:
        workflow.default_target = name


def set_docstring(rule, text):
    """A rule's docstring can only be literal text, which a rule that is made in a loop cannot have."""
    getattr(rules, rule).rule.docstring = text


# A workflow cannot lower --cores, nor add to a --resources that has replaced its profile's.
def limit_cores(cores):
    if (workflow.resource_settings.cores or 0) > cores:
        workflow.register_resource("_cores", cores)


def given_gpus(default, shares):
    gpus = workflow.global_resources.get("gpu").value if "gpu" in workflow.global_resources else default
    for name in ("gpu", "gpu_shares")[: 1 + (shares > 1)] if gpus is not None else ():
        workflow.register_resource(name, gpus * shares)
    return gpus


# A resource's function cannot see the site's other resources, and --set-resources would replace it.
def _site(rule):
    settings = workflow.resource_settings
    by_rule = settings._parsed_overwrite_resources
    return (
        by_rule.get(workflow.modifier.modify_rulename(rule), {})
        if rule
        else settings._parsed_default_resources
    )


def site_resources(rule=None):
    """The functions of a rule's --set-resources, or else of --default-resources."""

    def value_of(each):
        return lambda wildcards, input, threads: each.evaluate(
            wildcards, input=input, threads=threads, attempt=1, rulename=rule, async_run=workflow.async_run
        ).value

    return {name: value_of(each) for name, each in _site(rule).items()}


def replace_site_resources(rule, resources):
    """Put Ensue's functions in the place of --set-resources, which they start from."""
    chosen = _site(rule)
    for name in chosen.keys() & resources.keys():
        chosen[name] = Resource(name, resources[name], raw=chosen[name].raw)


# A group asks for the sum of its jobs, and a limit on its time is an error. Here they take turns instead.
def within_limits(toposorted_jobs, constraints, sum_of_members=GroupResources.basic_layered, **others):
    site = {name: value({}, [], 1) for name, value in site_resources().items() if name.startswith("max_")}
    gpus = max(job.resources.get("gpu", 0) for level in toposorted_jobs for job in level)
    limits, constraints = {"gpu": gpus, "mem_mb": site.get("max_mem_mb")}, constraints.copy()
    constraints.update({name: limit for name, limit in limits.items() if limit})
    total = sum_of_members(toposorted_jobs, constraints, **others)
    if "runtime" in total and site.get("max_runtime"):
        total["runtime"] = min(total["runtime"], site["max_runtime"])
    return total


# A job's resources are worked out again once its inputs are there, but not a group's.
def reset_group(group, as_usual=GroupJob.reset_params_and_resources):
    as_usual(group)
    group._resources = None


if PROFILE == "slurm" and IS_MAIN_PROCESS:
    GroupResources.basic_layered = within_limits
    GroupJob.reset_params_and_resources = reset_group


# The SLURM plugin has no setting for a cluster that cancels pre-empted jobs.
def resubmit_preempted_jobs(plugin):
    endings = Endings()
    query_status, report_error = plugin.query_job_status, plugin.Executor.report_job_error

    async def query_settled_status(command, logger):
        states, seconds = await query_status(command, logger)
        # The command ends in the name that all jobs of this call have.
        return states and endings.settled(states, command.split()[-1]), seconds

    def report_ending(executor, submitted, *arguments, **details):
        if submitted.external_jobid in endings.preempted:
            # The job lacked neither memory nor time, so this attempt does not count.
            submitted.job.attempt -= 1
            executor.logger.warning(f"Job {submitted.external_jobid} was pre-empted. Submitting it again.")
        report_error(executor, submitted, *arguments, **details)

    plugin.query_job_status, plugin.Executor.report_job_error = query_settled_status, report_ending


if IS_MAIN_PROCESS and "snakemake_executor_plugin_slurm" in sys.modules:
    resubmit_preempted_jobs(sys.modules["snakemake_executor_plugin_slurm"])


# Under a rate limit, each finished job leaves a timer that wakes the scheduler every second for good. After a
# few hundred jobs they take a whole core. No flag turns the default limit off. One that was chosen stays.
onstart:
    limit = workflow.scheduling_settings.max_jobs_per_timespan
    if limit and (limit.max_jobs, limit.timespan) == (100, 1):
        workflow.scheduler.job_rate_limiter = None


# Snakemake prints each input of a job, and a corpus may be thousands of files. Results stay listed, for scripts.
def with_few_inputs(record, most=50):
    files = getattr(record, "input", None) or ()
    if sum(not file.startswith("results/") for file in files) > most:
        record.input = [*files[:5], f"and {len(files) - 5:,} more"]
    return True


snakemake_logger.addFilter(with_few_inputs)


# Snakemake starts a new Python for each script, and nothing but an executor of one's own can change that.
def forked_script(script, file, edit=False, as_usual=PythonScript.execute_script, workers=Workers()):
    job = script.params.get("job")
    elsewhere = script.conda_env or script.container_img or script.env_modules or script.bench_record
    if script.threads > 1 or elsewhere or not isinstance(job, Job):
        as_usual(script, file, edit)
    elif status := workers.run(file, job, {"TMPDIR": script.resources.tmpdir}):
        raise subprocess.CalledProcessError(status, job.stage)


if IS_MAIN_PROCESS and can_fork():
    PythonScript.execute_script = forked_script


snakemake_workflow = sys.modules[type(workflow).__module__]
schedules = {}


def in_plan(job):
    is_ours = job.rule.module_globals is globals() and job.output
    return planned_jobs().making(job.output[0]) if is_ours else None


class RecordedReason(Reason):
    """No setting turns off Snakemake's own judgement by dates, nor that by its metadata in a module."""

    updated_input = property(lambda self: set())
    params_changed = input_changed = code_changed = software_stack_changed = no_metadata = property(
        lambda self: False, lambda self, value: None
    )

    def __init__(self, cause):
        super().__init__()
        self.cause = cause

    def __bool__(self):
        return super().__bool__() or bool(self.cause and not self.finished)

    def __str__(self):
        return "; ".join(filter(None, [self.cause and self.cause.text, super().__str__()]))


class RecordedDAG(snakemake_workflow.DAG):
    """Lets the records in results/ decide what runs, for which Snakemake has no hook. A host's jobs are its own."""

    async def init(self, progress=False):
        if IS_MAIN_PROCESS and workflow.executor_plugin and not workflow.dryrun:
            invocation().adopt()
        # A rule cannot say that the call's other targets are not to be built.
        if surveys := {each for each in self.targetrules if each.name in SURVEYS}:
            self.targetrules, self.targetfiles = surveys, set()
        await super().init(progress)

    def reason(self, job):
        if job not in self._reason and (planned := in_plan(job)):
            self._reason[job] = RecordedReason(invocation().cause(planned))
        return super().reason(job)

    async def incomplete_files(self):
        return [file for file in await super().incomplete_files() if not planned_jobs().making(file)]

    async def check_output_mtime(self, job, outputs):
        """An archive from another time zone has dates in the future, which Snakemake takes for an error."""
        if not in_plan(job):
            await super().check_output_mtime(job, outputs)

    async def postprocess(self, **options):
        await super().postprocess(**options)
        ours = {job: planned for job in self.needrun_jobs() if (planned := in_plan(job))}
        invocation().announce(ours.values())
        is_live = not (
            workflow.dryrun or workflow.touch or workflow.remote_execution_settings.immediate_submit
        )
        if IS_MAIN_PROCESS and is_live:
            others = {job for job in self.needrun_jobs() if job not in ours}
            wanted = [*self.targetfiles, *(file for job in others for file in job.input)]
            wanted += [file for job in self.targetjobs if job.rule in self.targetrules for file in job.output]
            forced = [
                ours[job] for job in ours if self.reason(job).forced or others & self.dependencies[job].keys()
            ]
            schedules[self] = invocation().schedule(ours.values(), wanted, forced)

    @property
    def ready_jobs(self):
        ready, schedule = super().ready_jobs, schedules.get(self)
        return {job for job in ready if job.is_group() or not (schedule and schedule.is_held(in_plan(job)))}

    def register_running(self, jobs):
        """This is the last step before jobs are started or submitted, and lose their outputs."""
        members = (member for job in jobs for member in (job if job.is_group() else [job]))
        if not workflow.dryrun:
            for planned in filter(None, map(in_plan, members)):
                invocation().prepare(planned)
        super().register_running(jobs)

    async def finish(self, job, **options):
        """Snakemake reruns all that follows a job, even if its outputs came out the same."""
        for planned in filter(None, map(in_plan, job if job.is_group() else [job])):
            if workflow.touch:
                invocation().accept(planned)
            elif self in schedules:
                schedules[self].finish(planned)
        has_more = await super().finish(job, **options)
        while self in schedules and (
            spared := next(filter(None, map(self.spared_part, list(self._ready_jobs))), None)
        ):
            super().register_running({spared})
            self._len -= len(spared)
            await super().finish(spared, **options)
        return has_more

    def spared_part(self, job):
        members = set(job) if job.is_group() else {job}
        spared = {each for each in members if schedules[self].spare(in_plan(each))}
        if not spared or spared == members:
            return job if spared else None
        self._ready_jobs.remove(job)
        for part in (members - spared, spared):
            group = self.group_job_factory.new(job.groupid, part, workflow.global_resources)
            group.finalize()
            self._group.update(dict.fromkeys(part, group))
            self._ready_jobs.add(group)
        return group


snakemake_workflow.DAG = RecordedDAG
