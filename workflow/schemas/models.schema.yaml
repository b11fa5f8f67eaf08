# The settings of models. A kind, in ensue/models/scorers/KIND.py, lists those that it has, and its own defaults.
kind:
  description: How the model scores a candidate. See [Models](models.md).
  type: string
checkpoint:
  description: A name on Hugging Face, or a folder. A list gives a table a row for each.
  type: string
  minLength: 1
revision:
  description: A commit or a branch on the Hub. A list gives a table a row for each.
  type: [string, "null"]
  default: null
precision:
  description: The [number format](computing.md#precision). With `auto`, Ensue chooses by the hardware.
  enum: [auto, fp32, bf16, fp16]
  default: auto
context_tokens:
  description: The most tokens that are read of a context. See [long texts](models.md#long-texts).
  type: integer
  minimum: 1
  default: 450
candidate_tokens:
  description: The most tokens that are read of a candidate. Unless you state it, it applies only under `paper`.
  type: integer
  minimum: 1
  default: 50
first_check:
  description: The first epoch after which the model is scored on dev.
  type: integer
  minimum: 1
  default: 1
train_items:
  description: Train on only this many items of each dataset. A list is a sweep.
  type: [integer, "null"]
  minimum: 2
  default: null
pretrained:
  description: With `false`, the model starts from random weights.
  type: boolean
  default: true
strengths:
  description: >-
    The L2 penalties of the head, among which cross-validation chooses. A head that learns ratings has its
    [own range](measures.md#learning-from-ratings).
  type: array
  items: {type: number, exclusiveMinimum: 0}
  minItems: 1
  default: [0.1, 0.2, 0.4, 0.8, 1.6]
seeds:
  description: There is one run for each seed. For a language model, the seeds choose the shots.
  type: array
  items: {type: integer, minimum: 0, maximum: 4294967295}
  minItems: 1
  uniqueItems: true
  default: [1, 10, 100]
dropout:
  description: The rate of dropout. For `finetune`, it applies only to the head.
  type: number
  minimum: 0
  exclusiveMaximum: 1
  default: 0.2
learning_rate:
  description: Adam's learning rate. A list is a sweep.
  type: number
  exclusiveMinimum: 0
  default: 5.0e-5
warmup:
  description: The share of all steps over which the learning rate rises. It then falls linearly.
  type: number
  minimum: 0
  maximum: 1
  default: 0.1
weight_decay:
  description: AdamW's weight decay.
  type: number
  minimum: 0
  default: 0
max_gradient_norm:
  description: Gradients are clipped to this norm.
  type: number
  exclusiveMinimum: 0
  default: 1
batch_size:
  description: The number of candidates in a training step.
  type: integer
  minimum: 1
  default: 40
epochs:
  description: The most epochs. Ensue keeps the one that is best on dev, or the last if there is no dev set.
  type: integer
  minimum: 1
  default: 20
patience:
  description: Training stops after this many epochs without a gain on dev.
  type: integer
  minimum: 1
  default: 5
head:
  description: The classifier on top of the encoder. `tanh` is RoBERTa's, which has two layers.
  enum: [linear, tanh]
  default: linear
objective:
  description: >-
    `pointwise` judges each ending alone. `ranking` puts a story's endings through one softmax.
  enum: [pointwise, ranking]
  default: pointwise
separator:
  description: With `false`, the context and the candidate are joined as one text, with no separator token.
  type: boolean
  default: true
candidate_last:
  description: With `true`, a candidate that stands before its context in the document is put after it too.
  type: boolean
recentre:
  description: >-
    With `false`, the trained [threshold](models.md#thresholds) is kept for pairs of another language.
  type: boolean
lowercase:
  description: Put the text in lower case, for an uncased model whose tokenizer does not do that.
  type: boolean
  default: false
check_tokenizer:
  description: Stop if the tokenizer finds the text unknown, or splits it into letters.
  type: boolean
  default: true
hidden:
  description: The number of units in each direction.
  type: integer
  minimum: 1
  default: 200
sentence_tokens:
  description: The most words that are read of a sentence. Unless you state it, it applies only under `paper`.
  type: integer
  minimum: 1
  default: 30
punctuation:
  description: With `false`, punctuation is left out.
  type: boolean
recurrent_l2: {type: number, minimum: 0, description: A penalty on the squares of the recurrent weights.}
layers: {type: integer, minimum: 1, default: 5, description: How many of the top layers give features.}
share_context:
  description: >-
    Encode a context once for all its candidates. This is faster but less accurate, so `laptop` turns it off.
  type: boolean
  default: true
pool_context:
  description: With `true`, the head also reads the mean of the context's states.
  type: boolean
means_only:
  description: >-
    With `true`, the head reads only the means of states, which carry over better to another language.
  type: boolean
next_sentence:
  description: A BERT model with its next-sentence head, whose output the head also reads.
  type: [string, "null"]
  default: null
language_model:
  description: >-
    A causal model. The head also reads how much the context raises the candidate's likelihood under it.
  type: [string, "null"]
measure:
  description: How a [log-likelihood](models.md#likelihood) is scaled. A list gives a table a row for each.
  enum: [plain, per_token, acc_norm, against_alone]
  default: per_token
start_token:
  description: With `true`, a start token is added where the model's tokenizer adds none.
  type: boolean
  default: false
shots:
  description: The number of solved training items that go before each question. A list is a sweep.
  type: integer
  minimum: 0
  default: 0
lora: {type: integer, minimum: 1, description: Train only LoRA adapters of this rank.}
templates:
  description: >-
    [Your own wording](prompting.md#your-own-wording) of the question, or a list of wordings. One with
    {text} asks for the rating of a whole text.
  type: [string, array, "null"]
  default: null
  <<: &template
    pattern: ^(?![\s\S]*\{(?!(context|following|options|candidate|side|text)\})\w+\})[\s\S]*\{options\}
    x-message: "a template needs {options}, and its other fields are {context}, {following}, {candidate}, {side} and {text}"
  items: {type: string, <<: *template}
system: {type: [string, "null"], default: null, description: A system message.}
reply_tokens:
  description: The longest reply, with its reasoning. A server's window may shorten it.
  type: integer
  minimum: 1
  default: 2048
parameters:
  description: More fields for each request, which are sent as they are. `null` removes one of Ensue's own.
  type: object
  default: {}
endpoint:
  description: The address of an OpenAI-compatible server, such as `http://localhost:8000/v1`.
  type: string
  pattern: ^https?://[^@?#\s]+$
  x-message: "give an address such as http://localhost:8000/v1, with no key or password in it"
model:
  description: The model's name on the server.
  type: string
  minLength: 1
key_variable:
  description: The name of the environment variable that holds the server's key.
  type: string
  pattern: ^[A-Z_][A-Z0-9_]*$
  x-message: give the name of the environment variable that holds the key, such as OPENAI_API_KEY
concurrency:
  description: How many requests are under way at once. The default is 8.
  type: integer
  minimum: 1
  maximum: 512
timeout:
  description: How many seconds to wait for a reply. The default is 120.
  type: number
  exclusiveMinimum: 0
retries:
  description: How often a failed request is tried again. The default is 6.
  type: integer
  minimum: 0
column:
  description: >-
    For rated texts, the column that holds the scores. Without `files`, it is a column of the test set's own
    file. In a file under `files`, the default is `score`.
  type: string
  minLength: 1
files:
  description: >-
    The file of answers for each test set. `NAME.CONFIGURATION` stands for one configuration of a corpus.
  type: object
  minProperties: 1
  additionalProperties: {type: string, minLength: 1}
