description: A file in config/studies/ or config/datasets/. docs/guides/extending.md has an example.
type: object
additionalProperties: false
required: [task]

$defs:
  name: &name
    pattern: ^[A-Za-z0-9][A-Za-z0-9_-]{0,63}$
    x-message: a name has up to 64 ASCII letters, digits, hyphens and underscores
  by_name: &by_name {type: object, default: {}, propertyNames: *name}
  text: &text {type: string, minLength: 1}
  names: &names {type: array, items: *text}
  task: &task {enum: [stories, pairs, texts]}
  language: &language {type: string, format: language}
  split: &split
    description: >-
      A `file`, a `source` of the manifest, or a `split` of a `dataset` on Hugging Face. With a gated source,
      that stands in `otherwise`. `ids` is a CSV that picks the split's stories.
    type: object
    additionalProperties: false
    properties:
      {file: *text, source: *text, dataset: *text, subset: *text, split: *text, revision: *text, ids: *text,
       ids_digest: *text, otherwise: {type: object, required: [dataset, split, departure]}}
    oneOf: [{required: [file]}, {required: [source]}, {required: [dataset, split]}]
    x-message: "give {file: PATH}, {source: NAME} or {dataset: NAME, split: NAME}"
  choice: &choice
    type: object
    properties:
      model: *text
      baseline: *text
      train: *names
      test: *text
      context: {type: integer, minimum: 0, description: How many sentences of it are kept.}
      configuration: *text
      limit: {type: integer, minimum: 1, description: How many test items are kept.}
      keep_model: {type: boolean}
      except: {<<: *names, description: The rows in which a column has no cell.}
  choices: &choices {type: object, minProperties: 1, additionalProperties: *choice}

properties:
  task: {<<: *task, description: "Whether its tables rank the endings of stories, judge coherence pairs, or score rated texts."}
  files:
    <<: *by_name
    description: Downloads, as in sources.yaml.
    additionalProperties: {type: object, required: [checksums]}
  stories:
    <<: *by_name
    additionalProperties:
      type: object
      additionalProperties: false
      if: {not: {required: [languages]}}
      then: {required: [language]}
      properties:
        language: *language
        languages: {type: object, description: "For a family: what each language changes.", propertyNames: *language}
        departure: {<<: *text, description: "What a table's setup says of the data."}
        translates: *text
        columns: {type: object}
        negatives: *text
        train: *split
        dev: *split
        test: *split
  texts:
    <<: *by_name
    description: Rated texts, each split from a `file` or from a `source` of the manifest.
    additionalProperties:
      type: object
      additionalProperties: false
      required: [language]
      properties:
        language: *language
        departure: {<<: *text, description: "What a table's setup says of the data."}
        columns: {type: object, description: As in the configuration.}
        train: &table
          type: object
          additionalProperties: false
          properties: {file: *text, source: *text}
          oneOf: [{required: [file]}, {required: [source]}]
          x-message: "give {file: PATH} or {source: NAME}"
        dev: *table
        test: *table
  corpora:
    <<: *by_name
    description: As in the configuration. `released` names the authors' folder in the manifest.
    additionalProperties: {type: object, required: [language], properties: {language: *language}}
  disjoint:
    description: Groups of datasets in which no training set leaks into any test set. All other pairs are checked.
    type: array
    default: []
    items: *names
  tables:
    <<: *by_name
    additionalProperties:
      type: object
      additionalProperties: false
      required: [title, metrics, rows, columns]
      properties:
        title: *text
        task: *task
        corner: {type: string, default: ""}
        metrics: {<<: *names, minItems: 1, description: "Ensue's own, or files in the study's `metrics/`."}
        all: {<<: *choice, default: {}}
        means: {type: object, additionalProperties: *names, description: Further columns that average others.}
        chance: {type: boolean, description: Add a row for guessing.}
        rows: *choices
        columns: *choices
        paper: {type: object, description: "Published figures: by metric and row, one for each column."}
  samples:
    <<: *by_name
    additionalProperties: {type: object, required: [title, rows], properties: {all: {default: {}}}}
  figures:
    <<: *by_name
    additionalProperties: {type: object, required: [kind, title, tables]}
