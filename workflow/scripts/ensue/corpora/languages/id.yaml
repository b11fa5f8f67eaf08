# Indonesian

abbreviations: [Tn, Ny, Nn, Bpk, Sdr, Sdri, Dr, dr, drg, Drs, Dra, Ir, Prof, Hj, K.H, Yth, Alm, Jl, Jln, Gg,
  Kab, Kec, Kel, Prov, Kep, Jend, Letjen, Mayjen, Brigjen, Kol, Letkol, Kapt, Mr, Mrs, Ms, St, a.n, u.p,
  s.d, vs, Bp, Moh, Muh, Pdt, Ust]
number_abbreviations: ["No", Rp, hlm, hal, tgl, Telp, thn]
ambiguous_abbreviations: [dkk, Tbk, PT, CV, A.S, Jr, Inc, S.H, S.E, S.Pd]
openers: [Ia, Dia, Mereka, Saya, Aku, Kami, Kita, Ini, Itu, Di, Ke, Dari, Pada, Dalam, Dengan, Untuk, Oleh,
  Namun, Tetapi, Tapi, Dan, Setelah, Sebelum, Ketika, Saat, Karena, Jika, Kalau, Meskipun, Selain, Selama,
  Sejak, Seperti, Sebagai, Menurut, Kemudian, Lalu, Setiap, Semua, Banyak, Beberapa, Para, Hal, Ada, Tidak,
  Sebuah, Seorang, Akhirnya]
speech_verbs: [tanya, kata, teriak, seru, jawab, ujar, bertanya, berteriak]
headings: [bab]

sounds: [tepuk tangan, tawa, tertawa, sorakan]
unheard: [tidak jelas]
credits: [penerjemah, peninjau, terjemahan]
subtitles: [takarir, subtitel]
credited_work: [diterjemahkan]
by: [oleh]
roles: [pembawa acara, penonton]
not_speakers: [pertama, kedua, ketiga, contoh, ingat, jadi]

templates:
  _files: [Berkas, Gambar]
  _categories: [Kategori]
  disambiguasi | disambig nama | disambig tempat: "@disambiguation"
  butuh rujukan | fact | cn | pranala mati: ""
  utama | lihat pula | kegunaan lain: "@block"
