rule tagged_data:
    """Read and check a tagger's training, dev and test files."""
    input:
        planned_inputs("tagged_data"),
    output:
        train="results/tagged/{data}/train.jsonl",
        dev="results/tagged/{data}/dev.jsonl",
        test="results/tagged/{data}/test.jsonl",
    log:
        "logs/tagged_data/{data}.log",
    wildcard_constraints:
        data=one_of(plan.description.tagged_data),
    conda:
        "../envs/ensue.yaml"
    params:
        job=planned_job,
    script:
        "../workflow/scripts/tagged_data.py"


rule train_tagger:
    """Fit a part-of-speech or named-entity tagger."""
    input:
        planned_inputs("train_tagger"),
    output:
        directory("results/taggers/{tagger}/model"),
    log:
        "logs/train_tagger/{tagger}.log",
    wildcard_constraints:
        tagger=one_of(plan.description.taggers),
    conda:
        "../envs/ensue.yaml"
    threads: catalogue.preset.get("encoding_threads", 8)
    resources:
        gpu=lambda wildcards: plan.description.taggers[wildcards.tagger].job["gpu"],
        mem_mb=lambda wildcards: plan.description.taggers[wildcards.tagger].job["mem_mb"],
        runtime=120,
    params:
        job=planned_job,
    script:
        "../workflow/scripts/train_tagger.py"


rule tag:
    """Tag the tagger's test set and the stories. One job for both loads the model once."""
    input:
        planned_inputs("tag"),
    output:
        test="results/taggers/{tagger}/{dataset}/test.jsonl",
        stories="results/taggers/{tagger}/{dataset}/stories.jsonl",
    log:
        "logs/tag/{tagger}/{dataset}.log",
    wildcard_constraints:
        tagger=one_of(plan.description.taggers),
        dataset=one_of([plan.description.stories.folder]),
    conda:
        "../envs/ensue.yaml"
    threads: catalogue.preset.get("encoding_threads", 8)
    resources:
        gpu=lambda wildcards: plan.description.taggers[wildcards.tagger].job["gpu"],
        mem_mb=lambda wildcards: plan.description.taggers[wildcards.tagger].job["mem_mb"],
        runtime=60,
    params:
        job=planned_job,
    script:
        "../workflow/scripts/tag.py"


rule fetch_stanza_tagger:
    """Get Stanza's part-of-speech model for a language."""
    output:
        directory("resources/models/stanza-pos-{language}"),
    log:
        "logs/fetch_stanza_tagger/{language}.log",
    wildcard_constraints:
        language="[A-Za-z-]+",
    priority: 5
    conda:
        "../envs/ensue.yaml"
    params:
        job=planned_job,
    script:
        "../workflow/scripts/fetch_stanza_tagger.py"
