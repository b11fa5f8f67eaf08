"""A linear head on a frozen encoder's word states, with features of each word's spelling."""

import logging
import re
from collections.abc import Sequence
from functools import cache, partial
from pathlib import Path
from zlib import crc32

import torch
from safetensors.torch import load_file, save_file
from tqdm import tqdm

from ensue.errors import EnsueError
from ensue.models import hardware
from ensue.models.encoders.pretrained import load_encoder
from ensue.models.memory import within_memory
from ensue.models.scorer import Chosen
from ensue.models.tagging.decoding import best_tags
from ensue.models.tagging.pieces import PieceCutter, places_of
from ensue.models.tagging.tagger import TrainedTagger, TrainedTaggerSettings, accuracy_on
from ensue.models.training.loop import Stopping, Training
from ensue.records.tagged import Tagged, Tags, Words
from ensue.sources.checkpoints import checkpoint_folder

BUCKETS = 2**17


def spelling_features(sentences: Sequence[Words]) -> torch.Tensor:
    """Hash what each word and its neighbours look like. An uncased encoder cannot see capitals."""
    rows = []
    for words in sentences:
        row = ["", *words, ""]
        for before, word, after in zip(row, words, row[2:], strict=False):
            lower = word.lower()
            features = [
                *(lower, lower[:2], lower[:3], lower[-2:], lower[-3:], before.lower(), after.lower()),
                # A capital says little on a sentence's first word.
                f"{shape(word)} {bool(before)}",
                f"{shape(before)} {shape(word)} {shape(after)}",
            ]
            rows.append([crc32(f"{kind} {text}".encode()) % BUCKETS for kind, text in enumerate(features)])
    return torch.tensor(rows)


@cache
def shape(word: str) -> str:
    """Jakarta is Aa, KAI is A, and 12,5 is 0,0."""
    return re.sub(r"(.)\1+", r"\1", "".join(map(_character_class, word)))


def _character_class(character: str) -> str:
    if character.isupper():
        return "A"
    if character.isalpha():
        return "a"
    return "0" if character.isdigit() else character


logger = logging.getLogger(__name__)

# The encoder's state and the spelling features of each word.
Features = tuple[torch.Tensor, torch.Tensor]


class Head(torch.nn.Module):
    def __init__(self, width: int, tags: int, dropout: float) -> None:
        super().__init__()
        self.dropout = torch.nn.Dropout(dropout)
        self.states = torch.nn.Linear(width, tags)
        self.spelling = torch.nn.EmbeddingBag.from_pretrained(
            torch.zeros(BUCKETS, tags), freeze=False, mode="sum", sparse=True
        )

    def forward(self, states: torch.Tensor, spelling: torch.Tensor) -> torch.Tensor:
        scores: torch.Tensor = self.states(self.dropout(states.float())) + self.spelling(spelling)
        return scores


class FrozenTaggerSettings(TrainedTaggerSettings):
    layer: int


class FrozenTagger(TrainedTagger):
    settings: FrozenTaggerSettings

    def _build(self) -> None:
        folder = checkpoint_folder(self.checkpoint[0])
        self.precision = hardware.choose_precision(self.settings["precision"], scores_with=folder)
        tokenizer, encoder = load_encoder(folder, precision=self.precision)
        layer, depth = self.settings["layer"], encoder.config.num_hidden_layers
        if layer > depth:
            raise EnsueError(f"The encoder has {depth} layers: set the tagger's `layer` to that or less.")
        if hasattr(getattr(encoder, "encoder", None), "layer"):
            # The layers above would be computed and thrown away.
            del encoder.encoder.layer[layer:]
        logger.info("Encoding on %s in %s", hardware.device(), self.precision)
        self.encoder = encoder.eval()
        self.cutter = PieceCutter(tokenizer, encoder)
        self.head = Head(encoder.config.hidden_size, len(self.tag_set), self.settings["dropout"])

    @torch.no_grad()
    def _features(self, sentences: Sequence[Words]) -> Features:
        states = torch.empty(sum(map(len, sentences)), self.encoder.config.hidden_size, dtype=torch.float16)
        batches = list(self.cutter.batches(self.cutter.windows(sentences)))
        encode = partial(self.cutter.word_states, self.encoder, layer=self.settings["layer"])
        for batch, found in within_memory(encode, tqdm(batches, "Encoding", unit="batch", disable=None)):
            states[places_of(batch)] = torch.layer_norm(found, found.shape[1:]).to("cpu", states.dtype)
        return states, spelling_features(sentences)

    def fit(self, train: Sequence[Tagged], dev: Sequence[Tagged]) -> Chosen:
        torch.manual_seed(self.settings["seed"])
        self._build()
        states, spelling = self._features([sentence.words for sentence in train])
        labels = torch.tensor([self.tag_set.index(tag) for sentence in train for tag in sentence.tags])
        dev_words = [sentence.words for sentence in dev]
        dev_features = self._features(dev_words)
        rate = self.settings["learning_rate"]
        # A word has hundreds of state features and a handful of spelling ones, which need longer steps.
        groups = [{"params": self.head.states.parameters()}, {"params": self.head.spelling.parameters()}]
        optimizer = torch.optim.Adagrad([groups[0] | {"lr": rate}, groups[1] | {"lr": 10 * rate}])

        def shuffle() -> Sequence[torch.Tensor]:
            return torch.randperm(len(labels)).split(self.settings["batch_size"])

        def step(batch: list[int]) -> torch.Tensor:
            loss = torch.nn.functional.cross_entropy(self.head(states[batch], spelling[batch]), labels[batch])
            loss.backward()
            optimizer.step()
            optimizer.zero_grad()
            return loss

        def dev_accuracy() -> float:
            return accuracy_on(dev, self._tag(dev_words, dev_features))

        # Unless told either way, PyTorch warns that it does not check the sparse gradients.
        with torch.sparse.check_sparse_tensor_invariants(False):
            training = Training(self.head, shuffle, step, [optimizer], precision=self.precision)
            stopping = Stopping(self.settings["epochs"], self.settings["patience"])
            return training.run(dev_accuracy, stopping, self.progress)

    def tag(self, sentences: Sequence[Words]) -> list[Tags]:
        return self._tag(sentences, self._features(sentences))

    @torch.no_grad()
    def _tag(self, sentences: Sequence[Words], features: Features) -> list[Tags]:
        return best_tags(self.head.eval()(*features), sentences, self.tag_set)

    def save(self, folder: Path) -> None:
        save_file(self.head.state_dict(), folder / "head.safetensors")

    def restore(self, folder: Path) -> None:
        self._build()
        self.head.load_state_dict(load_file(folder / "head.safetensors"))


TAGGER = FrozenTagger
