"""Real architectures with random weights, small enough to train in a test."""

import json
import os
import string

import torch
import transformers
from safetensors.torch import load_file, save_file
from tokenizers import Tokenizer, models, normalizers, pre_tokenizers, processors

SIZES = {"hidden_size": 32, "num_hidden_layers": 2, "num_attention_heads": 2, "intermediate_size": 64}
WORDS = ["the", "day", "was", "good", "bad", "she", "he", "went", "home", "one", "two", "three", "four"]
CHARACTERS = string.ascii_lowercase + string.digits + string.punctuation


def tiny_encoder(folder, architecture="bert", positions=128):
    """Save a `bert`, `xlm-roberta` or `distilbert` encoder and its tokenizer in `folder`."""
    roberta = architecture == "xlm-roberta"
    marks = ["[CLS]", "[PAD]", "[SEP]", "[UNK]"] if roberta else ["[PAD]", "[CLS]", "[SEP]", "[UNK]"]
    pieces = [*marks, *WORDS, *CHARACTERS, *(f"##{character}" for character in CHARACTERS)]
    ids = {piece: index for index, piece in enumerate(pieces)}
    backend = Tokenizer(models.WordPiece(ids, unk_token="[UNK]"))
    backend.normalizer = normalizers.Lowercase()
    backend.pre_tokenizer = pre_tokenizers.BertPreTokenizer()
    backend.post_processor = processors.TemplateProcessing(
        single="[CLS] $A [SEP]",
        pair="[CLS] $A [SEP] [SEP] $B [SEP]" if roberta else "[CLS] $A [SEP] $B:1 [SEP]:1",
        special_tokens=[(mark, ids[mark]) for mark in ("[CLS]", "[SEP]")],
    )
    typed = ["token_type_ids"] if architecture == "bert" else []
    transformers.PreTrainedTokenizerFast(
        tokenizer_object=backend,
        model_input_names=["input_ids", *typed, "attention_mask"],
        **{f"{mark[1:-1].lower()}_token": mark for mark in marks},
    ).save_pretrained(folder)
    sizes = (
        {"dim": 32, "n_layers": 2, "n_heads": 2, "hidden_dim": 64} if architecture == "distilbert" else SIZES
    )
    config = transformers.AutoConfig.for_model(
        architecture,
        vocab_size=len(ids),
        pad_token_id=ids["[PAD]"],
        max_position_embeddings=positions,
        **sizes,
    )
    torch.manual_seed(0)
    transformers.AutoModel.from_config(config).save_pretrained(folder)
    return folder


def lively_encoder(folder, architecture, dropout=0.0, head=transformers.AutoModel):
    """At the usual small weights attention is nearly uniform, and would hide its own faults."""
    tiny_encoder(folder, architecture)
    config = json.loads((folder / "config.json").read_text())
    config |= {key: dropout for key in config if key.endswith(("dropout", "dropout_prob"))}
    config |= {"initializer_range": 0.2, "num_hidden_layers": 3}
    network = head.from_config(transformers.AutoConfig.for_model(**config))
    for name, parameter in network.named_parameters():
        if name.endswith("bias"):
            torch.nn.init.normal_(parameter, std=0.1)
    network.save_pretrained(folder)
    return folder


def tiny_causal(folder):
    """Save a GPT-2 with the tiny encoders' vocabulary."""
    tokenizer = transformers.AutoTokenizer.from_pretrained(tiny_encoder(folder), bos_token="[CLS]")
    sizes = {"n_embd": 32, "n_layer": 2, "n_head": 2, "n_positions": 1024, "initializer_range": 0.3}
    sizes |= {"bos_token_id": None, "eos_token_id": None}
    torch.manual_seed(0)
    transformers.GPT2LMHeadModel(transformers.GPT2Config(vocab_size=len(tokenizer), **sizes)).save_pretrained(
        folder
    )
    tokenizer.chat_template = "{% for each in messages %}{{ each.role }}: {{ each.content }} {% endfor %}:"
    tokenizer.save_pretrained(folder)
    return folder


def tiny_decoder(folder, architecture, dtype=torch.float32, **changes):
    """Save a causal model of any architecture that takes the usual names of sizes, with no dropout."""
    tokenizer = transformers.AutoTokenizer.from_pretrained(tiny_causal(folder))
    marks = {"vocab_size": len(tokenizer), "bos_token_id": None, "eos_token_id": None}
    config = transformers.AutoConfig.for_model(
        architecture, initializer_range=0.2, **marks, **SIZES, **changes
    )
    torch.manual_seed(0)
    transformers.AutoModelForCausalLM.from_config(config, dtype=dtype).save_pretrained(folder)
    return folder


def change_weights(folder, seed):
    """Give an encoder other weights in a file of the same size and date."""
    file = folder / "model.safetensors"
    before, generator = file.stat(), torch.Generator().manual_seed(seed)
    weights = {name: each.clone() for name, each in load_file(file).items()}
    for name in filter(lambda name: "encoder.layer" in name and weights[name].dim() == 2, sorted(weights)):
        weights[name] = 0.2 * torch.randn(weights[name].shape, generator=generator)
    save_file(weights, file, {"format": "pt"})
    assert file.stat().st_size == before.st_size
    os.utime(file, ns=(before.st_atime_ns, before.st_mtime_ns))
