"""Models of the papers' sizes with random weights, and made-up text of the papers' lengths."""

import random
from pathlib import Path

from ensue.records.files import write_json
from ensue.records.items import Item

MARKS = ["<s>", "<pad>", "</s>", "<unk>"]
WORDS = [f"w{number}" for number in range(5000)]
IDS = {"bos_token_id": 0, "pad_token_id": 1, "eos_token_id": 2}
# What differs from each architecture's defaults in transformers.
SHAPES = {
    "bert": {"vocab_size": 105_879},
    "xlm-roberta": {"vocab_size": 250_002, "max_position_embeddings": 514, "type_vocab_size": 1},
    "mbart": {"vocab_size": 250_054, "scale_embedding": True, "decoder_start_token_id": 2},
}
TINY_ENCODER = {"hidden_size": 32, "num_hidden_layers": 5, "num_attention_heads": 2, "intermediate_size": 64}
TINY_WRITER = {
    "d_model": 32,
    "encoder_layers": 1,
    "decoder_layers": 1,
    "encoder_ffn_dim": 8,
    "decoder_ffn_dim": 8,
}


def random_model(folder: Path, architecture: str, is_tiny: bool) -> Path:
    """Save it with a tokenizer for `WORDS`, and return its record."""
    import transformers

    is_writer, shape = architecture == "mbart", SHAPES[architecture]
    if is_tiny:
        shape = shape | (TINY_WRITER if is_writer else TINY_ENCODER) | {"vocab_size": len(MARKS + WORDS)}
    auto_class = transformers.AutoModelForSeq2SeqLM if is_writer else transformers.AutoModel
    auto_class.from_config(transformers.AutoConfig.for_model(architecture, **IDS, **shape)).save_pretrained(
        folder
    )
    save_tokenizer(folder)
    write_json(folder / "record.json", {"name": architecture, "revision": None, "folder": str(folder)})
    return folder / "record.json"


def save_tokenizer(folder: Path) -> None:
    import tokenizers
    import transformers

    vocabulary = {word: id for id, word in enumerate(MARKS + WORDS)}
    backend = tokenizers.Tokenizer(tokenizers.models.WordLevel(vocabulary, "<unk>"))
    backend.pre_tokenizer = tokenizers.pre_tokenizers.Whitespace()
    backend.post_processor = tokenizers.processors.TemplateProcessing(
        "<s> $A </s>", "<s> $A </s> $B </s>", [("<s>", 0), ("</s>", 2)]
    )
    names = dict(zip(("bos_token", "pad_token", "eos_token", "unk_token"), MARKS, strict=True))
    transformers.PreTrainedTokenizerFast(tokenizer_object=backend, **names).save_pretrained(folder)


def made_up_items(count: int, sentences: int, candidates: int, tokens: int) -> list[Item]:
    """A sentence has about `tokens` tokens, and lengths are skewed as real ones are."""
    draw = random.Random(0)

    def texts(number: int) -> tuple[str, ...]:
        lengths = (round(tokens * draw.lognormvariate(-0.08, 0.4)) for _ in range(number))
        return tuple(" ".join(draw.choices(WORDS, k=length)) + " ." for length in lengths)

    def item(number: int) -> Item:
        labels = (1, 0) if number % 2 == 0 else (0, 1)
        return Item(str(number), texts(sentences), texts(candidates), labels[:candidates], str(number), "en")

    return [item(number) for number in range(count)]
