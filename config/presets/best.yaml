description: the most accurate recipes that run on two cores
models:
  # Trained on MNLI and XNLI alone. Models trained on ANLI have seen Story Cloze and ROCStories.
  mbert:
    kind: frozen
    checkpoint: MoritzLaurer/mDeBERTa-v3-base-mnli-xnli
    layers: 3
    pool_context: true
    means_only: true
    strengths: [0.025, 0.05, 0.1, 0.2, 0.4]
  indobert: {kind: frozen, share_context: false}
  xlmr:
    kind: cues
    checkpoint: &small sentence-transformers/paraphrase-multilingual-MiniLM-L12-v2
    next_sentence: google-bert/bert-base-multilingual-uncased
    language_model: HuggingFaceTB/SmolLM2-135M-Instruct
    train_items: 2000
  baseline: {kind: cues, checkpoint: *small, pretrained: false, train_items: 1000}
left_out:
  names: [mono-en, mono-es, mono-fr, mono-it, mono-pt]
  note: The best preset skips the monolingual models. Use preset=paper, or give one an entry under `models`.
