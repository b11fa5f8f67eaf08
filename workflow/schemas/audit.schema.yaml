# The JSON Schema of the configuration key `audit`.
type: object
additionalProperties: false
properties:
  alpha:
    description: A corrected p-value below this is significant.
    type: number
    minimum: 0.001
    maximum: 0.5
    default: 0.05
  margin:
    description: By how many points of accuracy a baseline must beat chance to count as a cue.
    type: number
    minimum: 0
    maximum: 50
    default: 5
  difference:
    description: >-
      The difference between two models, in points, for which Ensue [counts the items that a test set
      needs](../guides/power.md). For F1 and correlations, a point is 0.01.
    type: number
    exclusiveMinimum: 0
    maximum: 100
    default: 2
  disagreement:
    description: >-
      The percentage of items that just one of two models gets right. It is assumed until two models have been scored.
    type: number
    exclusiveMinimum: 0
    maximum: 100
    default: 25
  encoder:
    description: The model that encodes a candidate without its context. A Hugging Face name or a folder.
    type: string
    minLength: 1
    default: sentence-transformers/paraphrase-multilingual-MiniLM-L12-v2
  other_encoders:
    description: >-
      On a dataset where `encoder` is itself under test, the first of these that is not takes its place.
      The default ones read the same hundred languages as the default `encoder`.
    type: array
    items: {type: string, minLength: 1}
    default: [FacebookAI/xlm-roberta-base, MoritzLaurer/mDeBERTa-v3-base-mnli-xnli]
  cues:
    description: The cues that must score at chance on the cue-neutral items. By default, every cue that needs no context.
    type: array
    default: []
    items: {type: string}
  compare:
    description: Lists of scores to test against one another. Each is a cell, as TABLE/ROW/COLUMN, or a file of predictions.
    type: array
    default: []
    items:
      type: array
      minItems: 2
      uniqueItems: true
      items: {type: string, minLength: 1}
      x-message: each entry is a list of two or more different runs, such as [table5/ID/ID, table5/EN/ID]
  listed_errors:
    description: How many of each model's errors the report lists, at most.
    type: integer
    minimum: 0
    default: 1000
