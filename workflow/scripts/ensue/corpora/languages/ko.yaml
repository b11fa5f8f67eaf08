# Korean

continuations: [라고, 하고, 라며, 하며, 라는, 하는]

sounds: [웃음, 박수, 음악, 환호]
credits: [번역, 검토, 감수]
subtitles: [자막]
roles: [사회자, 진행자, 청중, 관객]
not_speakers: [질문, 예]

templates:
  _files: [파일, 그림]
  _categories: [분류]
  동음이의 | 동명이인: "@disambiguation"
  출처 | 출처 필요: ""
  본문 | 참고 | 다른 뜻: "@block"
  llang: "{2}"
