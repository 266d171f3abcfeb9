"""Every setting that affects labels."""

from collections.abc import ItemsView, Iterator, Mapping
from typing import TypeVar, cast, overload

from bioclust_gui.core.parameters import AUTO, Parameter

T = TypeVar("T")


class Recipe(Mapping[str, object]):
    """A frozen mapping from parameter names to checked values. Equal recipes give equal labels.

    Looked up by its Parameter, a value has that parameter's type. By name it is only an object.
    """

    def __init__(self, settings: Mapping[str, object]) -> None:
        self._settings = dict(settings)

    @overload
    def __getitem__(self, key: Parameter[T]) -> T: ...

    @overload
    def __getitem__(self, key: str) -> object: ...

    def __getitem__(self, key: Parameter[T] | str) -> object:
        if isinstance(key, str):
            return self._settings[key]
        value = self.given(key)
        assert value is not None, f"{key.name} is not settled"
        return value

    def given(self, parameter: Parameter[T]) -> T | None:
        """The value, or None if it is automatic, off or does not apply."""
        value = self._settings.get(parameter.name, parameter.default)
        return None if isinstance(value, str) and value == AUTO else cast(T | None, value)

    def __contains__(self, name: object) -> bool:
        return name in self._settings

    def __iter__(self) -> Iterator[str]:
        return iter(self._settings)

    def __len__(self) -> int:
        return len(self._settings)

    def __repr__(self) -> str:
        return f"Recipe({self._settings})"

    def items(self) -> ItemsView[str, object]:
        return self._settings.items()

    def replace(self, **changes: object) -> "Recipe":
        return Recipe(self._settings | changes)
