"""The narrowest column type that holds every value of a field."""

import json
from dataclasses import dataclass, field
from enum import Enum, auto
from typing import Any, Self

from webfold.export.arrow import pa

# Past these an object is data, such as a count for each word, and not a set of columns.
MOST_NESTED_FIELDS, DEEPEST = 200, 16
LARGEST_EXACT_FLOAT = 2**53


class Kind(Enum):
    NULL = auto()
    BOOLEAN = auto()
    INTEGER = auto()
    LONG = auto()  # Too large for a float to hold exactly.
    FLOAT = auto()
    STRING = auto()
    LIST = auto()
    OBJECT = auto()
    MIXED = auto()  # Kept as text: strings as they are, and other values as JSON.


KINDS = {bool: Kind.BOOLEAN, float: Kind.FLOAT, str: Kind.STRING, list: Kind.LIST, dict: Kind.OBJECT}
WIDER_THAN_INTEGER = (Kind.LONG, Kind.FLOAT)
SCALARS = {Kind.BOOLEAN: pa.bool_(), Kind.INTEGER: pa.int64(), Kind.LONG: pa.int64(), Kind.FLOAT: pa.float64()}


def kind_of(value: Any) -> Kind:
    if type(value) is not int:
        return KINDS[type(value)]
    return Kind.INTEGER if abs(value) <= LARGEST_EXACT_FLOAT else Kind.LONG if -(2**63) <= value < 2**63 else Kind.MIXED


def widest(old: Kind, new: Kind) -> Kind:
    if old is Kind.NULL or (old is Kind.INTEGER and new in WIDER_THAN_INTEGER):
        return new
    return old if new is Kind.INTEGER and old in WIDER_THAN_INTEGER else Kind.MIXED


@dataclass(slots=True)
class Shape:
    kind: Kind = Kind.NULL
    parts: dict[str, Shape] = field(default_factory=dict)  # An object's fields, or a list's items under "".

    @classmethod
    def of_type(cls, type: pa.DataType) -> Self:
        """The shape of a column that already exists."""
        if pa.types.is_struct(type):
            return cls(Kind.OBJECT, {part.name: cls.of_type(part.type) for part in type})
        if pa.types.is_list(type) or pa.types.is_large_list(type):
            return cls(Kind.LIST, {"": cls.of_type(type.value_type)})
        return cls(next((kind for kind, scalar in SCALARS.items() if scalar == type), Kind.STRING))

    def widen(self, value: Any, depth: int = 0) -> None:
        if value is None or self.kind is Kind.MIXED:
            return
        if (kind := kind_of(value)) is not self.kind:
            self.kind = widest(self.kind, kind)
        if self.kind is Kind.LIST and depth < DEEPEST:
            items = self._part("")
            for item in value:
                items.widen(item, depth + 1)
        elif self.kind is Kind.OBJECT and depth < DEEPEST:
            for name, item in value.items():
                self._part(name).widen(item, depth + 1)
        if (
            depth
            and self.kind in (Kind.LIST, Kind.OBJECT)
            and (depth >= DEEPEST or len(self.parts) > MOST_NESTED_FIELDS)
        ):
            self.kind, self.parts = Kind.MIXED, {}

    def _part(self, name: str) -> Shape:
        return self.parts.get(name) or self.parts.setdefault(name, Shape())

    def arrow_type(self) -> pa.DataType:
        if self.kind is Kind.LIST:
            return pa.list_(self.parts[""].arrow_type())
        if self.kind is Kind.OBJECT and self.parts:  # Parquet has no type for an object with no fields.
            return pa.struct([(name, part.arrow_type()) for name, part in self.parts.items()])
        return SCALARS.get(self.kind, pa.string())

    def fit(self, value: Any) -> Any:
        """A value that has been seen, as its column holds it."""
        if value is None or isinstance(value, str) or self.kind in SCALARS:
            return value
        if self.kind is Kind.LIST:
            return list(map(self.parts[""].fit, value))
        if self.kind is Kind.OBJECT and self.parts:
            return {name: self.parts[name].fit(item) for name, item in value.items()}
        return json.dumps(value, ensure_ascii=False, separators=(",", ":"))

    def mixed_fields(self, path: str = "") -> list[str]:
        if self.kind is Kind.MIXED:
            return [path]
        below = ((part, ".".join(filter(None, [path, name]))) for name, part in self.parts.items())
        return [found for part, name in below for found in part.mixed_fields(name)]
