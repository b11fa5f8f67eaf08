"""Pairs as token ids, in the layout that the encoder was pretrained on."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any

import torch
from torch.nn.utils.rnn import pad_sequence

from ensue.errors import EnsueError
from ensue.models.encoders.pretrained import token_limit
from ensue.models.pairs import Pair
from ensue.models.settings import TokenLimits
from ensue.models.truncation import counting_cuts, note_kept
from ensue.records.items import Item

# The most tokens in a batch when nothing is being trained.
BATCH_TOKENS = 2048
# A tokenizer's full answer takes many times the memory of the ids in it.
TEXTS_AT_ONCE = 1000
SENTENCES = 100
MOST_UNKNOWN = 0.2
# Subwords of Latin script stay under 0.5, even in a language that the vocabulary was not made for.
MOST_TOKENS_PER_LETTER = 0.9


@dataclass(frozen=True, slots=True)
class Tokens:
    """`[CLS] first [SEP]` and `second [SEP]`, or whatever stands for those marks."""

    first: tuple[int, ...]
    second: tuple[int, ...]
    is_cut: bool = field(default=False, compare=False)

    def __len__(self) -> int:
        return len(self.first) + len(self.second)


class PairTokenizer:
    """Cuts a long context at the end farthest from the candidate, and a long candidate at its end.

    Without `candidate_tokens`, a candidate that fits the model is whole, and its context gets what is left.
    Text that follows the candidate is read as a part of it.
    """

    def __init__(
        self,
        tokenizer: Any,
        encoder: Any,
        limits: TokenLimits,
        *,
        lowercase: bool = False,
        separator: bool = True,
        candidate_last: bool = False,
    ) -> None:
        self.tokenizer = tokenizer
        probe = tokenizer("a", "b")
        ids, owners = probe["input_ids"], probe.sequence_ids()
        first, second = ([at for at, owner in enumerate(owners) if owner == text] for text in (0, 1))
        self.opening = tuple(ids[: first[0]])
        self.middle = tuple(ids[first[-1] + 1 : second[0]])
        self.closing = tuple(ids[second[-1] + 1 :])
        typed = "token_type_ids" in probe and getattr(encoder.config, "type_vocab_size", 0) > 1
        self.second_type: int = probe["token_type_ids"][second[0]] if typed else 0
        self.lowercase = lowercase
        # Byte-level vocabularies keep the space between two sentences in the second one's first token.
        self.gap = "" if separator else " "
        if self.gap:
            self.middle, self.second_type = (), 0
        self.candidate_last = candidate_last
        self.candidate_tokens = limits["candidate_tokens"]
        self.room = token_limit(tokenizer, encoder) - len(self.opening + self.middle + self.closing)
        reserved = self.candidate_tokens or 0
        if reserved >= self.room:
            raise EnsueError(f"The model reads {self.room} tokens: set `candidate_tokens` below that.")
        self.context_tokens: int = min(limits["context_tokens"], self.room - reserved)

    @counting_cuts()
    def __call__(self, pairs: Sequence[Pair]) -> list[Tokens]:
        texts = list({text for pair in pairs for text in self._texts(pair)})
        ids = dict(zip(texts, self.ids(texts), strict=True))
        return [self._lay_out(pair, ids) for pair in pairs]

    def cut_pairs(self, pairs: Sequence[Pair]) -> set[Pair]:
        return {pair for pair, tokens in zip(pairs, self(pairs), strict=True) if tokens.is_cut}

    def ids(self, texts: Sequence[str]) -> list[tuple[int, ...]]:
        cased = [text.lower() if self.lowercase else text for text in texts]
        ids: list[tuple[int, ...]] = []
        for start in range(0, len(cased), TEXTS_AT_ONCE):
            # A user's "[SEP]" is text, not a mark.
            some = cased[start : start + TEXTS_AT_ONCE]
            ids += map(
                tuple, self.tokenizer(some, add_special_tokens=False, split_special_tokens=True)["input_ids"]
            )
        return ids

    def _context_is_first(self, pair: Pair) -> bool:
        return pair.side == "after" or self.candidate_last

    def _texts(self, pair: Pair) -> tuple[str, str]:
        context, candidate = " ".join(pair.context), pair.continuation
        if self._context_is_first(pair):
            return context, self.gap + candidate
        return self.gap + context, candidate

    def _kept(self, context: int, candidate: int) -> tuple[int, int]:
        """Given the numbers of tokens in the two texts, return how many of each the model reads."""
        context = min(context, self.context_tokens)
        if self.candidate_tokens is not None:
            return context, min(candidate, self.candidate_tokens)
        if candidate <= self.room:
            return min(context, self.room - candidate), candidate
        # This candidate is cut in any case, so it need not push out all of its context.
        context = min(context, self.room // 2)
        return context, self.room - context

    def _lay_out(self, pair: Pair, ids: Mapping[str, tuple[int, ...]]) -> Tokens:
        context_text, candidate_text = self._texts(pair)
        context, candidate = ids[context_text], ids[candidate_text]
        of_context, of_candidate = self._kept(len(context), len(candidate))
        note_kept("context", context_text, len(context), of_context, self.context_tokens)
        note_kept("candidate", candidate_text, len(candidate), of_candidate, self.candidate_tokens)
        if self._context_is_first(pair):
            first, second = context[len(context) - of_context :], candidate[:of_candidate]
        else:
            first, second = candidate[:of_candidate], context[:of_context]
        is_cut = of_context < len(context) or of_candidate < len(candidate)
        return Tokens(self.opening + first + self.middle, second + self.closing, is_cut)

    def batch(self, rows: Sequence[Tokens]) -> dict[str, torch.Tensor]:
        inputs = {
            "input_ids": padded([row.first + row.second for row in rows], self.tokenizer.pad_token_id),
            "attention_mask": padded([[1] * len(row) for row in rows]),
        }
        if self.second_type:
            types = [[0] * len(row.first) + [self.second_type] * len(row.second) for row in rows]
            inputs["token_type_ids"] = padded(types)
        return inputs


def check_tokenizer(tokenize: PairTokenizer, items: Sequence[Item], name: str) -> None:
    """Catch a tokenizer that loads but cannot read, before hours are spent on training with it."""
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


def padded(rows: Sequence[Sequence[int]], value: int = 0) -> torch.Tensor:
    return pad_sequence([torch.tensor(row) for row in rows], batch_first=True, padding_value=value)


def length_sorted_batches(lengths: Sequence[int], tokens: int) -> Iterator[list[int]]:
    """Yield indices, longest rows first, in batches of at most `tokens` once padded."""
    order = sorted(range(len(lengths)), key=lambda index: -lengths[index])
    start = 0
    while start < len(order):
        size = max(1, tokens // lengths[order[start]])
        yield order[start : start + size]
        start += size
