# Zellers and others (2019), MIT. The test set has no labels, so scores are on the validation set, worded as in
# lm-evaluation-harness.
task: stories
disjoint: [[hellaswag]]
stories:
  hellaswag:
    language: en
    departure: HellaSwag's validation set
    train: {dataset: Rowan/hellaswag, split: train}
    test: {dataset: Rowan/hellaswag, split: validation}
    columns:
      id: hellaswag-{ind}
      context: "{activity_label}: {ctx_a} {ctx_b|capitalize}"
      endings: endings
      answer: label
      verbatim: true
      # wikiHow's markup, such as [title] and [step].
      replace: {' \[title\]': ". ", '\[.*?\]': "", "  ": " "}
