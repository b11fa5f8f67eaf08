"""Refusing a key that YAML gives twice. PyYAML would silently keep the last, and lose the first.

ruamel.yaml can refuse them, but it stops at the first. That may be a key of a workflow that uses Ensue as a
module, whose keys Ensue must leave alone.
"""

from collections.abc import Container, Iterator

import yaml

from ensue.errors import EnsueError

LOADER = getattr(yaml, "CSafeLoader", yaml.SafeLoader)


def refuse_repeated_keys(text: str | bytes, place: str, under: Container[str] | None = None) -> None:
    """With `under`, check only those keys and what they hold. Broken YAML is left for the loader."""
    try:
        document = yaml.compose(text, LOADER)
    except yaml.YAMLError:
        return
    for path, first, second in _repeats(document, (), set()):
        if under is None or any(key in under for key in path):
            lines = f", on lines {first} and {second}" if first != second else ""
            raise EnsueError(f"{place} gives `{'.'.join(path)}` twice{lines}. Put its entries under one key.")


def _repeats(
    node: yaml.Node | None, path: tuple[str, ...], visited: set[int]
) -> Iterator[tuple[tuple[str, ...], int, int]]:
    # An alias is the same node as its anchor, so it is checked only once.
    if not isinstance(node, yaml.CollectionNode) or id(node) in visited:
        return
    visited.add(id(node))
    lines: dict[str, int] = {}
    for entry in node.value:
        if isinstance(node, yaml.SequenceNode):
            yield from _repeats(entry, path, visited)
            continue
        key, line = str(entry[0].value), entry[0].start_mark.line + 1
        if key in lines and key != "<<":
            yield (*path, key), lines[key], line
        lines[key] = line
        yield from _repeats(entry[1], (*path, key), visited)
