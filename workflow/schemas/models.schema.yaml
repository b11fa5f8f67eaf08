# One JSON Schema for each kind of model. The kind's code is the module ensue.models.KIND.
# `x-kind` tells the planner:
#   setup      the method in words
#   needs      what other jobs prepare: a checkpoint, features or vectors
#   trains     whether it reads training data
#   calibrates whether it reads training data for coherence pairs alone, to place its threshold
#   random     whether it runs once for each seed
#   encoding   the settings that its features depend on
#   encoder    the module that makes its features
#   large      whether a trained model is worth deleting once it has predicted
#   job        the threads and resources of a training job
shared:
  kind: &kind {type: string}
  checkpoint: &checkpoint {type: string, minLength: 1, description: A Hugging Face name or a folder.}
  revision: &revision
    {type: [string, "null"], default: null, description: "A Hub commit, in place of the manifest's."}
  precision: &precision
    {enum: [auto, fp32, bf16, fp16], default: auto, description: auto takes 16 bits where the hardware has them.}
  context_tokens: &context_tokens {type: integer, minimum: 1, default: 450}
  candidate_tokens: &candidate_tokens {type: integer, minimum: 1, default: 50}
  first_check: &first_check
    {type: integer, minimum: 1, default: 1, description: The first epoch after which dev is scored.}
  train_items: &train_items
    {type: [integer, "null"], minimum: 2, default: null, description: Train on this many items of each dataset.}
  pretrained: &pretrained {type: boolean, default: true, description: false starts from random weights.}
  strengths: &strengths
    description: The L2 penalties among which held-out data chooses.
    type: array
    items: {type: number, exclusiveMinimum: 0}
    minItems: 1
    default: [0.1, 0.2, 0.4, 0.8, 1.6]
  seeds: &seeds
    type: array
    items: {type: integer, minimum: 0, maximum: 4294967295}
    minItems: 1
    uniqueItems: true
    default: [1, 10, 100]

kinds:
  overlap:
    x-kind: {setup: ROUGE-1 overlap, needs: []}
    type: object
    additionalProperties: false
    properties: {kind: *kind}

  cosine:
    x-kind: {setup: cosine of mean fastText vectors, needs: [vectors]}
    type: object
    additionalProperties: false
    properties: {kind: *kind}

  bilstm:
    x-kind:
      setup: hierarchical BiLSTM
      needs: [vectors]
      trains: true
      random: true
      job: {mem_mb: 3000, runtime: 120}
    type: object
    additionalProperties: false
    properties:
      kind: *kind
      hidden: {type: integer, minimum: 1, default: 200, description: Units in each direction.}
      sentence_tokens: {type: integer, minimum: 1, default: 30}
      dropout: {type: number, minimum: 0, exclusiveMaximum: 1, default: 0.3}
      learning_rate: {type: number, exclusiveMinimum: 0, default: 0.01}
      batch_size: {type: integer, minimum: 1, default: 20, description: Candidates in a step.}
      epochs: {type: integer, minimum: 1, default: 100}
      patience: {type: integer, minimum: 1, default: 20}
      seeds: *seeds

  frozen:
    x-kind:
      setup: frozen {checkpoint} with a linear head fitted on train and dev
      needs: [features]
      trains: true
      encoder: ensue.models.encoding
      encoding: [checkpoint, revision, layers, share_context, precision, context_tokens, candidate_tokens]
    type: object
    additionalProperties: false
    required: [checkpoint]
    properties:
      kind: *kind
      checkpoint: *checkpoint
      revision: *revision
      precision:
        enum: [auto, fp32, bf16, fp16, int8]
        default: auto
        description: auto takes 16 bits where the hardware has them, or else 8 on an x86 CPU.
      context_tokens: *context_tokens
      candidate_tokens: *candidate_tokens
      layers: {type: integer, minimum: 1, default: 5, description: How many of the top layers give features.}
      share_context: {type: boolean, default: true, description: Encode a context once for all its candidates.}
      strengths: *strengths
      train_items: *train_items

  cues:
    x-kind:
      setup: logistic regression on cues from frozen {checkpoint}
      needs: [features]
      trains: true
      encoder: ensue.models.cue_encoding
      encoding: [checkpoint, revision, next_sentence, pretrained, precision, context_tokens, candidate_tokens]
    type: object
    additionalProperties: false
    required: [checkpoint]
    properties:
      kind: *kind
      checkpoint: *checkpoint
      revision: *revision
      next_sentence: {type: [string, "null"], default: null, description: A BERT with its next-sentence head.}
      pretrained: *pretrained
      precision: *precision
      context_tokens: {<<: *context_tokens, default: 192}
      candidate_tokens: {<<: *candidate_tokens, default: 64}
      strengths: *strengths
      train_items: *train_items

  likelihood:
    x-kind:
      setup: zero-shot likelihood under {checkpoint}
      needs: [features]
      calibrates: true
      encoder: ensue.models.likelihood_encoding
      encoding: [checkpoint, revision, precision, context_tokens, candidate_tokens]
    type: object
    additionalProperties: false
    required: [checkpoint]
    properties:
      kind: *kind
      checkpoint: *checkpoint
      revision: *revision
      # GPT-2's logits lie near -100, where 16 bits step by 0.5.
      precision: {<<: *precision, default: fp32}
      context_tokens: *context_tokens
      candidate_tokens: {<<: *candidate_tokens, default: 128}
      measure: {enum: [plain, per_token, against_alone], default: per_token}
      train_items: {<<: *train_items, default: 200}

  finetune:
    x-kind:
      setup: fine-tuned {checkpoint}
      needs: [checkpoint]
      trains: true
      random: true
      large: true
      job: {threads: 8, gpu: 1, mem_mb: 16000, runtime: 360}
    type: object
    additionalProperties: false
    required: [checkpoint]
    properties:
      kind: *kind
      checkpoint: *checkpoint
      revision: *revision
      precision: *precision
      context_tokens: *context_tokens
      candidate_tokens: *candidate_tokens
      dropout: {type: number, minimum: 0, exclusiveMaximum: 1, default: 0.2}
      learning_rate: {type: number, exclusiveMinimum: 0, default: 5.0e-5}
      warmup: {type: number, minimum: 0, maximum: 1, default: 0.1, description: A share of all steps.}
      weight_decay: {type: number, minimum: 0, default: 0}
      max_gradient_norm: {type: number, exclusiveMinimum: 0, default: 1}
      batch_size: {type: integer, minimum: 1, default: 40, description: Candidates in a step.}
      epochs: {type: integer, minimum: 1, default: 20}
      patience: {type: integer, minimum: 1, default: 5}
      first_check: *first_check
      seeds: *seeds
      train_items: *train_items
      pretrained: *pretrained
      head: {enum: [linear, tanh], default: linear, description: tanh is RoBERTa's two-layer classifier.}
      objective: {enum: [pointwise, ranking], default: pointwise, description: ranking weighs rivals jointly.}
      separator: {type: boolean, default: true, description: false joins context and candidate as one text.}
      lowercase: {type: boolean, default: false}
      check_tokenizer: {type: boolean, default: true, description: Stop if it cannot read the training text.}
