# Chinese, in both scripts

continuations: [的, 之类, 之類, 这句, 這句, 这样的, 這樣的, 等]
openers: [的确, 的確, 等到, 等一]
speech_verbs: [说, 說, 道, 问, 問, 答, 喊, 叫, 嚷, 想, 说着, 說著]

sounds: [笑, 笑声, 笑聲, 掌声, 掌聲, 鼓掌, 音乐, 音樂, 欢呼, 歡呼, 欢呼声, 歡呼聲, 叹气, 嘆氣, 咳嗽]
unheard: [听不清, 聽不清]
credits: [翻译, 翻譯, 译者, 譯者, 翻译人员, 校对, 校對, 校对人员, 审校, 审译者, 審譯者, 时间轴, 時間軸,
  听写]
subtitles: [字幕, 中文字幕, 本字幕]
by: [由]
roles: [主持人, 嘉宾, 嘉賓, 观众, 觀眾, 旁白, 记者, 記者, 男, 女]
not_speakers: [例如, 比如, 是, 如下, 注意, 记住, 記住, 第一, 第二, 第三, 首先, 问题, 問題, 答案]

templates:
  _files: [文件, 档案, 檔案, 图像, 圖像, 图片, 圖片]
  _categories: [分类, 分類]
  消歧义 | 消歧義 | 消歧义页 | 消歧義頁 | dab: "@disambiguation"
  来源请求 | 來源請求 | fact | cn | noteta | notetag | r: ""
  主条目 | 主條目 | 参见 | 參見 | otheruses: "@block"
  "/link-[a-z]+|[a-z]{2}-link/": "{3|1}"
  le | lj: "{3|1}"
  tsl: "{4|3}"
  bd: "{1}{2}－{3}{4}"
