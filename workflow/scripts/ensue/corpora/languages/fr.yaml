# French

abbreviations: [M, MM, Mme, Mlle, Me, Dr, Pr, St, Ste, Mr, av, apr, ap, cf, vs, éd]
number_abbreviations: [env, pp, vol, ex]
everyday_words: [art, Art, vol, sec, ex]
openers: [Le, La, Les, L, Un, Une, Des, Ce, Cet, Cette, Ces, Il, Ils, Elle, Elles, "On", Son, Sa, Ses, En,
  Dans, Au, Aux, À, Par, Pour, Avec, Après, Depuis, Selon, Mais, Cependant]
speech_verbs: [dit, demanda, cria, répondit, murmura]
headings: [chapitre]

sounds: [applaudissements, rires, rire, musique, acclamations, ovation, soupir, soupire, toux, bruit,
  bruits, vidéo, cris, chante]
sound_qualifiers: [fin, de, des, du, la, et]
unheard: [inintelligible, incompréhensible]
credits: [transcripteur, transcriptrice, traducteur, traductrice, traduction, relecteur, relectrice,
  relecture, réviseur, révision]
subtitles: [sous-titres, sous-titrage]
credited_work: [transcrit, traduit, relu, sous-titré]
by: [par]
roles: [animateur, animatrice, présentateur, présentatrice, modérateur, narrateur, narratrice, journaliste,
  public, homme, femme, enfant, voix]
not_speakers: [un, deux, trois, premièrement, deuxièmement, réponse, problème, résultat, exemple, attention,
  imaginez, bref, oui, non, et, mais, le, les]

templates:
  _thousands: " "
  _decimal: ","
  _months: [janvier, février, mars, avril, mai, juin, juillet, août, septembre, octobre, novembre, décembre]
  _first_day: 1er
  _files: [Fichier]
  _categories: [Catégorie]
  ", | note | ancre | lien brisé": ""
  # These wrap the doubted words, or stand after them.
  ? refnec | référence nécessaire | réf. nécessaire | refsou | référence souhaitée | référence insuffisante
    | refins | référence à confirmer | pas clair | passage évasif | précision nécessaire | quand | qui | où
    | combien | lequel | laquelle | lesquels | comment | pourquoi | non neutre
  : ["{1}", ""]
  api | msapi | prononciation | prononciation api | api-fr: "@aside"
  article détaillé | article connexe | voir homonymes | citation bloc | début citation | fin citation: "@block"
  homonymie | patronymie | toponymie | sigle: "@disambiguation"
  langue: "{texte|2}"
  lang: "{texte|2}"
  en langue: "{2}"
  latin | anglais | grec ancien | abréviation | abréviation discrète | abrd | petites capitales | pc: "{1}"
  citation: "« {1} »"
  citation étrangère: "« {2} »"
  incise: ["{2?}— {1}", "— {1} —"]
  lien: "{texte|fr|1|trad}"
  unité | unité/2 | nombre | nb | tmp | température: "@quantity"
  euro: ["{1:number} €", €]
  heure | heures: ["{1} h {2} min {3} s", "{1} h {2}", "{1} h"]
  date | date- | date de naissance | date de décès:
    ["{1:day} {2:month} {3}", "{1=}{2:month} {3}", "{1:date} {2:month}", "{1=}{3}", "{1:date}"]
  s | s-: ["{1=I}Ier siècle", "{1}e siècle"]
  -s | -s-: ["{1=I}Ier siècle av. J.-C.", "{1}e siècle av. J.-C."]
  s mini | s mini-: ["{1=I}Ier", "{1}e"]
  s2 | s2-: ["{1}{2} et {3}e siècles", "{1=I}Ier et {2}e siècles", "{1}e et {2}e siècles"]
  sp | sp-: ["{5=s}{1}{2} {3} {4}e siècles", "{5=}{4=}{1}e {2} {3}e siècle"]
  # Many templates print their own name: {{XXe siècle}}, {{45e}}, {{1er mars}}.
  "/([ivx]+|\\d+)(e|er|re)( siècle( av\\. j\\.-c\\.)?| (janvier|février|mars|avril|mai|juin|juillet|août|septembre|octobre|novembre|décembre))?/":
    ["{0} {1}", "{0}"]
  mme | mlle | dr | me | mgr | françois ier | napoléon ier: ["{0} {1}", "{0}"]
  etc.: ", etc."
  e | er | re: "{0}"
  av jc: av. J.-C.
  ap jc: apr. J.-C.
  numéro | n°: ["n° {1}", n°]
  "2": ²
  "3": ³
