# What Koto, Baldwin and Lau (2022) say about their data. `paper` holds their figures, for comparison only.
stories: id

# Each preset changes the paper's taggers. `encoder` is a name under `models`.
taggers:
  paper:
    pos: {kind: finetune, encoder: indobert}
    ner: {kind: finetune, encoder: indobert}
  laptop: &frozen
    pos: {kind: frozen, encoder: mbert}
    ner: {kind: frozen, encoder: mbert}
  best: *frozen
  demo:
    pos: {kind: frozen, encoder: mbert, batch_size: 32}
    ner: {kind: frozen, encoder: mbert, batch_size: 32}

tagged:
  language: id
  released:
    pos: indolem/pos/{split}.01.tsv
    ner: indolem/nerui/{split}.01.tsv
  presets:
    demo:
      departure: model-labelled demo tags
      pos: resources/demo/tagged/pos/{split}.tsv
      ner: resources/demo/tagged/ner/{split}.tsv

# `kind` is the module of ensue.reporting.description that makes the product. `tags` names the taggers it needs.
tables:
  table1:
    kind: entities
    title: The most frequent persons, locations and organisations
    tags: [ner]
    top: 20
    types:
      person: [PERSON, PER]
      location: [LOCATION, LOC]
      organization: [ORGANIZATION, ORG]
    paper: {person: 1962, location: 114, organization: 166}

  table2:
    kind: examples
    title: Example stories
    translation: id-to-en
    # The ids of the paper's two examples. Other data shows its first stories.
    examples: [f19a08a56a21, 5d5740e57f4c]

  table3:
    kind: sizes
    title: Stories in each split
    datasets: {EN: en, ID: id}
    paper:
      classification: {EN: [1683, 188, 1871], ID: [1000, 200, 1135]}
      generation: {EN: [45496, 1871, 1871], ID: [1000, 200, 1135]}

  table8:
    kind: ngrams
    title: The most frequent bigrams and trigrams
    top: 5
    sizes: {bigram: 2, trigram: 3}
    paper:
      distinct: {bigram: 59256, trigram: 72443}
      per_distinct:
        pergi ke: 0.30
        tidak bisa: 0.29
        hari ini: 0.27
        teman temannya: 0.25
        tidak pernah: 0.25
        oleh karena itu: 0.04
        pulang ke rumah: 0.04
        dengan teman temannya: 0.03
        maka dari itu: 0.03
        dan teman temannya: 0.03

  counts:
    kind: counts
    title: Stories, sentences and words
    paper: {stories: 2335, sentences: 14010, words: 106479}

  verbs:
    kind: verbs
    title: Verbs, and the most frequent ones
    tags: [pos]
    top: &verbs 50
    paper: {tokens: 21447, distinct: 3723}

  taggers:
    kind: tagger_scores
    title: The taggers' test scores (%)
    tags: [pos, ner]
    test_sets_only: true
    # The paper calls both figures accuracies. IndoLEM reports the same 90.1 as an F1 score.
    paper: {pos: {token_accuracy: 96.8}, ner: {entity_f1: 90.1}}

figures:
  figure1:
    kind: length_figure
    title: Words in each sentence position

  figure2:
    kind: verb_figure
    title: The most frequent verbs
    tags: [pos]
    top: *verbs
