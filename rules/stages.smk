# The rules of all other stages. They differ only in what ensue/stages/ declares, so they are made from that.

WRITTEN_OUT = ("download", "encode", "train", "predict", "score_table", "copy", "write_report")

for each in or_stop(lambda: rules_for(plan, all_jobs(plan, targets=[]))):
    if each.stage.name in WRITTEN_OUT:
        continue

    rule:
        name:
            each.name
        input:
            planned_inputs(each.stage.name),
        output:
            outputs_of(each),
        log:
            each.log,
        wildcard_constraints:
            **constraints_of(each),
        priority: each.stage.priority
        localrule: is_local(each.name, each.stage.name)
        conda:
            "../envs/ensue.yaml"
        threads: planned_threads(each.stage.name)
        resources:
            **planned_resources(each.name, each.stage.name),
        params:
            job=planned_job,
        script:
            "../workflow/scripts/run_stage.py"

    set_docstring(each.name, each.stage.function.__doc__)
