"""The types that mypy checks say the same as the schemas that check the user's configuration."""

from importlib import import_module
from types import NoneType, UnionType
from typing import get_args, get_origin, get_type_hints

import pytest
import yaml

from ensue.models.generation.settings import (
    BertScoreSettings,
    Decoding,
    GeneratorSettings,
    TranslatorSettings,
)
from ensue.models.scorers import KINDS
from ensue.studies.models import SWEPT, KindSchemas
from ensue.studies.settings.configuration import Bundle
from toys import ROOT

JSON_TYPES = {
    str: "string",
    int: "integer",
    float: "number",
    bool: "boolean",
    list: "array",
    dict: "object",
    NoneType: "null",
}


def schema(name):
    return yaml.safe_load((ROOT / f"workflow/schemas/{name}.schema.yaml").read_text())


def declared_types(typed_dict):
    found = {}
    for name, hint in get_type_hints(typed_dict).items():
        options = get_args(hint) if isinstance(hint, UnionType) else [hint]
        found[name] = {JSON_TYPES[get_origin(option) or option] for option in options}
    return found


def schema_types(properties):
    found = {}
    for name, entry in properties.items():
        types = entry.get("type", "string")
        found[name] = set(types) if isinstance(types, list) else {types}
        if name in (*SWEPT, "templates"):
            # The planner makes a run of each value in a list.
            found[name].discard("array")
    return found


def assert_same(typed_dict, properties, required=()):
    assert declared_types(typed_dict) == schema_types(properties)
    always_there = {name for name, entry in properties.items() if "default" in entry or name in required}
    assert typed_dict.__required_keys__ == always_there


def without(properties, *names):
    return {name: entry for name, entry in properties.items() if name not in names}


@pytest.mark.parametrize("kind", KINDS)
def test_a_scorers_settings_are_typed_as_its_schema_has_them(kind):
    own = KindSchemas(Bundle(ROOT))[kind]
    # The planner takes these out.
    properties = without(own["properties"], "kind", "seeds", *own["x-kind"].get("access", []))
    if not properties:
        assert "settings" not in KINDS.load(kind).SCORER.__annotations__
        return
    required = [name for rule in own["allOf"] for name in rule.get("required", [])]
    assert_same(get_type_hints(KINDS.load(kind).SCORER)["settings"], properties, required)


def test_the_access_to_a_server_is_typed_as_its_kind_lists_it():
    access = get_type_hints(KINDS.load("prompt").SCORER)["access"]
    assert declared_types(access).keys() == {*KINDS["prompt"]["access"], "replies"}


@pytest.mark.parametrize("kind", schema("taggers")["kinds"])
def test_a_taggers_settings_are_typed_as_its_schema_has_them(kind):
    given = schema("taggers")["kinds"][kind]["properties"]
    # The planner puts the checkpoint in place of `encoder`, and gives a tagger without one the language.
    added = ["checkpoint", "revision"] if "encoder" in given else ["language"]
    properties = without(given, "kind", "encoder") | {name: schema("models").get(name, {}) for name in added}
    tagger = import_module(f"ensue.models.tagging.{kind}").TAGGER
    assert_same(get_type_hints(tagger)["settings"], properties, added)


def test_the_settings_of_generation_are_typed_as_their_schema_has_them():
    sections = {name: each.get("properties") for name, each in schema("generation")["properties"].items()}
    assert_same(BertScoreSettings, sections["bertscore"])
    # The type also serves translators, whose `prefix` may be null.
    assert_same(
        GeneratorSettings, sections["generator"] | {"prefix": schema("translations")["properties"]["prefix"]}
    )
    assert declared_types(Decoding) == schema_types(sections["decoding"])


def test_a_translators_settings_are_typed_as_its_schema_has_them():
    own = schema("translations")
    # Only a generator can set these two, which the `Writer` of both reads.
    generator = schema("generation")["properties"]["generator"]["properties"]
    shared = {name: generator[name] for name in ("language_token_first", "separate_sentences")}
    assert_same(TranslatorSettings, without(own["properties"], "stories") | shared, own["required"])
