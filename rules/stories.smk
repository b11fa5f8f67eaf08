rule story_split:
    """Read a story file as one split of a dataset."""
    input:
        stories=lambda wildcards: story_files(wildcards).paths,
        ids=lambda wildcards: story_files(wildcards).ids,
    output:
        "results/datasets/{dataset}/{split}.jsonl",
    log:
        "logs/story_split/{dataset}/{split}.log",
    wildcard_constraints:
        dataset=one_of(catalogue.stories.splits),
    conda:
        "../envs/ensue.yaml"
    params:
        spec=lambda wildcards: story_files(wildcards).spec,
        contents=lambda wildcards: content_stamp(story_files(wildcards).paths),
        code=fingerprint("story_split"),
    script:
        undated("story_split")


rule split_stories:
    """Merge writers' files, take out duplicates, and split the stories."""
    input:
        lambda wildcards: catalogue.stories.collections[wildcards.dataset].paths,
    output:
        train="results/datasets/{dataset}/train.jsonl",
        dev="results/datasets/{dataset}/dev.jsonl",
        test="results/datasets/{dataset}/test.jsonl",
        report="results/datasets/{dataset}/report.json",
    log:
        "logs/split_stories/{dataset}.log",
    wildcard_constraints:
        dataset=one_of(catalogue.stories.collections),
    conda:
        "../envs/ensue.yaml"
    params:
        spec=lambda wildcards: catalogue.stories.collections[wildcards.dataset].spec,
        contents=lambda wildcards: content_stamp(catalogue.stories.collections[wildcards.dataset].paths),
        code=fingerprint("split_stories"),
    script:
        undated("split_stories")
