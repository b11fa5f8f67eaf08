"""Loading models, the papers' among them as tiny stand-ins. Their text is model-written."""

import json

import pytest
import sentencepiece
import tokenizers
import torch
import transformers
from safetensors.torch import load_file, save_file

from ensue.errors import EnsueError
from ensue.models.encoders.cues import CueEncoder
from ensue.models.encoders.likelihood import LikelihoodEncoder
from ensue.models.encoders.pretrained import load_encoder
from ensue.models.generation.bertscore import BertScorer
from ensue.models.generation.generator import train_generator, write_endings
from ensue.models.generation.writer import Writer
from ensue.models.pairs import pairs_of
from ensue.models.run_folders import load_scorer, train_run
from ensue.models.scorer import Assets
from ensue.records.endings import read_endings
from ensue.records.items import write_items
from tiny_models import SIZES, lively_encoder, tiny_causal, tiny_encoder
from tiny_writers import SIZES as WRITER_SIZES
from tiny_writers import generator, tiny_mbart
from toys import FILLERS, plan, record_of, settings, stories

pytestmark = [pytest.mark.slow, pytest.mark.usefixtures("one_thread")]

TEXT = [*FILLERS, "a good day", "a bad day.", "perché l'orologio è già fermo, 0123456789"] * 20
# The architecture, the vocabulary and the file of weights.
PAPERS_MODELS = {
    "mbert": ("bert", "wordpiece", "model.safetensors"),
    "indobert": ("bert", "wordpiece", "pytorch_model.bin"),
    "xlmr": ("xlm-roberta", "unigram", "model.safetensors"),
    "baseline": ("xlm-roberta", "unigram", "model.safetensors"),
    "mono-en": ("roberta", "bytes", "model.safetensors"),
    "mono-es": ("roberta", "bytes", "model.safetensors"),
    "mono-fr": ("camembert", "unigram", "model.safetensors"),
    "mono-it": ("camembert", "bpe", "pytorch_model.bin"),
    "mono-pt": ("roberta", "bytes", "pytorch_model.bin"),
}


def save_vocabulary(folder, kind):
    folder.mkdir(exist_ok=True)
    if kind == "wordpiece":
        trained = tokenizers.BertWordPieceTokenizer()
        trained.train_from_iterator(TEXT, 150, show_progress=False)
        trained.save_model(str(folder))
    elif kind == "bytes":
        trained, marks = tokenizers.ByteLevelBPETokenizer(), ["<s>", "<pad>", "</s>", "<unk>", "<mask>"]
        trained.train_from_iterator(TEXT, 330, show_progress=False, special_tokens=marks)
        trained.save_model(str(folder))
    else:
        options = {"model_type": kind, "vocab_size": 100, "hard_vocab_limit": False, "minloglevel": 2}
        with (folder / "sentencepiece.bpe.model").open("wb") as file:
            sentencepiece.SentencePieceTrainer.train(
                sentence_iterator=iter(TEXT), model_writer=file, **options
            )


def stand_in(folder, architecture, vocabulary, file):
    """As published: with a pretraining head, no pooler, and in a BERT the first names of its layer norms."""
    save_vocabulary(folder, vocabulary)
    config = transformers.AutoConfig.for_model(architecture, vocab_size=400, **SIZES)
    config.save_pretrained(folder)
    weights = transformers.AutoModelForMaskedLM.from_config(config).state_dict()
    weights = {name: 0.1 * torch.randn(each.shape) for name, each in weights.items()}
    if architecture == "bert":
        for new, old in (("Norm.weight", "Norm.gamma"), ("Norm.bias", "Norm.beta")):
            weights = {name.replace(new, old): each for name, each in weights.items()}
    (torch.save if file.endswith(".bin") else save_file)(weights, folder / file)
    return next(each for name, each in weights.items() if name.endswith("layer.1.output.dense.weight"))


@pytest.fixture(scope="module")
def papers_models():
    return plan(preset="paper").catalogue.models


def test_every_fine_tuned_model_has_a_stand_in(papers_models):
    tuned = {name for name, model in papers_models.items() if model.settings["kind"] == "finetune"}
    assert tuned == PAPERS_MODELS.keys()


@pytest.mark.parametrize("name", PAPERS_MODELS)
def test_a_papers_model_loads_trains_and_opens_again(name, papers_models, elsewhere):
    folder, run, train = (elsewhere / each for each in ("model", "run", "train"))
    weight = stand_in(folder, *PAPERS_MODELS[name])
    tokenizer, encoder = load_encoder(folder)
    assert torch.equal(encoder.encoder.layer[1].output.dense.weight, weight)
    write_items(train, stories(4))
    train_run(run, {**papers_models[name].settings, "epochs": 1}, 1, [train], [], Assets([record_of(folder)]))
    opened = load_scorer(run, Assets())
    assert opened.tokenize.tokenizer(TEXT[:8]) == tokenizer(TEXT[:8])
    assert len(set(opened.score(stories(1))[0])) == 2


def test_gilbertos_ids_are_sentencepieces_after_camemberts_offset(tmp_path):
    stand_in(tmp_path, *PAPERS_MODELS["mono-it"])
    tokenizer, _ = load_encoder(tmp_path)
    reference = sentencepiece.SentencePieceProcessor(str(tmp_path / "sentencepiece.bpe.model"))
    for text in [*TEXT[:8], " thethree  homeday\tﬁne ", "già мир 42", ""]:
        expected = [id + 4 if id else 3 for id in reference.encode(text)]
        assert tokenizer(text)["input_ids"] == [5, *expected, 6]
    assert tokenizer("day", "he")["input_ids"][-4:-2] == [6, 6]
    assert (tokenizer.pad_token_id, tokenizer.mask_token_id) == (1, len(reference) + 4)


def test_mbart_50_trains_from_its_sentencepiece_and_pickled_weights(elsewhere):
    folder, run, data, output = (elsewhere / each for each in ("model", "run", "data", "output"))
    save_vocabulary(folder, "unigram")
    (folder / "tokenizer_config.json").write_text(json.dumps({"tokenizer_class": "MBart50Tokenizer"}))
    size = len(transformers.AutoTokenizer.from_pretrained(folder))
    config = transformers.MBartConfig(vocab_size=size, decoder_start_token_id=2, **WRITER_SIZES)
    config.save_pretrained(folder)
    torch.save(transformers.MBartForConditionalGeneration(config).state_dict(), folder / "pytorch_model.bin")
    write_items(data, stories(4))
    train_generator(run, record_of(folder), data, [data], generator(), "a")
    write_endings(run, data, {"beams": 1, "max_tokens": 6}, "a", output)
    assert list(read_endings(output)) == [story.id for story in stories(4)]


def with_next_sentence(folder):
    return lively_encoder(folder, "bert", head=transformers.AutoModelForNextSentencePrediction)


def judge(folder):
    encoder = CueEncoder([tiny_encoder(folder / "other"), folder], settings("cues", checkpoint="toy"))
    return encoder(pairs_of(stories(1)))


LOADERS = {
    "encoder": (tiny_encoder, load_encoder),
    "next sentence": (with_next_sentence, judge),
    "causal": (tiny_causal, lambda at: LikelihoodEncoder([at], settings("likelihood", checkpoint="toy"))),
    "writer": (tiny_mbart, lambda at: Writer(at, generator())),
    "bertscore": (
        tiny_encoder,
        lambda at: BertScorer(at, {"checkpoint": "toy", "layer": 1, "precision": "fp32"}),
    ),
}


@pytest.mark.parametrize("damage", ["every name", "one name", "one shape", "the file"])
@pytest.mark.parametrize("loader", LOADERS)
def test_weights_that_would_be_random_are_refused(tmp_path, loader, damage):
    make, load = LOADERS[loader]
    file = make(tmp_path) / "model.safetensors"
    weights = {name: each.clone() for name, each in load_file(file).items()}
    chosen = min(name for name in weights if ".1." in name)
    if damage == "one shape":
        weights[chosen] = weights[chosen][:1]
    else:
        weights = {
            f"{name}_" if damage == "every name" or name == chosen else name: each
            for name, each in weights.items()
        }
    save_file(weights, file)
    if damage == "the file":
        file.write_bytes(file.read_bytes()[:500])
    causes = {"every name": "of its weights are not in the file", "the file": "header"}
    with pytest.raises(EnsueError, match=causes.get(damage, f": 1 of its weights.*{chosen}")):
        load(tmp_path)
