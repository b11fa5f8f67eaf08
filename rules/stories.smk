rule story_split:
    """Read a story file as one split of a dataset."""
    input:
        planned_inputs("story_split"),
    output:
        "results/datasets/{dataset}/{split}.jsonl",
    log:
        "logs/story_split/{dataset}/{split}.log",
    wildcard_constraints:
        dataset=planned("story_split", "dataset"),
    localrule: is_local("story_split")
    conda:
        "../envs/ensue.yaml"
    resources:
        **quick("story_split"),
    params:
        job=planned_job,
    script:
        "../workflow/scripts/story_split.py"


rule split_stories:
    """Merge writers' files, take out duplicates, and split the stories."""
    input:
        planned_inputs("split_stories"),
    output:
        train="results/datasets/{dataset}/train.jsonl",
        dev="results/datasets/{dataset}/dev.jsonl",
        test="results/datasets/{dataset}/test.jsonl",
        report="results/datasets/{dataset}/report.json",
        ids="results/datasets/{dataset}/split.csv",
    log:
        "logs/split_stories/{dataset}.log",
    wildcard_constraints:
        dataset=planned("split_stories", "dataset"),
    localrule: is_local("split_stories")
    conda:
        "../envs/ensue.yaml"
    resources:
        **quick("split_stories"),
    params:
        job=planned_job,
    script:
        "../workflow/scripts/split_stories.py"


rule keep_split:
    """Write down a split that an earlier Ensue stored, so that it does not move."""
    input:
        planned_inputs("keep_split"),
    output:
        "splits/{file}",
    log:
        "logs/keep_split/{file}.log",
    wildcard_constraints:
        file=planned("keep_split", "file"),
    localrule: True
    conda:
        "../envs/ensue.yaml"
    resources:
        **LOCAL,
    params:
        job=planned_job,
    script:
        "../workflow/scripts/keep_split.py"


rule list_stories:
    """Keep a user's stories in their own order, which a file of answers counts by."""
    input:
        planned_inputs("list_stories"),
    output:
        "results/datasets/{dataset}/listed.jsonl",
    log:
        "logs/list_stories/{dataset}.log",
    wildcard_constraints:
        dataset=planned("list_stories", "dataset"),
    localrule: is_local("list_stories")
    conda:
        "../envs/ensue.yaml"
    resources:
        **quick("list_stories"),
    params:
        job=planned_job,
    script:
        "../workflow/scripts/list_stories.py"
