# What the heads that come with the coherence measure were learnt from. With these files under samples/, run
#   ensue run results/measure/coherence_config.json --configfile config/measure.yaml
# The Wikipedia files are excerpts of dumps, from the test data of gensim, json-wikipedia, DBpedia and others.
measure:
  precision: int8
  passages: 400
  apart_from: [discotex, cohesentia, summeval]
  texts:
    - path: samples/wikipedia/enwiki-106-articles.xml.bz2
      language: en
      passages: 480
      credit: &wikipedia Wikipedia's contributors, CC BY-SA
    - {path: samples/wikipedia/itwiki-small-dump.xml.gz, language: it, passages: 300, credit: *wikipedia}
    - {path: samples/wikipedia/frwiki-sample.xml.bz2, language: fr, passages: 50, credit: *wikipedia}
    - {path: samples/wikipedia/eswiki-schema-0.4.xml.bz2, language: es, passages: 30, credit: *wikipedia}
    - {path: samples/wikipedia/languages/dewiki-dbpedia-minidump.xml.bz2, language: de, passages: 30, credit: *wikipedia}
    - {path: samples/wikipedia/languages/jawiki-dbpedia-minidump.xml.bz2, language: ja, passages: 20, credit: *wikipedia}
    - {path: samples/wikipedia/languages/ruwiki-dbpedia-minidump.xml.bz2, language: ru, passages: 20, credit: *wikipedia}
    - path: samples/books/alice-11-0.txt
      language: en
      passages: 120
      credit: Lewis Carroll, Alice's Adventures in Wonderland, public domain
texts:
  summeval:
    test: samples/rated/summeval.csv
    language: en
    columns: {id: id, text: text, ratings: [expert_1, expert_2, expert_3], source: article, system: system}
