# The other presets start from these models. A kind's defaults, in models.schema.yaml, are the story paper's.
description: the papers' models and settings, for GPUs
# `precision: auto` then takes 16 bits only on a GPU.
exact_on_cpu: true
extractor: wikiextractor
splitter: stanza
models:
  ngram: {kind: overlap}
  fasttext: {kind: cosine}
  lstm: {kind: bilstm}
  mbert: {kind: finetune, checkpoint: google-bert/bert-base-multilingual-uncased}
  indobert: {kind: finetune, checkpoint: indolem/indobert-base-uncased}
  xlmr: &coherence
    kind: finetune
    checkpoint: FacebookAI/xlm-roberta-base
    head: tanh
    separator: false
    candidate_tokens: 128
    dropout: 0.1
    learning_rate: 5.0e-6
    warmup: 0
    batch_size: 8
    epochs: 10
    seeds: [42]
  baseline: {<<: *coherence, pretrained: false}
  mono-en: {<<: *coherence, checkpoint: FacebookAI/roberta-base}
  mono-es: {<<: *coherence, checkpoint: bertin-project/bertin-roberta-base-spanish}
  mono-fr: {<<: *coherence, checkpoint: almanach/camembert-base}
  mono-it: {<<: *coherence, checkpoint: idb-ita/gilberto-uncased-from-camembert, lowercase: true}
  mono-pt: {<<: *coherence, checkpoint: josu/roberta-pt-br}
