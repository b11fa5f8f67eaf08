"""Checkpoints as people have them: adapters, multimodal models, and folders that lack or ask for files."""

import shutil
from pathlib import Path

import peft
import pytest
import torch
import transformers
from transformers.integrations import hub_kernels

from ensue.errors import EnsueError
from ensue.models.encoders.pretrained import load_config, load_encoder
from ensue.models.generation.writer import Writer
from ensue.models.language.causal import CausalModel, Row
from ensue.models.run_folders import new_scorer
from ensue.models.scorer import Assets
from ensue.records.files import read_json, write_json
from pretended_gpu import pretended_gpu
from tiny_models import SIZES, tiny_causal, tiny_decoder
from tiny_writers import generator, tiny_mbart
from toys import record_of, settings, stories

pytestmark = [pytest.mark.slow, pytest.mark.usefixtures("one_thread", "elsewhere")]

TOKENS = (4, 9, 7, 12)


@pytest.fixture(scope="module")
def llama(tmp_path_factory):
    return tiny_decoder(tmp_path_factory.mktemp("llama"), "llama")


def edited(folder, file="config.json", **changes):
    copy = Path(shutil.copytree(folder, "edited"))
    write_json(copy / file, read_json(copy / file) | changes)
    return copy


def assert_scores_as(folder, network):
    [(_, found)] = CausalModel(folder, "fp32", "likelihood").log_probabilities([Row(TOKENS, len(TOKENS))])
    with torch.no_grad():
        expected = network.eval()(input_ids=torch.tensor([TOKENS])).logits[0].log_softmax(-1)
    torch.testing.assert_close(found, expected, atol=1e-4, rtol=0)


def save_adapter(base, added_tokens=(), **options):
    """With added tokens it is saved with a tokenizer and the embeddings, and otherwise with neither."""
    network = transformers.AutoModelForCausalLM.from_pretrained(base)
    if added_tokens:
        tokenizer = transformers.AutoTokenizer.from_pretrained(base)
        tokenizer.add_tokens(list(added_tokens))
        tokenizer.save_pretrained("adapter")
        network.resize_token_embeddings(len(tokenizer), mean_resizing=False)
    lora = peft.LoraConfig(**{"r": 2, "target_modules": ["q_proj"], "init_lora_weights": False} | options)
    adapted = peft.get_peft_model(network, lora)
    for weight in adapted.parameters():
        if weight.requires_grad:
            torch.nn.init.normal_(weight, std=0.2)
    adapted.save_pretrained("adapter", save_embedding_layers=bool(added_tokens))
    return adapted


@pytest.mark.filterwarnings("ignore::UserWarning")
@pytest.mark.parametrize(
    ("is_tied", "added_tokens", "options"),
    [
        (False, [], {}),
        (False, ["<new>"], {}),
        (True, ["<new>"], {}),
        (False, ["<new>"], {"modules_to_save": ["embed_tokens", "lm_head"]}),
        (True, ["<new>"], {"modules_to_save": ["embed_tokens", "lm_head"]}),
        (False, ["<new>"], {"target_modules": ["q_proj", "embed_tokens", "lm_head"]}),
        (False, ["<new>"], {"trainable_token_indices": [4, 153]}),
        (True, ["<new>"], {"trainable_token_indices": [4, 153]}),
        (False, [], {"use_dora": True}),
    ],
)
def test_an_adapter_scores_as_it_does_in_peft(elsewhere, is_tied, added_tokens, options):
    base = tiny_decoder(elsewhere / "base", "llama", tie_word_embeddings=is_tied)
    assert_scores_as(Path("adapter"), save_adapter(base, added_tokens, **options))


@pytest.mark.filterwarnings("ignore::UserWarning")
@pytest.mark.parametrize("options", [{"modules_to_save": ["lm_head"]}, {"target_modules": ["lm_head"]}])
def test_an_adapted_head_gives_its_logits_in_32_bits(llama, options):
    save_adapter(llama, **options)
    with pretended_gpu():
        network = CausalModel(Path("adapter"), "bf16", "likelihood").network
        assert network(torch.tensor([TOKENS], device="cuda")).logits.dtype == torch.float32


def test_an_adapter_in_pytorchs_own_format_loads(llama):
    adapted = save_adapter(llama)
    adapted.save_pretrained("pickled", safe_serialization=False)
    assert_scores_as(Path("pickled"), adapted)


def test_an_adapter_that_was_saved_without_its_added_tokens_is_told_so(llama):
    save_adapter(llama, ["<new>"]).save_pretrained("adapter", save_embedding_layers=False)
    with pytest.raises(EnsueError, match="'<new>' has no embedding"):
        CausalModel(Path("adapter"), "fp32", "likelihood")


def test_adapters_that_would_go_unused_are_refused(llama):
    save_adapter(llama, target_modules=r"model\.layers\.0\.self_attn\.q_proj|.*\.v_proj")
    with pytest.raises(EnsueError, match=r"do not load onto .* adapters for model.layers.0.self_attn.q_proj"):
        load_encoder(Path("adapter"))


@pytest.mark.parametrize(
    "options",
    [
        {},
        {"use_dora": True},
        {"trainable_token_indices": [4]},
        {"target_modules": ["model.layers.0.self_attn.q_proj", "v_proj"]},
        {"alpha_pattern": {"model.layers.1.self_attn.q_proj": 64}},
    ],
)
def test_an_adapter_that_is_trained_on_is_saved_whole(llama, options):
    adapted, ids = save_adapter(llama, **options), torch.tensor([TOKENS])
    _, encoder = load_encoder(Path("adapter"), purpose="train")
    assert all(weight.requires_grad for weight in encoder.parameters())
    encoder.save_pretrained("saved")
    found = transformers.AutoModel.from_pretrained("saved")(ids).last_hidden_state
    torch.testing.assert_close(found, adapted.get_base_model().model(ids)[0], atol=1e-4, rtol=0)


@pytest.mark.parametrize("architecture", ["gpt2", "llama", "mbart"])
def test_a_model_without_its_tokenizer_is_told_so(elsewhere, architecture):
    folder = elsewhere / "model"
    tiny_mbart(folder) if architecture == "mbart" else tiny_decoder(folder, architecture)
    for file in [*folder.glob("tokenizer*"), *folder.glob("chat_template*")]:
        file.unlink()
    with pytest.raises(EnsueError, match="Save the tokenizer beside the model"):
        Writer(folder, generator()) if architecture == "mbart" else CausalModel(folder, "fp32", "likelihood")


def save_wrapper(folder, architecture, text_model, vision_model):
    size = len(transformers.AutoTokenizer.from_pretrained(tiny_causal(folder)))
    text = {"model_type": text_model, "vocab_size": size, "num_key_value_heads": 2, "head_dim": 16, **SIZES}
    text |= {"max_position_embeddings": 96, "initializer_range": 0.2}
    vision = {"model_type": vision_model, "image_size": 28, "patch_size": 14, **SIZES}
    config = transformers.AutoConfig.for_model(architecture, text_config=text, vision_config=vision)
    network = transformers.AutoModelForImageTextToText.from_config(config)
    network.save_pretrained(folder)
    return network


@pytest.mark.parametrize(
    "parts", [("mistral3", "mistral", "pixtral"), ("llava", "llama", "clip_vision_model")]
)
def test_a_multimodal_model_scores_text(elsewhere, parts):
    assert_scores_as(elsewhere / "model", save_wrapper(elsewhere / "model", *parts))
    assert CausalModel(elsewhere / "model", "fp32", "likelihood").room == 96


def test_a_multimodal_model_that_looks_ahead_is_refused(elsewhere):
    save_wrapper(elsewhere / "model", "llava", "llama", "clip_vision_model")
    text = read_json(elsewhere / "model/config.json")["text_config"]
    with pytest.raises(EnsueError, match="see those that follow"):
        CausalModel(
            edited(elsewhere / "model", text_config=text | {"is_causal": False}), "fp32", "likelihood"
        )


@pytest.mark.parametrize(
    ("architecture", "sizes"),
    [("xlnet", {"d_model": 32, "n_layer": 2, "n_head": 2, "d_inner": 64}), ("bert-generation", SIZES)],
)
def test_an_encoder_that_passes_for_a_causal_model_is_refused(elsewhere, architecture, sizes):
    folder = tiny_causal(elsewhere / "model")
    config = transformers.AutoConfig.for_model(architecture, vocab_size=200, initializer_range=0.2, **sizes)
    transformers.AutoModelForCausalLM.from_config(config).save_pretrained(folder)
    with pytest.raises(EnsueError, match="see those that follow"):
        CausalModel(folder, "fp32", "likelihood")


def test_mpts_window_is_read(elsewhere):
    folder = tiny_decoder(elsewhere / "mpt", "mpt", max_seq_len=24)
    assert CausalModel(folder, "fp32", "likelihood").room == 24


@pytest.mark.parametrize("model", ["pads right", "pads left", "multimodal", "multimodal with lora"])
def test_fine_tuning_judges_a_causal_model_by_its_last_token(llama, elsewhere, model):
    if model.startswith("pads"):
        folder = edited(llama, "tokenizer_config.json", padding_side=model.removeprefix("pads "))
    else:
        save_wrapper(folder := elsewhere / "model", "mistral3", "mistral", "pixtral")
    own = {"checkpoint": "toy", "epochs": 4, "learning_rate": 0.01, "batch_size": 8, "check_tokenizer": False}
    own |= {"lora": 2} if model.endswith("lora") else {}
    scorer = new_scorer(settings("finetune", **own), Assets([record_of(folder)]), 1)
    test = stories(10, seed=1)
    assert scorer.fit(stories(24), test)["dev_accuracy"] >= 90
    # The shorter stories are padded in a batch, and not alone.
    alone = [scorer.score([story])[0] for story in test]
    torch.testing.assert_close(torch.tensor(scorer.score(test)), torch.tensor(alone), atol=1e-4, rtol=0)


def test_a_models_own_code_is_never_run(llama):
    folder = edited(llama, model_type="own", auto_map={"AutoConfig": "own.Config"})
    (folder / "own.py").write_text("open('ran', 'w')")
    with pytest.raises(EnsueError, match="code of its own, which Ensue does not run"):
        CausalModel(folder, "fp32", "likelihood")
    assert not Path("ran").exists()


@pytest.mark.parametrize("attention", ["kernels-community/flash-attn3", "flash_attention_2"])
def test_a_checkpoint_that_asks_for_a_hub_kernel_uses_pytorchs_attention(llama, attention):
    with pretended_gpu():
        causal = CausalModel(edited(llama, attn_implementation=attention), "fp32", "likelihood")
    assert causal.network.config._attn_implementation == "sdpa"


def test_an_architecture_that_fetches_its_own_kernel_does_without(elsewhere, monkeypatch):
    folder, fetched = tiny_decoder(elsewhere / "rwkv", "rwkv"), []
    monkeypatch.setattr(hub_kernels, "get_kernel_hub", lambda name, **_: fetched.append(name))
    for name in ("is_ninja_available", "is_torch_cuda_available"):
        monkeypatch.setattr(transformers.models.rwkv.modeling_rwkv, name, lambda: True)
    CausalModel(folder, "fp32", "likelihood")
    assert not fetched


def test_weights_that_only_a_hub_kernel_can_use_are_widened(llama):
    config = load_config(edited(llama, quantization_config={"quant_method": "mxfp4"}))
    assert config.quantization_config["dequantize"]
