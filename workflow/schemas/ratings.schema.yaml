$schema: https://json-schema.org/draft/2020-12/schema
description: The settings under `ratings`.
type: object
additionalProperties: false

$defs:
  size: &size {type: integer, minimum: 1, maximum: 10000}
  raters: &raters
    description: The number of raters.
    type: integer
    minimum: 1
    maximum: 100
  instructions: &instructions
    description: Your own text for the top of the sheet's instructions, in any language.
    type: string
    maxLength: 10000
    default: ""
  words: &words {type: array, items: {type: string, minLength: 1}, default: []}

properties:
  folder:
    description: Where keys and sheets are kept. It lies outside results/.
    type: string
    minLength: 1
    default: ratings

  raters:
    description: The number of raters, unless an evaluation states its own.
    <<: *raters
    default: 2
  seed:
    description: Chooses the samples and their order.
    type: integer
    default: 0
  yes_words: {<<: *words, description: More answers that mean yes.}
  no_words: {<<: *words, description: More answers that mean no.}

  rounds:
    description: Rounds to show and to export, in place of the newest. At most one of each evaluation.
    type: array
    items: {type: string, pattern: "^[a-z]{6}$", x-message: a round's name is the six letters that its ids start with}
    default: []

  choice:
    description: The sheets that ask which ending fits.
    type: object
    default: {}
    additionalProperties: false
    properties:
      size: {<<: *size, description: Test stories., default: 100}
      raters: *raters
      instructions: *instructions

  endings:
    description: The sheets that ask about generated endings.
    type: object
    default: {}
    additionalProperties: false
    properties:
      size: {<<: *size, description: "Test stories, each with every system's ending.", default: 50}
      raters: *raters
      instructions: *instructions

  translation:
    description: The sheets that ask about translations.
    type: object
    default: {}
    additionalProperties: false
    properties:
      size: {<<: *size, description: Sentences of each translation., default: 100}
      raters: *raters
      instructions: *instructions

  analysis:
    description: The sheets for an analysis of a model's errors.
    type: object
    default: {}
    additionalProperties: false
    properties:
      size: {<<: *size, description: "Wrong predictions, and as many right ones.", default: 50}
      model:
        description: A name under `models`, or one row of a model that has a list, such as `lm (step512)`. Unless given, indobert for the paper's stories and mbert for yours.
        type: string
      raters: *raters
      instructions: *instructions
