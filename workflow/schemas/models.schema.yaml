# The settings of models. A kind, in ensue/models/scorers/KIND.py, lists those that it has, and its own defaults.
kind: {type: string}
checkpoint: {type: string, minLength: 1, description: A Hugging Face name or a folder.}
revision:
  {type: [string, "null"], default: null, description: "A Hub commit, in place of the manifest's."}
precision:
  {enum: [auto, fp32, bf16, fp16], default: auto, description: "auto takes 16 bits where the hardware has them. On a GPU, a model that only scores keeps the precision of its checkpoint."}
context_tokens: {type: integer, minimum: 1, default: 450}
candidate_tokens: {type: integer, minimum: 1, default: 50}
first_check:
  {type: integer, minimum: 1, default: 1, description: The first epoch after which dev is scored.}
train_items:
  {type: [integer, "null"], minimum: 2, default: null, description: Train on this many items of each dataset.}
pretrained: {type: boolean, default: true, description: false starts from random weights.}
strengths:
  description: The L2 penalties among which held-out data chooses.
  type: array
  items: {type: number, exclusiveMinimum: 0}
  minItems: 1
  default: [0.1, 0.2, 0.4, 0.8, 1.6]
seeds:
  type: array
  items: {type: integer, minimum: 0, maximum: 4294967295}
  minItems: 1
  uniqueItems: true
  default: [1, 10, 100]
dropout: {type: number, minimum: 0, exclusiveMaximum: 1, default: 0.2}
learning_rate: {type: number, exclusiveMinimum: 0, default: 5.0e-5}
warmup: {type: number, minimum: 0, maximum: 1, default: 0.1, description: A share of all steps.}
weight_decay: {type: number, minimum: 0, default: 0}
max_gradient_norm: {type: number, exclusiveMinimum: 0, default: 1}
batch_size: {type: integer, minimum: 1, default: 40, description: Candidates in a step.}
epochs: {type: integer, minimum: 1, default: 20}
patience: {type: integer, minimum: 1, default: 5}
head: {enum: [linear, tanh], default: linear, description: tanh is RoBERTa's two-layer classifier.}
objective: {enum: [pointwise, ranking], default: pointwise, description: ranking weighs rivals jointly.}
separator: {type: boolean, default: true, description: false joins context and candidate as one text.}
candidate_last: {type: boolean, description: true puts a backward target after its prompt too.}
recentre: {type: boolean, description: false keeps the trained threshold for pairs of another language too.}
lowercase: {type: boolean, default: false}
check_tokenizer: {type: boolean, default: true, description: Stop if it cannot read the training text.}
hidden: {type: integer, minimum: 1, default: 200, description: Units in each direction.}
sentence_tokens: {type: integer, minimum: 1, default: 30}
punctuation: {type: boolean, description: false leaves it out.}
recurrent_l2: {type: number, minimum: 0, description: A penalty on the squares of the recurrent weights.}
layers: {type: integer, minimum: 1, default: 5, description: How many of the top layers give features.}
share_context: {type: boolean, default: true, description: Encode a context once for all its candidates.}
pool_context: {type: boolean, description: true adds the mean of the context's states to the features.}
means_only: {type: boolean, description: true keeps the head from the maximum and the last state.}
next_sentence: {type: [string, "null"], default: null, description: A BERT with its next-sentence head.}
language_model: {type: [string, "null"], description: A causal model. What the context adds to a likelihood is a cue.}
measure: {enum: [plain, per_token, acc_norm, against_alone], default: per_token}
start_token: {type: boolean, default: false, description: true adds one where the tokenizer does not.}
shots: {type: integer, minimum: 0, default: 0, description: Solved training items that go before each question.}
lora: {type: integer, minimum: 1, description: Train only LoRA adapters of this rank.}
templates:
  description: The wording of a question, or a list of them. One with {candidate} is for coherence pairs.
  type: [string, array, "null"]
  default: null
  <<: &template
    pattern: ^(?![\s\S]*\{(?!(context|following|options|candidate|side)\})\w+\})[\s\S]*\{options\}
    x-message: "a template needs {options}, and its other fields are {context}, {following}, {candidate} and {side}"
  items: {type: string, <<: *template}
system: {type: [string, "null"], default: null, description: A system message.}
reply_tokens: {type: integer, minimum: 1, default: 2048, description: "The longest reply, with its reasoning."}
parameters: {type: object, default: {}, description: More fields for each request. null leaves one of Ensue's out.}
endpoint:
  type: string
  pattern: ^https?://[^@?#\s]+$
  x-message: "give an address such as http://localhost:8000/v1, with no key or password in it"
model: {type: string, minLength: 1, description: Its name on the server.}
key_variable:
  type: string
  pattern: ^[A-Z_][A-Z0-9_]*$
  x-message: give the name of the environment variable that holds the key, such as OPENAI_API_KEY
concurrency: {type: integer, minimum: 1, maximum: 512, description: Requests under way at once.}
timeout: {type: number, exclusiveMinimum: 0, description: Seconds to wait for a reply.}
retries: {type: integer, minimum: 0}
files:
  description: By test set, the file of answers. NAME.CONFIGURATION names one configuration of a corpus.
  type: object
  minProperties: 1
  additionalProperties: {type: string, minLength: 1}
