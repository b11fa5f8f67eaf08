# English

abbreviations: [Ms, approx, cf, vs, e.g, i.e, viz, Mt, Gen, Lt, Col, Capt, Rev, Sgt]
number_abbreviations: [ca, fl, pp, vol, fig]
everyday_words: [me, Me, "no", "No", may, May, art, Art, miss, fed, ill, arc, ore, con, ok]
openers: [The, This, These, That, Those, There, It, Its, He, His, She, Her, They, Their, We, In, "On", At,
  As, By, For, From, With, After, Before, During, When, While, Although, However, But, If, Some, Many, Most,
  An, Since, Today]
speech_verbs: [said, asked, cried, shouted, replied, answered, exclaimed, whispered, muttered, called,
  thought, added, screamed, yelled, inquired, demanded, says, asks]
headings: [chapter]

sounds: [applause, laughter, laughs, laughing, laugh, chuckles, giggles, music, cheers, cheering, claps,
  clapping, sighs, sigh, gasps, gasp, coughs, coughing, clears throat, singing, sings, humming, whispers,
  whispering, shouts, shouting, screams, crying, sobs, sniffs, groans, beep, beeps, bleep, buzzer, ringing,
  noise, noises, sound, sounds, silence, pause, video, audio, recording, crosstalk, exhales, inhales,
  whistles, snaps, snapping, drum roll, drums, drumbeats]
sound_qualifiers: [ends, continues, stops, starts, playing, plays, audience, crowd, more, loud, soft, and]
unheard: [unclear, inaudible, unintelligible, indistinct, indistinguishable]
credits: [transcriber, transcription, transcript, translator, translation, reviewer, review]
subtitles: [subtitles, captions, subtitling, captioning]
credited_work: [transcribed, translated, reviewed, subtitled, captioned, synced, sync, proofread]
by: [by]
roles: [host, moderator, interviewer, narrator, announcer, speaker, presenter, audience, audience member,
  man, woman, boy, girl, guy, child, voice, video, recording, student]
not_speakers: [one, two, three, four, five, first, second, third, fourth, next, last, finally, fact, myth,
  question, answer, problem, solution, result, example, note, remember, imagine, listen, look, think,
  warning, lesson, rule, step, number, tip, reason, conclusion, translation, meaning, "yes", "no", ok, okay,
  so, and, but, now, well, again, also, plus, the, a, an, in, "on", at, for, to, from, dear, hello, my, our]

templates:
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
  further | about | for | redirect | other uses | quotation | quote box: "@block"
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
