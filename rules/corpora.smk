rule import_pairs:
    """Read one of the coherence authors' released files."""
    input:
        planned_inputs("import_pairs"),
    output:
        "results/datasets/{corpus}.{configuration}/{split}.jsonl",
    log:
        "logs/import_pairs/{corpus}.{configuration}/{split}.log",
    wildcard_constraints:
        corpus=planned("import_pairs", "corpus"),
        configuration=NAME_PATTERN,
    localrule: is_local("import_pairs")
    conda:
        "../envs/ensue.yaml"
    resources:
        **quick("import_pairs"),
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
        corpus=planned("read_corpus", "corpus"),
    localrule: IS_READ_LOCALLY
    conda:
        "../envs/ensue.yaml"
    threads: planned_threads("read_corpus")
    resources:
        **(LOCAL if IS_READ_LOCALLY else submitted("read_corpus")),
    params:
        job=planned_job,
    script:
        "../workflow/scripts/read_corpus.py"


# A rule's outputs are fixed, so corpora with other distances need a rule of their own.
OWN_DISTANCES = [corpus.settings["distances"] for corpus in catalogue.corpora.built.values()]

for number, distances in enumerate(dict.fromkeys([catalogue.corpora.distances, *OWN_DISTANCES])):

    rule:
        """Draw the prompts and targets of every configuration."""
        name:
            f"pair_passages_{number}" if number else "pair_passages"
        input:
            planned_inputs("pair_passages"),
        output:
            **{
                f"{each.name}/{split}": f"results/datasets/{{corpus}}.{each.name}/{split}.jsonl"
                for each in configurations(distances)
                for split in PAIR_SPLITS
            },
        log:
            "logs/pair_passages/{corpus}.log",
        wildcard_constraints:
            corpus=planned(
                "pair_passages", "corpus", lambda job: job.settings["settings"]["distances"] == distances
            ),
        localrule: is_local("pair_passages")
        conda:
            "../envs/ensue.yaml"
        resources:
            **quick("pair_passages"),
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
        ids="results/{preset}{name}/dataset/split.csv",
    log:
        "logs/export_passages/{preset}{name}.log",
    wildcard_constraints:
        preset=f"(?:{plan.preset}/)?",
        name=one_of(catalogue.corpora.by_name),
    localrule: is_local("export_passages")
    conda:
        "../envs/ensue.yaml"
    resources:
        **quick("export_passages"),
    params:
        job=planned_job,
    script:
        "../workflow/scripts/export_passages.py"


rule read_pairs:
    """Read coherence pairs that a user has ready."""
    input:
        planned_inputs("read_pairs"),
    output:
        "results/datasets/{dataset}/{split}.jsonl",
    log:
        "logs/read_pairs/{dataset}/{split}.log",
    wildcard_constraints:
        dataset=planned("read_pairs", "dataset"),
    localrule: is_local("read_pairs")
    conda:
        "../envs/ensue.yaml"
    resources:
        **quick("read_pairs"),
    params:
        job=planned_job,
    script:
        "../workflow/scripts/read_pairs.py"
