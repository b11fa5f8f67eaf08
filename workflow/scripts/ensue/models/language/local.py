"""A chat model on this machine."""

from collections.abc import Callable, Iterator, Sequence
from itertools import islice
from pathlib import Path
from string import ascii_uppercase
from typing import Any

import torch
from jinja2 import TemplateError

from ensue.errors import EnsueError
from ensue.models.encoders.marks import Ids
from ensue.models.encoders.tokens import padded
from ensue.models.language.causal import CausalModel, Row
from ensue.models.language.origins import Origin
from ensue.models.language.questions import RATINGS, REFUSED, SILENCE, Question
from ensue.models.language.reasoning import MARK, OPENING_MARK, end_of_reasoning
from ensue.models.language.replies import Likely, Reply, answer_of
from ensue.models.language.seq2seq import Seq2SeqModel
from ensue.models.language.settings import PromptSettings
from ensue.models.memory import within_memory

QUESTIONS_AT_ONCE, REPLIES_AT_ONCE = 256, 8
# The room that a text must leave in the window for its rating.
RATING_TOKENS = 8


class LocalChat:
    """It replies as a server would at temperature 0.

    Most replies are one letter. Those are found without generating, so that questions share their shots.
    """

    def __init__(self, folder: Path, precision: str, settings: PromptSettings) -> None:
        self.settings = settings
        self.model = self._load(folder, precision)
        self.tokenizer = tokenizer = self.model.tokenizer
        spellings = [space + letter for letter in ascii_uppercase + RATINGS for space in ("", " ")]
        last_ids = (ids[-1] for ids in tokenizer(spellings, add_special_tokens=False)["input_ids"])
        self.letters = {id: spelling.strip() for id, spelling in zip(last_ids, spellings, strict=True)}
        self.letters.pop(tokenizer.unk_token_id, None)
        given = self.model.network.generation_config.eos_token_id
        self.ends = {*(given if isinstance(given, list) else [given]), tokenizer.eos_token_id} - {None}

    def _load(self, folder: Path, precision: str) -> CausalModel | Seq2SeqModel:
        model = CausalModel(folder, precision, "prompt")
        if not model.tokenizer.chat_template:
            raise EnsueError(
                f"{self.settings['checkpoint']} has no chat template. Use it with `kind: likelihood`."
            )
        return model

    def origin(self) -> Origin:
        """The weights' checksum is part of each reply's key, which leaves nothing to compare."""
        return {}

    def ask(self, questions: Iterator[tuple[str, Question]], receive: Callable[[str, Reply], None]) -> None:
        while chunk := list(islice(questions, QUESTIONS_AT_ONCE)):
            asked = [question for _, question in chunk]
            prompts = [self._prompt(question) for question in asked]
            short = self._lone_letters(prompts, asked)
            for number, reply in short.items():
                receive(chunk[number][0], reply)
            others = [number for number in range(len(chunk)) if number not in short]
            written = self._write_in_batches([prompts[number] for number in others])
            for number, reply in zip(others, written, strict=True):
                receive(chunk[number][0], self._constrained(reply, prompts[number], asked[number]))

    def fits(self, question: Question) -> bool:
        return len(self._conversation(question)) + RATING_TOKENS <= self.model.room

    def _conversation(self, question: Question) -> Ids:
        options = self.settings["parameters"].get("chat_template_kwargs", {})
        try:
            ids = self.tokenizer.apply_chat_template(
                question.messages, add_generation_prompt=True, return_dict=True, **options
            )["input_ids"]
        except TemplateError as error:
            raise EnsueError(f"The chat template of {self.settings['checkpoint']} says: {error}") from error
        return tuple(ids)

    def _prompt(self, question: Question) -> Ids:
        ids = self._conversation(question)
        if len(ids) < self.model.room:
            return ids
        if question.is_second:
            # The first reply filled the window, so the question is put again without it.
            return self._prompt(question._replace(messages=question.messages[:-2], is_second=False))
        raise EnsueError(
            f"A question has {len(ids):,} tokens, and {self.settings['checkpoint']} reads "
            f"{self.model.room:,}. Use fewer `shots`."
        )

    def _lone_letters(self, prompts: Sequence[Ids], questions: Sequence[Question]) -> dict[int, Reply]:
        """By their numbers, the replies that are one letter: by the model's choice, or by constraint."""
        replies, begun = {}, {}
        for number, line in self._next_tokens(prompts):
            question, likeliest = questions[number], int(line.argmax())
            if self._opens_reasoning(prompts[number]):
                continue
            if question.allowed and not self._may_begin_other(likeliest, question):
                replies[number] = self._best_letter("", line, question)
            elif likeliest in self.letters:
                begun[number] = likeliest, Reply(self.letters[likeliest], [(0, self._likely(line))])
        # "A" may be the first word of a sentence, so the reply must end after it.
        numbers = list(begun)
        for at, line in self._next_tokens([(*prompts[number], begun[number][0]) for number in numbers]):
            if int(line.argmax()) in self.ends:
                replies[numbers[at]] = begun[numbers[at]][1]
        return replies

    def _opens_reasoning(self, prompt: Ids) -> bool:
        """Some chat templates end with a mark that the model is to close, such as <think>."""
        end = self.tokenizer.decode(prompt[-8:]).rstrip()
        last = next((mark[0] for mark in MARK.finditer(end) if mark.end() == len(end)), None)
        if last is None:
            return False
        closing = f"{last[0]}/{last[1:]}"
        return closing in str(self.tokenizer.chat_template) or closing in self.tokenizer.get_added_vocab()

    def _may_begin_other(self, token: int, question: Question) -> bool:
        """Under a constraint, the model is still free to begin a mark of reasoning, or to refuse."""
        text = self.tokenizer.decode([token]).strip()
        if token in self.ends or token in self.letters or not text:
            return False
        return text[0] in "<[◁" or (REFUSED in question.allowed and REFUSED.startswith(text))

    def _constrained(self, reply: Reply, prompt: Ids, question: Question) -> Reply:
        """Where a reply had to be a letter and is not, keep its reasoning, and put the likeliest after it."""
        end = end_of_reasoning(reply.text)
        if not question.allowed or end is None or answer_of(reply, question) != "unreadable":
            return reply
        reasoning = reply.text[:end]
        prompt = (*prompt, *self.tokenizer(reasoning, add_special_tokens=False)["input_ids"])
        if len(prompt) > self.model.room:
            return reply
        [(_, line)] = self._next_tokens([prompt])
        return self._best_letter(reasoning, line, question)

    def _best_letter(self, reasoning: str, line: torch.Tensor, question: Question) -> Reply:
        likely = [(letter, value) for letter, value in self._likely(line) if letter in question.letters]
        if not likely:
            lacking = "the digits 1 to 5" if question.is_rating else "the letters A and B"
            raise EnsueError(f"The vocabulary of {self.settings['checkpoint']} lacks {lacking}.")
        letter, _ = max(likely, key=lambda each: each[1])
        return Reply(reasoning + letter, [(len(reasoning), likely)])

    def _likely(self, line: torch.Tensor) -> Likely:
        return list(zip(self.letters.values(), line[list(self.letters)].tolist(), strict=True))

    def _next_tokens(self, prompts: Sequence[Ids]) -> Iterator[tuple[int, torch.Tensor]]:
        for number, (line,) in self.model.log_probabilities([Row(prompt, 1) for prompt in prompts]):
            self._check_numbers(line)
            yield number, line

    def _check_numbers(self, log_probabilities: torch.Tensor) -> None:
        if log_probabilities.isnan().any():
            raise EnsueError(
                f"{self.settings['checkpoint']} gives a probability that is not a number. Its weights are "
                "damaged, or it overflows in this precision: try `precision: fp32`."
            )

    def _write_in_batches(self, prompts: list[Ids]) -> Iterator[Reply]:
        batches = (
            prompts[start : start + REPLIES_AT_ONCE] for start in range(0, len(prompts), REPLIES_AT_ONCE)
        )
        for _, replies in within_memory(self._write, batches):
            yield from replies

    def _generation_inputs(self, prompts: Sequence[Ids]) -> tuple[dict[str, Any], int]:
        """What `generate` is given, and how many tokens of its output come before each reply."""
        ids, mask = (
            padded(rows).flip(1).to(self.model.network.device)
            for rows in ([each[::-1] for each in prompts], [[1] * len(each) for each in prompts])
        )
        return {"input_ids": ids, "attention_mask": mask}, ids.shape[1]

    def _write(self, prompts: Sequence[Ids]) -> list[Reply]:
        inputs, before = self._generation_inputs(prompts)
        steps = []

        def keep_letters(_: torch.Tensor, scores: torch.Tensor) -> torch.Tensor:
            lines = scores.float().log_softmax(-1)
            self._check_numbers(lines)
            steps.append(lines[:, list(self.letters)].cpu())
            return scores

        with torch.inference_mode():
            written = self.model.network.generate(
                **inputs,
                # A checkpoint's own configuration may ask for other ways to decode.
                do_sample=False,
                num_beams=1,
                penalty_alpha=None,
                dola_layers=None,
                # A model's own penalty would count against the letters, which the question has used.
                repetition_penalty=1.0,
                logits_processor=[keep_letters],
                max_new_tokens=min(self.settings["reply_tokens"], self.model.room - before),
                eos_token_id=sorted(self.ends) or None,
                pad_token_id=min(self.ends, default=0),
            )
        rows = zip(prompts, written[:, before:].tolist(), torch.stack(steps, dim=1), strict=True)
        return [self._written_reply(*row) for row in rows]

    def _written_reply(self, prompt: Ids, tokens: list[int], letters: torch.Tensor) -> Reply:
        """`letters` has the letters' log-probabilities at each token."""
        end = next((at for at, token in enumerate(tokens) if token in self.ends), None)
        text, likely = self.tokenizer.decode(tokens[:end]), []
        if self._opens_reasoning(prompt) and not MARK.search(text):
            return Reply(OPENING_MARK + text, is_cut=end is None)
        for at, token in enumerate(tokens[:end]):
            if token in self.letters:
                place = len(self.tokenizer.decode(tokens[: at + 1])) - 1
                likely.append((place, list(zip(self.letters.values(), letters[at].tolist(), strict=True))))
        # A model that stops at once would do so again. That is an unclear reply, and no failure.
        return Reply(text if text.strip() else SILENCE, likely, is_cut=end is None)
