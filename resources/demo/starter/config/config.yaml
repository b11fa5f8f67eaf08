stories:
  mine:
    path: stories.csv
    language: en
    split: {dev: 0.1, test: 0.5}   # the rest is for training
    models: [ngram]                # for this dataset's own table, results/mine/table.csv
models:
  minilm: sentence-transformers/paraphrase-multilingual-MiniLM-L12-v2
  gpt2: {kind: likelihood, checkpoint: openai-community/gpt2}
tables:
  comparison: {test: [mine], models: [ngram, minilm, gpt2]}
