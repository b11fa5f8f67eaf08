rule encode:
    """Run a frozen encoder over a dataset once, for every run that uses it."""
    input:
        planned_inputs("encode"),
    output:
        "results/features/{encoder}/{dataset}/{part}.npz",
    log:
        "logs/encode/{encoder}/{dataset}/{part}.log",
    wildcard_constraints:
        encoder=planned("encode", "encoder"),
    conda:
        "../envs/ensue.yaml"
    threads: planned_threads("encode")
    resources:
        **submitted("encode"),
    params:
        job=planned_job,
    script:
        "../workflow/scripts/encode.py"


rule train_vectors:
    """Train fastText vectors from plain text."""
    input:
        planned_inputs("train_vectors"),
    output:
        "results/vectors/{vectors}/trained.vec",
    log:
        "logs/train_vectors/{vectors}.log",
    wildcard_constraints:
        vectors=planned("train_vectors", "vectors"),
    conda:
        "../envs/ensue.yaml"
    resources:
        **submitted("train_vectors"),
    params:
        job=planned_job,
    script:
        "../workflow/scripts/train_vectors.py"


rule pick_vectors:
    """Keep the vectors of a dataset's words."""
    input:
        planned_inputs("pick_vectors"),
    output:
        "results/vectors/{vectors}/{dataset}/{part}.npz",
    log:
        "logs/pick_vectors/{vectors}/{dataset}/{part}.log",
    wildcard_constraints:
        vectors=planned("pick_vectors", "vectors"),
    conda:
        "../envs/ensue.yaml"
    resources:
        **submitted("pick_vectors"),
    params:
        job=planned_job,
    script:
        "../workflow/scripts/pick_vectors.py"
