"""Training a generator and writing endings, by the stock recipe and by Ensue, on the same stories."""

from collections.abc import Sequence
from functools import partial
from typing import cast

from inputs import Model
from turns import EndRound, Way

from ensue.models.generation.settings import GeneratorSettings
from ensue.records.endings import premise, right_ending
from ensue.records.items import Item
from ensue.sources.checkpoints import checkpoint_folder

# The stock recipe adds up gradients over batches of this size.
BATCH = 40
BEAMS, LEAST_TOKENS, MOST_TOKENS = 5, 6, 50


def training_ways(model: Model, stories: Sequence[Item]) -> dict[str, Way]:
    """A round is one step."""
    return {
        "baseline": partial(stock_training, model, stories, False),
        "baseline_bf16": partial(stock_training, model, stories, True),
        "default": partial(ensue_training, model, stories),
    }


def writing_ways(model: Model, stories: Sequence[Item]) -> dict[str, Way]:
    """A round writes an ending for each story."""
    return {
        "baseline": partial(stock_writing, model, stories, False),
        "baseline_bf16": partial(stock_writing, model, stories, True),
        "default": partial(ensue_writing, model, stories),
    }


def stock_training(model: Model, stories: Sequence[Item], bf16: bool, end_round: EndRound) -> None:
    import torch
    from transformers import AutoModelForSeq2SeqLM, AutoTokenizer

    from ensue.models import hardware

    folder, size = checkpoint_folder(model.record), model.settings["batch_size"]
    tokenizer = AutoTokenizer.from_pretrained(folder)
    network = AutoModelForSeq2SeqLM.from_pretrained(folder).to(hardware.device()).train()
    adam = torch.optim.AdamW(network.parameters(), model.settings["learning_rate"], fused=True)
    while True:
        for start in range(0, size, BATCH):
            batch = stories[start : min(size, start + BATCH)]
            endings = list(map(right_ending, batch))
            inputs = tokenizer(
                list(map(premise, batch)), text_target=endings, padding=True, return_tensors="pt"
            )
            with hardware.autocast("bf16" if bf16 else "fp32"):
                loss = network(**inputs.to(network.device), use_cache=False).loss
            loss.backward()
        torch.nn.utils.clip_grad_norm_(network.parameters(), 1.0)
        adam.step()
        adam.zero_grad()
        end_round(0)


def ensue_training(model: Model, stories: Sequence[Item], end_round: EndRound) -> None:
    from accelerate import Accelerator

    from ensue.models.generation.training import Finetuning
    from ensue.models.generation.writer import Writer

    settings = cast(GeneratorSettings, model.settings)
    writer = Writer(checkpoint_folder(model.record), settings)
    training = Finetuning(writer, settings, stories, Accelerator(device_placement=False))
    for step in range(training.steps):
        training._learn(step)
        end_round(0)


def stock_writing(model: Model, stories: Sequence[Item], bf16: bool, end_round: EndRound) -> None:
    from transformers import AutoModelForSeq2SeqLM, AutoTokenizer

    from ensue.models import hardware

    folder = checkpoint_folder(model.record)
    tokenizer = AutoTokenizer.from_pretrained(folder)
    network = AutoModelForSeq2SeqLM.from_pretrained(folder).to(hardware.device())
    while True:
        for start in range(0, len(stories), BATCH):
            inputs = tokenizer(list(map(premise, stories[start:][:BATCH])), padding=True, return_tensors="pt")
            with hardware.autocast("bf16" if bf16 else "fp32"):
                written = network.generate(
                    **inputs.to(network.device),
                    num_beams=BEAMS,
                    min_length=LEAST_TOKENS,
                    max_length=MOST_TOKENS,
                )
            tokenizer.batch_decode(written, skip_special_tokens=True)
        end_round(0)


def ensue_writing(model: Model, stories: Sequence[Item], end_round: EndRound) -> None:
    from ensue.models.generation.writer import Writer, write_all

    writer = Writer(checkpoint_folder(model.record), cast(GeneratorSettings, model.settings))
    while True:
        inputs = writer.premises(stories, model.settings["input_tokens"])
        write_all(writer, inputs, {"beams": BEAMS, "min_tokens": LEAST_TOKENS, "max_tokens": MOST_TOKENS})
        end_round(0)
