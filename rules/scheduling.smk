# Under a rate limit, each finished job leaves Snakemake a timer that wakes its scheduler every second for
# good. After a few hundred jobs they take a whole core. A limit other than Snakemake's default stays.
onstart:
    limit = workflow.scheduling_settings.max_jobs_per_timespan
    if limit and (limit.max_jobs, limit.timespan) == (100, 1):
        workflow.scheduler.job_rate_limiter = None
