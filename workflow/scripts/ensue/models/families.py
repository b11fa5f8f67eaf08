"""A pretrained model's family, told from its configuration files alone, and the kinds that can run it."""

from pathlib import Path
from typing import Any, Literal

from ensue.errors import EnsueError
from ensue.sources.checkpoints import configuration_folder
from ensue.sources.embedder_files import is_embedder, read_recipe
from ensue.sources.model_folders import base_of, read_configuration

Family = Literal["causal", "seq2seq", "masked", "embedder"]

# The kind that scores each family with no training.
KIND_OF_FAMILY: dict[Family, str] = {
    "causal": "likelihood",
    "seq2seq": "likelihood",
    "masked": "pseudo_likelihood",
    "embedder": "embedding",
}
DESCRIPTIONS: dict[Family, str] = {
    "causal": "a causal language model",
    "seq2seq": "a sequence-to-sequence model",
    "masked": "a masked language model",
    "embedder": "a sentence embedder",
}
# transformers names a class by the head that it puts in the place of the language model's.
TASK_HEADS = ("Classification", "QuestionAnswering", "MultipleChoice", "NextSentencePrediction")


def family_of(name: str, revision: str | None = None, mirror: Path | None = None) -> Family:
    """`name` is a folder or a name on the Hub. No weights are downloaded, or read."""
    folder = configuration_folder(name, revision, mirror)
    if is_embedder(folder):
        read_recipe(folder, name)
        _configuration(folder, name)
        return "embedder"
    if base := base_of(folder):
        folder = configuration_folder(base.name, base.revision, mirror)
    config = _configuration(folder, name)
    family = language_family(config, name)
    if family == "seq2seq":
        refuse_language_tokens(_stated_tokenizer(folder, config), name)
    return family


def refuse_language_tokens(tokenizer: Any, name: str) -> None:
    """`tokenizer` may be a class. Those of mBART, M2M-100 and NLLB have a language, by default English."""
    if hasattr(tokenizer, "src_lang"):
        raise EnsueError(
            f"{name} needs a token that names each text's language, as translation models do. "
            "Ensue adds none when it scores, so the scores would be wrong."
        )


def check_kind(name: str, family: Family, kind: str) -> None:
    """Refuse a kind without training that is meant for another family."""
    needed = "likelihood" if kind == "prompt" else kind
    if needed in KIND_OF_FAMILY.values() and needed != KIND_OF_FAMILY[family]:
        raise EnsueError(
            f"{name} is {DESCRIPTIONS[family]}, which the kind `{kind}` cannot run. "
            f"Use `kind: {KIND_OF_FAMILY[family]}`."
        )


def language_family(config: Any, name: str) -> Family:
    """The family of a model that predicts words, from its transformers configuration."""
    import transformers

    from ensue.models.encoders.architectures import is_causal, is_seq2seq

    family: Family
    if is_seq2seq(config):
        family = "seq2seq"
    elif is_causal(config) and not config.is_encoder_decoder:
        family = "causal"
    elif type(config) in transformers.MODEL_FOR_MASKED_LM_MAPPING:
        family = "masked"
    else:
        raise EnsueError(
            f"{name} is a {config.model_type} model. Ensue scores causal, sequence-to-sequence and masked "
            "language models, and sentence embedders."
        )
    for saved_as in config.architectures or []:
        if not _predicts_words(saved_as, family, config):
            raise EnsueError(
                f"{name} was saved as {saved_as}, without the head that predicts words, and it has no "
                "sentence-transformers files. Use the model that it was made from, or train it in a study."
            )
    return family


def _predicts_words(saved_as: str, family: Family, config: Any) -> bool:
    from transformers.models.auto.modeling_auto import MODEL_MAPPING_NAMES

    # ELECTRA is pretrained to spot replaced words, and not to predict them.
    if saved_as.endswith(TASK_HEADS) or saved_as == "ElectraForPreTraining":
        return False
    if saved_as == MODEL_MAPPING_NAMES.get(config.model_type):
        # A decoder's head may be just its table of embeddings. A masked model's has layers of its own.
        return family != "masked" and getattr(config, "tie_word_embeddings", False)
    return True


def _stated_tokenizer(folder: Path, config: Any) -> type | None:
    """The class that the files name. Where they name none, the tokenizer is checked once it is loaded."""
    import transformers

    stated = read_configuration(folder / "tokenizer_config.json").get("tokenizer_class")
    name = stated or getattr(config, "tokenizer_class", None) or ""
    return getattr(transformers, name.removesuffix("Fast"), None) if name else None


def _configuration(folder: Path, name: str) -> Any:
    from ensue.models.encoders.pinned_code import pinned_config
    from ensue.models.encoders.pretrained import loading

    if not (folder / "config.json").is_file():
        raise EnsueError(f"{name} has no config.json, so it is no model that transformers can load.")
    with loading(Path(name), f"transformers cannot read the configuration of {name}"):
        return pinned_config(folder)
