"""Small pieces of English that many messages share."""

from collections.abc import Sequence
from difflib import get_close_matches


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
