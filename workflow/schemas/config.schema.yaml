$schema: https://json-schema.org/draft/2020-12/schema
description: Ensue's configuration.
type: object
additionalProperties: false

$defs:
  name: &name
    pattern: ^[A-Za-z0-9][A-Za-z0-9_-]{0,63}$
    x-message: a name has up to 64 ASCII letters, digits, hyphens and underscores
  path: &path {type: string, minLength: 1}
  language: &language
    type: string
    format: language
    pattern: ^[A-Za-z][A-Za-z0-9_-]*$
    x-message: give a language code, such as id or pt-BR
  size: &size
    description: Train and test pairs together, or max.
    type: [integer, string]
    pattern: ^max$
    x-message: give a number of pairs, or max
  count: &count {type: integer, minimum: 1}
  names: &names {type: array, items: {type: string}, minItems: 1, uniqueItems: true}
  table_models: &table_models {<<: *names, description: "The models of its table, in place of the usual ones."}

properties:
  preset:
    description: Which models and data fill the tables.
    enum: [laptop, paper, demo, best]
    default: laptop

  mirror:
    description: A folder searched before any download. ENSUE_MIRROR applies where this is not set.
    type: [string, "null"]
    default: null

  supplied:
    description: The folder for gated files, under their official names.
    <<: *path
    default: resources/supplied

  contact:
    description: An e-mail or web address for the User-Agent of downloads. ENSUE_CONTACT applies where this is not set.
    type: string
    default: ""

  skip:
    description: Models, datasets or corpora to leave out. Their cells become missing.
    type: array
    items: {type: string}
    default: []

  limit:
    description: Score only a seeded sample of this many items of each test set.
    type: [integer, "null"]
    minimum: 1
    default: null

  models:
    description: Your own models, and changes to the preset's. models.schema.yaml has the settings.
    type: object
    default: {}
    propertyNames: *name
    additionalProperties:
      type: [object, string]
      propertyNames: {type: string}
      x-message: give a Hugging Face name, a folder, or settings

  tables:
    description: Your own tables of training sets by test sets.
    type: object
    default: {}
    propertyNames: *name
    additionalProperties:
      type: object
      additionalProperties: false
      required: [test]
      properties:
        test: {<<: *names, description: "Story datasets, their families, or corpora."}
        train: {<<: *names, description: "One for each row; a+b joins two. By default, each test set's own."}
        models: *table_models
        metrics: {<<: *names, description: "By default, accuracy for stories and f1 for corpora."}
        by:
          description: Columns of the test sets' files. Their values get a score each, in TABLE-groups.csv.
          type: array
          items: {type: [string, integer]}
        configuration: {type: string, description: "For corpora; FW+10 by default."}
        limit: *count
        chance: {type: boolean, description: "Add a row for guessing. By default, where a benchmark is tested."}

  vectors:
    description: Word vectors by language, in place of fastText's published ones.
    type: object
    default: {}
    propertyNames: {<<: *name, format: language}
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
      if: {not: {anyOf: [{required: [from]}, {required: [keep]}]}}
      then: {required: [language]}
      properties:
        from: &from {type: string, description: The dataset whose items it keeps.}
        keep: &keep {enum: [cue_neutral]}
        cues: &cues {type: array, items: {type: string}, description: "What `keep` neutralises."}
        language: *language
        path: {<<: *path, description: "A file, or a folder with a file for each writer, to be split."}
        dataset:
          description: A dataset on Hugging Face. `train`, `dev` and `test` then name its splits.
          type: string
          pattern: ^\w[\w.-]*(/\w[\w.-]*)?$
          x-message: give a name such as Rowan/hellaswag
        subset: *path
        revision: *path
        train: *path
        dev: *path
        test: *path
        models: *table_models
        negatives:
          description: A sampler. length_matched replaces each wrong ending by another story's right one.
          type: string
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
            ids: &split_ids {<<: *path, description: "A table with the columns id and split, which freezes the split."}

  taggers:
    description: How the stories are tagged. taggers.schema.yaml has the settings.
    type: object
    default: {}

  generation:
    description: How endings are generated and measured. generation.schema.yaml has the settings.
    type: object
    default: {}

  translations:
    description: Story datasets made by machine translation. translations.schema.yaml has the settings.
    type: object
    default: {}
    propertyNames: *name

  ratings:
    description: Raters, sample sizes and where filled sheets lie. ratings.schema.yaml has the settings.
    type: object
    default: {}

  audit:
    description: What audits and significance tests cover. audit.schema.yaml has the settings.
    type: object
    default: {}

  jobs_per_gpu:
    description: On one machine, how many jobs of scorers and taggers share a GPU.
    type: integer
    minimum: 1
    maximum: 64
    default: 1
  gpu_fallback:
    description: Let a job that was given a GPU and finds none compute on the CPU.
    type: boolean
    default: false

  keep_models:
    description: Keep the fine-tuned coherence models that no other table uses.
    type: boolean
    default: false

  origin:
    description: The coherence data, as the authors released it or rebuilt from dumps and TED downloads.
    enum: [released, raw]
    default: released

  corpora:
    description: Your own corpora. A built-in name is rebuilt from raw text with what is given here.
    type: object
    default: {}
    propertyNames: *name
    additionalProperties:
      type: object
      additionalProperties: false
      properties:
        format: {enum: [wikipedia, mtedx, ted2020, iwslt, subtitles, text, jsonl, pairs]}
        train: {<<: *path, description: "For the format pairs, as are the next three."}
        test: *path
        columns: {type: object}
        side: {enum: [after, before], description: Where a candidate stands.}
        path: {<<: *path, description: "A file or folder; for wikipedia and mtedx, also a URL."}
        language: *language
        size: *size
        test_size: *count
        prompt_length: *count
        distances: &distances {type: array, items: {type: integer}}
        from: *from
        keep: *keep
        cues: *cues
        negatives: &negatives {type: string, description: "A sampler, such as exact or length_matched."}
        models: *table_models
        split: {type: object, additionalProperties: false, properties: {ids: *split_ids}}
        licence: {type: string, description: For the data card.}
        options:
          description: What only some formats know.
          type: object
          additionalProperties: false
          properties:
            index: *path
            encoding: {type: string}
            layout: {enum: [auto, talk, paragraphs, lines, markdown]}
            text_field: {type: string}
            id_field: {type: string}
            title_field: {type: string}
            translations: {type: boolean}

  passages:
    description: How pairs are drawn from raw corpora.
    type: object
    default: {}
    additionalProperties: false
    properties:
      size: *size
      test_size: *count
      prompt_length: *count
      distances: *distances
      usual_per_document: *count
      max_per_document: *count
      negatives: *negatives
      seed: {type: integer}

  extractor:
    description: The Wikipedia extractor, in place of the preset's.
    enum: [clean, wikiextractor, null]
    default: null

  splitter:
    description: The sentence splitter, in place of the preset's.
    enum: [sentencex, stanza, null]
    default: null

  abbreviations:
    description: By language, words after which no sentence ends.
    type: object
    default: {}
    propertyNames: {format: language}
    additionalProperties: {type: array, items: {type: string}}

  templates:
    description: By language, additions to the Wikipedia template table, or a YAML file of them.
    type: object
    default: {}
    propertyNames: {format: language}
    additionalProperties: {type: [object, string], propertyNames: {type: string}}

  dumps:
    description: Where Wikipedia dumps come from.
    type: object
    default: {}
    additionalProperties: false
    properties:
      date: {type: string, pattern: "^(latest|[0-9]{8})$", default: latest, x-message: give latest or YYYYMMDD}
      url: {type: string, pattern: "^https?://", default: "https://dumps.wikimedia.org"}
