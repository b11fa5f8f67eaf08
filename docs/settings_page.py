"""Write the reference of settings from the schemas: python docs/settings_page.py"""

import json
from collections import defaultdict
from collections.abc import Iterator, Mapping
from typing import Any

import yaml

from ensue.installation import ROOT
from ensue.studies.models import KindSchemas
from ensue.studies.settings.configuration import Bundle
from ensue.studies.settings.schema import Schema

PAGE = ROOT / "docs/reference/settings.md"
HEAD = """# Settings

<!-- docs/settings_page.py writes this page from workflow/schemas/. Edit the schemas, and run it again. -->

This page lists every setting. [Configuration](../../config/README.md) says where to write them.
A dot stands for a level of nesting, and `NAME` for a name that you choose. A preset may change a default.
"""
TYPE_NAMES = {
    "string": "text",
    "integer": "whole number",
    "number": "number",
    "boolean": "`true`, `false`",
    "array": "list",
    "object": "mapping",
}
Row = list[str]


def read_schema(name: str) -> Any:
    return yaml.safe_load((ROOT / f"workflow/schemas/{name}.schema.yaml").read_text("utf-8"))


def as_code(value: Any) -> str:
    return f"`{value}`" if isinstance(value, str) else f"`{json.dumps(value)}`"


def values_of(schema: Schema) -> str:
    if "enum" in schema:
        return ", ".join(as_code(value) for value in schema["enum"] if value is not None)
    types = schema.get("type", [])
    if isinstance(types, str):
        types = [types]
    return " or ".join(TYPE_NAMES[name] for name in types if name != "null")


def default_of(schema: Schema) -> str:
    default = schema.get("default")
    return "" if default in (None, "", [], {}) else as_code(default)


def meaning_of(schema: Schema) -> str:
    return " ".join(schema.get("description", "").split())


def nested_settings(schema: Schema, prefix: str = "") -> Iterator[tuple[str, Schema]]:
    """Every setting under `schema`, with its dotted key."""
    for key, setting in schema.get("properties", {}).items():
        yield prefix + key, setting
        yield from nested_settings(setting, f"{prefix}{key}.")
    entry = schema.get("additionalProperties")
    if isinstance(entry, Mapping):
        yield from nested_settings(entry, f"{prefix}NAME.")


def row_of(key: str, schema: Schema) -> Row:
    return [f"`{key}`", values_of(schema), default_of(schema), meaning_of(schema)]


def table(header: Row, rows: list[Row]) -> str:
    lines = [header, ["---"] * len(header), *rows]
    return "\n".join("| " + " | ".join(cell.replace("|", "\\|") for cell in line) + " |" for line in lines)


def table_of_keys(schema: Schema) -> str:
    rows = [row_of(key, setting) for key, setting in nested_settings(schema)]
    return table(["key", "value", "default", "meaning"], rows)


def table_of_kinds(kinds: Mapping[str, Schema]) -> str:
    """One row for each setting, which names the kinds that have it and the default of each."""
    by_key: dict[str, dict[str, Schema]] = defaultdict(dict)
    for kind, schema in kinds.items():
        for key, setting in schema["properties"].items():
            by_key[key][kind] = setting
    rows = []
    for key, by_kind in sorted(by_key.items()):
        kinds_by_default = defaultdict(list)
        for kind, setting in by_kind.items():
            kinds_by_default[default_of(setting)].append(kind)
        owners = "; ".join(
            ", ".join(names) + (f" ({default})" if default else "")
            for default, names in kinds_by_default.items()
        )
        values = max(map(values_of, by_kind.values()), key=len)
        meaning = meaning_of(next(iter(by_kind.values())))
        rows.append([f"`{key}`", values, owners, meaning])
    return table(["key", "value", "kinds that have it (default)", "meaning"], rows)


def tables_by_key(config: Schema) -> dict[str, list[str]]:
    """The tables for each key of the configuration that has keys of its own."""
    taggers = read_schema("taggers")
    with_own_schema = {
        "models": [table_of_kinds(KindSchemas(Bundle(ROOT)))],
        "taggers": [
            table_of_keys(taggers["taggers"]),
            "Under `pos` and `ner`, each kind of tagger has these settings:",
            table_of_kinds(taggers["kinds"]),
        ],
        "translations": [table_of_keys({"additionalProperties": read_schema("translations")})],
        **{key: [table_of_keys(read_schema(key))] for key in ("generation", "ratings", "audit")},
    }
    tables = {}
    for key, schema in config["properties"].items():
        if key in with_own_schema:
            tables[key] = with_own_schema[key]
        elif any(nested_settings(schema)):
            tables[key] = [table_of_keys(schema)]
    return tables


def page() -> str:
    config = read_schema("config")
    tables = tables_by_key(config)
    general = {key: schema for key, schema in config["properties"].items() if key not in tables}
    parts = [HEAD.strip(), "## General", table_of_keys({"properties": general})]
    for key, own in tables.items():
        parts += [f"## `{key}`", meaning_of(config["properties"][key]), *own]
    return "\n\n".join(parts) + "\n"


if __name__ == "__main__":
    PAGE.write_text(page(), "utf-8")
    print(f"Wrote {PAGE.relative_to(ROOT)}.")
