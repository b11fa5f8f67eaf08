# The JSON Schema of the `generation` key. Its defaults are the story paper's settings.
$defs:
  count: &count {type: integer, minimum: 1}
  limit: &limit {type: [integer, "null"], minimum: 1, default: null}
  name: &name {type: string, minLength: 1}
  revision: &revision {type: [string, "null"], default: null, description: A commit of the model on the Hub.}
  precision: &precision
    description: The number format. With `auto`, Ensue chooses by the hardware.
    enum: [auto, fp32, bf16, fp16]
    default: auto

type: object
additionalProperties: false
properties:
  generator:
    description: What is fine-tuned, and how. A change here trains again.
    type: object
    default: {}
    additionalProperties: false
    properties:
      checkpoint: {<<: *name, default: facebook/mbart-large-50, description: A Hugging Face name or a folder.}
      revision: *revision
      prefix:
        description: Text that is put before every context.
        type: string
        default: ""
      language_tokens:
        description: The model's token for a language, where Ensue cannot tell it.
        type: object
        default: {}
        additionalProperties: *name
      input_tokens:
        description: The most tokens of a context. A longer one loses its start.
        type: integer
        minimum: 8
        default: 200
      separate_sentences:
        description: Put the end-of-text token between a context's sentences, as the authors' code does.
        type: boolean
      language_token_first:
        description: Start the decoder with the language token, in training too, as the authors' code does.
        type: boolean
      output_tokens:
        description: The most tokens of a training ending.
        type: integer
        minimum: 4
        default: 50
      tuned:
        description: With `decoder`, only the decoder's layers learn.
        enum: [all, decoder]
        default: all
      dropout: {type: boolean, default: true, description: Use the model's own dropout.}
      epochs:
        description: The number of epochs.
        <<: *count
        default: 60
      learning_rate:
        description: The learning rate.
        type: number
        exclusiveMinimum: 0
        default: 1.0e-4
      warmup:
        description: The share of all steps over which the learning rate rises. It then falls linearly.
        type: number
        minimum: 0
        maximum: 1
        default: 0.1
      batch_size:
        description: The number of stories in a step, over all GPUs together.
        <<: *count
        default: 320
      check_every:
        description: The number of steps between two checks of ROUGE-1 on dev.
        <<: *count
        default: 500
      dev_beams:
        description: The number of beams in those checks.
        <<: *count
        default: 5
      dev_items: {<<: *limit, description: Check only this many dev stories.}
      seed:
        description: The seed of the training.
        type: integer
        minimum: 0
        maximum: 4294967295
        default: 1
      precision: *precision
      check_tokenizer:
        description: Stop if the tokenizer finds the text unknown, or splits it into letters.
        type: boolean
        default: true

  decoding:
    description: How test endings are written. A change here trains nothing.
    type: object
    default: {}
    additionalProperties: false
    properties:
      beams:
        description: The number of beams.
        <<: *count
        default: 5
      min_tokens:
        description: The fewest tokens of an ending.
        type: integer
        minimum: 0
        default: 6
      max_tokens:
        description: The most tokens of an ending.
        type: integer
        minimum: 4
        default: 50
      no_repeat_ngram:
        description: Forbid any sequence of this many tokens to occur twice. 0 forbids nothing.
        type: integer
        minimum: 0
        default: 0
      language_token_first:
        description: Start the decoder with the language token. The generator then trains that way too.
        type: boolean
        default: false

  rocstories:
    description: The stories that the English generator trains on.
    type: object
    default: {}
    additionalProperties: false
    properties:
      path: {<<: *name, description: "Your own file, in place of the gated one."}
      columns: {type: object, description: "The file's own headers, as under `stories`."}
      size:
        description: Train on this many of its stories, or on max.
        type: [integer, string]
        minimum: 1
        pattern: ^max$
        x-message: give a number of stories, or max
        default: max

  bertscore:
    description: The model behind BERTScore.
    type: object
    default: {}
    additionalProperties: false
    properties:
      checkpoint:
        description: A name on Hugging Face, or a folder.
        <<: *name
        default: google-bert/bert-base-multilingual-cased
      revision: *revision
      layer:
        description: The layer whose states are compared.
        <<: *count
        default: 9
      precision: {<<: *precision, default: fp32}

  judge:
    description: >-
      The model that [judges the written endings](measures.md#judging-written-endings): `coherence`, or any
      other that the study has.
    <<: *name
    default: coherence

  judge_items:
    description: The judge scores a seeded sample of this many test stories, or all of them with `max`.
    type: [integer, string]
    minimum: 1
    pattern: ^max$
    x-message: give a number of stories, or max
    default: max

  stemmed_languages:
    description: Where ROUGE and METEOR use the English stemmer. The authors' ROUGE used it on id too.
    type: array
    items: {<<: *name, format: language}
    default: [en]

  gpus:
    description: GPUs for each training job, all on one machine. With 0, the jobs ask for none.
    type: integer
    minimum: 0
    default: 1

  examples:
    description: The ids of the test stories in the figure. Otherwise it shows the paper's and the first ones.
    type: array
    items: *name
    maxItems: 12
    default: []
