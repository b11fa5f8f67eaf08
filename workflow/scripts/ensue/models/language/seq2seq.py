"""What a sequence-to-sequence model expects at the ends of many rows, each an input and a start of output."""

from collections.abc import Iterator, Sequence
from pathlib import Path

import torch
import transformers

from ensue.errors import EnsueError
from ensue.models import hardware
from ensue.models.encoders.architectures import window
from ensue.models.encoders.marks import Ids
from ensue.models.encoders.pretrained import load_pretrained
from ensue.models.encoders.tokens import length_sorted_batches, padded
from ensue.models.families import refuse_language_tokens
from ensue.models.language.causal import PLAIN_TOKENS, Row, tune_products
from ensue.models.memory import within_memory

# In a row, this ends the encoder's tokens, and stands for the token with which the decoder starts.
TO_DECODER = -1
# T5's positions are relative. Where its files state no window either, it gets the harness's.
USUAL_WINDOW = 2048


class Seq2SeqModel:
    """It takes rows as `CausalModel` does."""

    def __init__(self, folder: Path, precision: str) -> None:
        fault = f"{folder} does not load as a sequence-to-sequence model"
        self.tokenizer, network = load_pretrained(
            folder, transformers.AutoModelForSeq2SeqLM, fault, dtype=hardware.DTYPES[precision]
        )
        refuse_language_tokens(self.tokenizer, str(folder))
        self.network = network.eval().requires_grad_(False)
        # On a GPU, a checkpoint that asks for a static cache would have `generate` call a C compiler.
        network.generation_config.disable_compile = True
        tune_products(network, folder)
        self.start = self._decoder_start(folder)
        stated = window(network.config) or getattr(network.config, "n_positions", None)
        self.room: int = stated or min(self.tokenizer.model_max_length, USUAL_WINDOW)

    def _decoder_start(self, folder: Path) -> int:
        for name in ("decoder_start_token_id", "bos_token_id"):
            for config in (self.network.generation_config, self.network.config):
                if (token := getattr(config, name, None)) is not None:
                    return int(token)
        raise EnsueError(f"The configuration of {folder} has no `decoder_start_token_id`.")

    @torch.inference_mode()
    def log_probabilities(self, rows: Sequence[Row]) -> Iterator[tuple[int, torch.Tensor]]:
        """Yield, in any order, each row's number and a line over the vocabulary for each scored token."""
        # Rivals have inputs of one length, and so mostly fall into one batch.
        lengths = [row.tokens.index(TO_DECODER) for row in rows]
        longest_output = max((len(row.tokens) - at for row, at in zip(rows, lengths, strict=True)), default=0)
        batches = length_sorted_batches([length + longest_output for length in lengths], PLAIN_TOKENS)
        for numbers, lines in within_memory(lambda batch: self._batch([rows[at] for at in batch]), batches):
            yield from zip(numbers, lines, strict=True)

    def encoder_inputs(self, inputs: Sequence[Ids]) -> dict[str, torch.Tensor]:
        device = self.network.device
        return {
            "input_ids": padded(inputs).to(device),
            "attention_mask": padded([[1] * len(each) for each in inputs]).to(device),
        }

    def _batch(self, rows: Sequence[Row]) -> list[torch.Tensor]:
        inputs, outputs = [], []
        for tokens, _ in rows:
            end = tokens.index(TO_DECODER)
            inputs.append(tokens[:end])
            outputs.append((self.start, *tokens[end + 1 :]))
        distinct = list(dict.fromkeys(inputs))
        places = [distinct.index(each) for each in inputs]
        given = self.encoder_inputs(distinct)
        encoded = self.network.get_encoder()(**given)
        encoded.last_hidden_state = encoded.last_hidden_state[places]
        # Padding comes last, where no real token of the decoder sees it.
        logits = self.network(
            encoder_outputs=encoded,
            attention_mask=given["attention_mask"][places],
            decoder_input_ids=padded(outputs).to(self.network.device),
            use_cache=False,
        ).logits
        return [
            own[len(output) - row.scored : len(output)].float().log_softmax(-1)
            for row, output, own in zip(rows, outputs, logits, strict=True)
        ]
