# What templates print, by language; `all` holds for every wiki. docs/wikipedia.md explains the rules.
# A template that is not listed costs its sentence, so a missing entry is safe and a wrong one is not.

all:
  _units: {
    m: m, km: km, cm: cm, mm: mm, nm: nm, um: μm, mi: mi, ft: ft, in: in, yd: yd, nmi: nmi, AU: AU, ly: ly,
    m2: m², km2: km², cm2: cm², ha: ha, sqkm: km², sqm: m², sqmi: sq mi, mi2: sq mi, sqft: sq ft, ft2: sq ft,
    m3: m³, km3: km³, cm3: cm³, cc: cc, cuft: cu ft, cumi: cu mi, cuin: cu in, L: L, l: l, ml: ml, mL: mL,
    g: g, kg: kg, mg: mg, t: t, lb: lb, lbs: lb, oz: oz, C: °C, F: °F, K: K, °C: °C, °F: °F,
    C-change: °C, F-change: °F, km/h: km/h, mph: mph, m/s: m/s, km/s: km/s, ft/s: ft/s, kn: kn,
    m3/s: m³/s, cuft/s: cu ft/s, W: W, kW: kW, MW: MW, GW: GW, hp: hp, PS: PS, kWh: kWh, MJ: MJ, kJ: kJ,
    N: N, kN: kN, lbf: lbf, Pa: Pa, hPa: hPa, kPa: kPa, MPa: MPa, bar: bar, mbar: mbar, psi: psi, atm: atm,
  }
  "formatnum:": "{2=}{1:number}"
  pagename: "@title"
  "defaultsort: | displaytitle: | anchor | sfn | sfnp | sfnm | efn | refn | rp | citation needed": ""
  "#tag:": "{1=ref}"
  nowrap | nobr | small | big | smaller | larger | unicode | polytonic: "{1}"
  lang | rtl-lang: "{2|text}"
  "/lang-[a-z-]+/": "{1|text}"
  transl | transliteration: ["{3}", "{2}"]
  nihongo: ["{1} ({2}, {3})", "{1} ({2})", "{3} ({2})"]
  convert | cvt: "@convert"
  "/ipac?(-[a-z-]+)?/": "@aside"
  audio | coord: "@aside"
  reflist | clear | - | quote | blockquote | cquote: "@block"
  "/infobox\\b.*/": "@block"
  disambiguation | disambig: "@disambiguation"
  "'": "&#39;"
  "=": "&#61;"
  nbsp | spaces | thinsp: " "
  ndash: –
  mdash: —

en:
  _openers: [The, This, These, That, Those, There, It, Its, He, His, She, Her, They, Their, We, In, "On", At,
    As, By, For, From, With, After, Before, During, When, While, Although, However, But, If, Some, Many, Most,
    An, Since, Today]
  _abbreviations: [approx, ca, cf, vs, e.g, i.e, viz, fl, pp, vol, Vol, Fig, fig, Mt, Gen, Lt, Col, Capt, Rev,
    Sgt]
  _thousands: ","
  _months: [January, February, March, April, May, June, July, August, September, October, November, December]
  _units: {
    acre: acre|acres, acres: acre|acres, mi: mile|miles, mile: mile|miles, miles: mile|miles,
    ft: foot|feet, feet: foot|feet, foot: foot|feet, in: inch|inches, inch: inch|inches, yd: yard|yards,
    sqmi: square mile|square miles, mi2: square mile|square miles, sqft: square foot|square feet,
    nmi: nautical mile|nautical miles, kn: knot|knots, knot: knot|knots, lb: pound|pounds, t: tonne|tonnes,
    LT: long ton|long tons, ST: short ton|short tons, MT: metric ton|metric tons,
    USgal: US gallon|US gallons, impgal: imperial gallon|imperial gallons, oilbbl: barrel|barrels,
    e6acre: million acres, e6ha: million hectares, e6km2: million km², e6m3: million m³,
  }
  ? cn | fact | clarify | when | who | which | where | why | how | by whom | according to whom | vague
    | dubious | page needed | better source | better source needed | failed verification | verify source
    | full | full citation needed | unreliable source? | update inline | update after | weasel-inline
    | dead link | r | efn-ua | efn-lr | ref | note tag | inflation-fn | original research inline
    | specify | primary source inline | qualify evidence
  : ""
  citation needed span | cns | clarify span: "{text|1}"
  respell | pronunciation | audio-ipa | ipaslink | ipalink: "@aside"
  main | see also | further | about | for | redirect | other uses | quotation | quote box: "@block"
  dab | disamb | geodis | hndis | numberdis: "@disambiguation"
  "/.* disambiguation/": "@disambiguation"
  em | strong | var | abbr | tooltip | noitalic | nobold | nq | vanchor | visible anchor | flag: "{1}"
  sc | smallcaps all: "{2=}{1:upper}"
  smallcaps | small caps: "{1}"
  langx: "{2|text}"
  ill | interlanguage link: ["{lt}", "{2=de}{1}", "{2=fr}{1}", "{2=es}{1}", "{2=it}{1}", "{2=ru}{1}", "{2=ja}{1}"]
  angbr | angle bracket | vr: "⟨{1}⟩"
  sic: ["{1}{2} [sic]", "{1} [sic]", "[sic]"]
  val: "@quantity"
  chem: "@chemical"
  co2: CO₂
  e: "×10{1:power}"
  frac | sfrac | fraction: ["{1} {2}/{3}", "{1}/{2}", "1/{1}"]
  us$ | usd: ["US${1:number}", US$]
  gbp: "£{1:number}"
  date: "{1:date}"
  birth date | death date | start date | end date: ["{3:day} {2:month} {1}", "{2:month} {1}", "{1}"]
  oldstyledate: "{4=}{1} {2}"
  as of:
    - "{alt}"
    - "{bare=}{since=}{pre=}{lc?}as of {3:day} {2:month} {1}"
    - "{bare=}{since=}{pre=}{lc?}as of {2:month} {1}"
    - "{bare=}{since=}{pre=}{lc?}as of {1}"
    - "{bare=}{since=}{pre=}As of {3:day} {2:month} {1}"
    - "{bare=}{since=}{pre=}As of {2:month} {1}"
    - "{bare=}{since=}{pre=}As of {1}"
  circa | c.: ["c. {1} – c. {2}", "c. {1}", c.]
  floruit | fl.: ["fl. {1}–{2}", "fl. {1}", fl.]
  uss | hms | ss | rms: "{0:upper} {1}"
  "'s": "&#39;s"
  "' \"": "&#39;\""
  "\" '": "\"&#39;"
  "-\"": "\""
  snd | spnd | spaced ndash | spaced en dash: " – "
  mdashb | em dash: —
  en dash: –

es:
  _openers: [El, La, Los, Las, Un, Una, Este, Esta, Estos, Estas, Su, Sus, Se, En, De, Por, Para, Con, Sin,
    Desde, Durante, Tras, Según, Al, Es, Fue, Pero, Además, También, Aunque, Cuando]
  _abbreviations: [aprox, ca, cf, vs, ej, núm, pág, págs, pp, vol, Sr, Sra, Dr, Dra, Gral, Sta, Sto]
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

fr:
  _openers: [Le, La, Les, L, Un, Une, Des, Ce, Cet, Cette, Ces, Il, Ils, Elle, Elles, "On", Son, Sa, Ses, En,
    Dans, Au, Aux, À, Par, Pour, Avec, Après, Depuis, Selon, Mais, Cependant]
  _abbreviations: [av, apr, ap, env, cf, vs, ex, pp, vol, éd, St, Ste]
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

it:
  _openers: [Il, Lo, La, I, Gli, Le, L, Un, Una, Uno, Questo, Questa, Questi, Queste, Esso, Essa, Egli, Si, È,
    Sono, Fu, In, Nel, Nella, Nei, Nelle, Nell, Dal, Dalla, Al, Alla, Per, Con, Tra, Dopo, Durante, Secondo,
    Non, Ma, Anche, Inoltre, Infatti, Tuttavia]
  _abbreviations: [ca, cfr, vs, es, "n", nn, pag, pagg, pp, vol, sig, dott, prof, avv, ing, mons, "on", St,
    SS, lat, ted, ingl]
  _thousands: " "
  _decimal: ","
  _months: [gennaio, febbraio, marzo, aprile, maggio, giugno, luglio, agosto, settembre, ottobre, novembre, dicembre]
  _first_day: 1º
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

pt:
  _openers: [O, A, Os, As, Um, Uma, Este, Esta, Estes, Estas, Ele, Ela, Seu, Sua, Em, "No", Na, Nos, Nas, De,
    Por, Para, Com, Desde, Durante, Após, Segundo, É, Foi, Mas, Também, Porém, Quando]
  _abbreviations: [aprox, ca, cf, vs, ex, pág, págs, pp, vol, Sr, Sra, Dr, Dra, Prof, Sta, Sto]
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
