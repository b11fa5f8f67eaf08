report: "../workflow/report/workflow.rst"


rule write_report:
    """Show on one page what this call asks for, and whatever else has been built."""
    input:
        planned_inputs("write_report"),
    output:
        page=report(
            f"results/{plan.preset}/report.html", caption="../workflow/report/page.rst", category="Overview"
        ),
        files=report(
            directory(f"results/{plan.preset}/report.files"),
            patterns=["{study}/{name}.csv", "{study}/{name}.png"],
            caption="../workflow/report/product.rst",
            category="{study}",
            labels={"result": "{name}"},
        ),
    log:
        f"logs/report/{plan.preset}.log",
    localrule: True
    conda:
        "../envs/ensue.yaml"
    resources:
        **LOCAL,
    params:
        job=planned_job,
    script:
        "../workflow/scripts/run_stage.py"


rule copy_report:
    """Give the selected preset's report a shorter name."""
    input:
        f"results/{plan.preset}/report.html",
    output:
        "results/report.html",
    log:
        "logs/copy/report.log",
    localrule: True
    conda:
        "../envs/ensue.yaml"
    resources:
        **LOCAL,
    shell:
        "cp -- {input:q} {output:q} 2> {log:q}"
