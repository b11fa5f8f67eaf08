# Italian

abbreviations: [cfr, vs, es, sig, dott, prof, avv, ing, mons, "on", St, lat, ted, ingl]
number_abbreviations: [ca, n, nn, pag, pagg, pp, vol]
everyday_words: [mai, Mai, "no", "No", me, te, fa, va, so, sa, ha, sia, sai, fai, ore, via, nato, ali, set,
  ama, usa, bar, app, post, spot, top, radar, fasi, tese, grano, arpa, su, kg, km]
openers: [Il, Lo, La, I, Gli, Le, L, Un, Una, Uno, Questo, Questa, Questi, Queste, Esso, Essa, Egli, Si, È,
  Sono, Fu, In, Nel, Nella, Nei, Nelle, Nell, Dal, Dalla, Al, Alla, Per, Con, Tra, Dopo, Durante, Secondo,
  Non, Ma, Anche, Inoltre, Infatti, Tuttavia]
speech_verbs: [disse, chiese, domandò, gridò, rispose, esclamò]
headings: [capitolo]

sounds: [applausi, applauso, risate, risata, ride, musica, sospiro, sospira, tosse, rumore, rumori, suono,
  suoni, silenzio, urla]
sound_qualifiers: [fine, del, della, degli, delle, e]
unheard: [incomprensibile, inudibile]
credits: [trascrittore, trascrittrice, trascrizione, traduttore, traduttrice, traduzione, revisore,
  revisione]
subtitles: [sottotitoli]
credited_work: [trascritto, tradotto, revisionato]
by: [da, dal, dalla, dai, a cura di, a cura della, a cura dei]
roles: [presentatore, presentatrice, conduttore, conduttrice, moderatore, intervistatore, narratore,
  pubblico, uomo, donna, bambino, bambina, voce]
not_speakers: [due, tre, primo, secondo, terzo, domanda, risposta, risultato, esempio, attenzione,
  ricordate, pensate, ecco, allora, cioè, dico, disse, sì, e, ma, il]

templates:
  _thousands: " "
  _decimal: ","
  _months: [gennaio, febbraio, marzo, aprile, maggio, giugno, luglio, agosto, settembre, ottobre, novembre, dicembre]
  _first_day: 1º
  _abbreviations: [SS]
  _files: [Immagine]
  _categories: [Categoria]
  # These wrap the doubted words, or stand after them.
  senza fonte | citazione necessaria | cn | sf | chiarire: ["{1}", ""]
  collegamento interrotto | ancora: ""
  link audio | pronuncia | afi: "@aside"
  citazione | vedi anche | nota disambigua | torna a: "@block"
  disambigua: "@disambiguation"
  maiuscoletto | tutto attaccato | ta: "{1}"
  m | val: "@quantity"
  converti: "@convert"
  exp: ["{1} × 10{2:power}"]
  data: ["{1:day} {2:month} {3}", "{1=}{2:month} {3}", "{1:day} {2:month}"]
  m s.l.m. | mslm: ["{1:number} m s.l.m.", m s.l.m.]
  tex: TeX
