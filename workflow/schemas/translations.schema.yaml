# The JSON Schema of one entry under the `translations` key.
type: object
additionalProperties: false
required: [stories, language, checkpoint]
properties:
  stories: {type: string, description: The name of the story dataset to translate.}
  language:
    description: The language to translate into.
    type: string
    format: language
    pattern: ^[A-Za-z][A-Za-z0-9_-]*$
    x-message: give a language code, such as id or pt-BR
  checkpoint: {type: string, minLength: 1, description: A translation model's Hugging Face name or folder.}
  revision: {type: [string, "null"], default: null, description: A commit of the model on the Hub.}
  prefix:
    description: Text put before every sentence. T5's own is found without this.
    type: [string, "null"]
    default: null
  language_tokens:
    description: The model's token for a language, where Ensue cannot tell it.
    type: object
    default: {}
    additionalProperties: {type: string, minLength: 1}
  beams:
    description: The number of beams.
    type: integer
    minimum: 1
    default: 4
  precision:
    description: The number format. With `auto`, Ensue chooses by the hardware.
    enum: [auto, fp32, bf16, fp16]
    default: auto
  check_tokenizer:
    description: Stop if the tokenizer finds the text unknown, or splits it into letters.
    type: boolean
    default: true
