# The JSON Schema of the `generation` key. Its defaults are the story paper's settings.
$defs:
  count: &count {type: integer, minimum: 1}
  limit: &limit {type: [integer, "null"], minimum: 1, default: null}
  name: &name {type: string, minLength: 1}
  revision: &revision {type: [string, "null"], default: null, description: A commit of the model on the Hub.}
  precision: &precision {enum: [auto, fp32, bf16, fp16], default: auto}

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
      prefix: {type: string, default: "", description: Text put before every premise.}
      language_tokens:
        description: The model's token for a language, where Ensue cannot tell it.
        type: object
        default: {}
        additionalProperties: *name
      input_tokens: {type: integer, minimum: 8, default: 200, description: A longer premise loses its start.}
      separate_sentences:
        description: Put the end-of-text token between a premise's sentences, as the authors' code does.
        type: boolean
      language_token_first:
        description: Start the decoder with the language token, in training too, as the authors' code does.
        type: boolean
      output_tokens: {type: integer, minimum: 4, default: 50}
      tuned: {enum: [all, decoder], default: all, description: "With decoder, only its layers learn."}
      dropout: {type: boolean, default: true, description: Use the model's own dropout.}
      epochs: {<<: *count, default: 60}
      learning_rate: {type: number, exclusiveMinimum: 0, default: 1.0e-4}
      warmup: {type: number, minimum: 0, maximum: 1, default: 0.1, description: A share of all steps.}
      batch_size: {<<: *count, default: 320, description: "Stories in a step, over all GPUs."}
      check_every: {<<: *count, default: 500, description: Steps between checks of dev ROUGE-1.}
      dev_beams: {<<: *count, default: 5}
      dev_items: {<<: *limit, description: Check only this many dev stories.}
      seed: {type: integer, minimum: 0, maximum: 4294967295, default: 1}
      precision: *precision
      check_tokenizer: {type: boolean, default: true}

  decoding:
    description: How test endings are written. A change here trains nothing.
    type: object
    default: {}
    additionalProperties: false
    properties:
      beams: {<<: *count, default: 5}
      min_tokens: {type: integer, minimum: 0, default: 6}
      max_tokens: {type: integer, minimum: 4, default: 50}
      no_repeat_ngram: {type: integer, minimum: 0, default: 0, description: Forbid a repeat of so many tokens.}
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
    type: object
    default: {}
    additionalProperties: false
    properties:
      checkpoint: {<<: *name, default: google-bert/bert-base-multilingual-cased}
      revision: *revision
      layer: {<<: *count, default: 9}
      precision: {<<: *precision, default: fp32}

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
