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
        data=planned("tagged_data", "data"),
    localrule: is_local("tagged_data")
    conda:
        "../envs/ensue.yaml"
    resources:
        **quick("tagged_data"),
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
        tagger=planned("train_tagger", "tagger"),
    conda:
        "../envs/ensue.yaml"
    threads: planned_threads("train_tagger")
    resources:
        **submitted("train_tagger"),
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
        tagger=planned("tag", "tagger"),
        dataset=planned("tag", "dataset"),
    conda:
        "../envs/ensue.yaml"
    threads: planned_threads("tag")
    resources:
        **submitted("tag"),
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
    localrule: True
    conda:
        "../envs/ensue.yaml"
    resources:
        **LOCAL,
    params:
        job=planned_job,
    script:
        "../workflow/scripts/fetch_stanza_tagger.py"
