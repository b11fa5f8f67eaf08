"""Tiny sequence-to-sequence models with random weights, and stories that they can learn in a test."""

import itertools
import multiprocessing
import os
import random
import signal
import string

import sentencepiece
import torch
import transformers

from ensue.models.generation.writer import language_codes
from ensue.records.files import write_json
from ensue.records.items import Item
from tiny_models import WORDS
from toys import plan

INDONESIAN = ["hari", "itu", "baik", "buruk", "dia", "pulang", "satu", "dua", "tiga", "empat"]
SIZES = {"d_model": 32, "encoder_ffn_dim": 64, "decoder_ffn_dim": 64, "max_position_embeddings": 64}
SIZES |= {f"{side}_{what}": 2 for side in ("encoder", "decoder") for what in ("layers", "attention_heads")}


def tiny_mbart(folder, tokenizer_class="MBart50Tokenizer"):
    """Save an mBART with the real tokenizer class, and so with its real language tokens."""
    pieces = [(f"▁{word}", -1.0) for word in [*WORDS, *INDONESIAN]]
    pieces += [(letter, -5.0) for letter in "▁" + string.ascii_letters + string.digits + string.punctuation]
    marks = ["<unk>", "<s>", "</s>"]
    if tokenizer_class == "MBartTokenizer":
        marks = ["<s>", "<pad>", "</s>", "<unk>", "en_XX", "fr_XX"]
    tokenizer = getattr(transformers, tokenizer_class)(vocab=[*((mark, 0.0) for mark in marks), *pieces])
    tokenizer.save_pretrained(folder)
    torch.manual_seed(0)
    config = transformers.MBartConfig(
        vocab_size=len(tokenizer), decoder_start_token_id=2, init_std=0.1, **SIZES
    )
    transformers.MBartForConditionalGeneration(config).save_pretrained(folder)
    return folder


def wordy_mbart(folder):
    """The same, but it writes only words. A random model may write marks alone, which is no translation."""
    tokenizer = transformers.AutoTokenizer.from_pretrained(tiny_mbart(folder))
    network = transformers.MBartForConditionalGeneration.from_pretrained(folder)
    words = tokenizer.convert_tokens_to_ids([f"▁{word}" for word in [*WORDS, *INDONESIAN] if word.isalpha()])
    network.final_logits_bias[0, [*words, tokenizer.eos_token_id]] = 10
    network.save_pretrained(folder)
    return folder


def generator(**changes):
    """The paper's settings, shortened for a tiny model."""
    short = {"epochs": 1, "batch_size": 8, "learning_rate": 0.01, "dev_beams": 1, "output_tokens": 8}
    given = {"generator": {**short, "precision": "fp32", **changes}}
    return plan(preset="paper", generation=given).generation.settings["generator"]


def counting_stories(language, count, seed=0):
    """Stories whose right ending repeats the number in their last sentence."""
    vocabulary = INDONESIAN if language == "id" else ["day", "the", "good", "bad", "she", "home", *WORDS[-4:]]
    rng, items = random.Random(seed), []
    for place in range(count):
        opening, number = (
            " ".join(rng.choices(vocabulary[:6], k=rng.randint(1, 4))),
            rng.choice(vocabulary[6:]),
        )
        endings = (f"{number} {vocabulary[2]}", f"{number} {vocabulary[3]}")
        id = f"{language}-{seed}-{place}"
        items.append(Item(id, (opening, f"{vocabulary[4]} {number}"), endings, (1, 0), id, language))
    return items


def kill_during(work, owner, method, calls):
    """Do `work` in another process, which gets kill -9 when `method` has run so many times."""

    def doomed():
        original, done = getattr(owner, method), itertools.count()

        def counted(*arguments):
            if next(done) == calls:
                os.kill(os.getpid(), signal.SIGKILL)
            return original(*arguments)

        setattr(owner, method, counted)
        work()

    process = multiprocessing.get_context("fork").Process(target=doomed)
    process.start()
    process.join()
    assert process.exitcode == -signal.SIGKILL


def tiny_translator(folder, family):
    """Save a `marian`, `m2m_100` or `nllb` model with its real tokenizer class."""
    sentences = [" ".join(story.context) for story in counting_stories("en", 50)]
    spm = str(folder / "pieces.model")
    sentencepiece.SentencePieceTrainer.train(
        sentence_iterator=iter(sentences), model_prefix=folder / "pieces", model_type="char", minloglevel=2
    )
    pieces = ["<s>", "<pad>", "</s>", "<unk>", ">>fra<<", ">>ita<<", *"▁" + string.ascii_lowercase]
    vocabulary = {piece: id for id, piece in enumerate(pieces)}
    write_json(folder / "pieces.json", vocabulary)
    tokenizer = {
        "marian": lambda: transformers.MarianTokenizer(spm, spm, str(folder / "pieces.json")),
        "m2m_100": lambda: transformers.M2M100Tokenizer(str(folder / "pieces.json"), spm),
        "nllb": lambda: transformers.NllbTokenizer(vocab=vocabulary),
    }[family]()
    tokenizer.save_pretrained(folder)
    marks = {"decoder_start_token_id": 2, "pad_token_id": 1, "eos_token_id": 2}
    config = transformers.MarianConfig if family == "marian" else transformers.M2M100Config
    torch.manual_seed(0)
    size = max([len(tokenizer) - 1, *language_codes(tokenizer).values()]) + 1
    model = transformers.AutoModelForSeq2SeqLM.from_config(config(vocab_size=size, **marks, **SIZES))
    model.save_pretrained(folder)
    return folder
