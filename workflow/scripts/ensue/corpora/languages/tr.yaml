# Turkish

ordinal_dot: true
abbreviations: [Dr, Prof, Doç, Yrd, Av, Op, Sn, Hz, Org, Gen, Alb, Yzb, St, bkz, örn, Alm, İng, Fr, M.Ö,
  M.S]
number_abbreviations: ["No", s]
ambiguous_abbreviations: [vb, vs, yy, Cad, Sok, Mah, A.Ş]
openers: [Bu, Şu, O, Bunlar, Bunun, Buna, Onun, Onlar, Ben, Biz, Bir, Ama, Ancak, Fakat, Ayrıca, Sonra,
  Daha, Her, Böylece, Çünkü, Bugün, Burada]
speech_verbs: [dedi, sordu, bağırdı]
headings: [bölüm]

sounds: [gülüşmeler, kahkaha, kahkahalar, alkış, alkışlar, müzik]
unheard: [anlaşılmıyor]
credits: [çeviri, çeviren, çevirmen, gözden geçirme]
subtitles: [altyazı]
roles: [sunucu, anlatıcı, seyirci]
not_speakers: [soru, cevap, örneğin]

templates:
  _files: [Dosya, Resim]
  _categories: [Kategori]
  anlam ayrımı: "@disambiguation"
  kaynak belirt | olgu | ölü bağlantı: ""
  ana | ana madde | ayrıca bakınız | diğer anlamı | kaynakça: "@block"
  dil: "{2}"
  "/dil-[a-z-]+/": "{1}"
  dönüştür: "@convert"
