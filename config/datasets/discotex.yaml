# Brunato and others (2023), task 2 of DisCoTex at EVALITA: Italian passages from Wikipedia and TED talks, with the
# mean of people's coherence ratings. Its repository states no licence.
task: texts
texts:
  discotex:
    language: it
    departure: DisCoTex task 2
    train: {source: discotex/train/discotex_2_train_clean_release.tsv}
    test: {source: discotex/test/gold/discotex_2_test_set_release.tsv}
    columns: {id: ID, text: TEXT, ratings: SCORE}
files:
  discotex:
    url: https://raw.githubusercontent.com/davidecolla/DisCoTex/e113774f1b5f9c1eb4ea5581767429241ebb8cc9/data/
    checksums:
      test/gold/discotex_2_test_set_release.tsv: sha256:88095f67200099e0a87e54ce5925413f359e5c01df3ee1102f4d73eab06f9a57
      train/discotex_2_train_clean_release.tsv: sha256:900aa31eb7c9082c234ea92388ea611032f46c4d0a55274287fe7522565481d9
