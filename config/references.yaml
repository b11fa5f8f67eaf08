# What TABLE.bib cites. `for` names models, groups of downloads and stages. Any other download or model
# is cited by its address.
- for: [ensue]
  bibtex: |
    @misc{ensue,
      author = {{The Ensue authors}},
      title = {{Ensue}: Measuring Whether Language Models Can Tell What Follows},
      howpublished = {Software}
    }
- for: [indocloze]
  bibtex: |
    @inproceedings{koto-etal-2022-cloze,
      author = {Koto, Fajri and Baldwin, Timothy and Lau, Jey Han},
      title = {Cloze Evaluation for Deeper Understanding of Commonsense Stories in {I}ndonesian},
      booktitle = {Proceedings of the First Workshop on Commonsense Representation and Reasoning},
      year = {2022}
    }
- for: [storycloze, rocstories, juletxara/xstory_cloze]
  bibtex: |
    @inproceedings{mostafazadeh-etal-2016-corpus,
      author = {Mostafazadeh, Nasrin and Chambers, Nathanael and He, Xiaodong and Parikh, Devi and Batra,
        Dhruv and Vanderwende, Lucy and Kohli, Pushmeet and Allen, James},
      title = {A Corpus and Cloze Evaluation for Deeper Understanding of Commonsense Stories},
      booktitle = {Proceedings of NAACL-HLT},
      year = {2016}
    }
- for: [coherence, pair_passages]
  bibtex: |
    @inproceedings{brunato-etal-2023-coherent,
      author = {Brunato, Dominique and Dell'Orletta, Felice and Dini, Irene and Ravelli, Andrea Amelio},
      title = {Coherent or Not? {S}tressing a Neural Language Model for Discourse Coherence in Multiple
        Languages},
      booktitle = {Findings of the Association for Computational Linguistics: ACL 2023},
      year = {2023}
    }
- for: [discotex]
  bibtex: |
    @inproceedings{brunato-etal-2023-discotex,
      author = {Brunato, Dominique and Colla, Davide and Dell'Orletta, Felice and Dini, Irene and Radicioni,
        Daniele Paolo and Ravelli, Andrea Amelio},
      title = {{DisCoTex} at {EVALITA} 2023: Overview of the Assessing {DIScourse} {COherence} in {I}talian
        {TEXts} Task},
      booktitle = {Proceedings of EVALITA},
      year = {2023}
    }
- for: [cohesentia]
  bibtex: |
    @inproceedings{maimon-tsarfaty-2023-cohesentia,
      author = {Maimon, Aviya and Tsarfaty, Reut},
      title = {{COHESENTIA}: A Novel Benchmark of Incremental versus Holistic Assessment of Coherence in
        Generated Texts},
      booktitle = {Proceedings of EMNLP},
      year = {2023}
    }
- for: [xcopa]
  bibtex: |
    @inproceedings{ponti-etal-2020-xcopa,
      author = {Ponti, Edoardo Maria and Glava{\v{s}}, Goran and Majewska, Olga and Liu, Qianchu and
        Vuli{\'c}, Ivan and Korhonen, Anna},
      title = {{XCOPA}: A Multilingual Dataset for Causal Commonsense Reasoning},
      booktitle = {Proceedings of EMNLP},
      year = {2020}
    }
- for: [juletxara/xstory_cloze]
  bibtex: |
    @inproceedings{lin-etal-2022-shot,
      author = {Lin, Xi Victoria and Mihaylov, Todor and Artetxe, Mikel and others},
      title = {Few-shot Learning with Multilingual Generative Language Models},
      booktitle = {Proceedings of EMNLP},
      year = {2022}
    }
- for: [Rowan/hellaswag]
  bibtex: |
    @inproceedings{zellers-etal-2019-hellaswag,
      author = {Zellers, Rowan and Holtzman, Ari and Bisk, Yonatan and Farhadi, Ali and Choi, Yejin},
      title = {{H}ella{S}wag: Can a Machine Really Finish Your Sentence?},
      booktitle = {Proceedings of ACL},
      year = {2019}
    }
- for: [indolem/pos, indolem/nerui, indolem/indobert-base-uncased]
  bibtex: |
    @inproceedings{koto-etal-2020-indolem,
      author = {Koto, Fajri and Rahimi, Afshin and Lau, Jey Han and Baldwin, Timothy},
      title = {{I}ndo{LEM} and {I}ndo{BERT}: A Benchmark Dataset and Pre-trained Language Model for
        {I}ndonesian {NLP}},
      booktitle = {Proceedings of COLING},
      year = {2020}
    }
- for: [indolem/pos]
  bibtex: |
    @inproceedings{dinakaramani-etal-2014-designing,
      author = {Dinakaramani, Arawinda and Rashel, Fam and Luthfi, Andry and Manurung, Ruli},
      title = {Designing an {I}ndonesian Part of Speech Tagset and Manually Tagged {I}ndonesian Corpus},
      booktitle = {Proceedings of IALP},
      year = {2014}
    }
- for: [indolem/nerui]
  bibtex: |
    @inproceedings{gultom-wibowo-2017-automatic,
      author = {Gultom, Yohanes and Wibowo, Wahyu Catur},
      title = {Automatic Open Domain Information Extraction from {I}ndonesian Text},
      booktitle = {International Workshop on Big Data and Information Security},
      year = {2017}
    }
- for: [read_corpus/wikipedia]
  bibtex: |
    @misc{wikipedia,
      author = {{Wikipedia contributors}},
      title = {Wikipedia},
      howpublished = {\texttt{https://dumps.wikimedia.org}}
    }
- for: [mtedx, read_corpus/mtedx]
  bibtex: |
    @inproceedings{salesky-etal-2021-multilingual,
      author = {Salesky, Elizabeth and Wiesner, Matthew and Bremerman, Jacob and Cattoni, Roldano and Negri,
        Matteo and Turchi, Marco and Oard, Douglas W. and Post, Matt},
      title = {The Multilingual {TEDx} Corpus for Speech Recognition and Translation},
      booktitle = {Proceedings of Interspeech},
      year = {2021}
    }
- for: [read_corpus/iwslt]
  bibtex: |
    @inproceedings{cettolo-etal-2012-wit3,
      author = {Cettolo, Mauro and Girardi, Christian and Federico, Marcello},
      title = {{WIT3}: Web Inventory of Transcribed and Translated Talks},
      booktitle = {Proceedings of EAMT},
      year = {2012}
    }
- for: [ted2020, read_corpus/ted2020, sentence-transformers/paraphrase-multilingual-MiniLM-L12-v2]
  bibtex: |
    @inproceedings{reimers-gurevych-2020-making,
      author = {Reimers, Nils and Gurevych, Iryna},
      title = {Making Monolingual Sentence Embeddings Multilingual using Knowledge Distillation},
      booktitle = {Proceedings of EMNLP},
      year = {2020}
    }
- for: [sentence-transformers/paraphrase-multilingual-MiniLM-L12-v2]
  bibtex: |
    @inproceedings{reimers-gurevych-2019-sentence,
      author = {Reimers, Nils and Gurevych, Iryna},
      title = {Sentence-{BERT}: Sentence Embeddings using {S}iamese {BERT}-Networks},
      booktitle = {Proceedings of EMNLP-IJCNLP},
      year = {2019}
    }
- for: [fasttext]
  bibtex: |
    @inproceedings{grave-etal-2018-learning,
      author = {Grave, Edouard and Bojanowski, Piotr and Gupta, Prakhar and Joulin, Armand and Mikolov, Tomas},
      title = {Learning Word Vectors for 157 Languages},
      booktitle = {Proceedings of LREC},
      year = {2018}
    }
- for: [google-bert/bert-base-multilingual-uncased, google-bert/bert-base-multilingual-cased]
  bibtex: |
    @inproceedings{devlin-etal-2019-bert,
      author = {Devlin, Jacob and Chang, Ming-Wei and Lee, Kenton and Toutanova, Kristina},
      title = {{BERT}: Pre-training of Deep Bidirectional Transformers for Language Understanding},
      booktitle = {Proceedings of NAACL-HLT},
      year = {2019}
    }
- for: [FacebookAI/xlm-roberta-base]
  bibtex: |
    @inproceedings{conneau-etal-2020-unsupervised,
      author = {Conneau, Alexis and Khandelwal, Kartikay and Goyal, Naman and Chaudhary, Vishrav and Wenzek,
        Guillaume and Guzm{\'a}n, Francisco and Grave, Edouard and Ott, Myle and Zettlemoyer, Luke and
        Stoyanov, Veselin},
      title = {Unsupervised Cross-lingual Representation Learning at Scale},
      booktitle = {Proceedings of ACL},
      year = {2020}
    }
- for: [FacebookAI/roberta-base]
  bibtex: |
    @misc{liu-etal-2019-roberta,
      author = {Liu, Yinhan and Ott, Myle and Goyal, Naman and others},
      title = {{RoBERTa}: A Robustly Optimized {BERT} Pretraining Approach},
      howpublished = {arXiv:1907.11692},
      year = {2019}
    }
- for: [almanach/camembert-base]
  bibtex: |
    @inproceedings{martin-etal-2020-camembert,
      author = {Martin, Louis and Muller, Benjamin and Ortiz Su{\'a}rez, Pedro Javier and others},
      title = {{C}amem{BERT}: a Tasty {F}rench Language Model},
      booktitle = {Proceedings of ACL},
      year = {2020}
    }
- for: [MoritzLaurer/mDeBERTa-v3-base-mnli-xnli]
  bibtex: |
    @misc{laurer-etal-2022-less,
      author = {Laurer, Moritz and van Atteveldt, Wouter and Salleras Casas, Andreu and Welbers, Kasper},
      title = {Less Annotating, More Classifying: Addressing the Data Scarcity Issue of Supervised Machine
        Learning with Deep Transfer Learning and {BERT-NLI}},
      howpublished = {Preprint, \texttt{https://osf.io/74b8k}},
      year = {2022}
    }
- for: [openai-community/gpt2]
  bibtex: |
    @misc{radford-etal-2019-language,
      author = {Radford, Alec and Wu, Jeffrey and Child, Rewon and Luan, David and Amodei, Dario and
        Sutskever, Ilya},
      title = {Language Models are Unsupervised Multitask Learners},
      howpublished = {OpenAI},
      year = {2019}
    }
- for: [HuggingFaceTB/SmolLM2-135M-Instruct, HuggingFaceTB/SmolLM2-135M]
  bibtex: |
    @misc{allal-etal-2025-smollm2,
      author = {Ben Allal, Loubna and Lozhkov, Anton and Bakouch, Elie and others},
      title = {{SmolLM2}: When Smol Goes Big -- Data-Centric Training of a Small Language Model},
      howpublished = {arXiv:2502.02737},
      year = {2025}
    }
- for: [google-t5/t5-small]
  bibtex: |
    @article{raffel-etal-2020-exploring,
      author = {Raffel, Colin and Shazeer, Noam and Roberts, Adam and others},
      title = {Exploring the Limits of Transfer Learning with a Unified Text-to-Text Transformer},
      journal = {Journal of Machine Learning Research},
      year = {2020}
    }
- for: [facebook/mbart-large-50]
  bibtex: |
    @misc{tang-etal-2020-multilingual,
      author = {Tang, Yuqing and Tran, Chau and Li, Xian and others},
      title = {Multilingual Translation with Extensible Multilingual Pretraining and Finetuning},
      howpublished = {arXiv:2008.00401},
      year = {2020}
    }
- for: [fetch_stanza, fetch_stanza_tagger]
  bibtex: |
    @inproceedings{qi-etal-2020-stanza,
      author = {Qi, Peng and Zhang, Yuhao and Zhang, Yuhui and Bolton, Jason and Manning, Christopher D.},
      title = {{S}tanza: A {P}ython Natural Language Processing Toolkit for Many Human Languages},
      booktitle = {Proceedings of ACL: System Demonstrations},
      year = {2020}
    }
