"""Each stage's version. Raise one when its results change, and every result of an older one is made again.

A stage is a script, or `SCRIPT/KIND` where a correction to one kind should not repeat the others' work.
Downloads and copies have no version, as they are compared with what they should hold.
"""

from typing import NamedTuple


class Version(NamedTuple):
    """`correction` tells users why their results of earlier versions are made again."""

    number: int
    correction: str = ""


_WORDS = "it finds the words of every script, such as Chinese, Thai and Hindi"
_SENTENCES = "it splits and cleans more languages correctly, and records how much text it kept"
_FOLDS = "cross-validation keeps kindred items together, and places the threshold of pairs"
_CUTS = "a candidate that fits the model is read whole, and what is cut is counted"
_THRESHOLD = "thresholds are learnt from labelled training pairs, and never from test pairs"
_CODE_PAGE = "it reads a file in the code page of its language"
_UNKNOWN_WORDS = "it drops sentences with <unk>"
_LASTING_IDS = "removing a document no longer moves others"
_INTERVALS = "intervals and tests include seeds and templates, and take a group of items as one unit"
_GATED = "it shows a gated story's id in the place of its text"

VERSIONS = {
    "story_split": Version(3, _CODE_PAGE),
    "split_stories": Version(4, f"an edit no longer moves other stories, and {_CODE_PAGE}"),
    "list_stories": Version(2, _CODE_PAGE),
    "translate": Version(1),
    "import_pairs": Version(1),
    "read_pairs": Version(2, _CODE_PAGE),
    "read_corpus/iwslt": Version(3, _UNKNOWN_WORDS),
    "read_corpus/jsonl": Version(3, f"{_UNKNOWN_WORDS}, and {_LASTING_IDS}"),
    "read_corpus/mtedx": Version(2, _SENTENCES),
    "read_corpus/subtitles": Version(3, f"{_CODE_PAGE}, and {_UNKNOWN_WORDS}"),
    "read_corpus/ted2020": Version(3, _UNKNOWN_WORDS),
    "read_corpus/text": Version(3, f"{_CODE_PAGE}, {_UNKNOWN_WORDS}, and {_LASTING_IDS}"),
    "read_corpus/wikipedia": Version(2, _SENTENCES),
    "pair_passages": Version(1),
    "shorten_context": Version(1),
    "sample_training": Version(1),
    "select_items": Version(2, "held-out dev sets keep groups together"),
    "check_apart": Version(3, "it finds edited copies, overlapping pairs and translations"),
    "export_dataset": Version(3, "its ids say in which order the endings stand"),
    "export_passages": Version(3, "it lists the split of each document"),
    "train_vectors": Version(2, _WORDS),
    "pick_vectors": Version(2, _WORDS),
    "encode/cues": Version(2, _CUTS),
    "encode/frozen": Version(2, _CUTS),
    "encode/likelihood": Version(3, "shots must fit the model, and what is cut is counted"),
    "train/bilstm": Version(1),
    "train/cosine": Version(2, _WORDS),
    "train/cues": Version(2, _FOLDS),
    "train/finetune": Version(2, "a causal model is judged from its last token"),
    "train/frozen": Version(2, _FOLDS),
    "train/likelihood": Version(3, _THRESHOLD),
    "train/overlap": Version(2, _WORDS),
    "train/predictions": Version(1),
    "train/prompt": Version(1),
    "predict/bilstm": Version(1),
    "predict/cosine": Version(2, _WORDS),
    "predict/cues": Version(3, _THRESHOLD),
    "predict/finetune": Version(2, "it counts the items that were cut"),
    "predict/frozen": Version(3, _THRESHOLD),
    "predict/likelihood": Version(3, _THRESHOLD),
    "predict/overlap": Version(2, _WORDS),
    "predict/prompt": Version(
        2, "it reads each reply by stricter rules, and asks again where one is unclear"
    ),
    "predict/predictions": Version(2, "it tells answers to an export from answers to your own file"),
    "choose": Version(1),
    "tagged_data": Version(2, _CODE_PAGE),
    "train_tagger/finetune": Version(1),
    "train_tagger/frozen": Version(1),
    "tag/finetune": Version(1),
    "tag/frozen": Version(1),
    "tag/stanza": Version(1),
    "read_rocstories": Version(1),
    "train_generator": Version(1),
    "write_endings": Version(1),
    "measure_endings": Version(2, _WORDS),
    "export_sheets": Version(1),
    "collect_answers": Version(2, _CODE_PAGE),
    "score_table": Version(3, _INTERVALS),
    "sample_table": Version(3, _GATED),
    "score_figure": Version(3, _INTERVALS),
    "describe": Version(4, _GATED),
    "show_endings": Version(4, f"{_GATED}, and {_INTERVALS}"),
    "rating_table": Version(3, _INTERVALS),
    "audit_datasets": Version(4, "twins and borrowed endings no longer look like a shortcut"),
    "audit_runs": Version(3, _INTERVALS),
    "keep_neutral": Version(2, "its folds keep groups together"),
    "compare_runs": Version(3, _INTERVALS),
    "write_report": Version(4, f"{_GATED}, and {_INTERVALS}"),
    "cite": Version(1),
    "write_bundle": Version(2, "it holds the files that scorers used, and no key or gated text"),
}
