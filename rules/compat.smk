# What Snakemake's documented features cannot do. No other file may use its internals.
# docs/development.md lists each part, and tests/workflow/test_compat.py what they rely on.

import os
import subprocess
import sys
from functools import cache

import snakemake
from snakemake.exceptions import MissingRuleException, WorkflowError

TESTED_WITH = "9.27"
if not snakemake.__version__.startswith(f"{TESTED_WITH}."):
    raise WorkflowError(
        f"Ensue relies on parts of Snakemake {TESTED_WITH} that other versions may change, and this is "
        f"{snakemake.__version__}. Install it with: pip install 'snakemake=={TESTED_WITH}.*'"
    )

from snakemake.io import is_callable
from snakemake.jobs import GroupJob, Job as SnakemakeJob, Reason
from snakemake.logging import logger as snakemake_logger
from snakemake.persistence import PersistenceBase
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
    """The files that were asked for. A rule among the targets counts as its inputs and outputs."""
    files = []
    for target in workflow.dag_settings.targets or [workflow.default_target]:
        if workflow.is_rule(target):
            files += [*workflow.get_rule(target).input, *workflow.get_rule(target).output]
        else:
            files.append(os.path.relpath(target))
    return [str(file) for file in files if not is_callable(file)]


def is_forced(job):
    forced = workflow.dag_settings.forcerun
    return workflow.dag_settings.forceall or workflow.modifier.modify_rulename(job.stage) in forced


@cache
def may_batch():
    """Whether this call builds its targets, or would, on this machine and with no rule singled out."""
    chosen = workflow.dag_settings
    is_partial = chosen.until or chosen.omit_from or chosen.batch or chosen.allowed_rules
    is_building = IS_MAIN_PROCESS and workflow.executor_plugin and not workflow.touch
    return bool(is_building and workflow.local_exec and not is_partial)


def only_surveys():
    return not SURVEYS.isdisjoint(workflow.dag_settings.targets)


def keeps_going():
    """A call that runs no jobs, such as --delete-all-output or --dag, has no such setting."""
    return bool(workflow.execution_settings and workflow.execution_settings.keep_going)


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
    """The machine's number of GPUs, if it is known. Snakemake is told to run `shares` jobs on each."""
    gpus = workflow.global_resources.get("gpu").value if "gpu" in workflow.global_resources else default
    if gpus is None:
        return None
    workflow.register_resource("gpu", gpus * shares)
    if shares > 1:
        workflow.register_resource("gpu_shares", gpus * shares)
    return gpus


# A resource's function cannot see the site's other resources, and --set-resources would replace it.
def _site(rule_name):
    settings = workflow.resource_settings
    if rule_name is None:
        return settings._parsed_default_resources
    return settings._parsed_overwrite_resources.get(workflow.modifier.modify_rulename(rule_name), {})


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


# Snakemake adds up the resources of a group's jobs, and fails if their time exceeds a limit. Here the jobs
# take turns within the site's limits, and the time is capped.
def within_limits(toposorted_jobs, constraints, sum_of_members=GroupResources.basic_layered, **others):
    site = {name: value({}, [], 1) for name, value in site_resources().items() if name.startswith("max_")}
    gpus = max(job.resources.get("gpu", 0) for level in toposorted_jobs for job in level)
    limits, constraints = {"gpu": gpus, "mem_mb": site.get("max_mem_mb")}, constraints.copy()
    constraints.update({name: limit for name, limit in limits.items() if limit})
    total = sum_of_members(toposorted_jobs, constraints, **others)
    if "runtime" in total and site.get("max_runtime"):
        total["runtime"] = min(total["runtime"], site["max_runtime"])
    return total


# Snakemake works out a job's resources again once its inputs are there. This does the same for a group.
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


# Snakemake prints each input of a job, and a corpus may be thousands of files. Inputs under results/ do not
# count towards the limit, as users' scripts may read them from the output.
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
        return
    status = workers.run(file, job, {"TMPDIR": script.resources.tmpdir})
    if status != 0:
        raise subprocess.CalledProcessError(status, job.stage)


if IS_MAIN_PROCESS and can_fork():
    PythonScript.execute_script = forked_script


snakemake_workflow = sys.modules[type(workflow).__module__]
schedules = {}


def in_plan(job):
    """Ensue's planned job for a job of Snakemake's. There is none for a host workflow's job, or for a target."""
    is_ours = job.rule.module_globals is globals() and job.output
    return planned_jobs().making(job.output[0]) if is_ours else None


class RecordedReason(Reason):
    """Replaces Snakemake's reasons to rerun a job by Ensue's `cause`.

    No setting turns off the comparison of dates, and a module cannot set --rerun-triggers.
    """

    updated_input = property(lambda self: set())
    params_changed = input_changed = code_changed = software_stack_changed = no_metadata = property(
        lambda self: False, lambda self, value: None
    )

    def __init__(self, cause, earlier_steps):
        super().__init__()
        self.cause, self.earlier_steps = cause, earlier_steps

    def __bool__(self):
        return super().__bool__() or bool(self.cause and not self.finished)

    def __str__(self):
        others = ", ".join(step.outputs[0] for step in self.earlier_steps)
        parts = [self.cause and self.cause.text, others and f"It also makes: {others}", super().__str__()]
        return "; ".join(filter(None, parts))


def count_as_present(files):
    """Have a dry run leave out the jobs whose outputs a real run would take over from a renamed model."""
    as_usual = SnakemakeJob.missing_output

    def missing_output(job, requested):
        return as_usual(job, [file for file in requested if file not in files])

    SnakemakeJob.missing_output = missing_output


# Snakemake refuses a second call that would write the files of one that is under way. It knows only the
# outputs of each batch's last step.
def locked_outputs(persistence, as_usual=PersistenceBase.all_outputfiles):
    planned = filter(None, map(in_plan, persistence.dag.needrun_jobs()))
    steps = (step for job in planned for step in batches().earlier_steps(job))
    return [*as_usual(persistence), *(file for step in steps for file in step.outputs)]


PersistenceBase.all_outputfiles = locked_outputs


def members_of(job):
    return list(job) if job.is_group() else [job]


class RecordedDAG(snakemake_workflow.DAG):
    """Lets the records in results/ decide which of Ensue's jobs run. A host workflow's jobs are left alone."""

    async def init(self, progress=False):
        if IS_MAIN_PROCESS and workflow.executor_plugin and not workflow.dryrun:
            invocation().take_over_results()
        elif IS_MAIN_PROCESS:
            invocation().assume_taken_over()
            if invocation().assumed_files:
                count_as_present(invocation().assumed_files)
        # `estimate` and the like only look at the other targets. A rule has no way to say that.
        if surveys := {each for each in self.targetrules if each.name in SURVEYS}:
            self.targetrules, self.targetfiles = surveys, set()
        await super().init(progress)
        # Snakemake would open the same script again for each job, only to see that it is there.
        for processor in self.dag_processors:
            processor.processed_jobs.update(filter(in_plan, self.jobs))

    async def file2jobs(self, file, wildcards_dict=None):
        """A rule cannot say that its job is left out, or that another job makes its file as a step."""
        planned = planned_jobs().making(file)
        if planned is None or not (planned.batch or planned.is_trivial):
            return await super().file2jobs(file, wildcards_dict)
        if file not in self.targetfiles and self.is_settled(planned):
            raise MissingRuleException(file)
        return await super().file2jobs(batches().last_of(planned).outputs[0])

    def is_settled(self, planned):
        """Snakemake takes such a job's file as given, and so spends no time on all that lies behind it."""
        if not may_batch() or self.forcerules or self.forcefiles:
            return False
        return invocation().is_settled(planned, self.output_index.match_producers)

    def reason(self, job):
        if job not in self._reason and (planned := in_plan(job)):
            self._reason[job] = RecordedReason(invocation().cause(planned), batches().earlier_steps(planned))
        return super().reason(job)

    async def incomplete_files(self):
        """The records already show which of Ensue's files a killed job has left unfinished."""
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
            steps = [step for planned in ours.values() for step in batches().steps(planned)]
            schedules[self] = invocation().schedule(steps, wanted, forced)

    @property
    def ready_jobs(self):
        ready = super().ready_jobs
        if self not in schedules:
            return set(ready)
        return {job for job in ready if job.is_group() or not schedules[self].must_wait(in_plan(job))}

    def register_running(self, jobs):
        """This is the last step before jobs are started or submitted, and lose their outputs."""
        members = (member for job in jobs for member in members_of(job))
        if not workflow.dryrun:
            for planned in filter(None, map(in_plan, members)):
                invocation().prepare(planned)
        super().register_running(jobs)

    async def finish(self, job, **options):
        """Snakemake reruns all that follows a job. This skips those whose inputs came out the same."""
        for planned in filter(None, map(in_plan, members_of(job))):
            if workflow.touch:
                invocation().accept(planned)
            elif self in schedules:
                for step in batches().steps(planned):
                    schedules[self].finish(step)
        has_more = await super().finish(job, **options)
        while skipped := self.next_to_skip():
            super().register_running({skipped})
            self._len -= len(skipped)
            await super().finish(skipped, **options)
        return has_more

    def next_to_skip(self):
        """A ready job that need not run, if there is one. A group of which only a part must run is split."""
        if self not in schedules:
            return None
        for job in list(self._ready_jobs):
            members = set(members_of(job))
            skipped = {member for member in members if schedules[self].skip(in_plan(member))}
            if skipped == members:
                return job
            if skipped:
                self._ready_jobs.remove(job)
                self.add_ready_group(job.groupid, members - skipped)
                return self.add_ready_group(job.groupid, skipped)
        return None

    def add_ready_group(self, name, members):
        group = self.group_job_factory.new(name, members, workflow.global_resources)
        group.finalize()
        self._group.update(dict.fromkeys(members, group))
        self._ready_jobs.add(group)
        return group


snakemake_workflow.DAG = RecordedDAG
