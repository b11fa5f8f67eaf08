"""A tiny model with random weights of each family that is not causal."""

import torch
import transformers
from safetensors.torch import save_file
from tokenizers import processors

from ensue.records.files import write_json
from tiny_models import SIZES, tiny_encoder


def tiny_masked(folder, architecture="bert"):
    tokenizer = transformers.AutoTokenizer.from_pretrained(tiny_encoder(folder, architecture))
    tokenizer.add_special_tokens({"mask_token": "[MASK]"})
    tokenizer.save_pretrained(folder)
    config = transformers.AutoConfig.from_pretrained(folder, vocab_size=len(tokenizer), initializer_range=0.3)
    torch.manual_seed(0)
    transformers.AutoModelForMaskedLM.from_config(config).save_pretrained(folder)
    return folder


def tiny_seq2seq(folder, architecture="t5", window=256):
    """Save a `t5`, whose texts only end with a mark, or a `bart`, whose texts also start with one."""
    tokenizer = transformers.AutoTokenizer.from_pretrained(tiny_encoder(folder), eos_token="[SEP]")
    marks = {"vocab_size": len(tokenizer), "pad_token_id": 0, "eos_token_id": 2, "decoder_start_token_id": 0}
    if architecture == "t5":
        ending = processors.TemplateProcessing(single="$A [SEP]", special_tokens=[("[SEP]", 2)])
        tokenizer.backend_tokenizer.post_processor = ending
        sizes = {"d_kv": 16, "d_ff": 64, "num_layers": 2, "num_heads": 2, "n_positions": window}
    else:
        tokenizer.bos_token = "[CLS]"
        sizes = {"max_position_embeddings": window, "init_std": 0.3}
        for side in ("encoder", "decoder"):
            sizes |= {f"{side}_layers": 2, f"{side}_attention_heads": 2, f"{side}_ffn_dim": 64}
    tokenizer.save_pretrained(folder)
    torch.manual_seed(0)
    config = transformers.AutoConfig.for_model(architecture, d_model=32, **marks, **sizes)
    transformers.AutoModelForSeq2SeqLM.from_config(config).save_pretrained(folder)
    return folder


def tiny_embedder(folder, pooling=None, prompts=None, dense=False, max_tokens=64):
    """Save a BERT with the files that sentence-transformers writes."""
    config = transformers.AutoConfig.from_pretrained(tiny_encoder(folder), initializer_range=0.3)
    transformers.AutoModel.from_config(config).save_pretrained(folder)
    width = SIZES["hidden_size"]
    steps = {"": "Transformer", "1_Pooling": "Pooling"}
    (folder / "1_Pooling").mkdir(exist_ok=True)
    pooling = pooling or {"pooling_mode_mean_tokens": True}
    write_json(folder / "1_Pooling/config.json", {"word_embedding_dimension": width, **pooling})
    if dense:
        steps |= {"2_Dense": "Dense", "3_Normalize": "Normalize"}
        (folder / "2_Dense").mkdir()
        layer = {"in_features": width, "out_features": 8, "bias": True}
        activation = {"activation_function": "torch.nn.modules.activation.Tanh"}
        write_json(folder / "2_Dense/config.json", layer | activation)
        weights = {"linear.weight": torch.randn(8, width) / 4, "linear.bias": torch.randn(8)}
        save_file(weights, folder / "2_Dense/model.safetensors", {"format": "pt"})
    modules = [
        {"idx": at, "name": str(at), "path": path, "type": f"sentence_transformers.models.{name}"}
        for at, (path, name) in enumerate(steps.items())
    ]
    write_json(folder / "modules.json", modules)
    write_json(folder / "sentence_bert_config.json", {"max_seq_length": max_tokens})
    write_json(folder / "config_sentence_transformers.json", prompts or {})
    return folder
