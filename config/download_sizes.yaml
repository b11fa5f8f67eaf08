# Megabytes, for the `estimate` target and for a dry run before the download. The first pattern that matches counts.
models:
  # As downloaded.
  google-bert/bert-base-multilingual-uncased: 675
  google-bert/bert-base-multilingual-cased: 718
  sentence-transformers/paraphrase-multilingual-MiniLM-L12-v2: 485
  FacebookAI/xlm-roberta-base: 1130
  FacebookAI/roberta-base: 502
  facebook/bart-base: 561
  google/flan-t5-small: 311
  google-t5/t5-small: 244
  openai-community/gpt2: 552
  MoritzLaurer/mDeBERTa-v3-base-mnli-xnli: 580
  HuggingFaceTB/SmolLM2-135M-Instruct: 273
  # Estimated at four bytes a parameter.
  indolem/indobert-base-uncased: 445
  bertin-project/bertin-roberta-base-spanish: 500
  almanach/camembert-base: 445
  idb-ita/gilberto-uncased-from-camembert: 445
  josu/roberta-pt-br: 500
  facebook/mbart-large-50*: 2450

# By path in a mirror. The mean of a group's files.
files:
  indocloze/*: 0.24
  indolem/*: 0.5
  datasets/juletxara/xstory_cloze/*: 0.5
  coherence/*/test.tsv: 0.4
  coherence/*/train.tsv: 4
  fasttext/*: 1200
  ted2020/*: 20
  mtedx/*: 27000
