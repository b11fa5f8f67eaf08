"""Catching a tokenizer that loads but cannot read, before hours are spent on training with it."""

from collections.abc import Sequence

from ensue.errors import EnsueError
from ensue.models.encoders.tokens import PairTokenizer
from ensue.records.items import Item

SENTENCES = 100
MOST_UNKNOWN = 0.2
# Subwords of Latin script stay under 0.5, even in a language that the vocabulary was not made for.
MOST_TOKENS_PER_LETTER = 0.9


def check_tokenizer(tokenize: PairTokenizer, items: Sequence[Item], name: str) -> None:
    for language in sorted({item.language for item in items}):
        sentences = [item.candidates[0] for item in items if item.language == language][:SENTENCES]
        ids = [token for sentence in tokenize.ids(sentences) for token in sentence]
        letters = "".join("".join(sentences).split())
        is_latin = sum(letter.isascii() for letter in letters) > 0.8 * len(letters)
        if not ids or ids.count(tokenize.tokenizer.unk_token_id) > MOST_UNKNOWN * len(ids):
            fault = "does not know its words"
        elif is_latin and len(ids) > MOST_TOKENS_PER_LETTER * len(letters):
            fault = "splits it into single letters"
        else:
            continue
        pieces = tokenize.tokenizer.convert_ids_to_tokens(tokenize.ids(sentences[:1])[0][:12])
        raise EnsueError(
            f"Given text in '{language}', the tokenizer of {name} {fault}: {sentences[0][:60]!r} becomes "
            f"{pieces}. Choose another model, set `lowercase`, or set `check_tokenizer: false`."
        )
