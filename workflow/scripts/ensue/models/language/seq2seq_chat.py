"""A sequence-to-sequence model that follows instructions, such as Flan-T5, asked as a chat model is."""

from collections.abc import Sequence
from pathlib import Path
from typing import Any

from ensue.models.encoders.marks import Ids, marks_around, text_ids
from ensue.models.language.local import LocalChat
from ensue.models.language.questions import Question
from ensue.models.language.seq2seq import TO_DECODER, Seq2SeqModel


class Seq2SeqChat(LocalChat):
    """The encoder reads the conversation, and the decoder writes the reply."""

    model: Seq2SeqModel

    def _load(self, folder: Path, precision: str) -> Seq2SeqModel:
        return Seq2SeqModel(folder, precision)

    def _conversation(self, question: Question) -> Ids:
        if self.tokenizer.chat_template:
            return (*super()._conversation(question), TO_DECODER)
        text = "\n\n".join(message["content"] for message in question.messages)
        opening, closing = marks_around(self.tokenizer)
        return (*opening, *text_ids(self.tokenizer, [text])[0], *closing, TO_DECODER)

    def _opens_reasoning(self, prompt: Ids) -> bool:
        """The decoder starts afresh, whatever the prompt ends with."""
        return False

    def _generation_inputs(self, prompts: Sequence[Ids]) -> tuple[dict[str, Any], int]:
        inputs = self.model.encoder_inputs([prompt[:-1] for prompt in prompts])
        # A summariser's configuration asks for long texts, and would forbid a reply of one letter.
        free = {"min_length": 0, "no_repeat_ngram_size": 0, "forced_eos_token_id": None}
        return {**inputs, **free, "decoder_start_token_id": self.model.start}, 1
