# The other presets start from these models. A kind's defaults, in models.schema.yaml, are the paper's.
description: the papers' models and settings, for GPUs
models:
  ngram: {kind: overlap}
  fasttext: {kind: cosine}
  lstm: {kind: bilstm}
  mbert: {kind: finetune, checkpoint: google-bert/bert-base-multilingual-uncased}
  indobert: {kind: finetune, checkpoint: indolem/indobert-base-uncased}
