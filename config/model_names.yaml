# The short names that headings use. Any other model goes by the last part of its name.
FacebookAI/xlm-roberta-base: XLM-R
google-bert/bert-base-multilingual-uncased: mBERT
HuggingFaceTB/SmolLM2-135M-Instruct: SmolLM2
indolem/indobert-base-uncased: IndoBERT
MoritzLaurer/mDeBERTa-v3-base-mnli-xnli: mDeBERTa
sentence-transformers/paraphrase-multilingual-MiniLM-L12-v2: MiniLM
