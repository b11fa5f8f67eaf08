$schema: https://json-schema.org/draft/2020-12/schema
description: Ensue's configuration.
type: object
additionalProperties: false

$defs:
  name: &name
    pattern: ^[A-Za-z0-9][A-Za-z0-9_-]{0,63}$
    x-message: a name has up to 64 ASCII letters, digits, hyphens and underscores
  path: &path {type: string, minLength: 1}
  language: &language {type: string, minLength: 1, description: "A language code, such as id or pt-BR."}

properties:
  preset:
    description: Which models and data fill the tables.
    enum: [laptop, paper, demo]
    default: laptop

  mirror:
    description: A folder searched before any download. ENSUE_MIRROR applies where this is not set.
    type: [string, "null"]
    default: null

  supplied:
    description: The folder for gated files, under their official names.
    <<: *path
    default: resources/supplied

  skip:
    description: Models, datasets or corpora to leave out. Their cells become missing.
    type: array
    items: {type: string}
    default: []

  models:
    description: Changes to the preset's models. models.schema.yaml has each kind's settings.
    type: object
    default: {}
    propertyNames: *name
    additionalProperties: {type: object}

  vectors:
    description: Word vectors by language, in place of fastText's published ones.
    type: object
    default: {}
    propertyNames: *name
    additionalProperties:
      type: object
      additionalProperties: false
      properties:
        path: {<<: *path, description: "A .vec, .vec.gz or .bin file."}
        text: {<<: *path, description: A text file or folder to train on.}
        dimensions: {type: integer, minimum: 1, default: 300}
        epochs: {type: integer, minimum: 1, default: 5}
        min_count: {type: integer, minimum: 1, default: 2}

  stories:
    description: Your own story datasets. A built-in name replaces that dataset.
    type: object
    default: {}
    propertyNames: *name
    additionalProperties:
      type: object
      additionalProperties: false
      required: [language]
      properties:
        language: *language
        path: {<<: *path, description: "A file, or a folder with a file for each writer, to be split."}
        train: *path
        dev: *path
        test: *path
        columns: {type: object, description: "The file's own headers, where Ensue does not know them."}
        split:
          description: How `path` is split. A size is a count or a fraction; one left out gets the rest.
          type: object
          additionalProperties: false
          properties:
            train: &share {type: number, exclusiveMinimum: 0}
            dev: *share
            test: *share
            seed: {type: integer}
            writers_apart: {type: boolean}
            near_duplicate_threshold: {type: number, exclusiveMinimum: 0, maximum: 1}

  taggers:
    description: How the stories are tagged. taggers.schema.yaml has the settings.
    type: object
    default: {}
