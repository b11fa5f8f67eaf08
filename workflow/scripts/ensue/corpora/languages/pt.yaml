# Portuguese

abbreviations: [Sr, Sra, Srta, Dr, Dra, Prof, Sta, Sto, aprox, cf, vs]
number_abbreviations: [ca, pág, págs, pp, vol, ex]
everyday_words: [vi, Art]
openers: [O, A, Os, As, Um, Uma, Este, Esta, Estes, Estas, Ele, Ela, Seu, Sua, Em, "No", Na, Nos, Nas, De,
  Por, Para, Com, Desde, Durante, Após, Segundo, É, Foi, Mas, Também, Porém, Quando]
speech_verbs: [disse, perguntou, gritou, respondeu, exclamou]
headings: [capítulo]

sounds: [risos, riso, risadas, palmas, vivas, ruído, barulho, som, sons, silêncio]
sound_qualifiers: [fim, da, do, dos, das, e]
unheard: [inaudível, ininteligível, incompreensível]
credits: [transcritor, transcritora, transcrição, tradutor, tradutora, tradução, revisão, legenda]
subtitles: [legendas, legendagem]
credited_work: [traduzido, legendado]
by: [por, pela, pelo, pelas, pelos]
roles: [apresentador, apresentadora, plateia, homem, mulher, criança]
not_speakers: [um, dois, três, primeiro, terceiro, pergunta, resposta, exemplo, atenção, falei, pensei,
  então, sim, não, mas, em, o]

templates:
  _thousands: " "
  _decimal: ","
  _months: [janeiro, fevereiro, março, abril, maio, junho, julho, agosto, setembro, outubro, novembro, dezembro]
  _first_day: 1.º
  _date_order: "{day} de {month} de {year}"
  _files: [Ficheiro, Arquivo, Imagem]
  _categories: [Categoria]
  ? carece de fontes | carece de fontes? | carece de fonte | nota de rodapé | harvref | quem | quando | onde
    | ligação inativa
  : ""
  afi | áudio | pronúncia: "@aside"
  artigo principal | ap | ver também | ver desambig | citação2: "@block"
  "/info/.*/": "@block"
  desambiguação | desambig: "@disambiguation"
  langx: "{2}"
  fmtn: ["{1:number} {2}", "{1:number}"]
  converter: "@convert"
  dtlink: ["{1:day} de {2:month} de {3}", "{1=}{2:month} de {3}", "{1:day} de {2:month}"]
  séc: "{2=}século {1}"
  -séc: "{2=}século {1} a.C."
  ac: "{1} a.C."
  dc: "{1} d.C."
