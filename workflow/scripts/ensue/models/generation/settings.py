"""What generators and translators read. workflow/schemas/ has the meanings and defaults."""

from typing import NotRequired, TypedDict

from ensue.models.settings import CheckpointSettings


class WriterSettings(CheckpointSettings):
    prefix: str | None
    language_tokens: dict[str, str]
    check_tokenizer: bool
    language_token_first: NotRequired[bool]
    separate_sentences: NotRequired[bool]


class TranslatorSettings(WriterSettings):
    language: str
    beams: int


class GeneratorSettings(WriterSettings):
    input_tokens: int
    output_tokens: int
    tuned: str
    dropout: bool
    epochs: int
    learning_rate: float
    warmup: float
    batch_size: int
    check_every: int
    dev_beams: int
    dev_items: int | None
    seed: int


class BertScoreSettings(CheckpointSettings):
    layer: int


class Decoding(TypedDict, total=False):
    beams: int
    min_tokens: int
    max_tokens: int
    no_repeat_ngram: int
    language_token_first: bool
