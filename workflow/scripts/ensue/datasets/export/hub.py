"""A dataset as a folder that Hugging Face `datasets` loads, with tasks for lm-evaluation-harness."""

from dataclasses import replace
from pathlib import Path
from typing import Any

import pyarrow.parquet
import yaml

from ensue.corpora.answer_files import continuations_of, exported_id
from ensue.datasets.gated.recognition import Gate
from ensue.records.categories import read_categories, with_categories
from ensue.records.digests import digest, file_digest
from ensue.records.endings import prompt_of
from ensue.records.escaping import markdown_text
from ensue.records.files import atomic, write_text
from ensue.records.items import Item, item_record, read_items
from ensue.records.specs import Export
from ensue.tasks import RANKED

_GATED = "**Do not publish this.** It holds text of Story Cloze or ROCStories, which may not be passed on."
_HUB_SPLITS = {"train": "train", "dev": "validation", "test": "test"}
# A path in a task file would be relative to the working folder, so a function finds the data instead.
_LOADER = """from pathlib import Path

import datasets


def load(configuration, **_):
    return datasets.load_dataset(str(Path(__file__).resolve().parents[1]), configuration)
"""


class _Function(str):
    """lm-evaluation-harness imports what is tagged `!function`."""


class _TaskDumper(yaml.SafeDumper):
    pass


_TaskDumper.add_representer(_Function, lambda dumper, name: dumper.represent_scalar("!function", name))


def export_dataset(folder: Path, spec: Export) -> None:
    configs, tasks = [], []
    for configuration, files in spec["files"].items():
        plain = configuration.lower().replace("+", "_plus").replace("-", "_minus")
        paths = {_HUB_SPLITS[split]: f"data/{plain}/{_HUB_SPLITS[split]}.parquet" for split in files}
        for (split, source), path in zip(files.items(), paths.values(), strict=True):
            items = read_items(Path(source))
            if "categories" in spec:
                categories = read_categories(Path(spec["categories"][split]))
                items = [replace(item, categories=categories[item.id]) for item in items]
            if spec.get("is_shuffled"):
                items = [replace(item, id=exported_id(item)) for item in items]
            # From JSON, `datasets` would read an id such as 2020-01-01 as a date.
            table = pyarrow.Table.from_pylist(list(map(_row, items)))
            with atomic(folder / path) as scratch:
                pyarrow.parquet.write_table(table, scratch)
        data_files = [{"split": split, "path": path} for split, path in paths.items()]
        # `datasets` caches a local folder by its name and this entry, and never looks at the files again.
        content = f"Content {digest([file_digest(folder / path) for path in paths.values()], 16)}"
        configs.append({"config_name": configuration, "description": content, "data_files": data_files})
        tasks.append(f"ensue_{spec['name']}" + ("" if configuration == "default" else f"_{plain}"))
        task = _task(tasks[-1], configuration, list(paths))
        write_text(folder / "lm_eval" / f"{tasks[-1]}.yaml", yaml.dump(task, Dumper=_TaskDumper))
    write_text(folder / "lm_eval" / "ensue_loader.py", _LOADER)
    write_text(folder / "README.md", _card(spec, configs, tasks))


def _row(item: Item) -> dict[str, object]:
    """`prompt`, `choices` and `label` pose the item as a multiple-choice question."""
    context = prompt_of(item)
    if item.task == RANKED:
        question = {"prompt": context, "choices": continuations_of(item), "label": item.labels.index(1)}
    else:
        prompt = (
            f"Passage: {context}\nSentence: {item.candidates[0]}\n"
            f"Question: Does the sentence come directly {item.side} the passage?\nAnswer:"
        )
        question = {"prompt": prompt, "choices": ["no", "yes"], "label": item.labels[0]}
    record = {key: value for key, value in item_record(item).items() if key != "labels"}
    return with_categories(record | question, item.categories)


def _task(name: str, configuration: str, splits: list[str]) -> dict[str, object]:
    metrics = ["acc", "acc_norm"] if configuration == "default" else ["acc"]
    return {
        "task": name,
        "custom_dataset": _Function("ensue_loader.load"),
        "dataset_kwargs": {"configuration": configuration},
        "output_type": "multiple_choice",
        **{f"{split.replace('train', 'training')}_split": split for split in splits},
        "doc_to_text": "prompt",
        "doc_to_choice": "choices",
        "doc_to_target": "label",
        "metric_list": [
            {"metric": each, "aggregation": "mean", "higher_is_better": True} for each in metrics
        ],
        "metadata": {"version": 1},
    }


def _card(spec: Export, configs: list[dict[str, Any]], tasks: list[str]) -> str:
    header = {"pretty_name": spec["name"], "language": [spec["language"]], "configs": configs}
    gate, files = Gate(), [Path(file) for splits in spec["files"].values() for file in splits.values()]
    sections = [
        f"---\n{yaml.safe_dump(header, sort_keys=False)}---",
        f"# {markdown_text(spec['name'])}",
        *([_GATED] if any(map(gate.holds_file, files)) else []),
        f"Exported by Ensue from {markdown_text(spec['origin'])}. "
        f"Licence: {markdown_text(spec['licence']) or 'not stated; check it before you share this'}.",
        "`context` and `candidates` hold the sentences. `label` is the place of the right one among "
        "`choices`, which answer `prompt`. Give answers back with each `id` as it stands here.",
        f"```python\ndatasets.load_dataset(THIS_FOLDER, {configs[0]['config_name']!r})\n```",
        f"```sh\nlm_eval --include_path THIS_FOLDER/lm_eval --tasks {','.join(tasks)} "
        "--model hf --model_args pretrained=openai-community/gpt2\n```",
        *(Path(card).read_text("utf-8").strip() for card in spec.get("cards", [])),
    ]
    return "\n\n".join(sections) + "\n"
