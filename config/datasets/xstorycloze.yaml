# Lin and others (2022), CC BY-SA 4.0. These are the stories of `en` and `en-to-id`, so a model that learnt
# from those is refused here.
task: stories
disjoint: [[xstorycloze]]
stories:
  xstorycloze:
    departure: XStoryCloze
    train: {dataset: juletxara/xstory_cloze, subset: "{language}", split: train}
    test: {dataset: juletxara/xstory_cloze, subset: "{language}", split: eval}
    languages: {ar, en, es, eu, hi, id, my, ru, sw, te, zh}
