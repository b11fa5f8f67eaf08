# Every download. A file's place in a mirror is its group's name, then its own.
models:
  google-bert/bert-base-multilingual-uncased:
    revision: 7cbf9a625e29989f6b9c6c2fa68234c304f7e38f
    checksums:
      model.safetensors: sha256:b33adb2b700b7029a64a4a14ddec6bda8555d2ca879e80a75789fd9542a6290e
  sentence-transformers/paraphrase-multilingual-MiniLM-L12-v2:
    revision: e8f8c211226b894fcb81acc59f3b34ba3efd5f42
    checksums:
      model.safetensors: sha256:eaa086f0ffee582aeb45b36e34cdd1fe2d6de2bef61f8a559a1bbc9bd955917b
  MoritzLaurer/mDeBERTa-v3-base-mnli-xnli:
    revision: 8adb042d524ecd5c26d3e3ba0e3fbcf7e2d0864c
    checksums:
      model.safetensors: sha256:65af59b1ff4450b09ecbf13ca35c840dbf038b26ff8e10e5ea89ca724828ed1e
  HuggingFaceTB/SmolLM2-135M-Instruct:
    revision: 12fd25f77366fa6b3b4b768ec3050bf629380bac
    checksums:
      model.safetensors: sha256:5af571cbf074e6d21a03528d2330792e532ca608f24ac70a143f6b369968ab8c
  FacebookAI/xlm-roberta-base:
    revision: e73636d4f797dec63c3081bb6ed5c7b0bb3f2089
    checksums:
      model.safetensors: sha256:6fd4797bc397c3b8b55d6bb5740366b57e6a3ce91c04c77f22aafc0c128e6feb
  FacebookAI/roberta-base:
    revision: e2da8e2f811d1448a5b465c236feacd80ffbac7b
    checksums:
      model.safetensors: sha256:5bde1d28afb363d0103324efeb5afc8b2b397fe5e04beabb9b1ef355255ade81
  google-bert/bert-base-multilingual-cased:
    revision: 3f076fdb1ab68d5b2880cb87a0886f315b8146f8
    checksums:
      model.safetensors: sha256:876f584f15ebf14887dec17539c114bb99a032e96b9e72507a51c41e205337fc
  google-t5/t5-small:
    revision: df1b051c49625cf57a3d0d8d3863ed4d13564fe4
    checksums:
      model.safetensors: sha256:bd944e5f1b3ad9b70dd9d00010a517059e19265671076b8b0a4a58d9491842bc
  openai-community/gpt2:
    revision: 607a30d783dfa663caf39e06633721c8d4cfcd7e
    checksums:
      model.safetensors: sha256:248dfc3911869ec493c76e65bf2fcf7f615828b0254c12b473182f0f81d3a707

files:
  indocloze:
    url: https://raw.githubusercontent.com/fajri91/IndoCloze/518c52135db19d64e1a70a3a8a1f066497115fc3/Data/
    checksums:
      data_en/dev-translate.csv: sha256:bd2073b71124f59a9d24de9ea1b1ffc865ca25fdb699426cdbb742e68f7f5573
      data_en/train-translate.csv: sha256:667aa216dc3464fcee0b1f9d40a3797214293e0794e12b315043904a5c2757ee
      data_id/dev-translate.csv: sha256:6c86ad88dc553b2e8d02c822cd9b7d3c01def8fc79a971cabe6e747afb09f133
      data_id/dev.csv: sha256:b3e050cc7a7959b592fdab565e9eeb758fbc32fe08d649d188ee8b94877995fb
      data_id/test.csv: sha256:04bfdd9acec7cb74a07921883ddf827bac9c85ffc2c35360781806ede0bdcb4f
      data_id/train-translate.csv: sha256:70dcb9542e4b666267c646f9153471670b1bb15f5a2ca43414fac9793755f23f
      data_id/train.csv: sha256:165b663efd3459d8e419dd8d5c7d6771d5e3c7798b667c87131323409eed221c

  # Users save these themselves, so they are checked by their story ids, not their bytes.
  storycloze:
    form: https://cs.rochester.edu/nlp/rocstories/
    checksums:
      cloze_test_val__spring2016 - cloze_test_ALL_val.csv: null
      cloze_test_test__spring2016 - cloze_test_ALL_test.csv: null

  rocstories:
    form: https://cs.rochester.edu/nlp/rocstories/
    checksums:
      ROCStories__spring2016 - ROCStories_spring2016.csv: null

  # Streamed, not stored.
  mtedx:
    url: https://www.openslr.org/resources/100/
    checksums: {mtedx_es.tgz: null, mtedx_fr.tgz: null, mtedx_it.tgz: null, mtedx_pt.tgz: null}

  # No checksum is known for the next two files. A download's log gives the one that it had.
  ted2020:
    url: https://object.pouta.csc.fi/OPUS-TED2020/v1/raw/
    checksums:
      en.zip: null

  fasttext:
    url: https://dl.fbaipublicfiles.com/fasttext/vectors-crawl/
    hint: Or name other vectors, or text to train them on, in the `vectors` setting.
    checksums:
      cc.id.300.vec.gz: null

  indolem/pos:
    url: https://raw.githubusercontent.com/indolem/indolem/777fdc680cfa85243f08e60045e3d34ca49756ed/pos_tagging/data/
    checksums:
      train.01.tsv: sha256:6cf89137ac77b75a2872fbcf44ed32042795162ad3d73e0326836fa7ccfe1e01
      dev.01.tsv: sha256:84e146c6cfd5a8fb3ffa95fc32bad958b4d9443e4d32ec56aec24ed1993ecc76
      test.01.tsv: sha256:a2be120757ee50a78d7f6244be863e9cbba34c97b4b981bd63f2fc508a8c42c0

  indolem/nerui:
    url: https://raw.githubusercontent.com/indolem/indolem/777fdc680cfa85243f08e60045e3d34ca49756ed/ner/data/nerui/
    checksums:
      train.01.tsv: sha256:dcfe0eb0b23e52f4bcf467dcd5378976358c140abec9455b9fb531fc3d3a2683
      dev.01.tsv: sha256:cb17ab09b52a70b10593fe50c9b83894da6a69e749c3871038a85943e2b48bd8
      test.01.tsv: sha256:f2135b829b882cc06b304ced516a749bc6a24b618bf0fb502c4cc91a98e46f68

  coherence:
    url: https://raw.githubusercontent.com/irenedini/coherence_dataset/8ac99b6a4c948e170b4bc69e083ccd6dfe59ae62/
    checksums:
      ted/en/backwards/10/test.tsv: sha256:96c9cdeafc3b91b6854b61e2dd915bb76d75966e5f32297cadb0b1329d9aa9cc
      ted/en/backwards/10/train.tsv: sha256:bb682f7398cb13c2e263ecfa4665d30810597b63f7741f1d00c7f0662d574980
      ted/en/backwards/5/test.tsv: sha256:7626a003ddaef83e82bd9164c3d5c74284a8cbfe50f543a109d0ee2b3737ae56
      ted/en/backwards/5/train.tsv: sha256:7ed4e4ccd7d62e21f3610fb5db686932f9bf0f7a04ebd3956dfe8aa27ed3fa7c
      ted/en/backwards/out/test.tsv: sha256:8eeba1ea0c98865aae26b9cec50929f4603f39aca2360f8a687e1104dff5a65f
      ted/en/backwards/out/train.tsv: sha256:6b9cc7f88242075580d45e780fc530dbdb60f81bc5b8c676081d0acbe2fa4ec8
      ted/en/backwards/pre_10/test.tsv: sha256:a530bc7bc6d4e8f518f3f808fc688efb8abb551f0749ddce73cfcc5fddc4dec5
      ted/en/backwards/pre_10/train.tsv: sha256:dff8d9e827fc4d328ceceda679cc4597c55fc4b7e75dbdcaa2a75483996db202
      ted/en/backwards/pre_5/test.tsv: sha256:555cbfa4b7d7b391ad4dbb9557fe80eed2ac40c64a06c270aff1f7ea05cfee71
      ted/en/backwards/pre_5/train.tsv: sha256:342651eec2d427ea830703321101314d62c5fdd3178d403cdc43b1a08d7dc450
      ted/en/forward/10/test.tsv: sha256:0c6562f8c3fd96b68ea93ae4f7ef3c8b0c47be14b5498af003d502cb97d8b772
      ted/en/forward/10/train.tsv: sha256:faa7972f3a807358bf6b5550635902ca7d2dad9b9cad831ca2f800e4c2904530
      ted/en/forward/5/test.tsv: sha256:4dc61c4aea1f895864e8110e1fea26d6491dfd0510b819df14731cc746a60adf
      ted/en/forward/5/train.tsv: sha256:e52c38de5644e456817eb1dc42fadedf18afc05b11e749fb8fddb66911848d45
      ted/en/forward/out/test.tsv: sha256:b6cc8154071dc706b83041de7db43ba6aa4f45341e8a862495316ad7ade2921e
      ted/en/forward/out/train.tsv: sha256:c87f89d5e6930d33ce2ce276ed98d99c03ec3a902d8228972b0150da794ef3df
      ted/en/forward/pre_10/test.tsv: sha256:8e1ba55dc4d7ad9401b9084d4a1ecaecc01d3e1d61ddf6bec5cdf4febf7612e3
      ted/en/forward/pre_10/train.tsv: sha256:86b2bfdf6f072ef55ee88425e3fc90b50c8c2e7aec3dc7c9a43ed11825857986
      ted/en/forward/pre_5/test.tsv: sha256:c487fb44d4590b59896d05b72cef1d753b06f0fdfe8676ff9138cf21734b2be6
      ted/en/forward/pre_5/train.tsv: sha256:54574e694b993e6378fa9a0d0bee421a8309ddb5c54e51457593259e66a4d8dc
      ted/es/backwards/10/test.tsv: sha256:ae65cfc728fb29af66f0931e535fe2488f9b41bd048d3b2536e5e1d40d3d7333
      ted/es/backwards/10/train.tsv: sha256:e72f768efd44cd275f3e38a08e299ddbd02ab929c333291409cb3ba4c2848322
      ted/es/backwards/5/test.tsv: sha256:1cd5f055611a6fd8b0bdf9e72f954b4fca3fda7069bfae967456bd193c1608cc
      ted/es/backwards/5/train.tsv: sha256:df405f027d6d0611809632f7e75554e8059b3ae251e6fb432e5d3e05d871284c
      ted/es/backwards/out/test.tsv: sha256:03a13706764ca74af56dbc96bfc871cb751b470bed4304003aa42b16543f8a82
      ted/es/backwards/out/train.tsv: sha256:0bd3e7a563e658d0ea61e4af77435e153cdda95ec880518e0dd0f606e0bdfe4e
      ted/es/backwards/pre_10/test.tsv: sha256:5a014c37c405a15ca82085d15afd6a70443375cddc3378ea2e2d88c4c6f9dcb5
      ted/es/backwards/pre_10/train.tsv: sha256:5cd2e1870dc1a10c37ce773a86a4da5a1f12da255e20404445d5a8675992a0dc
      ted/es/backwards/pre_5/test.tsv: sha256:30a7caf33a42e3a0379099ddf622438b452093d8ad197f72865d8ca77d3d5af5
      ted/es/backwards/pre_5/train.tsv: sha256:22ff4fb7d6d981f96f13ea3d85501b6d7b2b389892a80c3afa0d96b8a0290e2c
      ted/es/forward/10/test.tsv: sha256:810c6a4e31e8361be1fa0a8a7611b6c264c85123c15272cfe614bb97433c4227
      ted/es/forward/10/train.tsv: sha256:8740a98745c25fc08c43a01ab9cf3201ef9c2d44f17dd98d4e6d91391c8caf1c
      ted/es/forward/5/test.tsv: sha256:246df79d638046b43ecb7c399464fe688d82da3e54347324c1cd2f0197cf703c
      ted/es/forward/5/train.tsv: sha256:f09d71a177581f71e586697cfcf8bd258e685bcee8d9db1906dba8b0384198fe
      ted/es/forward/out/test.tsv: sha256:96b0d165444f7ac38ab1196f99bc856575d00941a79a53c89a4bc976e49a1b97
      ted/es/forward/out/train.tsv: sha256:9d73e0d5579060be88de60877b398a24197c28cebd7ef6c6e52b37816bf199bf
      ted/es/forward/pre_10/test.tsv: sha256:7e2fcf5d083c12d791cb5e4c08f91987619731ee3745a42646369fba02fa5446
      ted/es/forward/pre_10/train.tsv: sha256:b65ac491b1fc202f489b4645dd81cceceb1a7664173b0532c47b91278bdf6e7f
      ted/es/forward/pre_5/test.tsv: sha256:d17bbed5712ff6dc8aa85dd1fb4da8e72518df731a64dc3037a0a0a8400f7bba
      ted/es/forward/pre_5/train.tsv: sha256:3699e842e2db02f7b6a8295b5a8c6af3cc2b5752d3e3ca7a9c3294e85355a3df
      ted/fr/backwards/10/test.tsv: sha256:33fbafd9aac0e8b2483530a4be6d5bd4304a627e24425bb95eecc7bd58e73897
      ted/fr/backwards/10/train.tsv: sha256:2390a389d302da777fe5a9fbe15a30301886d705f15d7c0f83c1290729fdc98e
      ted/fr/backwards/5/test.tsv: sha256:0dff6ded54e9b9e06872594fbabc168c7e4380331920dd6c4fc978ae298137da
      ted/fr/backwards/5/train.tsv: sha256:04b871380f715d3f83bcb5d9cfb44e88d05d62efb692ec339566c097d0015bc5
      ted/fr/backwards/out/test.tsv: sha256:0aa9781f0421e9eb7f66dc6c490b15c215da30dcd0d5a7c8a3fbfcdc80cedb4b
      ted/fr/backwards/out/train.tsv: sha256:59f11eb406bc4b8b6b71ce2865cf7a06ad191a09f7b2dad83046ab3a4c1da5fe
      ted/fr/backwards/pre_10/test.tsv: sha256:c0626153edaefade62547877ab91aa1708e702c81fef853e788b3c77fe9411b9
      ted/fr/backwards/pre_10/train.tsv: sha256:78548b864ac56828b35d44fe591ef53631332ad52f173dcc5f28d22207af4d7a
      ted/fr/backwards/pre_5/test.tsv: sha256:61e358007fbd0186477a25815bdf8f8cc08dd4eb12fdfa7df30929a9bf790314
      ted/fr/backwards/pre_5/train.tsv: sha256:b9c58382d036fe0711c9769ffe6f8394cbdc12f69a49307f03d45ddd96828bdf
      ted/fr/forward/10/test.tsv: sha256:ef7abfd05a9e32cdf49acd8a696a145cf697b4077fa00f71331556920f8d50c7
      ted/fr/forward/10/train.tsv: sha256:e65fe7524976bb8d19817ea520839fd430bcf431d33708567a9ea855dc83415f
      ted/fr/forward/5/test.tsv: sha256:95e245be176f41550b9d4127e913179e8680262a677ff0759d3ec4976cde3154
      ted/fr/forward/5/train.tsv: sha256:59c3aacf5884132183644d2a0b21daa9d7bbe1f3444b84a2416ad03644a9200a
      ted/fr/forward/out/test.tsv: sha256:a39e220f8d525f84e8fe353c021fbc78d1902efa32332ce56d0aaaa45d9d47bd
      ted/fr/forward/out/train.tsv: sha256:ca55d1d9c1dd6c9c479a89cdb62a51ce82961e70ed0e57758b6830f4dc5d0b7e
      ted/fr/forward/pre_10/test.tsv: sha256:c0074b911a35fdb1a87d770d3a53e0c76890f822cacfe6c993e1524e71f3afd6
      ted/fr/forward/pre_10/train.tsv: sha256:9df508a347c4f6787c55f1fb1c8a31aa404493f3aae7980f1ca052c078d1d5e4
      ted/fr/forward/pre_5/test.tsv: sha256:fcf82fe8271e300d9df833e7dc9d2dd3751a8dad3bbbc8fff9e1fa4dccec224c
      ted/fr/forward/pre_5/train.tsv: sha256:04f53e3dbc4db50d124e8d9eec347f054b69bfa1fce2d6bef28e3ed11ceb1d6d
      ted/it/backwards/10/test.tsv: sha256:b50c05cbfa561486e789eb8e9e7eb4149d8789f1d31590773f2b205a43bc6e0a
      ted/it/backwards/10/train.tsv: sha256:53af8d871527f881dce2986cd0daf1b2594d55c3905c1cf7f5f2ee97498088e5
      ted/it/backwards/5/test.tsv: sha256:9781b93a566e4a68a96f344acae50ed556731a9251e06864c04c195d3b3dfe92
      ted/it/backwards/5/train.tsv: sha256:e28071160fc08c414c0ac009ad9a75601309d60ac1bd1ffa8b7e6b86796e2a33
      ted/it/backwards/out/test.tsv: sha256:dfd824975f1bd920bc7be0f9de7019a979f6c589c5d3e47a9856676367608292
      ted/it/backwards/out/train.tsv: sha256:bb71622abfff2e1dcbdb2d85f88a296a04c9220a0061b26a1ab5c3cab11f9c1a
      ted/it/backwards/pre_10/test.tsv: sha256:2087714587e363da75228e160280bfb60dd88181a5308a80c6bd531330b9926f
      ted/it/backwards/pre_10/train.tsv: sha256:d1aa6cf945250bd6c232431e37938881a4319e723555f23bb516d2b4e8dac8d3
      ted/it/backwards/pre_5/test.tsv: sha256:56db1be73d625db4d269a54e32471f8c2478f1139ee391a26cd2f3a541d54261
      ted/it/backwards/pre_5/train.tsv: sha256:5e6496073856a02111bbeccf8e2b8a29b65842644749d2ef091b760a2063c455
      ted/it/forward/10/test.tsv: sha256:b5ef7cde8f6bb8f5a07a81bae55e5c66e2e53cf5115129a206146c35f141dd56
      ted/it/forward/10/train.tsv: sha256:259c3651550f071443d7849d5aac8dd95f58540df17e0446518e262f9b546c14
      ted/it/forward/5/test.tsv: sha256:2d1a9c5e10d96b02ef6e00cb6d9d1d997b4a6ce79c3b76afbc04beed70b99e38
      ted/it/forward/5/train.tsv: sha256:20e4c29447cd22e91379375064a798814d39c9338ab76e772bf36def905be761
      ted/it/forward/out/test.tsv: sha256:7d0ea7708a46ed99591d74d793d3f9aef1989f7dbcbefd5952ca901816b452a0
      ted/it/forward/out/train.tsv: sha256:ddc06eb6bfcce6023f639941ae4f3a34d3860ac09d89786d81dd3dfd668c6ab5
      ted/it/forward/pre_10/test.tsv: sha256:9642d428027c087bdef5356c9206b4057eafdfdc42ad61a171218291930af324
      ted/it/forward/pre_10/train.tsv: sha256:5a90ef4c98fbb746f3d5aca4eb5094f15e7f2a44190dbc10eb15c71c5712d8ee
      ted/it/forward/pre_5/test.tsv: sha256:2421926320f2f43e439044b2a3522431783efefece999d460472642b06aefdb8
      ted/it/forward/pre_5/train.tsv: sha256:7e625109c984fc0639c8410f2cefb97b0b7528f0aae844d6d5e26049b67d17b4
      ted/pt/backwards/10/test.tsv: sha256:002375452ffff578e1c94db93ccde01d3eb78a6a5a7415b10fe83826abf1eb16
      ted/pt/backwards/10/train.tsv: sha256:8eef06b2fcd3395ae1335aa6f7858044dd8ed8b5ef87e77048a8af70ecf85a30
      ted/pt/backwards/5/test.tsv: sha256:dcff023fc39da0524c8ef0066c449ff588eec730687dad60c37bc28c020fbfe2
      ted/pt/backwards/5/train.tsv: sha256:d45fdb4287e408d403e276c715bfe8352ba9668ee58b334177dee51769c464ff
      ted/pt/backwards/out/test.tsv: sha256:5a900c432a17a116b9d0e19a6c158a603e56fd57bc442c31f96cfa430b54ee2a
      ted/pt/backwards/out/train.tsv: sha256:b5a1196c13ce2a70ba2edab962dadb37e4c8f540b032d6e39b4a97acd1186ede
      ted/pt/backwards/pre_10/test.tsv: sha256:a6c7ec483f9d967e1923c94a31ff77fa260c403440dc0fca85e2a2fb9872d90d
      ted/pt/backwards/pre_10/train.tsv: sha256:e93efba3ad51589c11d5756c961a2d1267699283df42f8e30327311ca5b9146d
      ted/pt/backwards/pre_5/test.tsv: sha256:24ff7de7d4cf713705f412e9463a71e2790c53e03de82b54581bf05c395dc821
      ted/pt/backwards/pre_5/train.tsv: sha256:c5eb65a0357c682cec8a33f96dd17210ab5697cc8e21876cd3006a70cfe449df
      ted/pt/forward/10/test.tsv: sha256:6a2004e4080b218f9e3789bf718f1f1f3847a5f37fd4053dab6dc1bd449f82d7
      ted/pt/forward/10/train.tsv: sha256:d1a690dd9428ac01e87f6e4fb2a54613913d6e70e7bd58f1e79032b50f856d9b
      ted/pt/forward/5/test.tsv: sha256:ae91833f9ba9d00125838c720264f5b28ab57dce20d9c9184ecaa37a338ff532
      ted/pt/forward/5/train.tsv: sha256:1d9f87050f471dad8d72da0e98924a05214eb8e1def923ebd60ff122c96007c5
      ted/pt/forward/out/test.tsv: sha256:ada598ca5af5c4241c159c1c0c22eb426dbd7d374c907bbc11f74fb7e30e549f
      ted/pt/forward/out/train.tsv: sha256:2c960d99e010ec776b06334ee7d676539a2960c2267fc10702974cad9238dee2
      ted/pt/forward/pre_10/test.tsv: sha256:92e8d5581b2f840c1c3e8075017f6f458436bbab5c847f6a9d7e84f13458bca4
      ted/pt/forward/pre_10/train.tsv: sha256:242b169a027050d172422aa6f937f3e73638b66ff480cf03722451544b911239
      ted/pt/forward/pre_5/test.tsv: sha256:51762c5e4821b77f620b8d21f1e33e1cd9607be029b3857181310a32e9684882
      ted/pt/forward/pre_5/train.tsv: sha256:cec529e5415c86674a1852b173043dc272237ae909b0b0ad92a79f3224028421
      wiki/en/backwards/10/test.tsv: sha256:fc3b8a44f6b1384bd5f5f63cc599203c22c387b71d41dbddcac9d1e3af05b8cc
      wiki/en/backwards/10/train.tsv: git:b826ff149b1924eb78f303ed097502a3c0da6244
      wiki/en/backwards/5/test.tsv: sha256:1fadc36c9561866cf5b51a4542ad25913afd398e2e7eb6a9574c3463d3fb88a5
      wiki/en/backwards/5/train.tsv: git:ba49bb1dd1ac1b6555add5109f36c89beec7088c
      wiki/en/backwards/out/test.tsv: sha256:b5628a9c26d8ce219b1c2febe3727889b33cd19ea9082e99b89501deb984da14
      wiki/en/backwards/out/train.tsv: git:9b2cfd5a350aaf5a38cf2232d95c786b481a289b
      wiki/en/backwards/pre_10/test.tsv: sha256:e124f80dc8ca9731027a292ab1f8eb65d4dffe57420127b1b7383cbb47bf1639
      wiki/en/backwards/pre_10/train.tsv: git:88b9a3833276e961a0e987ef6f98475b87e44ef2
      wiki/en/backwards/pre_5/test.tsv: sha256:3be17c799706cdafbe12026356c69bf2617c6298f388421d82f4f408db858c2c
      wiki/en/backwards/pre_5/train.tsv: git:e43e3f3369bd96b330d9dde2b100090f0a07c9ee
      wiki/en/forward/10/test.tsv: sha256:91efd82d2918c454e006ef546e11d38909287f740dc000c79a46a75cd0b1b020
      wiki/en/forward/10/train.tsv: git:854fb96862b9adef9a8c6ded9362f3bb2bb8734b
      wiki/en/forward/5/test.tsv: sha256:ec6efd54f841c6d927959d42691be443cf08f5a76b0c8d80e5663b690c487418
      wiki/en/forward/5/train.tsv: git:c5690b3c1502ad5343ce1759cd68280017e7b49e
      wiki/en/forward/out/test.tsv: sha256:2ddbd1e4d3bf91d929bace31a6628a0e323be4c4f849a136b110d0a4b4c3d99a
      wiki/en/forward/out/train.tsv: git:0ef6dd3da32b292df66b21fa3fbf3f82cadb8a53
      wiki/en/forward/pre_10/test.tsv: sha256:74189fc395e0ac44fa0ad138f3be46d0a793dcf930173db5365864913b27f7f4
      wiki/en/forward/pre_10/train.tsv: git:2bbee1f6997f46a716cc754dbc786ee98dd14491
      wiki/en/forward/pre_5/test.tsv: sha256:ebd2d51cf2dfef5a267b55c76f7568e0b196385697009c7dfb8b56d92ff3f903
      wiki/en/forward/pre_5/train.tsv: git:cbf252112fd7be19954de7ea6436cd7d98f24a73
      wiki/es/backwards/10/test.tsv: sha256:0a38c47234896449e1b1af0c9e8f2a3349737400ae77733c3accf6999b1dd8bd
      wiki/es/backwards/10/train.tsv: git:db75b5e5b82d2660787c8841c3c76d96151530fa
      wiki/es/backwards/5/test.tsv: sha256:891c48a805026fb38cf89f52bbd6c6d4401699a33f6328a0cb1b639876531d47
      wiki/es/backwards/5/train.tsv: git:6071e5ca0ecfa431e4ea10673baacf932f70c4b2
      wiki/es/backwards/out/test.tsv: sha256:7d907775cd9f3adaf268197a35c1aea06097e8711035ba7b4746a081f166577f
      wiki/es/backwards/out/train.tsv: git:48882fdab1c3263cdf29eaafefba250e00b11cae
      wiki/es/backwards/pre_10/test.tsv: sha256:5eeb8f05f648348c04a108fbe5116449e261854476116c7bb0242110389a066d
      wiki/es/backwards/pre_10/train.tsv: git:84673b02022b56e10e2de431a8aa208793d9b302
      wiki/es/backwards/pre_5/test.tsv: sha256:6490b476b4465afcfdee32bc71305448c5302c565b4e99b323307270bca1cfdb
      wiki/es/backwards/pre_5/train.tsv: git:a7a5ddceb2a23c30e2b2abe57e2b4c308d0d7c49
      wiki/es/forward/10/test.tsv: sha256:fc36199b76e65aa23c0dcaac556e986f8e76880924c1aead54489fe338f50562
      wiki/es/forward/10/train.tsv: git:241d4473325c729239d11d095d43aba476d9004f
      wiki/es/forward/5/test.tsv: sha256:e768e1e1cc7e40c7d9008558b486c72a7195e94936e92c0adbbb18ad7fc8fe16
      wiki/es/forward/5/train.tsv: git:e845cf2b51be7ac6b6cc523b5619531d6a5ea253
      wiki/es/forward/out/test.tsv: sha256:f910ea0e423b1e50df1c0a686a207d27d79cfaf129a639f7eeae1f492385d4e7
      wiki/es/forward/out/train.tsv: git:ed6913c5ba81157351d60b57d6fdbd0c7ce89192
      wiki/es/forward/pre_10/test.tsv: sha256:522c258f115efc43507a46ae3eab8b9b6496e82307e40e364718606cabde3658
      wiki/es/forward/pre_10/train.tsv: git:4eac9edf39d09c1e726b55f48acd084641c43cb0
      wiki/es/forward/pre_5/test.tsv: sha256:5ea8b1b074960d1236f7bb6e3c40d4841bde975f1e91f43e62606d632578a04c
      wiki/es/forward/pre_5/train.tsv: git:ed65f244f44fb6eb4689f2b1e69372d7ff0fc2a6
      wiki/fr/backwards/10/test.tsv: sha256:173a31d88cb31e7cae64df08593094f89ac191e8f5dac010e83aa836756df131
      wiki/fr/backwards/10/train.tsv: git:37751f469354fe3a2bb8e6f1dfd70ea801a9692a
      wiki/fr/backwards/5/test.tsv: sha256:933188644112be28e4fe8dd1c5494cf97e3aa69123cfc7e895ba2208cc8b7288
      wiki/fr/backwards/5/train.tsv: git:62f52ebc0e6bf9c8b3bfedf22234fae1f446267f
      wiki/fr/backwards/out/test.tsv: sha256:30b30e25ab6a6c7cd941b30396ad6b3dada9bfd3a0eaeb3c943d3ae1a69c0559
      wiki/fr/backwards/out/train.tsv: git:96f9bcd009130a03d259e0065ab09bd52c06f476
      wiki/fr/backwards/pre_10/test.tsv: sha256:04d7ba2e89e9f7fba44ee84aaf7e8dadf99890736c67184106dae5166fb18695
      wiki/fr/backwards/pre_10/train.tsv: git:edbf1c5ce8ce16794a31f56b2a8e161ff19bd278
      wiki/fr/backwards/pre_5/test.tsv: sha256:57737c3346db2852cf11263cecc41720f25b0a48a0e41dddabb5daade37b37b5
      wiki/fr/backwards/pre_5/train.tsv: git:7e8b77c2e7a0216a1267cdea1753e24893fe716e
      wiki/fr/forward/10/test.tsv: sha256:10c1007c2408438d4090278828a1f2f00820884ec56489bfd65ac194ace903e7
      wiki/fr/forward/10/train.tsv: git:fd8e3beec4a08575c5f1cb68287d8fc09dee3ad2
      wiki/fr/forward/5/test.tsv: sha256:6a4a235a290b89edea48c824dc8a98799537140d33be22c3470db6cbb4edf441
      wiki/fr/forward/5/train.tsv: git:0d74548d366cd808b1f427adbbb5dff22f7be107
      wiki/fr/forward/out/test.tsv: sha256:7d1314b5c9bedd539508e0bd81c1a647e3e085708f25fb42d5f0021459e3c5dc
      wiki/fr/forward/out/train.tsv: git:f1dd771bbc41b3b8cda2840f0741bbce8867db51
      wiki/fr/forward/pre_10/test.tsv: sha256:a0f4cccd7e98d13afbdc243d28b4ec950ec6e56d2e46991ea259051c812b7126
      wiki/fr/forward/pre_10/train.tsv: git:2d12512de03add7b6b9634954987dda7e2c6c55b
      wiki/fr/forward/pre_5/test.tsv: sha256:09d19538ce1df5c2fb8fab909120693d7704df50b52f7f37c56c3522e7949bb0
      wiki/fr/forward/pre_5/train.tsv: git:1df92d6b6f3d9563b3ad18dd858d0eb81e88961c
      wiki/it/backwards/10/test.tsv: sha256:f3209b40ddd6647413e3118435daabe4b807aa0b3fc7e67ff1a848f5f48ce354
      wiki/it/backwards/10/train.tsv: git:2eeecd946d124c6b94737eba865c0aa46722e88b
      wiki/it/backwards/5/test.tsv: sha256:ecb33ab66e797ed8cdb7359186c4239c57d4b45dd41c6e559f2829b3f522fc00
      wiki/it/backwards/5/train.tsv: git:5c226ec6776232eed948fe4f1097f6ba0adc8d4d
      wiki/it/backwards/out/test.tsv: sha256:7e6e4f2eb4112e3fc4bb3016d1332cf3246c78e5f1e74b353bb4f80bbcfebaeb
      wiki/it/backwards/out/train.tsv: git:f7eab8e0b5b04ad73a8eee3c24fb65b353df5e8b
      wiki/it/backwards/pre_10/test.tsv: sha256:b90aa1173ecc1749caa42b7ec325d9e972e9bcfd4e268b59609952741a979a8a
      wiki/it/backwards/pre_10/train.tsv: git:516364b3cec0a36232f3ebc506d7b3c1118e0729
      wiki/it/backwards/pre_5/test.tsv: sha256:bedd6cfe66bffc219db9f00baba7f6dcf15df3ed4924a867cc34964ad06a9a27
      wiki/it/backwards/pre_5/train.tsv: git:96b34e8c263e1c32e47c4394517bec91900e348b
      wiki/it/forward/10/test.tsv: sha256:3f27f3b59517f2b7e64f70861d1d6f2ca4b0d738a513c95ec590ce131b942198
      wiki/it/forward/10/train.tsv: git:41814cdcb1a1619652cd78ce0db2b713ac3747c2
      wiki/it/forward/5/test.tsv: sha256:68fa7ff50a97a1b266309681c918cfe168c597e133deeb015a91f8b356d75722
      wiki/it/forward/5/train.tsv: git:cb074cbcbc89c817243134f598b38834e5b47092
      wiki/it/forward/out/test.tsv: sha256:093e72d1463861776a7f0f59632ecaac4f4a2ef27b5cd83da3023bf59ac01fbd
      wiki/it/forward/out/train.tsv: git:906b9052934860add75da803d8e301deba61bc9b
      wiki/it/forward/pre_10/test.tsv: sha256:48b33e29bcb250b398227717d44e6c8e562e7025aa10c081d43b99e857a9f718
      wiki/it/forward/pre_10/train.tsv: git:a8390aeac1f7dfc00dd0d6fddaede6cf73ec355d
      wiki/it/forward/pre_5/test.tsv: sha256:d98fb334243c6ad1130d16cdf1a659321a74a00003b93b672f774c7224a855f5
      wiki/it/forward/pre_5/train.tsv: git:78bc1fcc39e9bfcb1fb946279790e4824e7240f8
      wiki/pt/backwards/10/test.tsv: sha256:92296feac819fd9735ab9e69e06b2f950c6aae180b28aea9822ce82f04cb9fc7
      wiki/pt/backwards/10/train.tsv: git:4299c6b44b62957065e0726955c7029960cad9b8
      wiki/pt/backwards/5/test.tsv: sha256:036c5ef583a457acefda73510661848223ec3ba9f1e13cabc4b69f7308f92b82
      wiki/pt/backwards/5/train.tsv: git:d77430eeb3116dd5ed5b5f1ff42452e11bb04249
      wiki/pt/backwards/out/test.tsv: sha256:56788e724518204206fcd671963dfc4807ccafcced80a172682017b6eef7a5ea
      wiki/pt/backwards/out/train.tsv: git:4a973b015227af37dc1fed67931cf75ed5db05ba
      wiki/pt/backwards/pre_10/test.tsv: sha256:9ba59702539430dd21fcca46f0644a9f515da3d788ec40748cadf1c354dec0e7
      wiki/pt/backwards/pre_10/train.tsv: git:1d225ab242a2bbdcbb38ea044a47fd625dc0b2fd
      wiki/pt/backwards/pre_5/test.tsv: sha256:d66784ddb7b8cc1b8ee5821cb3593888605e52e6f57f899f91caa8661f35aded
      wiki/pt/backwards/pre_5/train.tsv: git:4b8b843175322c629bf77a62416036e3c75850c8
      wiki/pt/forward/10/test.tsv: sha256:4afa6f1ed5c7f92956dbb93669d39bfeb9679dc049a20d40a59199e489ececbb
      wiki/pt/forward/10/train.tsv: git:1813fe4da5356cd96e735203ee9d552b4ff5e526
      wiki/pt/forward/5/test.tsv: sha256:3046542239ea2df96632d5056f4514fd879865764e49e2ad104cac50d405981d
      wiki/pt/forward/5/train.tsv: git:1dcbadf88f5295df121c20d2e150e9dbcc252ea5
      wiki/pt/forward/out/test.tsv: sha256:301c804f47221df7b9683cbad250ad4c77bcbc511500661cd7b4ca7165b43a40
      wiki/pt/forward/out/train.tsv: git:20c4125766fc80e14ef6cec1883980561200aafa
      wiki/pt/forward/pre_10/test.tsv: sha256:2a7ad81e70c144158c64978a249d64a1dfa15c1bc51178b531a3c4213d39a055
      wiki/pt/forward/pre_10/train.tsv: git:73c7f59d1958ee5fc6888c7358b4ce5dcf1ad404
      wiki/pt/forward/pre_5/test.tsv: sha256:c989f6a9b01726a5ec45787b5b6eb63064a868e71d9ae5e90c07d7f624aca8e8
      wiki/pt/forward/pre_5/train.tsv: git:dc54c1c4cedee168411b1618d8be919f62269f0e
