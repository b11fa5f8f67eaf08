"""Time and peak memory of whole jobs on the usual data and on ten times as much. Writes scaling.csv.

The models are very small, with mBERT's or SmolLM2's vocabulary. A real one's cost for each token is constant,
and would hide whatever grows faster.
"""

from collections.abc import Callable, Sequence
from dataclasses import replace
from functools import partial
from importlib import import_module
from pathlib import Path
from tempfile import TemporaryDirectory

import likelihood
from inputs import Inputs, Model, parser_with_mirror, write_csv
from turns import EndRound, take_turns

from ensue.records.files import write_json
from ensue.records.items import Item, write_items
from ensue.sources.checkpoints import checkpoint_folder

SIZES = {"hidden_size": 32, "num_hidden_layers": 1, "num_attention_heads": 1, "intermediate_size": 64}


def small_model(inputs: Inputs) -> Path:
    import transformers

    mbert, folder = checkpoint_folder(inputs.model("paper", "mbert").record), inputs.scratch / "small"
    transformers.logging.disable_progress_bar()
    transformers.AutoTokenizer.from_pretrained(mbert).save_pretrained(folder)
    config = transformers.AutoConfig.from_pretrained(mbert, **SIZES)
    transformers.AutoModelForNextSentencePrediction.from_config(config).save_pretrained(folder)
    write_json(
        record := inputs.scratch / "small.json",
        {"name": str(folder), "revision": None, "folder": str(folder)},
    )
    return record


def small_chat_model(inputs: Inputs) -> Path:
    import transformers

    source = checkpoint_folder(inputs.model("laptop", "causal", likelihood.MODEL).record)
    transformers.AutoTokenizer.from_pretrained(source).save_pretrained(folder := inputs.scratch / "chat")
    config = transformers.AutoConfig.from_pretrained(source, **SIZES, num_key_value_heads=1, head_dim=32)
    transformers.AutoModelForCausalLM.from_config(config).save_pretrained(folder)
    write_json(
        record := inputs.scratch / "chat.json", {"name": str(folder), "revision": None, "folder": str(folder)}
    )
    return record


def copies(items: Sequence[Item], count: int) -> list[Item]:
    """Repeated text would be encoded once, so every sentence carries its copy's number."""
    return [
        replace(
            item,
            context=tuple(f"{copy} {text}" for text in item.context),
            candidates=tuple(f"{copy} {text}" for text in item.candidates),
        )
        for copy in range(count)
        for item in items
    ]


def train(model: Model, items: Path) -> None:
    from ensue.models.run_folders import train_run
    from ensue.models.scorer import Assets

    train_run(items.with_name("run"), model.settings | {"epochs": 1}, 0, [items], [], Assets([model.record]))


def encode(model: Model, items: Path) -> None:
    from ensue.models.encoders.jobs import encode_items

    module = model.settings["kind"]
    # The cues also read a next-sentence model.
    models = 2 if module == "cues" else 1
    output = items.with_name("features.npz")
    encode_items([items], f"ensue.models.encoders.{module}", [model.record] * models, model.settings, output)


def prompt(model: Model, items: Path) -> None:
    from ensue.models.run_folders import predict, train_run
    from ensue.models.scorer import Assets

    run, assets = items.with_name("run"), Assets([model.record])
    train_run(run, model.settings, 0, [], [], assets)
    predict(run, items, assets, items.with_name("predictions.jsonl"))


CHAT_MODELS = {kind: likelihood.MODEL | {"kind": kind} for kind in ("likelihood", "prompt")}
# A model with random weights would never end a reply of its own.
CHAT_MODELS["prompt"]["constrain"] = "always"
JOBS = {
    "finetune_stories": (train, "paper", "mbert", Inputs.stories),
    "finetune_passages": (train, "paper", "xlmr", Inputs.passages),
    "encode_stories": (encode, "laptop", "mbert", Inputs.stories),
    "encode_passages": (encode, "laptop", "xlmr", Inputs.passages),
    "likelihood": (encode, "laptop", "likelihood", Inputs.stories),
    "prompt": (prompt, "laptop", "prompt", Inputs.stories),
}


def timed(job: Callable[[], None], end_round: EndRound) -> None:
    for module in ("ensue.models.scorers.finetune", "transformers.models.bert.modeling_bert"):
        import_module(module)
    end_round(0)
    job()
    end_round(0)


def main() -> None:
    parser = parser_with_mirror(__doc__)
    parser.add_argument("--only", nargs="+", choices=JOBS, default=list(JOBS))
    arguments, rows = parser.parse_args(), []
    with TemporaryDirectory() as scratch:
        inputs, file = Inputs(arguments.mirror, Path(scratch)), Path(scratch, "items.jsonl")
        record, chat = small_model(inputs), small_chat_model(inputs)
        for name in arguments.only:
            job, preset, model, read = JOBS[name]
            items = read(inputs)
            small = Model(
                chat if model in CHAT_MODELS else record, inputs.settings(preset, model, CHAT_MODELS)
            )
            for count in (1, 10):
                write_items(file, copies(items, count))
                timing = take_turns({name: partial(timed, partial(job, small, file))}, 1, arguments.cpu_time)[
                    name
                ]
                rows.append(
                    [name, str(count * len(items)), f"{timing.seconds:.1f}", f"{timing.peak_megabytes:.0f}"]
                )
                print(*rows[-1], flush=True)
    write_csv(arguments.output / "scaling.csv", "name,items,seconds,peak_mb", rows)


if __name__ == "__main__":
    main()
