"""Positions in a space whose axes share one scale. They are never logged or scaled."""

import re
from collections.abc import Sequence

from bioclust_gui.core.dataset import Dataset
from bioclust_gui.datatypes.data_type import DataType, Plan
from bioclust_gui.datatypes.preview import Preview, share_matching

_PLACE = r"(?:pos(?:ition)?|coord(?:inate)?|cent(?:roid|er|re)|loc(?:ation)?|global|world)"
_UNIT = r"(?:[ _.]*[\[(]?(?:[nuµμmck]?m|px|pix(?:els?)?|microns?)[\])]?)"
_POSITION = re.compile(
    rf"(?:(?:\w+[ _.])?{_PLACE}[ _.]?)?([xyz])(?:[ _.]?{_PLACE})?{_UNIT}?", re.IGNORECASE
)
_COMPONENT = re.compile(
    r"(?:x_)?(?:pco?a?|umap|t-?sne|n?mds|dim|axis|comp(?:onent)?)[ _.-]?\d+(?: ?\(.*\))?",
    re.IGNORECASE,
)
# What localisation software records about the fit of each spot.
_FIT = re.compile(
    r"frame|sigma|uncertain|precision|photon|bkg|background|offset|chi|psf|^lp[xyz]$|^s[xy]$|^bg$"
    r"|intensity|detections|ellipticity|gradient|likelihood|channel",
    re.IGNORECASE,
)
_OF_A_SPOT = re.compile(r"frame|sigma|uncertain|precision|photon|psf|^lp[xyz]$", re.IGNORECASE)


def positions(names: Sequence[str]) -> tuple[str, ...]:
    """The first columns that are named as x, y and perhaps z, in that order."""
    found: dict[str, str] = {}
    for name in names:
        if match := _POSITION.fullmatch(name.strip()):
            found.setdefault(match[1].lower(), name)
    return tuple(found[axis] for axis in "xyz" if axis in found) if {"x", "y"} <= {*found} else ()


def _are_localisations(preview: Preview) -> bool:
    places = positions(preview.column_names)
    rest = [name for name in preview.column_names if name not in places]
    of_spots = any(map(_OF_A_SPOT.search, [*rest, *preview.other_names]))
    return bool(places) and of_spots and (not rest or share_matching(_FIT, rest) >= 0.5)


def _components(names: Sequence[str]) -> tuple[str, ...]:
    return tuple(filter(_COMPONENT.fullmatch, names))


def _recognises(preview: Preview) -> bool:
    names = preview.column_names
    only = len(names) > 1 and len(names) in (len(positions(names)), len(_components(names)))
    return only or _are_localisations(preview)


def _columns(dataset: Dataset) -> tuple[str, ...]:
    names = () if dataset.transposed else dataset.features
    return positions(names) or _components(names) or dataset.features


def _describe(preview: Preview) -> str:
    return "Localisations" if _are_localisations(preview) else "Coordinates"


DATA_TYPE = DataType(
    "coordinates",
    "Coordinates",
    "Positions such as x, y and z, or principal components. They are used as they are.",
    _recognises,
    lambda preview, recipe: Plan({}),
    ("missing",),
    _describe,
    _columns,
    lambda preview: ("localisation" if _are_localisations(preview) else "point", "coordinate"),
    methods=lambda preview: ("dbscan", "hdbscan") if _are_localisations(preview) else (),
    spatial=True,
    either_way=False,
)
