description: real data and frozen encoders, for any CPU
models:
  # Sharing a context between its endings is faster, but costs accuracy: see docs/reference/measurements.md.
  mbert: &frozen {kind: frozen, share_context: false}
  indobert: *frozen
  xlmr:
    kind: cues
    checkpoint: &small sentence-transformers/paraphrase-multilingual-MiniLM-L12-v2
    next_sentence: google-bert/bert-base-multilingual-uncased
    train_items: 1000
  baseline: {kind: cues, checkpoint: *small, pretrained: false, train_items: 1000}
left_out:
  names: [mono-en, mono-es, mono-fr, mono-it, mono-pt]
  note: The laptop preset skips the monolingual models. Use preset=paper, or give one an entry under `models`.
