description: a small model-written sample; the scores mean nothing
greeting: |-
  Welcome. The demo shows the tables, plots and report that Ensue makes, in a few minutes once its models are downloaded.
  Its sample is in English, Indonesian and Spanish, so the tables mark the papers' other cells as missing.
# Starting PyTorch takes longer than encoding the sample, so jobs run side by side.
encoding_threads: 1
models:
  lstm: {hidden: 32, epochs: 5, seeds: [1]}
  mbert: {kind: frozen, checkpoint: &small sentence-transformers/paraphrase-multilingual-MiniLM-L12-v2}
  indobert: {kind: frozen, checkpoint: *small}
  xlmr: {kind: cues, checkpoint: *small}
  baseline: {kind: cues, checkpoint: *small, pretrained: false}
# The audit's usual encoder is under test. This one is small, but knows only English, so it is no choice for a study.
audit: {other_encoders: [sentence-transformers/all-MiniLM-L6-v2]}
corpora:
  wiki-en: {path: resources/demo/corpora/wiki-en.xml, size: max, departure: &corpus model-written demo corpus, licence: ""}
  ted-en: {path: resources/demo/corpora/talks-en, format: subtitles, size: max, departure: *corpus}
  ted-es: {path: resources/demo/corpora/talks-es, format: text, size: max, departure: *corpus}
left_out:
  names: [wiki-es, wiki-fr, wiki-it, wiki-pt, ted-fr, ted-it, ted-pt, mono-en, mono-es]
  note: >-
    The demo has only English Wikipedia, English and Spanish talks, and no monolingual model. The preset laptop
    has all the corpora, and the preset paper has the monolingual models too.
vectors:
  id: {text: resources/demo/stories/id/train.csv, dimensions: 32, epochs: 50, min_count: 1}
stories:
  id:
    language: id
    departure: &sample model-written demo stories
    train: {file: resources/demo/stories/id/train.csv}
    dev: {file: resources/demo/stories/id/dev.csv}
    test: {file: resources/demo/stories/id/test.csv}
  en:
    language: en
    departure: *sample
    train: {file: resources/demo/stories/en/train.csv}
    dev: {file: resources/demo/stories/en/dev.csv}
    test: {file: resources/demo/stories/en/test.csv}
  id-to-en:
    language: en
    departure: *sample
    train: {file: resources/demo/stories/id/train-translate.csv}
    dev: {file: resources/demo/stories/id/dev-translate.csv}
  en-to-id:
    language: id
    departure: *sample
    train: {file: resources/demo/stories/en/train-translate.csv}
    dev: {file: resources/demo/stories/en/dev-translate.csv}
