# Burmese

continuations: [ဟု, ဟူ, လို့]

templates:
  _files: [ဖိုင်]
  _categories: [ကဏ္ဍ]
  သံတူကြောင်းကွဲ: "@disambiguation"
