"""Checking settings against a schema, with messages that name the key."""

from collections.abc import Collection, Iterable, Mapping
from contextlib import suppress
from copy import deepcopy
from difflib import get_close_matches
from typing import Any

from jsonschema import Draft202012Validator

from ensue.corpora.languages import language_fault
from ensue.errors import EnsueError

# A JSON Schema.
Schema = Mapping[str, Any]


def conform(value: Any, schema: Schema, where: str = "") -> Any:
    """Return `value` with defaults filled in, or report all its faults at once."""
    faults: list[str] = []
    value = _complete(value, schema, where, faults)
    for error in Draft202012Validator(schema).iter_errors(value):
        key = ".".join(filter(None, [where, *map(str, error.absolute_path)]))
        message = error.schema.get("x-message") if isinstance(error.schema, Mapping) else None
        if message is None or error.validator == "required":
            message = error.message
        if isinstance(error.instance, bool) and error.validator == "type":
            if error.validator_value == "object":
                message += ". Give its settings, or {} for the usual ones"
            else:
                message += ". YAML reads a bare no, yes, on or off as a truth value: put it in quotes"
        faults.append(f"{key}: {message}.")
    if faults:
        raise EnsueError("\n  ".join(["The configuration is not valid:", *faults]))
    return value


def defaults_of(schema: Schema) -> dict[str, Any]:
    known = schema.get("properties", {})
    return {key: deepcopy(entry["default"]) for key, entry in known.items() if "default" in entry}


def suggestion(name: str, known: Iterable[str]) -> str:
    known = sorted(known)
    close = get_close_matches(name.lower(), known, n=1)
    return f"Did you mean '{close[0]}'?" if close else f"Choose from: {', '.join(known)}."


def check_known(key: str, what: str, names: Iterable[str], known: Collection[str]) -> None:
    for name in names:
        if name not in known:
            raise EnsueError(f"{key}: no {what} is called '{name}'. {suggestion(name, known)}")


def _complete(value: Any, schema: Schema, where: str, faults: list[str]) -> Any:
    kind = schema.get("type")
    if kind == "object" and (value is None or isinstance(value, Mapping)):
        return _complete_mapping(value or {}, schema, where, faults)
    if kind == "array" or (isinstance(value, list) and "items" in schema):
        if isinstance(value, str):
            value = [part.strip() for part in value.split(",") if part.strip()]
        if value is None:
            return []
        parts = value if isinstance(value, list | tuple) else [value]
        return [_complete(part, schema.get("items", {}), where, faults) for part in parts]
    if schema.get("format") == "language" and isinstance(value, str) and (fault := language_fault(value)):
        faults.append(f"{where}: {fault}")
    return _typed(value, [kind] if isinstance(kind, str) else kind or [])


def _complete_mapping(value: Mapping[Any, Any], schema: Schema, where: str, faults: list[str]) -> Any:
    known, others = schema.get("properties", {}), schema.get("additionalProperties", {})
    result = {}
    for key, part in {**defaults_of(schema), **value}.items():
        place = f"{where}.{key}".lstrip(".")
        if not isinstance(key, str):
            faults.append(f"{place}: YAML did not read this key as text. Put it in quotes.")
        elif key not in known and others is False:
            faults.append(f"{place}: unknown key. {suggestion(key, known)}")
        else:
            _complete(key, schema.get("propertyNames", {}), place, faults)
            result[key] = _complete(part, known.get(key, others), place, faults)
    return result


def _typed(value: Any, kinds: list[str]) -> Any:
    """Nested `--config` values arrive as text. YAML reads 5e-5 as text, and 20240101 as a number."""
    if kinds == ["string"] and type(value) is int:
        return str(value)
    if isinstance(value, str):
        if "boolean" in kinds and value.lower() in ("true", "false"):
            return value.lower() == "true"
        if "null" in kinds and value.lower() in ("", "null"):
            return None
        for convert in (int, float) if {"integer", "number"} & set(kinds) else ():
            with suppress(ValueError):
                return _typed(convert(value), kinds)
    return int(value) if isinstance(value, float) and value.is_integer() else value
