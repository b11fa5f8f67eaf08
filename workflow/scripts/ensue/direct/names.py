"""The names under which a direct call's table, data and models stand in its configuration."""

import re
from collections.abc import Collection
from itertools import count

TABLE = "eval"
PRODUCT = f"{TABLE}/table"
GROUPS, GROUP_TESTS = f"{PRODUCT}-groups", f"{PRODUCT}-groups-significance"
# The schema allows 64 characters, and a number may have to follow.
LONGEST = 60


def unique_name(wanted: str, taken: Collection[str], fallback: str) -> str:
    """A name that the configuration allows. `fallback` serves if `wanted` has no ASCII letter or digit."""
    name = re.sub(r"[^A-Za-z0-9_-]+", "-", wanted)[-LONGEST:].strip("-_") or fallback
    if name not in taken and name.lower() not in taken:
        return name
    return next(f"{name}-{number}" for number in count(2) if f"{name}-{number}" not in taken)
