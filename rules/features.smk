rule encode:
    """Run a frozen encoder over a dataset once, for every run that uses it."""
    input:
        data=lambda wildcards: catalogue.files_encoded_together(wildcards.dataset, wildcards.part),
        checkpoints=lambda wildcards: [checkpoint.file for checkpoint in encoder_of(wildcards).checkpoints],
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
        settings=lambda wildcards: encoder_of(wildcards).encoding,
        exact_on_cpu=lambda wildcards: EXACT_ON_CPU and encoder_of(wildcards).encoding["precision"] == "auto",
        module=lambda wildcards: encoder_of(wildcards).kind["encoder"],
        code=lambda wildcards: fingerprint("encode", encoder_of(wildcards).kind["encoder"]),
    script:
        undated("encode")


rule train_vectors:
    """Train fastText vectors from plain text."""
    input:
        lambda wildcards: catalogue.vectors[wildcards.vectors].texts,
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
        settings=lambda wildcards: dict(catalogue.vectors[wildcards.vectors].settings),
        contents=lambda wildcards: content_stamp(catalogue.vectors[wildcards.vectors].texts),
        code=fingerprint("train_vectors"),
    script:
        undated("train_vectors")


rule pick_vectors:
    """Keep the vectors of a dataset's words."""
    input:
        source=lambda wildcards: catalogue.vectors[wildcards.vectors].file,
        data=lambda wildcards: catalogue.files_of_part(wildcards.dataset, wildcards.part),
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
        contents=lambda wildcards: content_stamp([catalogue.vectors[wildcards.vectors].file]),
        code=fingerprint("pick_vectors"),
    script:
        undated("pick_vectors")
