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
    description: A language code, such as `id` or `pt-BR`.
    type: string
    format: language
    pattern: ^[A-Za-z][A-Za-z0-9_-]*$
    x-message: give a language code, such as id or pt-BR
  size: &size
    description: >-
      The number of training and test pairs together, which must be even, or `max`. The default is 8800.
    type: [integer, string]
    pattern: ^max$
    x-message: give a number of pairs, or max
  count: &count {type: integer, minimum: 1}
  names: &names {type: array, items: {type: string}, minItems: 1, uniqueItems: true}
  table_models: &table_models
    description: The models of the table, in the place of the usual ones.
    <<: *names
  compare_with: &compare_with
    description: >-
      Where to [look for its test items](../guides/contamination.md): the names of corpora or other datasets,
      or the paths of files or folders. For a built-in dataset, give this setting alone.
    type: array
    items: *path
    uniqueItems: true

properties:
  preset:
    description: >-
      Which models and data fill the papers' tables. `laptop` uses real data and frozen encoders. `best` uses
      the most accurate recipes for two cores. `paper` uses the papers' own models and settings. `demo` uses a
      small, model-written sample.
    enum: [laptop, paper, demo, best]
    default: laptop

  mirror:
    description: >-
      A [folder that is searched before any download](downloads.md#mirrors). The default is `ENSUE_MIRROR`.
    type: [string, "null"]
    default: null

  supplied:
    description: The folder for [gated files](downloads.md#gated-files), under their official names.
    <<: *path
    default: resources/supplied

  contact:
    description: >-
      An e-mail or web address that downloads send along, as Wikimedia asks. The default is `ENSUE_CONTACT`.
    type: string
    default: ""

  skip:
    description: >-
      Names to leave out, whose cells then become `missing`. They may be models (`indobert`), datasets
      (`id-to-en`, `ted-it`), families (`wiki`, `ted`, `mono`) or configurations (`BW_OUT`), your own
      included.
    type: array
    items: {type: string}
    default: []

  limit:
    description: Score only a seeded sample of this many items of each test set.
    type: [integer, "null"]
    minimum: 1
    default: null

  models:
    description: >-
      Your own [models](models.md), and changes to the preset's. Write each as `NAME: {SETTING: VALUE}`.
    type: object
    default: {}
    propertyNames: *name
    additionalProperties:
      type: [object, string]
      propertyNames: {type: string}
      x-message: give a Hugging Face name, a folder, or settings

  tables:
    description: >-
      [Your own tables](tables.md) of training sets by test sets.
    type: object
    default: {}
    propertyNames: *name
    additionalProperties:
      type: object
      additionalProperties: false
      required: [test]
      properties:
        test: {<<: *names, description: "Story datasets, their families, corpora, or rated texts."}
        train:
          description: The training set of each row. `a+b` joins two. By default, each test set uses its own.
          <<: *names
        models: *table_models
        metrics: {<<: *names, description: "By default, accuracy for stories, f1 for corpora and spearman for texts."}
        by:
          description: >-
            Columns of the test sets' files. Each of their values gets a score, in `TABLE-groups.csv`.
            `contamination` stands for the clean and the seen items of a dataset that has `compare_with`.
          type: array
          items: {type: [string, integer]}
        configuration:
          description: For corpora, the configuration to test. The default is `FW+10`.
          type: string
        limit:
          <<: *count
          description: Score only a seeded sample of this many items of each test set.
        chance:
          description: Add a row for guessing. By default, a table has one if it tests a built-in benchmark.
          type: boolean

  vectors:
    description: >-
      [Word vectors](models.md#word-vectors) for a language, in the place of fastText's published ones.
    type: object
    default: {}
    propertyNames: {<<: *name, format: language}
    additionalProperties:
      type: object
      additionalProperties: false
      properties:
        path: {<<: *path, description: "A .vec, .vec.gz or .bin file."}
        text: {<<: *path, description: A text file or folder to train on.}
        dimensions:
          description: The size of trained vectors.
          type: integer
          minimum: 1
          default: 300
        epochs:
          description: The number of passes over the text.
          type: integer
          minimum: 1
          default: 5
        min_count:
          description: A word gets a vector if it occurs this often.
          type: integer
          minimum: 1
          default: 2

  stories:
    description: Your own [story datasets](story-files.md). An entry with a built-in name replaces that dataset.
    type: object
    default: {}
    propertyNames: *name
    additionalProperties:
      type: object
      additionalProperties: false
      if: {not: {anyOf: [{required: [from]}, {required: [keep]}, {required: [compare_with], maxProperties: 1}]}}
      then: {required: [language]}
      properties:
        from: &from
          description: Another dataset, of whose items this one keeps a part.
          type: string
        keep: &keep
          description: >-
            A [filter](flags.md#filters) for the items of `from`, or a list of them: `distinct`, `answerable`,
            `undamaged` and `cue_neutral`.
          type: [string, array]
          items: {type: string}
          minItems: 1
        writer:
          description: >-
            The header of the column that names each story's writer. By default it is `writer` or `author`.
          type: [string, integer]
        cues: &cues
          description: >-
            The cues that `keep: cue_neutral` brings to chance.
          type: array
          items: {type: string}
        language: *language
        path: {<<: *path, description: "A file, or a folder with a file for each writer, to be split."}
        dataset:
          description: A dataset on Hugging Face. `train`, `dev` and `test` then name its splits.
          type: string
          pattern: ^\w[\w.-]*(/\w[\w.-]*)?$
          x-message: give a name such as Rowan/hellaswag
        subset:
          <<: *path
          description: The configuration of that dataset on Hugging Face.
        revision:
          <<: *path
          description: Its commit or branch.
        train:
          <<: *path
          description: The file of training stories.
        dev:
          <<: *path
          description: The file of dev stories.
        test:
          <<: *path
          description: The file of test stories.
        compare_with: *compare_with
        models: *table_models
        negatives:
          description: >-
            A [sampler](shortcuts.md#harder-data) that replaces the wrong endings, such as `length_matched`.
          type: string
        columns:
          description: The file's [own headers](story-files.md#your-own-headers), if Ensue does not know them.
          type: object
        split:
          description: >-
            How `path` is [split](splits.md). Give at least two sizes. The one that you leave out gets the
            rest.
          type: object
          additionalProperties: false
          properties:
            train: &share
              description: A count or a fraction of the stories. The default is 1000.
              type: number
              exclusiveMinimum: 0
            dev:
              <<: *share
              description: A count or a fraction. The default is 200.
            test:
              <<: *share
              description: A count or a fraction. The default is the rest.
            seed:
              description: Chooses the split. The default is 0.
              type: integer
            writers_apart:
              description: >-
                Keep each writer in one split, and remove near-duplicates that would then cross splits.
              type: boolean
            near_duplicate_threshold:
              description: >-
                The share of their distinct words that near-duplicates have in common. The default is 0.6.
              type: number
              exclusiveMinimum: 0
              maximum: 1
            ids: &split_ids
              description: >-
                A table with the columns `id` and `split`, which [freezes the
                split](splits.md#freezing-a-split).
              <<: *path

  texts:
    description: Your own [rated texts](../guides/rated-texts.md).
    type: object
    default: {}
    propertyNames: *name
    additionalProperties:
      type: object
      additionalProperties: false
      if: {not: {required: [compare_with], maxProperties: 1}}
      then: {required: [language]}
      properties:
        language: *language
        path: {<<: *path, description: One table that has a column for the split of each row.}
        train:
          description: The table of training texts. With `path`, the value that their rows have as their split.
          <<: *path
        dev: {<<: *path, description: "The texts on which settings are chosen, named as `train` is."}
        test: {<<: *path, description: "The texts that are scored, named as `train` is."}
        columns:
          description: >-
            The file's own headers, under the keys `text`, `ratings`, `id`, `source`, `system`, `split` and `keep`.
          type: object
        compare_with: *compare_with
        models: *table_models
        metrics:
          description: >-
            The metrics of its table. The default is `spearman`, with each of its variants that the columns allow.
          <<: *names

  measure:
    description: >-
      What the heads of the [coherence measure](../guides/coherence.md) are learnt from, for the target
      `results/measure/coherence_config.json`. Ensue comes with such heads, so you need this only for your own.
    type: object
    default: {}
    additionalProperties: false
    if: {minProperties: 1}
    then: {required: [texts]}
    properties:
      checkpoint: {<<: *path, description: "The encoder, as a Hugging Face name or a folder. The default is mDeBERTa."}
      precision:
        description: The encoder's number format. The default, `auto`, takes the fastest one of this machine.
        enum: [auto, fp32, bf16, fp16, int8]
      texts:
        description: >-
          The corpora. Each has a `path`, a `language`, the most `passages` that it offers, and the `credit` for its
          authors and licence, which is stored with the heads.
        type: array
        minItems: 1
        items:
          type: object
          additionalProperties: false
          required: [path, language, passages, credit]
          properties:
            path: {<<: *path, description: "A file or a folder, in any format of a corpus."}
            language: *language
            passages: {type: integer, minimum: 1, description: The most passages that this corpus offers.}
            credit: {type: string, description: Its authors and its licence.}
      passages:
        description: How many of the offered passages are drawn at random. By default, all are used.
        type: integer
        minimum: 1
      apart_from:
        description: >-
          Datasets of rated texts or stories. A document that shares eight words in a row with one of them is left out.
        <<: *names

  taggers:
    description: How the stories are tagged for [their description](description.md).
    type: object
    default: {}

  generation:
    description: How [endings are generated](generation.md) and measured.
    type: object
    default: {}

  translations:
    description: Story datasets that are made by [machine translation](../guides/translation.md).
    type: object
    default: {}
    propertyNames: *name

  ratings:
    description: The [sheets for raters](ratings.md), and how they are read back.
    type: object
    default: {}

  audit:
    description: What [audits](shortcuts.md) and [paired tests](statistics.md) cover.
    type: object
    default: {}

  jobs_per_gpu:
    description: How many small jobs share a GPU, on a single machine.
    type: integer
    minimum: 1
    maximum: 64
    default: 1
  gpu_fallback:
    description: Let a job that was given a GPU and finds none compute on the CPU.
    type: boolean
    default: false

  keep_models:
    description: Keep every fine-tuned model of the coherence paper, which takes over 200 GB.
    type: boolean
    default: false

  origin:
    description: >-
      Whether the coherence paper's data is the authors' released files, or is built anew from raw text.
    enum: [released, raw]
    default: released

  corpora:
    description: >-
      Your own [corpora](corpus-formats.md). An entry with a built-in name builds that corpus anew from raw
      text.
    type: object
    default: {}
    propertyNames: *name
    additionalProperties:
      type: object
      additionalProperties: false
      properties:
        format:
          description: The corpus's format. `pairs` reads ready-made pairs.
          enum: [wikipedia, mtedx, ted2020, iwslt, subtitles, text, jsonl, pairs]
        train:
          description: The file of ready-made training pairs.
          <<: *path
        test:
          <<: *path
          description: The file of ready-made test pairs.
        columns:
          description: The headers of those files, as `context`, `candidate` and `label`.
          type: object
        side:
          description: Whether their candidates stand after or before the context.
          enum: [after, before]
        path:
          description: A file or a folder. For `wikipedia` and `mtedx`, it may be a URL.
          <<: *path
        language: *language
        size: *size
        test_size:
          <<: *count
          description: As under `passages`, for this corpus alone.
        prompt_length:
          <<: *count
          description: As under `passages`, for this corpus alone.
        distances: &distances
          description: As under `passages`, for this corpus alone.
          type: array
          items: {type: integer}
        from: *from
        keep: *keep
        cues: *cues
        negatives: &negatives
          description: A [sampler](shortcuts.md#harder-data) that chooses the negatives. The default is `exact`.
          type: string
        compare_with: *compare_with
        models: *table_models
        split:
          description: How the documents are split.
          type: object
          additionalProperties: false
          properties: {ids: *split_ids}
        battery:
          description: >-
            The corpus's [battery of order tests](../guides/battery.md). Any corpus of documents has one, and this key
            makes it a default target.
          type: object
          additionalProperties: false
          properties:
            models:
              description: >-
                The models to test beside the two baselines. If you name none, they are the corpus's `models`, or else
                `coherence` and your own models.
              type: array
              items: {type: string}
              uniqueItems: true
            tests:
              description: The columns. Each names a sampler that damages documents, and may add a size, as in blocks_3.
              type: array
              items: {type: string}
              minItems: 1
              uniqueItems: true
              default: [shuffled, blocks_2, blocks_3, blocks_4, blocks_5, swapped, intruder, moved]
            sentences:
              description: The length of the excerpt that is taken from a longer document.
              type: integer
              minimum: 2
              default: 12
            limit:
              description: Test only a seeded sample of this many documents. If you give none, the study's `limit` applies.
              type: integer
              minimum: 1
            configuration:
              description: The forward pairs of the corpus that a trained model learns from. If you name none, it is FW+10.
              type: string
        licence:
          description: The corpus's licence, for its data card.
          type: string
        options:
          description: Options that only some formats have.
          type: object
          additionalProperties: false
          properties:
            index:
              <<: *path
              description: The index of a multistream dump, if it does not lie beside the dump.
            encoding:
              description: The encoding of the files, such as `koi8-r`.
              type: string
            layout:
              description: What [a paragraph](corpus-formats.md#text) is.
              enum: [auto, talk, paragraphs, lines, markdown]
            text_field:
              description: The key of a JSON record's text.
              type: string
            id_field:
              description: The key of its id.
              type: string
            title_field:
              description: The key of its title.
              type: string
            translations:
              description: Read translated talks too.
              type: boolean

  passages:
    description: How [pairs](pairs.md) are drawn from every raw corpus.
    type: object
    default: {}
    additionalProperties: false
    properties:
      size: *size
      test_size:
        <<: *count
        description: The number of test pairs. The default is an eleventh of `size`.
      prompt_length:
        <<: *count
        description: The number of sentences in a context. The default is 3.
      distances:
        <<: *distances
        description: How far from the context the negatives stand. The default is `[-10, -5, 5, 10]`.
      usual_per_document:
        <<: *count
        description: Documents are selected until this many pairs from each would be enough. The default is 10.
      max_per_document:
        <<: *count
        description: The most pairs from one document. The default is 50. Raise it for books.
      negatives: *negatives
      seed:
        description: Chooses the sample, the splits, the labels and their order. The default is 0.
        type: integer

  extractor:
    description: >-
      The [Wikipedia extractor](wikipedia.md#extractors). The default is `clean`, or `wikiextractor` under
      `paper`.
    enum: [clean, wikiextractor, null]
    default: null

  splitter:
    description: >-
      The [sentence splitter](languages.md#sentence-splitters). The default is `sentencex`, or `stanza` under
      `paper`.
    enum: [sentencex, stanza, null]
    default: null

  abbreviations:
    description: >-
      For each language, words after which no sentence ends, as in `{sw: [Dk., Bw.]}`.
    type: object
    default: {}
    propertyNames: {format: language}
    additionalProperties: {type: array, items: {type: string}}

  templates:
    description: For each language, more [Wikipedia templates](wikipedia.md#templates), or a YAML file of them.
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
      date:
        description: The dump's date as `YYYYMMDD`, or `latest`.
        type: string
        pattern: "^(latest|[0-9]{8})$"
        default: latest
        x-message: give latest or YYYYMMDD
      url:
        description: The server that has the dumps.
        type: string
        pattern: "^https?://"
        default: "https://dumps.wikimedia.org"
