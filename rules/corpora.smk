rule import_pairs:
    """Read one of the coherence authors' released files."""
    input:
        lambda wildcards: catalogue.sources.path(
            catalogue.corpora.released[wildcards.corpus].released_file(
                wildcards.configuration, wildcards.split
            )
        ),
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
        language=lambda wildcards: catalogue.corpora.released[wildcards.corpus].language,
        code=fingerprint("import_pairs"),
    script:
        undated("import_pairs")


rule read_corpus:
    """Read a dump, talks or text into documents of clean sentences."""
    input:
        unpack(lambda wildcards: raw_corpus(wildcards).input_files()),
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
        source=lambda wildcards: raw_corpus(wildcards).source,
        reading=lambda wildcards: raw_corpus(wildcards).reading,
        selection=lambda wildcards: raw_corpus(wildcards).selection,
        contents=lambda wildcards: content_stamp(raw_corpus(wildcards).inputs),
        code=lambda wildcards: fingerprint("read_corpus", raw_corpus(wildcards).module),
    script:
        undated("read_corpus")


rule pair_passages:
    """Draw the prompts and targets of every configuration."""
    input:
        unpack(lambda wildcards: catalogue.corpora.built[wildcards.corpus].raw.stored_files()),
    output:
        **{
            f"{each.name}/{split}": f"results/datasets/{{corpus}}.{each.name}/{split}.jsonl"
            for each in configurations(catalogue.corpora.distances)
            for split in SPLITS
        },
    log:
        "logs/pair_passages/{corpus}.log",
    wildcard_constraints:
        corpus=one_of(catalogue.corpora.built),
    conda:
        "../envs/ensue.yaml"
    params:
        settings=lambda wildcards: catalogue.corpora.built[wildcards.corpus].settings,
        code=fingerprint("pair_passages"),
    script:
        undated("pair_passages")


rule export_passages:
    """Write a corpus's pairs in the authors' layout, with a data card."""
    input:
        unpack(lambda wildcards: exported_corpus(wildcards).raw.stored_files()),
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
        settings=lambda wildcards: exported_corpus(wildcards).settings,
        licence=lambda wildcards: exported_corpus(wildcards).licence,
        code=fingerprint("export_passages"),
    script:
        undated("export_passages")
