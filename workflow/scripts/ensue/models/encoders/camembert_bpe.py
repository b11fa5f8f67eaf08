"""The tokenizer of a CamemBERT with a BPE vocabulary, such as GilBERTo. transformers builds only Unigram."""

from pathlib import Path
from typing import Any

from sentencepiece import sentencepiece_model_pb2
from tokenizers import Tokenizer, models, normalizers, pre_tokenizers, processors
from transformers import AutoConfig, PreTrainedTokenizerFast

# fairseq put four entries before SentencePiece's own, and used the last in place of its first.
FIRST_TOKENS = ["<s>NOTUSED", "<pad>", "</s>NOTUSED", "<unk>", "<unk>NOTUSED"]
MARKS = {"bos": "<s>", "cls": "<s>", "eos": "</s>", "sep": "</s>", "pad": "<pad>", "unk": "<unk>"}


def camembert_bpe_tokenizer(folder: Path) -> Any:
    """Return None for any other model."""
    file = Path(folder, "sentencepiece.bpe.model")
    if not file.is_file() or AutoConfig.from_pretrained(folder).model_type != "camembert":
        return None
    model = sentencepiece_model_pb2.ModelProto.FromString(file.read_bytes())  # type: ignore[attr-defined]
    if model.trainer_spec.model_type != model.trainer_spec.BPE:
        return None
    # They are listed in the order in which they are merged.
    pieces = [each.piece for each in model.pieces[1:]]
    ids = {piece: id for id, piece in enumerate([*FIRST_TOKENS, *pieces, "<mask>"])}
    splits = ((piece[:at], piece[at:]) for piece in pieces for at in range(1, len(piece)))
    merges = [(left, right) for left, right in splits if left in ids and right in ids]
    backend = Tokenizer(models.BPE(ids, merges, unk_token="<unk>", fuse_unk=True))
    if rules := model.normalizer_spec.precompiled_charsmap:
        backend.normalizer = normalizers.Precompiled(rules)
    backend.pre_tokenizer = pre_tokenizers.Sequence(
        [pre_tokenizers.WhitespaceSplit(), pre_tokenizers.Metaspace()]
    )
    backend.post_processor = processors.RobertaProcessing(("</s>", ids["</s>"]), ("<s>", ids["<s>"]))
    marks = {f"{role}_token": token for role, token in MARKS.items()}
    return PreTrainedTokenizerFast(tokenizer_object=backend, mask_token="<mask>", **marks)
