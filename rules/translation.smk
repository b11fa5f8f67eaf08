from ensue.studies.data.translations import NO_TRANSLATIONS


rule translations:
    """Make every dataset under `translations`."""
    input:
        plan.translations.targets() if plan.config["translations"] else refusal(NO_TRANSLATIONS),


rule translate:
    """Translate one split of a story dataset, sentence by sentence."""
    input:
        planned_inputs("translate"),
    output:
        "results/datasets/{dataset}/{split}.jsonl",
    log:
        "logs/translate/{dataset}/{split}.log",
    wildcard_constraints:
        dataset=planned("translate", "dataset"),
    conda:
        "../envs/ensue.yaml"
    threads: planned_threads("translate")
    resources:
        **submitted("translate"),
    params:
        job=planned_job,
    script:
        "../workflow/scripts/translate.py"
