"""A chat model on this machine."""

from collections.abc import Callable, Iterator, Sequence
from itertools import islice
from pathlib import Path
from string import ascii_uppercase

import torch
from jinja2 import TemplateError

from ensue.errors import EnsueError
from ensue.models.encoders.tokens import padded
from ensue.models.language.causal import CausalModel, Ids, Row
from ensue.models.language.questions import Question
from ensue.models.language.replies import REASONING_END, REASONING_START, Reply
from ensue.records.jobs import Settings

QUESTIONS_AT_ONCE, REPLIES_AT_ONCE = 256, 8


class LocalChat:
    """It gives the letters' probabilities, and writes a reply only if it starts by reasoning."""

    def __init__(self, folder: Path, precision: str, settings: Settings) -> None:
        self.causal, self.settings = CausalModel(folder, precision, "prompt"), settings
        self.tokenizer = tokenizer = self.causal.tokenizer
        if not tokenizer.chat_template:
            raise EnsueError(
                f"{settings['checkpoint']} has no chat template. Use it with `kind: likelihood`."
            )
        spellings = [space + letter for letter in ascii_uppercase for space in ("", " ")]
        last_ids = (ids[-1] for ids in tokenizer(spellings, add_special_tokens=False)["input_ids"])
        self.letters = dict(zip(last_ids, spellings, strict=True))
        self.letters.pop(tokenizer.unk_token_id, None)

    def ask(self, questions: Iterator[tuple[str, Question]], receive: Callable[[str, Reply], None]) -> None:
        while chunk := list(islice(questions, QUESTIONS_AT_ONCE)):
            rows, reasoning = [Row(self._tokens(question), 1) for _, question in chunk], []
            for number, (line,) in self.causal.log_probabilities(rows):
                key, question = chunk[number]
                if self._reasons(rows[number].tokens, int(line.argmax())):
                    reasoning.append(number)
                    continue
                letters = {id: text for id, text in self.letters.items() if text.strip() in question.letters}
                receive(
                    key, Reply("", list(zip(letters.values(), line[list(letters)].tolist(), strict=True)))
                )
            for start in range(0, len(reasoning), REPLIES_AT_ONCE):
                numbers = reasoning[start : start + REPLIES_AT_ONCE]
                for number, reply in zip(
                    numbers, self._write([rows[n].tokens for n in numbers]), strict=True
                ):
                    receive(chunk[number][0], reply)

    def _tokens(self, question: Question) -> Ids:
        options = self.settings["parameters"].get("chat_template_kwargs", {})
        try:
            ids = self.tokenizer.apply_chat_template(
                question.messages, add_generation_prompt=True, return_dict=True, **options
            )["input_ids"]
        except TemplateError as error:
            raise EnsueError(f"The chat template of {self.settings['checkpoint']} says: {error}") from error
        if len(ids) >= self.causal.room:
            raise EnsueError(
                f"A question has {len(ids):,} tokens, and {self.settings['checkpoint']} reads "
                f"{self.causal.room:,}. Use fewer `shots`."
            )
        return tuple(ids)

    def _reasons(self, prompt: Ids, likeliest: int) -> bool:
        """Some chat templates open the block themselves, and some close it too."""
        end = self.tokenizer.decode([*prompt[-4:], likeliest])
        starts = [start.end() for start in REASONING_START.finditer(end)]
        return bool(starts) and not REASONING_END.search(end, starts[-1])

    def _write(self, prompts: Sequence[Ids]) -> Iterator[Reply]:
        network, longest = self.causal.network, max(map(len, prompts))
        given = network.generation_config.eos_token_id
        ends = {*(given if isinstance(given, list) else [given]), self.tokenizer.eos_token_id} - {None}
        ids, mask = (
            padded(rows).flip(1).to(network.device)
            for rows in ([each[::-1] for each in prompts], [[1] * len(each) for each in prompts])
        )
        with torch.inference_mode():
            written = network.generate(
                ids,
                attention_mask=mask,
                do_sample=False,
                max_new_tokens=min(self.settings["reply_tokens"], self.causal.room - longest),
                eos_token_id=sorted(ends) or None,
                pad_token_id=min(ends, default=0),
            )
        for tokens in written[:, longest:].tolist():
            end = next((at for at, token in enumerate(tokens) if token in ends), None)
            text = self.tokenizer.decode(tokens[:end])
            # The opening mark may have been the prompt's.
            yield Reply(text if REASONING_START.search(text) else f"<think>{text}", [], is_cut=end is None)
