def translator_of(wildcards):
    return plan.translations.translators[wildcards.dataset]


rule translations:
    """Make every dataset under `translations`."""
    input:
        lambda wildcards: plan.translations.targets(),


rule translate:
    """Translate one split of a story dataset, sentence by sentence."""
    input:
        stories=lambda wildcards: translator_of(wildcards).source.file(wildcards.split),
        checkpoint=lambda wildcards: translator_of(wildcards).checkpoint,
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
        settings=lambda wildcards: translator_of(wildcards).settings,
        code=fingerprint("translate"),
    script:
        undated("translate")
