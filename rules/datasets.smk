rule shorten_context:
    """Keep only the context sentences nearest to the candidates."""
    input:
        "results/datasets/{dataset}/{split}.jsonl",
    output:
        r"results/datasets/{dataset}.context{sentences,\d+}/{split}.jsonl",
    log:
        "logs/shorten_context/{dataset}.context{sentences}/{split}.log",
    localrule: is_local("shorten_context")
    conda:
        "../envs/ensue.yaml"
    resources:
        **quick("shorten_context"),
    params:
        job=planned_job,
    script:
        "../workflow/scripts/shorten_context.py"


rule sample_training:
    """Draw a smaller training set. Dev stays whole."""
    input:
        "results/datasets/{dataset}/{split}.jsonl",
    output:
        r"results/datasets/{dataset}.sample{size,\d+}/{split}.jsonl",
    log:
        "logs/sample_training/{dataset}.sample{size}/{split}.log",
    localrule: is_local("sample_training")
    conda:
        "../envs/ensue.yaml"
    resources:
        **quick("sample_training"),
    params:
        job=planned_job,
    script:
        "../workflow/scripts/sample_training.py"


rule check_apart:
    """List the test items that have leaked from a training set, or refuse if many have."""
    input:
        planned_inputs("check_apart"),
    output:
        "results/datasets/{dataset}/apart/{train}.json",
    log:
        "logs/check_apart/{dataset}/{train}.log",
    # Before any training.
    priority: 8
    conda:
        "../envs/ensue.yaml"
    threads: planned_threads("check_apart")
    resources:
        **submitted("check_apart"),
    params:
        job=planned_job,
    script:
        "../workflow/scripts/check_apart.py"


rule select_items:
    """Draw a smaller test set, or hold out data on which a sweep chooses."""
    input:
        planned_inputs("select_items"),
    output:
        "results/datasets/{dataset}.{selection}/{split}.jsonl",
    log:
        "logs/select_items/{dataset}.{selection}/{split}.log",
    wildcard_constraints:
        selection=r"limit\d+|fit|held",
    localrule: is_local("select_items")
    conda:
        "../envs/ensue.yaml"
    resources:
        **quick("select_items"),
    params:
        job=planned_job,
    script:
        "../workflow/scripts/select_items.py"
