"""Small pieces of English that many messages share."""

import re
from collections.abc import Sequence
from difflib import get_close_matches
from itertools import takewhile

SHORT_NAME = 14  # characters
_LONGEST_UNIT = 5
# A word with the marks that follow it. A decimal point is no such mark.
_WORDS = re.compile(r"(?:(?<=\d)\.(?=\d)|[^\s_.:;,/\\|])+[\s_.:;,/\\|]*|[\s_.:;,/\\|]+")
_UNIT = re.compile(r"[\[(]([^\W\d][^\[\]()]{0,7})[\])]\s*$|[ _.]([nuµμmck]m|px)$")
_NOUN = re.compile(r"“.*?”|\b(?P<article>[Aa] )?(?P<word>[Rr]ow|[Cc]olumn)(?P<many>s?)\b")


def plural(noun: str) -> str:
    return {"taxon": "taxa", "locus": "loci"}.get(noun) or f"{noun}s"


def on_paper(nouns: tuple[str, str]) -> tuple[str, str]:
    """A reader of a paper has no table to look at."""
    row, column = ({"row": "observation", "column": "variable"}.get(each, each) for each in nouns)
    return row, column


def counted(count: int, noun: str) -> str:
    return f"{count:,} {noun if count == 1 else plural(noun)}"


def with_nouns(text: str, nouns: tuple[str, str]) -> str:
    """Our own sentences with "genes" for "rows" and the like. Quoted names stay as they are."""

    def noun(found: re.Match[str]) -> str:
        if not (word := found["word"]):
            return found[0]
        new = nouns[word.lower() == "column"]
        new = plural(new) if found["many"] else new
        if article := found["article"] or "":
            article = article[0] + "n" * (new[0] in "aeiou") + " "
        return article + (new[0].upper() + new[1:] if word[0].isupper() else new)

    return _NOUN.sub(noun, text)


def listed(names: Sequence[str], most: int = 6) -> str:
    shown = list(names) if len(names) <= most else [*names[:most], f"{len(names) - most:,} more"]
    return " and ".join(filter(None, [", ".join(shown[:-1]), *shown[-1:]]))


def file_stem(name: str) -> str:
    """Without its ending. The 5 of "dose 0.5" is none."""
    return re.sub(r"(?i)\.[a-z]\w{1,6}(?:\.gz)?$", "", name)


def counting_key(name: str) -> str:
    """Sorts names as people count: day 2 comes before day 10."""
    return re.sub(r"\d+", lambda digits: digits[0].zfill(20), name.casefold())


def suggestion(wrong: str, choices: Sequence[str]) -> str:
    close = get_close_matches(wrong, choices[:2000], n=1)
    return f"Did you mean “{close[0]}”?" if close else f"Choose from {listed(choices)}."


def shared_unit(names: Sequence[str]) -> str:
    """The unit that all these column names end in, as in "x [nm]" or "depth_mm", if any."""
    units = {(found[1] or found[2]) if (found := _UNIT.search(name)) else "" for name in names}
    return re.sub(r"^[uμ]m$", "µm", units.pop()) if len(units) == 1 else ""


def _common_start(lists: list[list[str]]) -> list[str]:
    pairs = zip(min(lists), max(lists), strict=False)
    return [word for word, _ in takewhile(lambda pair: pair[0] == pair[1], pairs)]


def _shared_ends(names: Sequence[str]) -> tuple[str, str]:
    """The whole words with which long names all begin and end, less any that a number needs."""
    if len(set(names)) < 2 or max(map(len, names)) <= SHORT_NAME:
        return "", ""
    if len({name[0:1] for name in names}) > 1 and len({name[-1:] for name in names}) > 1:
        return "", ""  # at once, for tens of thousands of genes
    words = [_WORDS.findall(name) for name in names]
    head = _common_start(words)[: min(map(len, words)) - 1]
    rests = [name[len("".join(head)) :] for name in names]
    tails = [_WORDS.findall(rest[::-1])[:-1] for rest in rests]
    tail = "".join(_common_start(tails))[::-1]
    middles = [rest[: len(rest) - len(tail)] for rest in rests]
    if len(tail) <= _LONGEST_UNIT:
        return "".join(head[:-1] if not tail and all(map(_is_number, middles)) else head), ""
    if all(map(_is_number, middles)):  # "day 3" or "10 min", and not a bare 3 or 10
        unit = re.match(r"\W*\w{1,5}\b", tail)
        return ("".join(head), tail[unit.end() :]) if unit else ("".join(head[:-1]), tail)
    return "".join(head), tail


def _is_number(text: str) -> bool:
    return text.replace(".", "").isdigit()


def distinctive(names: Sequence[str]) -> list[str]:
    """Long names without the words that they all share at either end."""
    head, tail = _shared_ends(names)
    return [name[len(head) : len(name) - len(tail)] for name in names]


def shared_words(names: Sequence[str]) -> str:
    """What `distinctive` leaves out, with "…" in place of what it keeps. Empty if nothing."""
    head, tail = _shared_ends(names)
    return f"{head}…{tail}" if head or tail else ""
