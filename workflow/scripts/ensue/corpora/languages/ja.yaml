# Japanese

continuations: [と, って, など, なんて, を, が, の]
openers: [とても, ところ, とき, とにかく, とうとう, となり, とりあえず, とくに, ともかく, のち, のんびり,
  がんば]

sounds: [笑, 笑い, 笑い声, 拍手, 音楽, 歓声, ため息]
unheard: [聞き取れず, 不明瞭]
credits: [翻訳, 翻訳者, 校正, 校正者, レビュー]
subtitles: [字幕, 日本語字幕]
roles: [司会, 司会者, ナレーター, ナレーション, 観客, 男性, 女性]
not_speakers: [例えば, 例, 質問, 答え, は]

templates:
  _files: [ファイル, 画像]
  _categories: [カテゴリ]
  aimai | 曖昧さ回避 | 人名の曖昧さ回避 | 地名の曖昧さ回避: "@disambiguation"
  要出典 | いつ | 誰 | 誰2 | どこ | 要検証 | リンク切れ | efn2 | r | enlink: ""
  otheruses | redirect | 出典の明記: "@block"
  仮リンク: "{label|1}"
  要出典範囲 | ruby | ルビ | jis2004フォント | 補助漢字フォント | en | de | fr: "{1}"
  読み仮名 | 読み仮名 ruby不使用: "{1}（{2}）"
