"""The story paper's hierarchical BiLSTM over word vectors."""

import re
from collections.abc import Iterable, Sequence
from pathlib import Path
from typing import NotRequired

import numpy as np
import torch
from safetensors.torch import load_file, save_file
from torch import nn
from torch.nn.utils.rnn import pack_padded_sequence, pad_packed_sequence, pad_sequence

from ensue.corpora.words import words_and_marks
from ensue.models import hardware
from ensue.models.memory import within_memory
from ensue.models.pairs import Pair, distinct_pairs, labels_of, pairs_of, scores_by_item
from ensue.models.scorer import Chosen, Scorer
from ensue.models.scorers import Kind
from ensue.models.settings import TrainingSettings
from ensue.models.training.loop import Stopping, Training, dev_accuracy
from ensue.models.truncation import counting_cuts, note_cuts
from ensue.models.word_vectors import read_vectors
from ensue.records.files import read_json, write_json
from ensue.records.items import Item
from ensue.records.predictions import Scores

KIND: Kind = {
    "setup": "hierarchical BiLSTM",
    "needs": ["vectors"],
    "trains": True,
    "random": True,
    "job": {"mem_mb": 3000, "runtime": 120},
    "settings": {
        "hidden": {},
        "sentence_tokens": {"type": ["integer", "null"]},
        "punctuation": {},
        "recurrent_l2": {},
        "dropout": {"default": 0.3},
        "learning_rate": {"default": 0.01},
        "batch_size": {"default": 20},
        "epochs": {"default": 100},
        "patience": {"default": 20},
        "seeds": {},
    },
}


class BiLSTMSettings(TrainingSettings):
    hidden: int
    sentence_tokens: int | None
    punctuation: NotRequired[bool]
    recurrent_l2: NotRequired[float]


SCORING_BATCH = 200

Story = list[torch.Tensor]


class HierarchicalBiLSTM(nn.Module):
    """One BiLSTM reads each sentence's words, and another their mean states, sentence by sentence."""

    def __init__(self, vectors: torch.Tensor, hidden: int, dropout: float) -> None:
        super().__init__()
        self.vectors = nn.Parameter(vectors)
        self.words = nn.LSTM(vectors.shape[1], hidden, bidirectional=True)
        self.sentences = nn.LSTM(2 * hidden, hidden, bidirectional=True)
        self.dropout = nn.Dropout(dropout)
        self.head = nn.Linear(2 * hidden, 1)

    def forward(self, stories: Sequence[Story], unseen: torch.Tensor | None = None) -> torch.Tensor:
        """`unseen` holds vectors for the word ids beyond the training vocabulary."""
        table = self.vectors if unseen is None else torch.cat([self.vectors, unseen])
        sentences = [sentence for story in stories for sentence in story]
        ids = _packed(sentences)
        states, _ = self.words(ids._replace(data=self.dropout(nn.functional.embedding(ids.data, table))))
        states, lengths = pad_packed_sequence(states)
        means = states.sum(0) / lengths.to(table.device)[:, None]
        _, (last, _) = self.sentences(_packed(self.dropout(means).split([len(story) for story in stories])))
        logits: torch.Tensor = self.head(self.dropout(torch.cat([last[0], last[1]], dim=1)))
        return logits.squeeze(-1)


def _packed(rows: Sequence[torch.Tensor]) -> nn.utils.rnn.PackedSequence:
    padded = pad_sequence(list(rows)).to(hardware.device())
    return pack_padded_sequence(padded, [len(row) for row in rows], enforce_sorted=False)


class BiLSTMScorer(Scorer):
    """Training words get trainable vectors. Other words keep their fastText vector, or else zeros."""

    settings: BiLSTMSettings
    resumes = True
    reads_following = True

    def _build(self, words: list[str], vectors: torch.Tensor) -> None:
        self.words = words
        self.network = HierarchicalBiLSTM(vectors, self.settings["hidden"], self.settings["dropout"])
        self.network.to(hardware.device())

    @counting_cuts()
    def fit(self, train: Sequence[Item], dev: Sequence[Item]) -> Chosen:
        torch.manual_seed(self.seed)
        pairs = pairs_of(train)
        words = self._vocabulary(pairs)
        self._build(words, self._pretrained(words))
        stories = self._stories(pairs, words)
        labels = torch.tensor(labels_of(train), dtype=torch.float32, device=hardware.device())
        optimizer = torch.optim.Adam(self.network.parameters(), self.settings["learning_rate"], fused=True)
        recurrent = [weights for name, weights in self.network.named_parameters() if "weight_hh" in name]

        def shuffle() -> Sequence[torch.Tensor]:
            return torch.randperm(len(stories)).split(self.settings["batch_size"])

        def step(batch: list[int]) -> torch.Tensor:
            logits = self.network([stories[index] for index in batch])
            loss = nn.functional.binary_cross_entropy_with_logits(logits, labels[batch])
            if strength := self.settings.get("recurrent_l2"):
                loss = loss + strength * sum(weights.square().sum() for weights in recurrent)
            optimizer.zero_grad()
            loss.backward()
            optimizer.step()
            return loss

        training = Training(self.network, shuffle, step, [optimizer])
        stopping = Stopping(self.settings["epochs"], self.settings["patience"])
        # Saturated gates give denormal numbers, on which a CPU is many times slower.
        torch.set_flush_denormal(True)
        try:
            return training.run(dev_accuracy(self, dev), stopping, self.progress)
        finally:
            torch.set_flush_denormal(False)

    @torch.no_grad()
    @counting_cuts()
    def score(self, items: Sequence[Item]) -> Scores:
        self.network.eval()
        pairs = distinct_pairs(items)
        new_words = sorted(set(self._vocabulary(pairs)) - set(self.words))
        unseen = self._pretrained(new_words).to(hardware.device())
        stories = self._stories(pairs, self.words + new_words)
        batches = (stories[start : start + SCORING_BATCH] for start in range(0, len(stories), SCORING_BATCH))
        scored = within_memory(lambda batch: self.network(batch, unseen), batches)
        return scores_by_item(items, torch.cat([logits for _, logits in scored]).tolist())

    def cut_pairs(self, pairs: Sequence[Pair]) -> set[Pair]:
        limit = self.settings["sentence_tokens"]
        if limit is None:
            return set()
        return {
            pair
            for pair in pairs
            if any(len(self._words(text)) > limit for text in (*pair.whole_context, pair.candidate))
        }

    def _sentences(self, pair: Pair) -> list[list[str]]:
        texts = (*pair.context, pair.candidate, *pair.following)
        if pair.side == "before":
            texts = (pair.candidate, *pair.context)
        words, limit = {text: self._words(text) for text in texts}, self.settings["sentence_tokens"]
        if limit is not None:
            lengths = {text: len(each) for text, each in words.items()}
            note_cuts("sentences", lengths, limit, "sentence_tokens")
        return [words[text][:limit] for text in texts]

    def _words(self, text: str) -> list[str]:
        """A sentence of nothing but punctuation keeps it, as an LSTM cannot read an empty one."""
        words = words_and_marks(text)
        if self.settings.get("punctuation", True):
            return words
        return [word for word in words if re.match(r"\w", word)] or words

    def _vocabulary(self, pairs: Iterable[Pair]) -> list[str]:
        return sorted({word for pair in pairs for sentence in self._sentences(pair) for word in sentence})

    def _stories(self, pairs: Iterable[Pair], words: Sequence[str]) -> list[Story]:
        ids = {word: index for index, word in enumerate(words)}
        return [[torch.tensor([ids[word] for word in text]) for text in self._sentences(p)] for p in pairs]

    def _pretrained(self, words: Sequence[str]) -> torch.Tensor:
        vectors = read_vectors(self.assets.vectors)
        zeros = np.zeros_like(next(iter(vectors.values())))
        table = np.array([vectors.get(word, zeros) for word in words], dtype=np.float32)
        return torch.from_numpy(table.reshape(len(words), len(zeros)))

    def save(self, folder: Path) -> None:
        write_json(folder / "words.json", self.words)
        weights = {name: value.to("cpu", copy=True) for name, value in self.network.state_dict().items()}
        save_file(weights, folder / "weights.safetensors")

    def load(self, folder: Path) -> None:
        weights = load_file(folder / "weights.safetensors")
        self._build(read_json(folder / "words.json"), weights["vectors"])
        self.network.load_state_dict(weights)


SCORER = BiLSTMScorer
