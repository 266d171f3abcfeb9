"""Values as JSON and back, by the schema. What is shared is written once, and comes back shared."""

from collections.abc import Mapping
from typing import Any

import numpy as np

from bioclust_gui.analysis.saved.archive import Packer
from bioclust_gui.analysis.saved.schema import BY_CLASS, BY_KIND
from bioclust_gui.core.dataset import Dataset
from bioclust_gui.core.recipe import Recipe
from bioclust_gui.pipeline.settings import OWN_FUNCTION


class Encoder:
    def __init__(self, packer: Packer, folder: str) -> None:
        self._packer, self._folder = packer, folder
        self._seen: dict[
            int, tuple[object, Any]
        ] = {}  # each value is held, so its id stays its own

    def plain(self, value: Any) -> Any:
        match value:
            case float() | np.generic():
                number = np.asarray(value).item()
                return number if np.isfinite(number) else {"$number": str(number)}
            case str() | int() | None:
                return value
            case Dataset():
                return {"$dataset": "transposed" if value.transposed else "as read"}
            case Recipe():
                return {"$recipe": self.plain(dict(value))}
            case Mapping() if all(isinstance(key, str) for key in value):
                return {key: self.plain(item) for key, item in value.items()}
            case Mapping():
                return {"$by_number": {str(key): self.plain(item) for key, item in value.items()}}
            case tuple() | list():
                return [self.plain(item) for item in value]
        if callable(value):
            return OWN_FUNCTION
        if id(value) in self._seen:
            return self._seen[id(value)][1]
        number = len(self._seen)
        if isinstance(value, np.ndarray):
            member = {"$array": self._packer.array(f"{self._folder}/{number}", value)}
            self._seen[id(value)] = value, member
            return member
        self._seen[id(value)] = value, {"$same": number}
        record = BY_CLASS[type(value)]
        fields = {key: self.plain(getattr(value, name)) for key, name in record.attributes.items()}
        return {"$record": record.kind, "$id": number, **fields}


class Decoder:
    def __init__(self, arrays: Mapping[str, np.ndarray]) -> None:
        self.datasets: dict[str, Dataset] = {}
        self.records: dict[int, Any] = {}
        self._arrays = arrays

    def revived(self, value: Any) -> Any:
        match value:
            case {"$array": name}:
                return self._arrays[name]
            case {"$number": text}:
                return float(text)
            case {"$dataset": which}:
                return self.datasets[which]
            case {"$recipe": settings}:
                return Recipe(self.revived(settings))
            case {"$by_number": items}:
                return {int(key): self.revived(item) for key, item in items.items()}
            case {"$same": number}:
                return self.records[number]
            case {"$record": kind, "$id": number, **fields}:
                record = BY_KIND[kind]
                known = {
                    record.attributes[str(key)]: self.revived(item) for key, item in fields.items()
                }
                self.records[number] = record.make(**known)
                return self.records[number]
            case dict():
                return {key: self.revived(item) for key, item in value.items()}
            case list():
                return tuple(self.revived(item) for item in value)
        return value
