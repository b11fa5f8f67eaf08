"""Words as an encoder's pieces, and its states as one vector for each word."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import Any

import torch

from ensue.models.encoders.pretrained import token_limit
from ensue.models.encoders.states import states_of
from ensue.models.encoders.tokens import length_sorted_batches, padded
from ensue.records.tagged import Words

BATCH_TOKENS = 2048
WORD_PIECES = 16


@dataclass(frozen=True, slots=True)
class Window:
    """A sentence, or as much of a long one as the encoder reads at once.

    `first` is the place of its first word among all the words of the text.
    """

    first: int
    words: list[list[int]]

    @property
    def places(self) -> range:
        return range(self.first, self.first + len(self.words))


class PieceCutter:
    def __init__(self, tokenizer: Any, encoder: Any) -> None:
        self.tokenizer = tokenizer
        probe = tokenizer("a")
        own = [at for at, owner in enumerate(probe.sequence_ids()) if owner == 0]
        self.opening, self.closing = probe["input_ids"][: own[0]], probe["input_ids"][own[-1] + 1 :]
        self.marks = len(self.opening) + len(self.closing)
        self.room = token_limit(tokenizer, encoder) - self.marks

    def windows(self, sentences: Sequence[Words]) -> list[Window]:
        pieces = self._pieces(list({word for words in sentences for word in words}))
        windows: list[Window] = []
        place = 0
        for words in sentences:
            left = 0
            for word in words:
                if len(pieces[word]) > left:
                    windows.append(Window(place, []))
                    left = self.room
                windows[-1].words.append(pieces[word])
                left -= len(pieces[word])
                place += 1
        return windows

    def _pieces(self, words: list[str]) -> dict[str, list[int]]:
        # The space is how RoBERTa's kind of tokenizer knows the start of a word.
        spaced = [f" {word}" for word in words]
        rows = self.tokenizer(spaced, add_special_tokens=False, split_special_tokens=True)["input_ids"]
        # A word of characters that the tokenizer drops still needs a state.
        unknown = [self.tokenizer.unk_token_id]
        return {
            word: row[: min(WORD_PIECES, self.room)] or unknown for word, row in zip(words, rows, strict=True)
        }

    def batches(self, windows: Sequence[Window]) -> Iterator[list[Window]]:
        lengths = [self.marks + sum(map(len, window.words)) for window in windows]
        for batch in length_sorted_batches(lengths, BATCH_TOKENS):
            yield [windows[index] for index in batch]

    def word_states(self, encoder: Any, batch: Sequence[Window], layer: int = -1) -> torch.Tensor:
        """Return the mean of each word's pieces in `layer`, with the batch's words one after another."""
        rows = [[*self.opening, *(id for word in each.words for id in word), *self.closing] for each in batch]
        own = [
            [0] * len(self.opening) + [1] * (len(row) - self.marks) + [0] * len(self.closing) for row in rows
        ]
        inputs = {
            "input_ids": padded(rows, self.tokenizer.pad_token_id),
            "attention_mask": padded([[1] * len(row) for row in rows]),
        }
        if layer == -1:
            pieces = states_of(encoder, inputs, padded(own).bool()).float()
        else:
            inputs = {name: tensor.to(encoder.device) for name, tensor in inputs.items()}
            states = encoder(**inputs, output_hidden_states=True).hidden_states[layer]
            pieces = states[padded(own).bool().to(encoder.device)].float()
        sizes = torch.tensor([len(word) for window in batch for word in window.words], device=encoder.device)
        return torch.segment_reduce(pieces, "mean", lengths=sizes)


def places_of(batch: Sequence[Window]) -> list[int]:
    return [place for window in batch for place in window.places]
