# The human evaluations of Koto, Baldwin and Lau (2022). `paper` holds their figures, for comparison only.
stories: id
# The table of scores whose last row gives the predictions to analyse, and the paper's model in it.
predictions: {table: cloze/table4, model: indobert}
# By the paper's name for a direction: the dataset that is translated, and its translation.
translations:
  EN-ID: [en, en-to-id]
  ID-EN: [id, id-to-en]

# What a faithful cell rests on: the rows of each part, the number of parts and the raters.
tasks:
  choice: {size: 100, parts: 1, raters: 2}
  endings: {size: 50, parts: 4, raters: 2}
  translation: {size: 100, parts: 1, raters: 2}
  analysis: {size: 50, parts: 1, raters: null} # The paper does not say how many.

# `kind` is a function of ensue.reporting.ratings.kinds. `own` names the table for a user's own data.
tables:
  human_accuracy:
    own: human_accuracy
    kind: accuracy
    task: choice
    title: Human accuracy (%) in choosing the ending
    corner: rater
    legend: The row human averages the raters.
    paper:
      human: {accuracy: 99}

  table7:
    own: ending_ratings
    kind: criteria
    task: endings
    title: Endings rated yes (%)
    corner: train
    legend: "A: free of repetition. B: follows common sense. C: fluent. D: good narrative flow."
    paper:
      Gold: {A: 94, B: 99, C: 99, D: 81}
      EN: {A: 72, B: 66, C: 58, D: 31}
      ID: {A: 92, B: 52, C: 90, D: 25}
      EN+ID: {A: 92, B: 47, C: 97, D: 31}

  table9:
    own: code_mixing
    kind: code_mixing
    task: endings
    title: Code-mixing in the rated endings
    corner: train
    legend: >-
      code-mixed is the share (%) of endings rated as mixing languages, and natural the share (%) of those that
      do it naturally.
    paper:
      EN: {code-mixed: 41, natural: 75}

  table10:
    own: translation_ratings
    kind: translations
    task: translation
    title: Adequacy and fluency of translations
    corner: aspect
    legend: Score is the mean rating, from 1 to 5. Pearson is the correlation between raters.
    paper:
      Pearson: {EN-ID adequacy: 0.55, EN-ID fluency: 0.56, ID-EN adequacy: 0.39, ID-EN fluency: 0.37}
      Score: {EN-ID adequacy: 4.47, EN-ID fluency: 4.57, ID-EN adequacy: 4.60, ID-EN fluency: 4.58}

  table11:
    own: rater_agreement
    kind: agreement
    task: endings
    title: Agreement between the raters of endings (Cohen's kappa)
    corner: aspect
    legend: >-
      A: free of repetition. B: follows common sense. C: fluent. D: good narrative flow. E: natural code-mixing.
      F: unnatural code-mixing.
    paper:
      A: {kappa: 0.59}
      B: {kappa: 0.49}
      C: {kappa: 0.75}
      D: {kappa: 0.40}
      E: {kappa: 0.80}
      F: {kappa: 0.59}

  appendix_c:
    own: error_analysis
    kind: analysis
    task: analysis
    title: Stories that the model got wrong (FP) and right (TP)
    corner: prediction
    legend: >-
      temporal and causal are the shares (%) of stories with such a relation. sentences is the mean number needed
      to infer the ending.
    paper:
      FP: {temporal: 60, causal: 88, sentences: 2.8}
      TP: {temporal: 56, causal: 94, sentences: 2.1}
