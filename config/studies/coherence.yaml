# Brunato, Dell'Orletta, Dini and Ravelli (2023), "Coherent or Not?".
task: pairs
disjoint: [[wiki-en, wiki-es, wiki-fr, wiki-it, wiki-pt, ted-en, ted-es, ted-fr, ted-it, ted-pt]]

# `released` is the authors' folder in the manifest; the rest applies with `origin: raw`.
corpora:
  wiki-en: {language: en, released: coherence/wiki/en, format: wikipedia, licence: CC BY-SA 4.0}
  wiki-es: {language: es, released: coherence/wiki/es, format: wikipedia, licence: CC BY-SA 4.0}
  wiki-fr: {language: fr, released: coherence/wiki/fr, format: wikipedia, licence: CC BY-SA 4.0}
  wiki-it: {language: it, released: coherence/wiki/it, format: wikipedia, licence: CC BY-SA 4.0}
  wiki-pt: {language: pt, released: coherence/wiki/pt, format: wikipedia, licence: CC BY-SA 4.0}
  ted-en:
    language: en
    released: coherence/ted/en
    format: ted2020
    source: ted2020/en.zip
    licence: CC BY-NC-ND 4.0
  ted-es:
    language: es
    released: coherence/ted/es
    format: mtedx
    source: mtedx/mtedx_es.tgz
    licence: CC BY-NC-ND 4.0
  ted-fr:
    language: fr
    released: coherence/ted/fr
    format: mtedx
    source: mtedx/mtedx_fr.tgz
    licence: CC BY-NC-ND 4.0
  ted-it:
    language: it
    released: coherence/ted/it
    format: mtedx
    source: mtedx/mtedx_it.tgz
    licence: CC BY-NC-ND 4.0
  ted-pt:
    language: pt
    released: coherence/ted/pt
    format: mtedx
    source: mtedx/mtedx_pt.tgz
    licence: CC BY-NC-ND 4.0

samples:
  table1:
    title: A coherent and an incoherent pair
    rows:
      - {corpus: wiki-en, configuration: FW+10, label: 1}
      - {corpus: ted-en, configuration: FW+10, label: 0}
  table4:
    title: TED pairs, forward
    all: {corpus: ted-en}
    rows: &forward
      - {configuration: FW+10, label: 1}
      - {configuration: FW+5, label: 0}
      - {configuration: FW+10, label: 0}
      - {configuration: FW_OUT, label: 0}
      - {configuration: FW-5, label: 0}
      - {configuration: FW-10, label: 0}
  table5:
    title: Wikipedia pairs, forward
    all: {corpus: wiki-en}
    rows: *forward

figures:
  figure1:
    kind: bars
    title: In-domain F1
    tables: {Wikipedia: coherence/table6, TED: coherence/table7}
  heatmap:
    kind: heatmap
    title: Cross-language F1 at FW+10
    tables: {"": coherence/table2}

# A cell takes its choices from `all`, its row and its column; {braces} stand for other choices.
# `paper` holds the published figures, for comparison only.
tables:
  table2:
    title: Cross-language macro F1 at FW+10
    corner: train
    metrics: [f1]
    all: {model: xlmr, configuration: FW+10, test: "{domain}-{language}"}
    columns: &languages
      EN: {language: en}
      ES: {language: es}
      FR: {language: fr}
      IT: {language: it}
      PT: {language: pt}
    rows:
      WIKI EN: {domain: wiki, train: [wiki-en]}
      WIKI ES: {domain: wiki, train: [wiki-es]}
      WIKI FR: {domain: wiki, train: [wiki-fr]}
      WIKI IT: {domain: wiki, train: [wiki-it]}
      WIKI PT: {domain: wiki, train: [wiki-pt]}
      WIKI ALL: {domain: wiki, train: [wiki-en, wiki-es, wiki-fr, wiki-it, wiki-pt]}
      WIKI MONO: {domain: wiki, train: ["wiki-{language}"], model: "mono-{language}"}
      TED EN: {domain: ted, train: [ted-en]}
      TED ES: {domain: ted, train: [ted-es]}
      TED FR: {domain: ted, train: [ted-fr]}
      TED IT: {domain: ted, train: [ted-it]}
      TED PT: {domain: ted, train: [ted-pt]}
      TED ALL: {domain: ted, train: [ted-en, ted-es, ted-fr, ted-it, ted-pt]}
      TED MONO: {domain: ted, train: ["ted-{language}"], model: "mono-{language}"}
    paper:
      f1:
        WIKI EN: [0.75, 0.67, 0.70, 0.69, 0.73]
        WIKI ES: [0.72, 0.69, 0.71, 0.68, 0.72]
        WIKI FR: [0.71, 0.67, 0.71, 0.69, 0.70]
        WIKI IT: [0.71, 0.68, 0.69, 0.71, 0.71]
        WIKI PT: [0.74, 0.65, 0.73, 0.67, 0.74]
        WIKI ALL: [0.75, 0.69, 0.74, 0.71, 0.74]
        WIKI MONO: [0.76, 0.63, 0.74, 0.71, 0.59]
        TED EN: [0.69, 0.67, 0.67, 0.67, 0.66]
        TED ES: [0.67, 0.67, 0.66, 0.66, 0.64]
        TED FR: [0.68, 0.67, 0.66, 0.66, 0.69]
        TED IT: [0.69, 0.68, 0.68, 0.68, 0.68]
        TED PT: [0.68, 0.66, 0.66, 0.68, 0.68]
        TED ALL: [0.72, 0.72, 0.71, 0.70, 0.71]
        TED MONO: [0.74, 0.70, 0.71, 0.67, 0.53]

  table3:
    title: Cross-domain macro F1 at FW+10
    corner: train-test
    metrics: [f1]
    all: {model: xlmr, configuration: FW+10}
    columns: *languages
    rows:
      TED-WIKI: {train: ["ted-{language}"], test: "wiki-{language}"}
      WIKI-WIKI: {train: ["wiki-{language}"], test: "wiki-{language}"}
      WIKI-TED: {train: ["wiki-{language}"], test: "ted-{language}"}
      TED-TED: {train: ["ted-{language}"], test: "ted-{language}"}
    paper:
      f1:
        TED-WIKI: [0.67, 0.63, 0.70, 0.63, 0.67]
        WIKI-WIKI: [0.72, 0.72, 0.73, 0.68, 0.73]
        WIKI-TED: [0.63, 0.60, 0.52, 0.64, 0.55]
        TED-TED: [0.69, 0.67, 0.66, 0.68, 0.68]

  table6:
    title: In-domain macro precision, recall and F1 on Wikipedia
    corner: configuration
    metrics: [precision, recall, f1]
    all: {model: xlmr, baseline: baseline, train: ["wiki-{language}"], test: "wiki-{language}", keep_model: false}
    columns: *languages
    rows: &configurations
      FW-10: {configuration: FW-10}
      FW-5: {configuration: FW-5}
      FW+5: {configuration: FW+5}
      FW+10: {configuration: FW+10}
      FW_OUT: {configuration: FW_OUT}
      BW-10: {configuration: BW-10}
      BW-5: {configuration: BW-5}
      BW+5: {configuration: BW+5}
      BW+10: {configuration: BW+10}
      BW_OUT: {configuration: BW_OUT}
    paper:
      precision:
        FW-10: [0.71, 0.72, 0.71, 0.71, 0.73]
        FW-5: [0.72, 0.69, 0.67, 0.64, 0.68]
        FW+5: [0.67, 0.67, 0.64, 0.67, 0.67]
        FW+10: [0.72, 0.73, 0.73, 0.68, 0.73]
        FW_OUT: [0.96, 0.95, 0.94, 0.93, 0.93]
        BW-10: [0.71, 0.71, 0.69, 0.70, 0.71]
        BW-5: [0.69, 0.68, 0.64, 0.64, 0.66]
        BW+5: [0.67, 0.68, 0.67, 0.66, 0.64]
        BW+10: [0.74, 0.70, 0.72, 0.71, 0.72]
        BW_OUT: [0.95, 0.94, 0.94, 0.93, 0.93]
      baseline_precision:
        FW-10: [0.52, 0.52, 0.54, 0.52, 0.55]
        FW-5: [0.50, 0.53, 0.53, 0.54, 0.54]
        FW+5: [0.53, 0.52, 0.51, 0.53, 0.55]
        FW+10: [0.54, 0.51, 0.52, 0.52, 0.55]
        FW_OUT: [0.53, 0.51, 0.52, 0.53, 0.52]
        BW-10: [0.51, 0.52, 0.55, 0.53, 0.53]
        BW-5: [0.50, 0.51, 0.54, 0.54, 0.56]
        BW+5: [0.52, 0.52, 0.54, 0.54, 0.54]
        BW+10: [0.53, 0.52, 0.54, 0.53, 0.54]
        BW_OUT: [0.53, 0.50, 0.53, 0.54, 0.53]
      recall:
        FW-10: [0.71, 0.72, 0.71, 0.71, 0.73]
        FW-5: [0.71, 0.69, 0.67, 0.64, 0.68]
        FW+5: [0.67, 0.67, 0.64, 0.67, 0.67]
        FW+10: [0.72, 0.72, 0.73, 0.68, 0.73]
        FW_OUT: [0.96, 0.95, 0.94, 0.93, 0.93]
        BW-10: [0.71, 0.71, 0.69, 0.70, 0.71]
        BW-5: [0.69, 0.68, 0.64, 0.64, 0.66]
        BW+5: [0.67, 0.68, 0.67, 0.66, 0.63]
        BW+10: [0.73, 0.70, 0.71, 0.70, 0.71]
        BW_OUT: [0.95, 0.94, 0.94, 0.93, 0.93]
      baseline_recall:
        FW-10: [0.52, 0.52, 0.54, 0.52, 0.55]
        FW-5: [0.50, 0.52, 0.53, 0.54, 0.54]
        FW+5: [0.53, 0.52, 0.51, 0.53, 0.55]
        FW+10: [0.54, 0.51, 0.52, 0.52, 0.55]
        FW_OUT: [0.53, 0.51, 0.52, 0.53, 0.52]
        BW-10: [0.51, 0.52, 0.55, 0.53, 0.53]
        BW-5: [0.50, 0.51, 0.54, 0.54, 0.56]
        BW+5: [0.52, 0.52, 0.54, 0.54, 0.54]
        BW+10: [0.53, 0.52, 0.54, 0.53, 0.54]
        BW_OUT: [0.53, 0.50, 0.53, 0.54, 0.53]
      f1:
        FW-10: [0.70, 0.72, 0.71, 0.71, 0.73]
        FW-5: [0.71, 0.69, 0.66, 0.64, 0.68]
        FW+5: [0.66, 0.67, 0.64, 0.67, 0.67]
        FW+10: [0.72, 0.72, 0.73, 0.68, 0.73]
        FW_OUT: [0.96, 0.95, 0.94, 0.93, 0.93]
        BW-10: [0.71, 0.70, 0.69, 0.70, 0.71]
        BW-5: [0.69, 0.68, 0.64, 0.64, 0.66]
        BW+5: [0.67, 0.68, 0.67, 0.66, 0.63]
        BW+10: [0.73, 0.70, 0.71, 0.70, 0.71]
        BW_OUT: [0.95, 0.94, 0.94, 0.93, 0.93]
      baseline_f1:
        FW-10: [0.52, 0.51, 0.54, 0.52, 0.55]
        FW-5: [0.49, 0.52, 0.53, 0.54, 0.54]
        FW+5: [0.53, 0.52, 0.51, 0.53, 0.55]
        FW+10: [0.53, 0.51, 0.52, 0.52, 0.55]
        FW_OUT: [0.52, 0.51, 0.52, 0.53, 0.52]
        BW-10: [0.51, 0.52, 0.54, 0.53, 0.53]
        BW-5: [0.50, 0.51, 0.54, 0.54, 0.56]
        BW+5: [0.52, 0.51, 0.53, 0.53, 0.54]
        BW+10: [0.53, 0.52, 0.53, 0.53, 0.54]
        BW_OUT: [0.53, 0.50, 0.53, 0.54, 0.53]

  table7:
    title: In-domain macro precision, recall and F1 on TED
    corner: configuration
    metrics: [precision, recall, f1]
    all: {model: xlmr, baseline: baseline, train: ["ted-{language}"], test: "ted-{language}", keep_model: false}
    columns: *languages
    rows: *configurations
    paper:
      precision:
        FW-10: [0.69, 0.70, 0.67, 0.67, 0.67]
        FW-5: [0.69, 0.66, 0.61, 0.67, 0.66]
        FW+5: [0.66, 0.63, 0.61, 0.67, 0.64]
        FW+10: [0.69, 0.67, 0.66, 0.68, 0.68]
        FW_OUT: [0.84, 0.84, 0.82, 0.83, 0.83]
        BW-10: [0.67, 0.65, 0.66, 0.64, 0.67]
        BW-5: [0.62, 0.61, 0.62, 0.63, 0.66]
        BW+5: [0.65, 0.63, 0.65, 0.63, 0.66]
        BW+10: [0.68, 0.64, 0.68, 0.68, 0.64]
        BW_OUT: [0.82, 0.82, 0.83, 0.83, 0.85]
      baseline_precision:
        FW-10: [0.49, 0.51, 0.49, 0.47, 0.50]
        FW-5: [0.48, 0.63, 0.50, 0.56, 0.50]
        FW+5: [0.48, 0.57, 0.54, 0.56, 0.44]
        FW+10: [0.48, 0.53, 0.48, 0.53, 0.40]
        FW_OUT: [0.47, 0.51, 0.51, 0.50, 0.43]
        BW-10: [0.47, 0.59, 0.25, 0.55, 0.31]
        BW-5: [0.47, 0.75, 0.50, 0.64, 0.50]
        BW+5: [0.48, 0.60, 0.25, 0.54, 0.25]
        BW+10: [0.50, 0.55, 0.32, 0.52, 0.36]
        BW_OUT: [0.50, 0.52, 0.49, 0.51, 0.50]
      recall:
        FW-10: [0.69, 0.70, 0.67, 0.67, 0.67]
        FW-5: [0.69, 0.66, 0.61, 0.67, 0.66]
        FW+5: [0.66, 0.63, 0.61, 0.67, 0.64]
        FW+10: [0.69, 0.67, 0.66, 0.68, 0.68]
        FW_OUT: [0.83, 0.83, 0.82, 0.83, 0.83]
        BW-10: [0.67, 0.65, 0.65, 0.64, 0.67]
        BW-5: [0.62, 0.60, 0.61, 0.63, 0.66]
        BW+5: [0.65, 0.62, 0.64, 0.63, 0.66]
        BW+10: [0.68, 0.64, 0.67, 0.68, 0.64]
        BW_OUT: [0.82, 0.81, 0.83, 0.83, 0.85]
      baseline_recall:
        FW-10: [0.49, 0.51, 0.50, 0.48, 0.50]
        FW-5: [0.49, 0.50, 0.50, 0.51, 0.50]
        FW+5: [0.48, 0.51, 0.50, 0.51, 0.49]
        FW+10: [0.49, 0.51, 0.50, 0.52, 0.49]
        FW_OUT: [0.48, 0.51, 0.50, 0.50, 0.49]
        BW-10: [0.48, 0.51, 0.50, 0.51, 0.49]
        BW-5: [0.49, 0.50, 0.50, 0.51, 0.50]
        BW+5: [0.49, 0.51, 0.50, 0.50, 0.49]
        BW+10: [0.50, 0.51, 0.49, 0.51, 0.49]
        BW_OUT: [0.50, 0.52, 0.50, 0.51, 0.50]
      f1:
        FW-10: [0.69, 0.69, 0.67, 0.67, 0.67]
        FW-5: [0.69, 0.66, 0.61, 0.66, 0.66]
        FW+5: [0.66, 0.63, 0.61, 0.66, 0.64]
        FW+10: [0.69, 0.67, 0.66, 0.68, 0.68]
        FW_OUT: [0.83, 0.83, 0.82, 0.83, 0.83]
        BW-10: [0.67, 0.65, 0.64, 0.64, 0.67]
        BW-5: [0.62, 0.59, 0.61, 0.63, 0.65]
        BW+5: [0.65, 0.62, 0.63, 0.63, 0.66]
        BW+10: [0.68, 0.63, 0.67, 0.67, 0.64]
        BW_OUT: [0.82, 0.81, 0.83, 0.83, 0.85]
      baseline_f1:
        FW-10: [0.48, 0.51, 0.37, 0.44, 0.49]
        FW-5: [0.43, 0.34, 0.34, 0.39, 0.36]
        FW+5: [0.46, 0.35, 0.34, 0.38, 0.35]
        FW+10: [0.43, 0.39, 0.36, 0.45, 0.34]
        FW_OUT: [0.45, 0.47, 0.41, 0.49, 0.35]
        BW-10: [0.43, 0.38, 0.33, 0.39, 0.33]
        BW-5: [0.40, 0.34, 0.34, 0.35, 0.35]
        BW+5: [0.45, 0.36, 0.33, 0.35, 0.33]
        BW+10: [0.41, 0.41, 0.33, 0.42, 0.33]
        BW_OUT: [0.47, 0.52, 0.37, 0.49, 0.34]
