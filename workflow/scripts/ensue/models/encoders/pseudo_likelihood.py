"""A masked language model's pseudo-log-likelihood of the later text of each pair (Salazar et al., 2020)."""

from collections.abc import Sequence
from pathlib import Path
from typing import Any, NamedTuple

import torch
import transformers

from ensue.errors import EnsueError
from ensue.models import hardware
from ensue.models.encoders.marks import Ids, marks_around
from ensue.models.encoders.pretrained import load_config, load_pretrained, token_limit
from ensue.models.encoders.text_likelihood import TextLikelihood
from ensue.models.encoders.tokens import BATCH_TOKENS, length_sorted_batches, padded
from ensue.models.families import Family, check_kind, language_family
from ensue.models.language.causal import tune_products
from ensue.models.memory import within_memory
from ensue.sources.embedder_files import is_embedder


class Blank(NamedTuple):
    """The text with this `number` has these `tokens`, and the one at `place` is to be masked."""

    number: int
    tokens: Ids
    place: int


class PseudoLikelihood(TextLikelihood):
    """Each scored token is masked in turn, and predicted from all the others in both texts."""

    def _load(self, folder: Path) -> None:
        config = load_config(folder)
        # Here the weights show whether it has its head, whatever class it was saved as.
        config.architectures = None
        family: Family = "embedder" if is_embedder(folder) else language_family(config, str(folder))
        check_kind(str(folder), family, "pseudo_likelihood")
        fault = f"{folder} does not load as a masked language model"
        self.tokenizer, network = load_pretrained(
            folder, transformers.AutoModelForMaskedLM, fault, dtype=hardware.DTYPES[self.precision]
        )
        if self.tokenizer.mask_token_id is None:
            raise EnsueError(f"{fault}: its tokenizer has no mask token.")
        self.network = network.eval().requires_grad_(False)
        tune_products(network, folder)
        self.no_context, self.closing = marks_around(self.tokenizer)
        self.room = token_limit(self.tokenizer, network.base_model)
        self.text_room = self.room - len(self.no_context + self.closing)

    def _marked(self, given: Ids) -> Ids:
        return self.no_context + given

    @torch.inference_mode()
    def _log_likelihoods(self, texts: Sequence[tuple[Ids, Ids]]) -> list[float]:
        blanks = []
        for number, (given, scored) in enumerate(texts):
            tokens = given + scored + self.closing
            blanks += [Blank(number, tokens, len(given) + at) for at in range(len(scored))]
        places = length_sorted_batches([len(blank.tokens) for blank in blanks], BATCH_TOKENS)
        sums = [0.0] * len(texts)
        for batch, found in within_memory(self._filled, ([blanks[at] for at in own] for own in places)):
            for blank, log_probability in zip(batch, found, strict=True):
                sums[blank.number] += log_probability
        return sums

    def _filled(self, blanks: Sequence[Blank]) -> list[float]:
        """The log-probability of each blank's own token."""
        rows, places = list(range(len(blanks))), [blank.place for blank in blanks]
        ids = padded([blank.tokens for blank in blanks], self.tokenizer.pad_token_id or 0)
        targets = ids[rows, places].tolist()
        ids[rows, places] = self.tokenizer.mask_token_id
        mask = padded([[1] * len(blank.tokens) for blank in blanks])

        def keep_blanks(_: Any, __: Any, output: Any) -> None:
            output.last_hidden_state = output.last_hidden_state[rows, places][:, None]

        # The head may cost more than the whole encoder, and only one token of each row needs it.
        with self.network.base_model.register_forward_hook(keep_blanks):
            device = self.network.device
            logits = self.network(input_ids=ids.to(device), attention_mask=mask.to(device)).logits
        lines = logits[:, 0] if logits.shape[1] == 1 else logits[rows, places]
        return list(lines.float().log_softmax(-1)[rows, targets].tolist())


ENCODER = PseudoLikelihood
