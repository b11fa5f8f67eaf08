"""What a model's folder holds: the files that are loaded, the size of its weights, and an adapter's base."""

from pathlib import Path
from typing import Any, NamedTuple

from ensue.errors import EnsueError
from ensue.records.files import read_json
from ensue.sources.checksums import checksum

# A repository often holds the same weights in several formats. The first one found is taken.
WEIGHTS = ["model*.safetensors", "pytorch_model*.bin"]
ADAPTER_CONFIG, ADAPTER_WEIGHTS = "adapter_config.json", "adapter_model.*"
# A sentence embedder lists its steps in this file. Each later step has a folder of its own.
MODULES = "modules.json"
# What transformers reads beside the weights. A test compares this with the files that its tokenizers name.
LOADED_FILES = [
    *("*config.json", "*.index.json", ADAPTER_WEIGHTS, "chat_template.*"),
    *("*tokenizer*", "*vocab*", "*tokens*.json", "merges.txt", "*.model", "*.spm", "*.tiktoken"),
    *("tekken.json", "bpe.codes", "dict.txt", "byte_maps.json", "emoji.json"),
    *("normalizer.json", "word_*.json"),
]
# The bits for a weight in the formats that would need the Hub's kernels, and so are widened as they load.
WIDENED_FORMATS = {"fp8": 8, "mxfp4": 4.25}


class Base(NamedTuple):
    """The model that an adapter was trained on: a folder, or a name on the Hub."""

    name: str
    revision: str | None


class Weights(NamedTuple):
    """The megabytes that a model's weights take as stored, or once widened, and would take in 32 bits."""

    stored_mb: float
    fp32_mb: float


def loaded_files(folder: Path) -> list[Path]:
    """A model's own files. Its README and a trainer's state are not among them."""
    others = {file for pattern in LOADED_FILES for file in _matching(folder, pattern)}
    return [*weight_files(folder), *sorted(others)]


def model_files(folder: Path, with_embedder: bool = True) -> dict[str, str]:
    files = loaded_files(folder)
    if with_embedder:
        files += embedder_files(folder)
    return {file.relative_to(folder).as_posix(): checksum(file) for file in files}


def module_folders(folder: Path) -> list[str]:
    """The folders of a sentence embedder's steps, such as its pooling."""
    paths = (module.get("path", "") for module in read_configuration(folder / MODULES, list))
    return [path for path in paths if path and Path(path).name == path and path != ".."]


def embedder_files(folder: Path) -> list[Path]:
    """What sentence-transformers reads beside the encoder and its tokenizer."""
    if not (folder / MODULES).is_file():
        return []
    files = [folder / MODULES, *_matching(folder, "*sentence_*.json")]
    for module in module_folders(folder):
        files += loaded_files(folder / module)
    return files


def weight_checksums(folder: Path) -> dict[str, str]:
    return {file.name: checksum(file) for file in weight_files(folder)}


def weight_files(folder: Path) -> list[Path]:
    """Return the weight files of a whole model. An adapter has none."""
    return next(filter(None, (_matching(folder, pattern) for pattern in WEIGHTS)), [])


def weights_in(folder: Path) -> Weights:
    """A configuration that names no number format dates from when all weights were saved in 32 bits."""
    files = weight_files(folder) or _matching(folder, ADAPTER_WEIGHTS)
    stored_mb = sum(file.stat().st_size for file in files) / 1e6
    config = read_configuration(folder / "config.json")
    if bits := WIDENED_FORMATS.get((config.get("quantization_config") or {}).get("quant_method", "")):
        return Weights(stored_mb * 16 / bits, stored_mb * 32 / bits)
    # A multimodal model may name it only for its text decoder.
    config = (config.get("text_config") or {}) | {key: value for key, value in config.items() if value}
    dtype = config.get("dtype") or config.get("torch_dtype")
    return Weights(stored_mb, 2 * stored_mb if dtype in ("float16", "bfloat16") else stored_mb)


def base_of(folder: Path) -> Base | None:
    """Return an adapter's base, or None if the folder has weights of its own, even beside an adapter."""
    if not (folder / ADAPTER_CONFIG).is_file() or weight_files(folder):
        return None
    config = read_configuration(folder / ADAPTER_CONFIG)
    if not config.get("base_model_name_or_path"):
        raise EnsueError(
            f"{folder / ADAPTER_CONFIG} names no base model. Give its folder or its name on the Hub there, "
            "as `base_model_name_or_path`."
        )
    return Base(config["base_model_name_or_path"], config.get("revision"))


def read_configuration(file: Path, shape: type = dict) -> Any:
    """An absent file counts as empty."""
    try:
        return shape(read_json(file))
    except FileNotFoundError:
        return shape()
    except (ValueError, TypeError) as error:
        raise EnsueError(f"{file} is not a valid configuration: {error}") from error


def _matching(folder: Path, pattern: str) -> list[Path]:
    return sorted(file for file in folder.glob(pattern) if file.is_file() and not file.name.startswith("."))
