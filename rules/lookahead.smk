# The jobs that a request stands for, found without running any.

from concurrent.futures import ThreadPoolExecutor
from functools import cache

from snakemake.io import is_flagged

from ensue.studies.estimate import PlannedJob, estimate, fetched_files

LOOKING_AHEAD = {workflow.modifier.modify_rulename(name) for name in ("fetch", "estimate")}


@cache
def requested_jobs():
    """Those of the other targets on the command line, which this call then does not build, or else all."""
    main = workflow.dag
    names = {each.name for each in main.targetrules}
    targets, files = {each for each in main.targetrules if each.name not in LOOKING_AHEAD}, main.targetfiles
    if names & LOOKING_AHEAD and (targets or files):
        print("The other targets only say what to look at. This call does not build them.", file=sys.stderr)
        main.targetfiles = set()
        main.untilrules.update(names & LOOKING_AHEAD)
    else:
        targets, files = set(), set(plan.targets())
    dag = type(main)(workflow, workflow.rules, files, targets, forcerules=main.forcerules, ignore_incomplete=True)
    # Snakemake calls this from inside its own event loop, and a thread can have only one.
    with ThreadPoolExecutor(1) as thread:
        return thread.submit(jobs_of, dag).result()


def jobs_of(dag):
    workflow.async_run(dag.init())
    return [planned(job, dag.needrun(job)) for job in dag.jobs if job.output]


def planned(job, is_due):
    asked = job.resources if is_due else {}
    folders = [file for file in job.output if is_flagged(file, "directory")]
    return PlannedJob(
        list(map(str, job.input)),
        list(map(str, job.output)),
        is_due,
        on_gpu=bool(asked.get("gpu") or "gpu" in asked.get("gres", "")),
        keeps_folder=any(not is_flagged(folder, "temp") for folder in folders),
        writes_folder=bool(folders),
        submission=job.wildcards.run if job.group == "run" else "",
    )


def files_to_fetch(wildcards):
    return fetched_files(requested_jobs(), catalogue)


def models_to_fetch(wildcards):
    return sorted({each.file for each in catalogue.checkpoints().values()} & set(files_to_fetch(wildcards)))


@cache
def print_estimate():
    """Printed while Snakemake plans, so that it needs no environment and shows in a dry run too."""
    print(estimate(requested_jobs(), catalogue), flush=True)
    return []
