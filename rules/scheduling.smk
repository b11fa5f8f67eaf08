# Under a rate limit, each finished job leaves Snakemake a timer that wakes its scheduler every second for
# good. After a few hundred jobs they take a whole core. A limit other than Snakemake's default stays.
rate_limit = getattr(workflow.scheduling_settings, "max_jobs_per_timespan", None)
if rate_limit and (rate_limit.max_jobs, rate_limit.timespan) == (100, 1):
    workflow.scheduling_settings.max_jobs_per_timespan = None
