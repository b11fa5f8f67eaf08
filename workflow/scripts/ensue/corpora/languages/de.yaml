# German

abbreviations: [Dr, Prof, Hr, Fr, St, Hl, bzw, ca, vgl, sog, ggf, evtl, inkl, geb, gest, ehem, z. B, d. h,
  u. a, z. T, v. a, Ing, gegr]
number_abbreviations: [Nr, Abs, Art, Bd, Kap, S, Jan, Feb, Aug, Sept, Okt, Nov, Dez, rd]
ambiguous_abbreviations: [Chr, Jh, Jhd, usw, etc, Str, Mio, Mrd]
openers: [Der, Die, Das, Den, Dem, Des, Ein, Eine, Einen, Einem, Einer, Einige, Er, Sie, Es, Ich, Wir, Man,
  Sein, Seine, Ihr, Ihre, Dies, Diese, Dieser, Dieses, Im, In, Am, An, Auf, Aus, Bei, Beim, Bis, Mit, Nach,
  Seit, Von, Vom, Vor, Zu, Zum, Zur, Für, Durch, Um, Über, Unter, Ab, Als, Wenn, Weil, Da, Doch, Aber, Und,
  Auch, Dann, Danach, Dabei, Damit, Daher, Dort, Hier, Heute, So, Später, Während, Wie, Was, Wer, Nur, Noch,
  Schon, Erst, Viele, Alle, Außerdem, Trotzdem]
speech_verbs: [sagte, fragte, rief, antwortete, schrie, flüsterte]
headings: [kapitel]

sounds: [applaus, beifall, gelächter, lachen, lacht, musik, jubel, seufzt]
unheard: [unverständlich]
credits: [transkription, übersetzung, übersetzer, lektorat]
subtitles: [untertitel, untertitelung]
credited_work: [übersetzt]
by: [von, vom]
roles: [moderatorin, sprecher, sprecherin, publikum, mann, frau, stimme]
not_speakers: [erstens, zweitens, drittens, frage, antwort, beispiel, ja, nein, und, aber, der, die, das]

templates:
  _files: [Datei, Bild]
  _categories: [Kategorie]
  begriffsklärung: "@disambiguation"
  "anker | sortierung:": ""
  hauptartikel | siehe auch | zitat | absatz | begriffsklärungshinweis | weiterleitungshinweis: "@block"
  ipa2 | coordinate: "@aside"
  "\"": "„{text|Text|1}“"
  höhe: "{1:number} m"
  kapitälchen | polytonisch: "{1}"
  bruch: ["{1} {2}/{3}", "{1}/{2}", "1/{1}"]
  ens: ["englisch {1}", englisch]
  frs: ["französisch {1}", französisch]
  las: ["lateinisch {1}", lateinisch]
