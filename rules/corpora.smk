rule import_pairs:
    """Read one of the coherence authors' released files."""
    input:
        planned_inputs("import_pairs"),
    output:
        "results/datasets/{corpus}.{configuration}/{split}.jsonl",
    log:
        "logs/import_pairs/{corpus}.{configuration}/{split}.log",
    wildcard_constraints:
        corpus=one_of(catalogue.corpora.released),
        configuration=NAME_PATTERN,
    conda:
        "../envs/ensue.yaml"
    params:
        job=planned_job,
    script:
        "../workflow/scripts/import_pairs.py"


rule read_corpus:
    """Read a dump, talks or text into documents of clean sentences."""
    input:
        planned_inputs("read_corpus"),
    output:
        documents="results/corpora/{corpus}/documents.jsonl",
        reading="results/corpora/{corpus}/reading.json",
    log:
        "logs/read_corpus/{corpus}.log",
    wildcard_constraints:
        corpus=one_of(catalogue.corpora.raw),
    # Compute nodes may have no network.
    localrule: bool(streamed_corpora(catalogue))
    conda:
        "../envs/ensue.yaml"
    threads: lambda wildcards: 16 if raw_corpus(wildcards).selection else 1
    resources:
        mem_mb=lambda wildcards, threads: 2000 + 500 * threads,
        runtime=720,
    params:
        job=planned_job,
    script:
        "../workflow/scripts/read_corpus.py"


rule pair_passages:
    """Draw the prompts and targets of every configuration."""
    input:
        planned_inputs("pair_passages"),
    output:
        **{
            f"{each.name}/{split}": f"results/datasets/{{corpus}}.{each.name}/{split}.jsonl"
            for each in configurations(catalogue.corpora.distances)
            for split in PAIR_SPLITS
        },
    log:
        "logs/pair_passages/{corpus}.log",
    wildcard_constraints:
        corpus=one_of(catalogue.corpora.built),
    conda:
        "../envs/ensue.yaml"
    params:
        job=planned_job,
    script:
        "../workflow/scripts/pair_passages.py"


rule export_passages:
    """Write a corpus's pairs in the authors' layout, with a data card."""
    input:
        planned_inputs("export_passages"),
    output:
        card="results/{preset}{name}/dataset/README.md",
        forward=directory("results/{preset}{name}/dataset/forward"),
        backwards=directory("results/{preset}{name}/dataset/backwards"),
    log:
        "logs/export_passages/{preset}{name}.log",
    wildcard_constraints:
        preset=f"(?:{plan.preset}/)?",
        name=one_of(catalogue.corpora.by_name),
    conda:
        "../envs/ensue.yaml"
    params:
        job=planned_job,
    script:
        "../workflow/scripts/export_passages.py"
