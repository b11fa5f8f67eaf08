translators = plan.translations.translators


rule translations:
    """Make every dataset under `translations`."""
    input:
        lambda wildcards: plan.translations.targets(),


rule translate:
    """Translate one split of a story dataset, sentence by sentence."""
    input:
        planned_inputs("translate"),
    output:
        "results/datasets/{dataset}/{split}.jsonl",
    log:
        "logs/translate/{dataset}/{split}.log",
    wildcard_constraints:
        dataset=one_of(plan.translations.translators),
    conda:
        "../envs/ensue.yaml"
    threads: catalogue.preset.get("encoding_threads", 8)
    resources:
        gpu=plan.translations.gpus,
        mem_mb=12000,
        runtime=240,
    params:
        job=planned_job,
    script:
        "../workflow/scripts/translate.py"
