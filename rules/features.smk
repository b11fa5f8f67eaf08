rule encode:
    """Run a frozen encoder over a dataset once, for every run that uses it."""
    input:
        planned_inputs("encode"),
    output:
        "results/features/{encoder}/{dataset}/{part}.npz",
    log:
        "logs/encode/{encoder}/{dataset}/{part}.log",
    wildcard_constraints:
        encoder=one_of(catalogue.encoders()),
    conda:
        "../envs/ensue.yaml"
    threads: catalogue.preset.get("encoding_threads", 8)
    resources:
        gpu=int(plan.preset == "paper" or PROFILE == "gpu"),
        mem_mb=lambda wildcards: encoding_mem_mb(encoder_of(wildcards), download_sizes),
        runtime=120,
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
        vectors=one_of(name for name, vectors in catalogue.vectors.items() if vectors.texts),
    conda:
        "../envs/ensue.yaml"
    resources:
        mem_mb=4000,
        runtime=600,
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
        vectors=one_of(catalogue.vectors),
    conda:
        "../envs/ensue.yaml"
    resources:
        # A .vec is streamed, but fastText loads a .bin whole.
        mem_mb=lambda wildcards, input: 1000 + input.size_mb * input.source.endswith(".bin"),
        runtime=60,
    params:
        job=planned_job,
    script:
        "../workflow/scripts/pick_vectors.py"
