# What the papers used for each of their tables. The report says this beside the note on a substitute.
cloze/table1: an IndoBERT tagger fine-tuned for named entities, on all 2,335 Indonesian stories
cloze/table2: two of its Indonesian stories
cloze/table3: its Indonesian stories, English Story Cloze of 2016 and, for generation, ROCStories
cloze/table4: >-
  its Indonesian stories; ROUGE-1 overlap for ngram, the published fastText vectors for fasttext and the
  hierarchical BiLSTM, and fine-tuned mBERT and IndoBERT, with three seeds
cloze/table5: >-
  fine-tuned mBERT with three seeds, on English Story Cloze, its Indonesian stories, and their translations by
  Google Translate
cloze/table6: fine-tuned mBART-50 with five beams, trained on ROCStories and its Indonesian stories
cloze/table7: &endings two raters, who judged the endings of fine-tuned mBART-50 for 50 Indonesian test stories
cloze/table8: &stories all 2,335 Indonesian stories
cloze/table9: *endings
cloze/table10: two raters, who judged 100 sentences from Google Translate in each direction
cloze/table11: *endings
cloze/counts: *stories
cloze/verbs: an IndoBERT tagger fine-tuned for parts of speech, on all 2,335 Indonesian stories
cloze/taggers: IndoBERT, fine-tuned on tagged Indonesian text
cloze/human_accuracy: two raters and 100 Indonesian stories
cloze/appendix_c: 50 stories that fine-tuned IndoBERT got wrong, and 50 that it got right
coherence/table1: &pairs its released pairs from English Wikipedia and TED talks
coherence/table2: >-
  fine-tuned XLM-R base, and for MONO a fine-tuned model of each language, on its released pairs from Wikipedia
  and TED (8,000 for training and 800 for testing in each language)
coherence/table3: >-
  fine-tuned XLM-R base, on its released pairs from Wikipedia and TED (8,000 for training and 800 for testing)
coherence/table4: *pairs
coherence/table5: *pairs
coherence/table6: &in_domain >-
  fine-tuned XLM-R base, and as the baseline the same network from random weights, on its released pairs (8,000
  for training and 800 for testing)
coherence/table7: *in_domain
