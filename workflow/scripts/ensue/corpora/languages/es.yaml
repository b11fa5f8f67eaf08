# Spanish

abbreviations: [Mr, Mrs, Sr, Sra, Dr, Dra, Gral, Sta, Sto, aprox, cf, vs, ej]
number_abbreviations: [ca, núm, pág, págs, pp, vol]
ambiguous_abbreviations: [a. C, d. C]
everyday_words: ["no", "No", bien, Bien, mar, auto, contra, extra, mono, sobre, retro, bis, Art]
openers: [El, La, Los, Las, Un, Una, Este, Esta, Estos, Estas, Su, Sus, Se, En, De, Por, Para, Con, Sin,
  Desde, Durante, Tras, Según, Al, Es, Fue, Pero, Además, También, Aunque, Cuando]
speech_verbs: [dijo, preguntó, gritó, respondió, contestó, exclamó, susurró]
headings: [capítulo]

sounds: [aplausos, aplauso, risas, risa, música, vítores, ovación, suspiro, suspira, exhalación, ríe, tos,
  silbido, silbidos, ruido, sonido, sonidos, silencio, pausa, vídeo, gritos, canta, cantando]
sound_qualifiers: [fin, final, de, del, la, las, los, siguen, más, y]
unheard: [ininteligible, incomprensible]
credits: [transcriptor, transcriptora, transcripción, traductor, traductora, traducción, revisor, revisora,
  revisión]
subtitles: [subtítulos]
credited_work: [transcrito, traducido, revisado, subtitulado]
by: [por]
roles: [presentador, presentadora, moderador, moderadora, entrevistador, entrevistadora, narrador,
  narradora, público, audiencia, hombre, mujer, niño, niña, voz]
not_speakers: [uno, dos, tres, primero, segundo, tercero, pregunta, respuesta, problema, resultado, ejemplo,
  recuerden, imaginen, pensé, dije, dijo, dice, digo, pues, bueno, sí, y, pero, en, el, la, los, las]

templates:
  _thousands: " "
  _decimal: ","
  _months: [enero, febrero, marzo, abril, mayo, junio, julio, agosto, septiembre, octubre, noviembre, diciembre]
  _date_order: "{day} de {month} de {year}"
  _files: [Archivo, Imagen]
  _categories: [Categoría]
  cita requerida | cr | añadir referencias | sinreferencias: ["{1=}", "{1=cita requerida}"]
  harvnp | refnp | cita harvard np | nota | aclarar | cuál | quién | cuándo | enlace roto: ""
  afi | pronunciación: "@aside"
  cita | ap | vt | artículo principal | véase también | otros usos: "@block"
  "/ficha de .*/": "@block"
  desambiguación | desambig | des: "@disambiguation"
  esd: ["{1}", " "]
  versalita: "{1}"
  unidad: "@quantity"
  convertir: "@convert"
  fecha: ["{1:day} de {2:month} de {3}", "{1=}{2:month} de {3}", "{1:day} de {2:month}", "{1=}{3}", "{1:date}"]
  siglo:
    - "{2=}{3=s}siglo {1:upper}"
    - "{2=}{3=S}Siglo {1:upper}"
    - "{2=a}{3=s}siglo {1:upper} a. C."
    - "{2=d}{3=s}siglo {1:upper} d. C."
    - "{2=}{3=}{1:upper}"
    - "{2=a}{3=}{1:upper} a. C."
  ac: "{1} a. C."
  dc: "{1} d. C."
