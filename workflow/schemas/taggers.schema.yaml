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
      description: Changes to the preset's part-of-speech tagger.
      type: object
      default: {}
      properties:
        data:
          description: Your own tagged text, in place of IndoLEM's.
          type: object
          additionalProperties: false
          required: [train, dev, test]
          properties:
            train: &path
              description: The file to train on.
              type: string
              minLength: 1
            dev:
              <<: *path
              description: The file that chooses the epoch.
            test:
              <<: *path
              description: The file to test on.
    ner:
      <<: *tagger
      description: The same for the entity tagger.
    verb_tags:
      description: The part-of-speech tags that count as verbs.
      type: array
      items: {type: string}
      minItems: 1
      default: [VB, VERB]

shared:
  kind: &kind
    description: >-
      `frozen`, `finetune` or `stanza`.
    type: string
  encoder: &encoder {type: string, description: The name under `models` whose checkpoint it starts from.}
  precision: &precision
    description: The number format. With `auto`, Ensue chooses by the hardware.
    enum: [auto, fp32, bf16, fp16]
    default: auto
  dropout: &dropout
    description: The rate of dropout.
    type: number
    minimum: 0
    exclusiveMaximum: 1
    default: 0.1
  seed: &seed
    description: The seed of the training.
    type: integer
    minimum: 0
    maximum: 4294967295
    default: 1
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
      learning_rate:
        description: The learning rate.
        type: number
        exclusiveMinimum: 0
        default: 0.01
      batch_size:
        description: The number of words in a step for `frozen`, and of sentences for `finetune`.
        type: integer
        minimum: 1
        default: 256
      epochs:
        description: The most epochs.
        type: integer
        minimum: 1
        default: 15
      patience:
        description: Training stops after this many epochs without a gain on dev.
        type: integer
        minimum: 1
        default: 3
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
      learning_rate:
        description: The learning rate.
        type: number
        exclusiveMinimum: 0
        default: 5.0e-5
      warmup:
        description: The share of all steps over which the learning rate rises. It then falls linearly.
        type: number
        minimum: 0
        maximum: 1
        default: 0.1
      batch_size:
        description: The number of words in a step for `frozen`, and of sentences for `finetune`.
        type: integer
        minimum: 1
        default: 32
      epochs:
        description: The most epochs.
        type: integer
        minimum: 1
        default: 20
      patience:
        description: Training stops after this many epochs without a gain on dev.
        type: integer
        minimum: 1
        default: 5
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
