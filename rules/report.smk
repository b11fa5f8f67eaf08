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
    # On a cluster, a job of its own would not know what else the call asked for.
    localrule: True
    conda:
        "../envs/ensue.yaml"
    resources:
        **LOCAL,
    params:
        job=planned_job,
    script:
        "../workflow/scripts/write_report.py"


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


rule cite:
    """Write BibTeX for the data and the models behind a table."""
    output:
        "results/{name}.bib",
    log:
        "logs/cite/{name}.log",
    wildcard_constraints:
        name=one_of(name for table in plan.tables for name in names_of(plan, table)),
    localrule: True
    conda:
        "../envs/ensue.yaml"
    resources:
        **LOCAL,
    params:
        job=planned_job,
    script:
        "../workflow/scripts/cite.py"


rule write_bundle:
    """Pack your own tables with all that someone else needs to rebuild them."""
    input:
        planned_inputs("write_bundle"),
    output:
        BUNDLE,
    log:
        "logs/write_bundle.log",
    localrule: True
    conda:
        "../envs/ensue.yaml"
    resources:
        **LOCAL,
    params:
        job=planned_job,
    script:
        "../workflow/scripts/write_bundle.py"
