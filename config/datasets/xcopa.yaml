# Ponti and others (2020), CC BY 4.0. The connectives and the wording are lm-evaluation-harness's, so that
# scores compare. It cuts a premise's last character, which in Thai is no full stop.
task: stories
disjoint: [[xcopa]]
stories:
  xcopa:
    departure: XCOPA
    train: {source: "xcopa/{language}/val.{language}.jsonl"}
    test: {source: "xcopa/{language}/test.{language}.jsonl"}
    columns:
      id: copa-{idx}
      context: "{premise|no_last_character} {question}"
      endings: ["{choice1|lower_first}", "{choice2|lower_first}"]
      answer: label
      answer_values: [0, 1]
      verbatim: true
    languages:
      et: {columns: {values: {question: {cause: sest, effect: seetõttu}}}}
      ht: {columns: {values: {question: {cause: poukisa, effect: donk sa}}}}
      id: {columns: {values: {question: {cause: karena, effect: maka}}}}
      it: {columns: {values: {question: {cause: perché, effect: quindi}}}}
      qu: {columns: {values: {question: {cause: imataq, effect: chaymi}}}}
      sw: {columns: {values: {question: {cause: kwa sababu, effect: kwa hiyo}}}}
      ta: {columns: {values: {question: {cause: காரணமாக, effect: எனவே}}}}
      th: {columns: {values: {question: {cause: เพราะ, effect: ดังนั้น}}}}
      tr: {columns: {values: {question: {cause: çünkü, effect: bu yüzden}}}}
      vi: {columns: {values: {question: {cause: bởi vì, effect: vì vậy}}}}
      zh: {columns: {values: {question: {cause: 因为, effect: 所以}}}}
files:
  xcopa:
    url: https://raw.githubusercontent.com/cambridgeltl/xcopa/e2e9d7f105a758ee869cd13e0fe251ef93a29840/data/
    checksums:
      et/test.et.jsonl: sha256:f670f3f726342fa3ccd6f844b72d378ed5d0a9a71bd152e6b3607d402eaafa92
      et/val.et.jsonl: sha256:c6d8f33c11e968fe519d5ddbb61769a73a5ac58ac889060df2fdf5e8a54d6a3c
      ht/test.ht.jsonl: sha256:ec4a5502e190a51fef4d9cb2080164726772b2d46f7a51c2b86f56748d303428
      ht/val.ht.jsonl: sha256:022462ff8730fa9345e91e3d174fa346da328d2e7a1225a5938e9897697d61f5
      id/test.id.jsonl: sha256:b6fe1cfc10bcf02f724dddf876d01df370be0a049cdf1ebf7be8f34504ff66da
      id/val.id.jsonl: sha256:b3ac8c87c516d64c05ee39becc038ae747b1522010f385796f6c19019f75c77c
      it/test.it.jsonl: sha256:33564a0dbefc9ff3a7dc868d9a9718d7aaaf7fb136879ae4d2ba022f311f8a88
      it/val.it.jsonl: sha256:f8389021d6595ef994ed8ff163dfddbcc3f5473b4e7b4803745fb98a7ecd1031
      qu/test.qu.jsonl: sha256:ac20d5cd67545c41e2fa2e187e88ba4d4c2d7ece1a6489041d44113a5553bd7f
      qu/val.qu.jsonl: sha256:9e3306acace7bb39c35d20984f2aeca7aa2619af00871ed4743b89f950f7572d
      sw/test.sw.jsonl: sha256:4ca583c40f9ac045a9b6114fc1f052b0f4ca7402e7a78f567c32a7d8246aa273
      sw/val.sw.jsonl: sha256:e35fb416b7b9557bcede9987a53d56895c04f3608817d3326da09c52082fbfc5
      ta/test.ta.jsonl: sha256:ae282423e45f0aed4174cea7594d200214a66b9c721b60f74a21fb2d5adeaf45
      ta/val.ta.jsonl: sha256:fd22e97aab22d431a14d569fb36de4c6a2fe48ee871a1cbf5fab797176b4e9ee
      th/test.th.jsonl: sha256:63030f192c4fd8b3c066a8954203d5cdd57d803e8e1069fcca97ff0e7b669423
      th/val.th.jsonl: sha256:b4c8ae4d5392e7e74667a366c5ed2e39729d67522c1bd35d82e6473505236d47
      tr/test.tr.jsonl: sha256:1f0152af30bb46acccd0db14ecfe29014c1770c09b0af9b377e15bb4837178ec
      tr/val.tr.jsonl: sha256:879848162ac5f614f4569c99d37e03bb66034c27684968643371c6c9662bc812
      vi/test.vi.jsonl: sha256:24cb28827066abb00a2f4004d86c447c4a30a9edb17938b26b61fb2385f94170
      vi/val.vi.jsonl: sha256:6f804ec3c25b12a3d51f58e338b631bc1b45e7223b15481f8593923e0bdb26fa
      zh/test.zh.jsonl: sha256:c9b42590399214b9f066adacac2465d7286f5e590181fe6bfd7f6139531b83d4
      zh/val.zh.jsonl: sha256:8f638466c196342104bdbe9276e7d91fe0abcc044e9a9ad715f30c8ad618bcdd
