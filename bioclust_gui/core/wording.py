"""Small pieces of English that many messages share."""

import re
from collections.abc import Sequence
from difflib import get_close_matches

_UNIT = re.compile(r"[\[(]([^\W\d][^\[\]()]{0,7})[\])]\s*$|[ _.]([nuµμmck]m|px)$")


def plural(noun: str) -> str:
    return {"taxon": "taxa", "locus": "loci"}.get(noun) or f"{noun}s"


def counted(count: int, noun: str) -> str:
    return f"{count:,} {noun if count == 1 else plural(noun)}"


def listed(names: Sequence[str], most: int = 6) -> str:
    shown = list(names) if len(names) <= most else [*names[:most], f"{len(names) - most:,} more"]
    return " and ".join(filter(None, [", ".join(shown[:-1]), *shown[-1:]]))


def suggestion(wrong: str, choices: Sequence[str]) -> str:
    close = get_close_matches(wrong, choices[:2000], n=1)
    return f"Did you mean “{close[0]}”?" if close else f"Choose from {listed(choices)}."


def shared_unit(names: Sequence[str]) -> str:
    """The unit that all these column names end in, as in "x [nm]" or "depth_mm", if any."""
    units = {(found[1] or found[2]) if (found := _UNIT.search(name)) else "" for name in names}
    return re.sub(r"^[uμ]m$", "µm", units.pop()) if len(units) == 1 else ""
