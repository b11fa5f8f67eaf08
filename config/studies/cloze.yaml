# Koto, Baldwin and Lau (2022), on Indonesian Story Cloze.
# The folder cloze/ has its description, generation and ratings.
task: stories
disjoint: [[id, en, id-to-en, en-to-id]]

stories:
  id:
    language: id
    train: {source: indocloze/data_id/train.csv}
    dev: {source: indocloze/data_id/dev.csv}
    test: {source: indocloze/data_id/test.csv}
  en:
    language: en
    train: &validation
      source: storycloze/cloze_test_val__spring2016 - cloze_test_ALL_val.csv
      ids: resources/english_split.csv
      otherwise:
        dataset: juletxara/xstory_cloze
        subset: en
        split: train+eval
        departure: English train and dev from XStoryCloze
    dev: *validation
    test:
      source: storycloze/cloze_test_test__spring2016 - cloze_test_ALL_test.csv
      ids_digest: "7179548c4fafddcb" # of its 1,871 story ids, sorted
  id-to-en: # the paper's EN'
    language: en
    translates: id
    train: {source: indocloze/data_id/train-translate.csv}
    dev: {source: indocloze/data_id/dev-translate.csv}
  en-to-id: # the paper's ID'
    language: id
    translates: en
    train: {source: indocloze/data_en/train-translate.csv}
    dev: {source: indocloze/data_en/dev-translate.csv}

# A cell takes `model`, `train`, `test` and `context` from `all`, its row and its column.
# `paper` holds the published figures, for comparison only.
tables:
  table4:
    title: Test accuracy (%) on the Indonesian stories, by context
    corner: context
    metrics: [accuracy]
    all: {train: [id], test: id}
    rows:
      none: {context: 0}
      s4: {context: 1}
      s3-s4: {context: 2}
      s2-s4: {context: 3}
      s1-s4: {}
    columns:
      ngram: {model: ngram, except: [none]}
      fasttext: {model: fasttext, except: [none]}
      lstm: {model: lstm}
      mbert: {model: mbert}
      indobert: {model: indobert}
    paper:
      accuracy:
        none: [null, null, 68.4, 75.7, 76.1]
        s4: [40.2, 58.9, 68.8, 77.1, 78.1]
        s3-s4: [49.5, 62.3, 69.5, 77.3, 76.0]
        s2-s4: [52.9, 62.5, 68.6, 77.8, 75.4]
        s1-s4: [52.8, 62.6, 70.0, 78.2, 81.0]

  table5:
    title: Test accuracy (%) across languages
    corner: train
    metrics: [accuracy]
    all: {model: mbert}
    rows:
      EN: {train: [en]}
      ID: {train: [id]}
      EN+ID: {train: [en, id]}
      EN': {train: [id-to-en]}
      ID': {train: [en-to-id]}
      EN+EN': {train: [en, id-to-en]}
      ID+ID': {train: [id, en-to-id]}
    columns:
      EN: {test: en}
      ID: {test: id}
    paper:
      accuracy:
        EN: [81.9, 71.3]
        ID: [68.1, 78.2]
        EN+ID: [81.7, 76.8]
        EN': [69.2, 75.6]
        ID': [78.0, 69.6]
        EN+EN': [82.9, 75.7]
        ID+ID': [78.6, 76.2]
