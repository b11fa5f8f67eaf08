# What holds in every language. docs/reference/languages.md explains the keys.
# A template that is not listed costs its sentence, so a missing entry is safe and a wrong one is not.

templates:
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
  flagicon: ""
  reflist | clear | - | main | see also | seealso | quote | blockquote | cquote: "@block"
  "/infobox\\b.*/": "@block"
  "/d[ie]sambig\\w*/": "@disambiguation"
  "'": "&#39;"
  "=": "&#61;"
  nbsp | spaces | thinsp: " "
  ndash: –
  mdash: —
