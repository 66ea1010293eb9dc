"""A pandas frame or series as plain data. Only making the real thing again needs pandas."""

import sys
from dataclasses import dataclass
from typing import Any

import numpy as np


@dataclass(eq=False)
class Column:
    name: Any
    values: Any  # an array of numbers, or a list in which None is a missing value
    dtype: str
    categories: Any = None  # of a categorical column: their list, and whether they are ordered

    @property
    def items(self) -> list[Any]:
        listed = self.values.tolist() if isinstance(self.values, np.ndarray) else self.values
        return [None if isinstance(item, float) and item != item else item for item in listed]


@dataclass(eq=False)
class Table:
    columns: list[Column]
    index: list[Column]  # its levels
    is_series: bool

    def __post_init__(self) -> None:
        """It may come from a student's process."""
        every = [*self.columns, *self.index]
        is_flat = all(type(c.values) is list or np.ndim(c.values) == 1 for c in every)
        if not (is_flat and self.index) or len({len(c.values) for c in every}) > 1:
            raise ValueError("not a table")
        if self.is_series and len(self.columns) != 1:
            raise ValueError("not a series")

    @property
    def kind(self) -> str:
        return "Series" if self.is_series else "DataFrame"

    @property
    def names(self) -> list[Any]:
        return [column.name for column in self.columns]

    @property
    def labels(self) -> list[Any]:
        levels = [level.items for level in self.index]
        return levels[0] if len(levels) == 1 else [*zip(*levels, strict=True)]

    @property
    def is_numbered(self) -> bool:
        """Its rows have mere numbers, and no labels that mean something."""
        (first, *others) = self.index
        return not others and first.name is None and first.dtype.startswith("int")

    @property
    def rows(self) -> list[Any]:
        columns = [column.items for column in self.columns]
        return columns[0] if self.is_series else [[*row] for row in zip(*columns, strict=True)]

    def as_pandas(self) -> Any:
        import pandas as pd

        levels = [pd.Index(_series(level), tupleize_cols=False) for level in self.index]
        if self.is_series:
            made = _series(self.columns[0])
        else:
            columns = dict(enumerate(map(_series, self.columns)))
            made = pd.DataFrame(columns, index=range(len(levels[0])))
            made.columns = pd.Index(self.names)
        made.index = pd.MultiIndex.from_arrays(levels) if levels[1:] else levels[0]
        return made


def _series(column: Column) -> Any:
    import pandas as pd

    values, dtype = column.values, column.dtype
    if column.categories:
        values, dtype = pd.Categorical(values, *column.categories), "category"
    elif dtype in ("str", "object"):
        values = [np.nan if value is None else value for value in values]
    is_text = dtype == "str" and any(isinstance(value, str) for value in values)
    # Versions of pandas differ on the dtype of text, so each is left to choose its own.
    return pd.Series(values, dtype=None if is_text else dtype, name=column.name, copy=True)


def from_pandas(value: object) -> object:
    """A table, a list, a text or None for one of pandas' objects. Any other is left as it is."""
    if not (pd := sys.modules.get("pandas")):
        return value
    if isinstance(value, (pd.Series, pd.DataFrame)):
        columns = [(value.name, value)] if value.ndim == 1 else value.items()
        levels = (value.index.get_level_values(n) for n in range(value.index.nlevels))
        index = [_column(level.name, level) for level in levels]
        return Table([_column(*pair) for pair in columns], index, value.ndim == 1)
    if isinstance(value, (pd.Index, pd.api.extensions.ExtensionArray)):
        return list(value)
    if isinstance(value, (pd.Interval, pd.Period)):
        return str(value)
    return None if value is pd.NA or value is pd.NaT else value


def _column(name: object, data: Any) -> Column:
    if isinstance(data.dtype, np.dtype) and data.dtype.kind in "biuf":
        return Column(name, data.to_numpy(), data.dtype.name)
    pairs = zip(data.tolist(), data.isna().tolist(), strict=True)
    values = [None if is_missing else item for item, is_missing in pairs]
    if (dtype := str(data.dtype)) == "category":
        return Column(name, values, dtype, [list(data.dtype.categories), data.dtype.ordered])
    return Column(name, values, dtype)
