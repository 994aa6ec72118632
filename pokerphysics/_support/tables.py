"""A result as a table in Jupyter, a pandas frame or an xarray dataset.

A result inherits `Tabular` and says in `_table` what its rows are. One with a grid adds a
`to_xarray` that returns ``self._table().dataset(...)``.
"""

import dataclasses
import importlib
import re
from collections.abc import Iterator, Mapping
from html import escape
from types import ModuleType
from typing import TYPE_CHECKING, Any, NamedTuple, TypeAlias

import numpy as np
from numpy.typing import ArrayLike

from pokerphysics._support.stored import Stored

if TYPE_CHECKING:
    import pandas as pd
    import xarray as xr

_Attribute: TypeAlias = int | float | str
_WHOLE_ROWS = 30  # a longer table shows only its two ends
_END_ROWS = 8
_NETCDF_INTEGERS = 2**31  # the classic format has no wider ones, and a seed may need 128 bits
# Where a cell may start, in a CSV file opened with any separator, before the sign of a formula.
# A number, alone or in a list or with its error, is no formula.
_FORMULA = re.compile(r'(?:^|(?<=[;\t\r\n]))(?=[ "]*[=+@-])(?!-[\d.]+(?:e[-+]\d+)?(?:\Z|, | ± ))')


def spreadsheet_text(value: Any) -> Any:
    """Text with a ' before whatever a spreadsheet would run as a formula; other values as given."""
    return _FORMULA.sub("'", value) if isinstance(value, str) else value


class Column(NamedTuple):
    """Values and their unit. A grid names its dimensions; a table's own columns need not."""

    values: ArrayLike
    units: str = ""
    dims: tuple[str, ...] = ()


class ResultTable:
    """Columns of one length, the first of which labels the rows, and what they were made from.

    A parameter that is None is left out, and a dataclass, such as a tournament, gives its fields.
    """

    def __init__(self, columns: Mapping[str, Column], /, **parameters: object) -> None:
        self.columns = dict(columns)
        self.index = next(iter(columns))
        self.parameters = dict(_attributes(parameters))

    @classmethod
    def of(cls, result: object, columns: Mapping[str, Column], *attributes: str) -> "ResultTable":
        """The table whose parameters are these `attributes` of the `result`."""
        return cls(columns, **{name: getattr(result, name) for name in attributes})

    def frame(self) -> "pd.DataFrame":
        """The rows, with the parameters in ``attrs`` and the units in ``attrs["units"]``."""
        columns = {spreadsheet_text(name): column for name, column in self.columns.items()}
        data = {name: np.array(column.values) for name, column in columns.items()}
        for name in [name for name, values in data.items() if values.dtype.kind in "UO"]:
            kind = object if data[name].dtype.kind == "O" else str
            data[name] = np.array(list(map(spreadsheet_text, data[name])), dtype=kind)
        frame: pd.DataFrame = _library("pandas").DataFrame(data).set_index(next(iter(data)))
        units = {name: column.units for name, column in columns.items() if column.units}
        frame.attrs.update(self.parameters, units=units)
        return frame

    def dataset(self, grids: Mapping[str, Column] | None = None) -> "xr.Dataset":
        """The columns along the first, and `grids`. One named as its dimension is a coordinate."""
        variables = {
            name: (dims or (self.index,), np.array(values), {"units": units} if units else {})
            for name, (values, units, dims) in {**self.columns, **(grids or {})}.items()
        }
        dataset: xr.Dataset = _library("xarray").Dataset(variables, attrs=self.parameters)
        return dataset

    def html(self, caption: str) -> str:
        """The rows, or the first and last of many, with all text escaped."""
        values = [np.asarray(column.values) for column in self.columns.values()]
        count = len(values[0])
        if count <= _WHOLE_ROWS:
            shown: list[int | None] = [*range(count)]
        else:
            shown = [*range(_END_ROWS), None, *range(count - _END_ROWS, count)]
            caption += f", {count:,} rows"
        head = "".join(
            f"<th>{_text(name)}<br/><small>{_text(column.units)}</small></th>"
            for name, column in self.columns.items()
        )
        body = "".join(
            "<tr>"
            + "".join(f"<td>{'…' if row is None else _text(each[row])}</td>" for each in values)
            + "</tr>\n"
            for row in shown
        )
        # The classes keep MathJax from reading the text between two dollar signs as a formula.
        return (
            f'<table class="tex2jax_ignore mathjax_ignore"><caption>{_text(caption)}</caption>\n'
            f"<thead><tr>{head}</tr></thead>\n<tbody>\n{body}</tbody></table>"
        )


class Tabular(Stored):
    """A result with rows."""

    def _table(self) -> ResultTable:
        raise NotImplementedError

    def to_frame(self) -> "pd.DataFrame":
        """The rows as a pandas DataFrame. It needs the extra `frames`.

        The frame's ``attrs`` hold the parameters, and ``attrs["units"]`` the unit of each column.
        Text that a spreadsheet would run as a formula, such as a name "=1+1", has a leading ``'``.
        """
        return self._table().frame()

    def _repr_html_(self) -> str:
        return self._table().html(repr(self))


def _library(name: str) -> ModuleType:
    try:
        return importlib.import_module(name)
    except ImportError as error:
        raise ImportError(f"this needs {name}: pip install 'pokerphysics[frames]'") from error


def _attributes(parameters: Mapping[str, Any]) -> Iterator[tuple[str, _Attribute]]:
    """The parameters as numbers and text, which netCDF, Parquet and JSON all store."""
    for name, value in parameters.items():
        if dataclasses.is_dataclass(value):
            fields = [f.name for f in dataclasses.fields(value) if f.repr and f.name[0] != "_"]
            yield from _attributes({f"{name}_{each}": getattr(value, each) for each in fields})
        elif isinstance(value, np.ndarray | np.generic):
            yield from _attributes({name: value.tolist()})
        elif isinstance(value, int):
            yield name, int(value) if abs(value) < _NETCDF_INTEGERS else str(value)
        elif value is not None:
            yield name, value if isinstance(value, float) else str(value)


def _text(value: object) -> str:
    if isinstance(value, float | np.floating):
        return f"{value:,.0f}" if 1e5 <= abs(float(value)) < 1e15 else f"{value:,.6g}"
    return "" if value is None else escape(str(value))
