"""Blocks of like columns, and the statistics, lengths and counters that stand beside them.

A block is one quantity for each of several samples: "S1 CPM", "S2 CPM". Only words for amounts
make one, so WT_1 and KO_1 stay together, as do a cell's mean and greatest intensity.
"""

import re
from collections import Counter, defaultdict
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field

import numpy as np

from bioclust_gui.core.arrays import Floats
from bioclust_gui.formats.tables import strings
from bioclust_gui.formats.tables.names import without_digits, words_of

STATISTIC, _BESIDE = "a statistic", "beside the samples"
PLAIN = "unmarked"  # the block whose columns bear only their samples' names
_EDGE = 300  # columns at either end, where all but the samples stand

# The words that a quantity is named with. A block ranks as its worst word, and the least is taken.
_RANKS = {
    1: "counts?|reads|numreads|raw|expected|est|intensity|intensities|abundances?|quantity|signal"
    "|lfq|maxlfq|razor|pg|reporter|corrected|read|avg(?=.signal)",
    2: "total|unique|num",
    3: "normali[sz]ed|norm|scaled|relative|cpm|tpm|[fr]pkm|rpm|tmm|ibaq|top3",
    4: "log2?|log10|logcpm|log2cpm|log2tpm|vst|rlog|zscore|ratios?",
    5: "peptides?|spectral|spectra|psms?|coverage|sequence(?=.coverage)|ms.ms"
    "|detection|pval|pvalue",
}
_WORD = f"(?:{'|'.join(_RANKS.values())})"
_GAP = r"[\s_.:()\[\]%+-]"
_NAME = re.compile(rf"(?is)((?:{_WORD}(?:{_GAP}+|$))*)(.*?)((?:{_GAP}+{_WORD})*){_GAP}*")
_AFTER_FILE = re.compile(r"\.[A-Za-z]\w{1,4} \D+$")  # what was measured in it: ".mzML Peak area"
# Images are measured in these too, and there each is a measurement of its own.
_EVERYDAY = {"count", "counts", "intensity", "total", "ratio", "signal", "num", "coverage"}

_P_VALUE = re.compile(
    r"(?:.* )?(?:(?:adj|log10|log)?[pq] ?val(?:ue)?s?|p ?adj(?:ust(?:ed)?)?|adj p|fdr|fwer"
    r"|bonferroni)(?: .*)?"
)
_ERROR = re.compile(r"(?:.* )?(?:lfc ?se|std ?err(?:or)?|standard error)(?: .*)?")
_OF_A_TEST = re.compile(
    r"[tbfz]|lr|df|se|sem|sd|(?:.* )?(?:t?stat|statistic|base ?mean|ave ?expr|dispersion)(?: .*)?"
    r"|log cpm|[tz] (?:value|score)|(?:ci|conf) \w+|(?:lower|upper)(?: ci)?|pct [12]|rank"
)
_EFFECT = re.compile(r"(?:.* )?(?:(?:log2?|log 2)? ?(?:fc|fold ?change)|lfc|estimate)(?: .*)?|fold")
_SEQUENCE_LENGTH = re.compile(r"(?:gene|transcript|protein|exon|eff(?:ective)?) ?length")
_COUNTER = re.compile(
    r"(?:.* )?(?:length|counts?|peptides|psms|ps ms|a as|spectra|events|charge|groups?|n?peaks)"
    r"|(?:#|n|no|num|number)(?: .*)|cycle(?: .*)?"
)
_DESCRIPTION = re.compile(
    r"(?:.* )?(?:coverage|probability|score|mw|mol weight|m z|mz|rt|retention time|gc content)"
    r"(?: .*)?|calc p i|gc|total|sum|mean|average|avg|median|sd|cv|time(?: \w+)?|t \d{3}"
    r"|temp(?:erature)?(?: \w+)?|(?:mz|rt) ?(?:med|min|max)"
)


@dataclass
class Blocks:
    """Columns by position."""

    repeated: dict[str, list[int]] = field(default_factory=dict)  # by name, the best first
    reasons: dict[int, str] = field(default_factory=dict)  # why some are no measurements


def find(
    names: Sequence[str], columns: list[int], sample: Callable[[int], Floats], in_samples: bool
) -> Blocks:
    """`sample` gives some of a column's numbers. Without `in_samples`, only statistics go."""
    edge = columns if len(columns) <= 2 * _EDGE else columns[:30] + columns[-30:]
    words = {at: words_of(names[at]) for at in edge}
    reasons = _statistics(words, sample)
    if not in_samples:
        return Blocks(reasons=reasons)
    lengths = [at for at, name in words.items() if _SEQUENCE_LENGTH.fullmatch(name)]
    lengths += [at for at, name in words.items() if name == "length" and lengths]
    reasons |= dict.fromkeys(lengths, "a length")
    rest = [at for at in columns if at not in reasons]
    glance = rest[:: len(rest) // _EDGE + 1]  # a block that matters shows in this
    parts = _parts(names, rest) if _parts(names, glance) else {}
    if parts and (repeated := _repeated(names, rest, parts)):
        return Blocks(repeated, reasons)
    return Blocks(reasons=reasons | _beside(names, rest, words, parts, sample))


def _statistics(words: dict[int, str], sample: Callable[[int], Floats]) -> dict[int, str]:
    def is_p_value(at: int) -> bool:
        named = _P_VALUE.fullmatch(words[at])
        return bool(named and ("log" in words[at] or not (np.abs(sample(at) - 0.5) > 0.5).any()))

    found = [at for at in words if is_p_value(at) or _ERROR.fullmatch(words[at])]
    if not found:
        return {}
    tested = [at for at in words if at not in found and _OF_A_TEST.fullmatch(words[at])]
    effects = [at for at in words if at not in found and _EFFECT.fullmatch(words[at])]
    if effects or len(tested) > 1:  # otherwise B may be boron
        found += tested
    samples = words.keys() - {*found, *effects}
    alike = len({without_digits(words[at]) for at in samples}) < len(samples)
    return dict.fromkeys(sorted(found + effects * (alike or len(samples) > 2)), STATISTIC)


def _parts(names: Sequence[str], columns: list[int]) -> dict[int, tuple[str, str]]:
    """The sample and the quantity, of each column that names a quantity."""
    texts = strings.from_texts(names[at] for at in columns)
    word = re.sub(r"\(\?=.*?\)", "", _WORD)
    hinted = strings.matches(texts, rf"(?is){word}(?:{_GAP}.*)?|.*{_GAP}{word}{_GAP}*")
    parts = {}
    for at in np.array(columns, np.int64)[hinted].tolist():
        match = _NAME.fullmatch(names[at][:200])
        if match and (quantity := re.sub(f"{_GAP}+", " ", f"{match[1]} {match[3]}").strip()):
            parts[at] = match[2], quantity
    return parts


def _rank(quantity: str) -> tuple[float, int]:
    if quantity == PLAIN:
        return 1.5, 0
    words = quantity.lower().split()
    ranks = [
        rank for rank, pattern in _RANKS.items() if re.search(rf"(?i)\b(?:{pattern})\b", quantity)
    ]
    return max(ranks, default=1) - 0.5 * any("lfq" in word for word in words), len(words)


def _repeated(
    names: Sequence[str], columns: list[int], parts: dict[int, tuple[str, str]]
) -> dict[str, list[int]]:
    """The blocks that hold the same samples."""
    blocks: dict[str, dict[str, int]] = defaultdict(dict)
    for at, (sample, quantity) in parts.items():
        blocks[quantity][sample] = at
    # A table of one sample names its columns by their quantities alone.
    single = len(parts) == len(columns) and not any(sample for sample, _ in parts.values())
    if not single:
        for block in blocks.values():
            block.pop("", None)
        blocks = {quantity: block for quantity, block in blocks.items() if len(block) > 1}
    if not blocks:
        return {}
    named = {sample for block in blocks.values() for sample in block}
    shapes = set(map(without_digits, named))
    plain = {names[at]: at for at in columns if at not in parts}
    if len(named & plain.keys()) > 1:
        blocks[PLAIN] = {name: at for name, at in plain.items() if without_digits(name) in shapes}
    largest = max(blocks.values(), key=len).keys()
    same = {q: block for q, block in blocks.items() if 2 * len(largest & block) > len(largest)}
    telling = set(" ".join(same).lower().split()) - _EVERYDAY - {PLAIN}
    covered = sum(map(len, same.values()))
    if len(same) < 2 or not telling or 2 * covered <= len(columns):
        return {}
    return {quantity: sorted(same[quantity].values()) for quantity in sorted(same, key=_rank)}


def _beside(
    names: Sequence[str],
    columns: list[int],
    words: dict[int, str],
    parts: dict[int, tuple[str, str]],
    sample: Callable[[int], Floats],
) -> dict[int, str]:
    """Lengths, counters and the like, if the other columns are alike."""
    suspects = [
        at
        for at in columns
        if at in words
        and (
            _DESCRIPTION.fullmatch(words[at])
            or (_COUNTER.fullmatch(words[at]) and not (sample(at) % 1 > 0).any())
        )
    ]
    if not suspects:
        return {}

    def likeness(at: int) -> str:
        if at in parts and parts[at][0]:
            return parts[at][1]
        after_file = _AFTER_FILE.search(names[at])
        return after_file[0] if after_file else without_digits(names[at])

    seen = {*columns[:: len(columns) // _EDGE + 1], *suspects}
    sizes = Counter(map(likeness, seen))
    suspects = [at for at in suspects if sizes[likeness(at)] < 3]
    others = seen.difference(suspects)
    alike = [at for at in others if sizes[likeness(at)] > 1]
    amounts = len(alike) > 2 and all(at in parts for at in alike)
    if 5 * len(alike) >= 4 * len(others) and (amounts or len(alike) > 3):
        return dict.fromkeys(suspects, _BESIDE)
    return {}
