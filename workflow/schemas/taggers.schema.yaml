# `taggers` is the JSON Schema of the configuration key. `kinds` has one for each kind of tagger, whose code
# is the module ensue.models.tagging.KIND. `x-kind` tells the planner:
#   setup   the method in words
#   tasks   what it can tag
#   trains  whether it reads training data
#   job     the resources of its jobs
taggers:
  type: object
  additionalProperties: false
  properties:
    pos: &tagger
      description: Changes to the preset's tagger. Its other keys are those of its kind.
      type: object
      default: {}
      properties:
        data:
          description: Your own tagged text, in place of IndoLEM's.
          type: object
          additionalProperties: false
          required: [train, dev, test]
          properties:
            train: &path {type: string, minLength: 1}
            dev: *path
            test: *path
    ner: *tagger
    verb_tags:
      description: The part-of-speech tags that count as verbs.
      type: array
      items: {type: string}
      minItems: 1
      default: [VB, VERB]

shared:
  kind: &kind {type: string}
  encoder: &encoder {type: string, description: The name under `models` whose checkpoint it starts from.}
  precision: &precision {enum: [auto, fp32, bf16, fp16], default: auto}
  dropout: &dropout {type: number, minimum: 0, exclusiveMaximum: 1, default: 0.1}
  seed: &seed {type: integer, minimum: 0, maximum: 4294967295, default: 1}
  join_clitics: &join_clitics
    {type: boolean, description: "Write `kata -nya` as `katanya` in every other training sentence."}

kinds:
  frozen:
    x-kind:
      setup: frozen {checkpoint} and spelling features, with a linear head
      tasks: [pos, ner]
      trains: true
      job: {gpu: 0, mem_mb: 4000}
    type: object
    additionalProperties: false
    required: [encoder]
    properties:
      kind: *kind
      encoder: *encoder
      precision: *precision
      layer: {type: integer, minimum: 1, default: 6, description: The encoder layer whose states are read.}
      dropout: *dropout
      learning_rate: {type: number, exclusiveMinimum: 0, default: 0.01}
      batch_size: {type: integer, minimum: 1, default: 256, description: Words in a step.}
      epochs: {type: integer, minimum: 1, default: 15}
      patience: {type: integer, minimum: 1, default: 3}
      join_clitics: {<<: *join_clitics, default: true}
      seed: *seed

  finetune:
    x-kind:
      setup: fine-tuned {checkpoint}
      tasks: [pos, ner]
      trains: true
      job: {gpu: 1, mem_mb: 12000}
    type: object
    additionalProperties: false
    required: [encoder]
    properties:
      kind: *kind
      encoder: *encoder
      precision: *precision
      dropout: *dropout
      learning_rate: {type: number, exclusiveMinimum: 0, default: 5.0e-5}
      warmup: {type: number, minimum: 0, maximum: 1, default: 0.1, description: A share of all steps.}
      batch_size: {type: integer, minimum: 1, default: 32, description: Sentences in a step.}
      epochs: {type: integer, minimum: 1, default: 20}
      patience: {type: integer, minimum: 1, default: 5}
      join_clitics: {<<: *join_clitics, default: false}
      seed: *seed

  stanza:
    x-kind:
      setup: Stanza's pretrained tagger
      tasks: [pos]
      job: {gpu: 0, mem_mb: 4000}
    type: object
    additionalProperties: false
    properties:
      kind: *kind
      folder: {type: string, minLength: 1, description: "Stanza's models, where you have them already."}
