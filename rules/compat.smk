# What Snakemake's documented features cannot do.

import sys

from snakemake.jobs import Reason

from ensue.execution.request import Request
from ensue.execution.fingerprint import fingerprint

snakemake_workflow = sys.modules[type(workflow).__module__]
request = cache(lambda: Request(planned_jobs(), is_judge=workflow.is_main_process))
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
    """Lets the records in results/ decide what runs. The jobs of a module's host are left to Snakemake."""

    async def init(self, progress=False):
        if workflow.is_main_process and workflow.executor_plugin and not workflow.dryrun:
            request().adopt()
        await super().init(progress)

    def reason(self, job):
        if job not in self._reason and (planned := in_plan(job)):
            self._reason[job] = RecordedReason(request().cause(planned))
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
        request().announce(ours.values())
        is_live = not (workflow.dryrun or workflow.touch or workflow.remote_execution_settings.immediate_submit)
        if workflow.is_main_process and is_live:
            others = {job for job in self.needrun_jobs() if job not in ours}
            wanted = [*self.targetfiles, *(file for job in others for file in job.input)]
            wanted += [file for job in self.targetjobs if job.rule in self.targetrules for file in job.output]
            forced = [ours[job] for job in ours if self.reason(job).forced or others & self.dependencies[job].keys()]
            schedules[self] = request().schedule(ours.values(), wanted, forced)

    @property
    def ready_jobs(self):
        ready, schedule = super().ready_jobs, schedules.get(self)
        return {job for job in ready if job.is_group() or not (schedule and schedule.is_held(in_plan(job)))}

    async def finish(self, job, **options):
        """Snakemake reruns all that follows a job, even if its outputs came out the same."""
        for planned in filter(None, map(in_plan, job if job.is_group() else [job])):
            if workflow.touch:
                request().accept(planned)
            elif self in schedules:
                schedules[self].finish(planned)
        has_more = await super().finish(job, **options)
        while self in schedules and (spared := next(filter(None, map(self.spared_part, list(self._ready_jobs))), None)):
            self.register_running({spared})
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


# Released names, for a module's host and for rules that users have added.
def mark_unfinished_as_outdated():
    """A failed job leaves no record, so there is nothing left to mark."""


def undated(script):
    return f"{SCRIPTS}/{script}.py"
