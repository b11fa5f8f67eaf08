rule shorten_context:
    """Keep only the context sentences nearest to the candidates."""
    input:
        "results/datasets/{dataset}/{split}.jsonl",
    output:
        r"results/datasets/{dataset}.context{sentences,\d+}/{split}.jsonl",
    log:
        "logs/shorten_context/{dataset}.context{sentences}/{split}.log",
    conda:
        "../envs/ensue.yaml"
    params:
        code=fingerprint("shorten_context"),
    script:
        undated("shorten_context")


rule sample_training:
    """Draw a smaller training set. Dev stays whole."""
    input:
        "results/datasets/{dataset}/{split}.jsonl",
    output:
        r"results/datasets/{dataset}.sample{size,\d+}/{split}.jsonl",
    log:
        "logs/sample_training/{dataset}.sample{size}/{split}.log",
    conda:
        "../envs/ensue.yaml"
    params:
        code=fingerprint("sample_training"),
    script:
        undated("sample_training")


rule check_apart:
    """Refuse a test set that shares stories with a training set."""
    input:
        unpack(lambda wildcards: catalogue.leak_inputs(wildcards.train, wildcards.dataset)),
    output:
        "results/datasets/{dataset}/apart/{train}.json",
    log:
        "logs/check_apart/{dataset}/{train}.log",
    # Before any training.
    priority: 8
    conda:
        "../envs/ensue.yaml"
    params:
        code=fingerprint("check_apart"),
    script:
        undated("check_apart")
