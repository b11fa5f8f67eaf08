"""Fine-tuning steps by the stock Trainer and by Ensue, on the same examples."""

import random
from collections.abc import Sequence
from dataclasses import replace
from functools import partial
from typing import Any

from inputs import Model, operations
from turns import EndRound, Way

from ensue.records.items import Item
from ensue.sources.checkpoints import checkpoint_folder


def ways(model: Model, items: Sequence[Item], rounds: int) -> dict[str, Way]:
    """A round is a step, on examples drawn at random. The shortest examples make the step that warms up."""
    size = model.settings["batch_size"]
    examples = [
        replace(item, candidates=(candidate,), labels=(label,))
        for item in items
        for candidate, label in zip(item.candidates, item.labels, strict=True)
    ]
    shortest = sorted(examples, key=lambda item: len(" ".join(item.context + item.candidates)))[:size]
    chosen = shortest + random.Random(0).sample(examples, size * rounds)
    return {
        "baseline": partial(stock, model, chosen, False),
        "baseline_bf16": partial(stock, model, chosen, True),
        "default": partial(ensue, model, chosen, items, False),
        "mixed": partial(ensue, model, chosen, items, True),
    }


def stock(model: Model, examples: Sequence[Item], bf16: bool, end_round: EndRound) -> None:
    import torch
    import transformers

    transformers.logging.set_verbosity_error()
    transformers.logging.disable_progress_bar()
    folder, settings, size = checkpoint_folder(model.record), model.settings, model.settings["batch_size"]
    tokenizer = transformers.AutoTokenizer.from_pretrained(folder)
    network = transformers.AutoModelForSequenceClassification.from_pretrained(folder, num_labels=2)
    rows = []
    for item in examples:
        texts = " ".join(item.context), item.candidates[0]
        encoded = tokenizer(*(texts if settings["separator"] else [" ".join(texts)]), truncation=True)
        rows.append({**encoded, "label": item.labels[0]})

    class Rounds(transformers.TrainerCallback):
        def on_step_end(self, args: Any, state: Any, control: Any, **_: Any) -> None:
            batch = rows[(state.global_step - 1) * size :][:size]
            tokens = size * max(len(row["input_ids"]) for row in batch)
            end_round(3 * operations(network.config, tokens, tokens))

    arguments = transformers.TrainingArguments(
        output_dir=model.record.parent / "trainer",
        per_device_train_batch_size=size,
        learning_rate=settings["learning_rate"],
        num_train_epochs=1,
        train_sampling_strategy="sequential",
        save_strategy="no",
        disable_tqdm=True,
        use_cpu=not torch.cuda.is_available(),
        bf16=bf16,
    )
    collator = transformers.DataCollatorWithPadding(tokenizer)
    transformers.Trainer(network, arguments, collator, rows, callbacks=[Rounds()]).train()


def ensue(
    model: Model, examples: Sequence[Item], dataset: Sequence[Item], mixed: bool, end_round: EndRound
) -> None:
    """`mixed` takes 16 bits on a CPU that has them too."""
    import torch

    from ensue.models import hardware
    from ensue.models.encoders.classifier import CandidateGroup
    from ensue.models.scorer import Assets
    from ensue.models.scorers.finetune import FinetuneScorer
    from ensue.models.training.loop import Training

    class Timed(FinetuneScorer):
        def _training(self, groups: Sequence[CandidateGroup], *others: Any) -> Training:
            training = super()._training(groups, *others)

            def step(batch: list[int]) -> torch.Tensor:
                loss = training.step(batch)
                tokens = sum(groups[index].tokens for index in batch)
                end_round(3 * operations(self.network.encoder.config, tokens, len(batch)))
                return loss

            in_order = torch.arange(len(examples)).split(self.settings["batch_size"])
            return replace(training, shuffle=lambda: in_order, step=step)

    # The whole dataset comes along, so that the optimiser has as many embeddings as in a real run.
    settings = model.settings | {
        "epochs": 1,
        "precision": hardware.choose_precision("auto") if mixed else "auto",
    }
    Timed(settings, Assets([model.record])).fit([*examples, *dataset], [])
