# Koto, Baldwin and Lau (2022), on writing the fifth sentence. `paper` holds their figures, for comparison only.

# Each preset changes the paper's settings, which are the defaults in generation.schema.yaml.
presets:
  paper: {}
  laptop: &laptop
    generator: &small
      checkpoint: google-t5/t5-small
      input_tokens: 64
      tuned: decoder
      dropout: false
      epochs: 1
      learning_rate: 1.0e-3
      batch_size: 16
      dev_beams: 1
      dev_items: 32
    decoding: &greedy {beams: 1}
    rocstories: {size: 1000}
    judge_items: 300
    bertscore: {precision: auto}
    gpus: 0
  best: {<<: *laptop, decoding: {<<: *greedy, no_repeat_ngram: 3}}
  demo:
    # The built-in measure would take longer than the rest of the demo.
    judge: ngram
    generator: {<<: *small, batch_size: 8}
    decoding: {<<: *greedy, max_tokens: 32}
    bertscore: {precision: auto}
    gpus: 0

# What training and decoding ask for, by whether they get a GPU.
jobs:
  gpu: {train: {mem_mb: 32000, runtime: 1440}, write: {mem_mb: 12000, runtime: 120}}
  cpu: {train: {mem_mb: 6000, runtime: 120}, write: {mem_mb: 4000, runtime: 120}}

# This dataset's generator trains on the source, and its own train and dev together are then the dev set.
rocstories:
  dataset: en
  source: rocstories/ROCStories__spring2016 - ROCStories_spring2016.csv
  stories: 45496

# A system trains on its datasets one after the other.
systems: {EN: [en], ID: [id], EN+ID: [en, id]}
tests: {EN: en, ID: id}
# Words count as English by the first of these whose training stories can be had.
english: [en, id-to-en]

paper:
  EN:
    EN: {rouge_l: 20.4, bleu: 6.9, meteor: 9.2, bertscore: 75.2}
    ID: {rouge_l: 19.2, bleu: 6.6, meteor: 8.2, bertscore: 73.8}
  ID:
    EN: {rouge_l: 8.5, bleu: 4.5, meteor: 4.0, bertscore: 70.3}
    ID: {rouge_l: 17.6, bleu: 6.2, meteor: 7.6, bertscore: 74.4}
  EN+ID:
    EN: {rouge_l: 13.6, bleu: 5.2, meteor: 6.3, bertscore: 72.4}
    ID: {rouge_l: 18.6, bleu: 6.4, meteor: 8.0, bertscore: 74.7}

figure:
  test: ID
  # The story of the paper's figure.
  examples: [96bdbe5926c9]
