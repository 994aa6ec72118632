"""A `Row` holds a number for each seat of a table, in the processor's vector registers.

Numba does not vectorise loops as short as a table. So these operations are compiled to LLVM's
portable vectors, which become a few SIMD instructions on any processor. Rows also take ``+ - * /``.
The functions' own bodies say what they do, and serve under NUMBA_DISABLE_JIT=1.
"""

import operator
from collections.abc import Callable
from functools import partial
from typing import Any, TypeAlias, TypeVar

import numpy as np
from llvmlite import ir
from numba import extending, types
from numpy.typing import NDArray

from pokerphysics._support.types import Array

LANES = 10
Row: TypeAlias = Array
Seats: TypeAlias = int
"""A set of seats, as the bits of an integer."""

_Function = TypeVar("_Function", bound=Callable[..., Any])
_PARTS = range(8), range(8, LANES)  # the seats in each of a row's two vectors
_INDEX, _WORD, _DOUBLE = ir.IntType(32), ir.IntType(64), ir.DoubleType()
_VECTORS = ir.LiteralStructType([ir.VectorType(_DOUBLE, len(part)) for part in _PARTS])


class _Row(types.Type):
    """Numba's type for a row."""


_ROW = _Row("Row")
extending.register_model(_Row)(partial(extending.models.PrimitiveModel, be_type=_VECTORS))


def _compiled(result: Any, *kinds: Any, by: Callable[..., Any]) -> Callable[[_Function], _Function]:
    """Compile calls with arguments of these `kinds` to what ``by(builder, *arguments)`` builds.

    It gets an array as the address of its first item, and a row or a float as two vectors.
    """

    def typed(*given: Any) -> Any:
        return result if all(map(isinstance, given, kinds)) else None

    def lower(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
        value = by(builder, *map(partial(_unpack, context, builder), signature.args, arguments))
        if result is not _ROW:
            return value
        head, tail = value
        return builder.insert_value(builder.insert_value(_VECTORS(None), head, 0), tail, 1)

    def register(function: _Function) -> _Function:
        typers = lambda a: typed(a), lambda a, b: typed(a, b), lambda a, b, c: typed(a, b, c)
        extending.type_callable(function)(lambda _: typers[len(kinds) - 1])
        extending.lower_builtin(function, *kinds)(lower)
        return function

    return register


def _unpack(context: Any, builder: Any, kind: Any, value: Any) -> Any:
    if kind == _ROW:
        return [builder.extract_value(value, index) for index in (0, 1)]
    if isinstance(kind, types.Array):
        return context.make_array(kind)(context, builder, value).data
    if isinstance(kind, types.Float):
        single = builder.insert_element(_VECTORS.elements[1](None), value, _INDEX(0))
        return [_lanes(builder, [0] * len(part), single) for part in _PARTS]
    return context.cast(builder, value, kind, types.int64)


def _lanes(builder: Any, lanes: Any, vector: Any, more: Any = None) -> Any:
    """A vector of these lanes of another, which `more` may continue."""
    mask = ir.VectorType(_INDEX, len(lanes))(list(lanes))
    return builder.shuffle_vector(vector, more or vector, mask)


def _address(builder: Any, first: Any, offset: Any, count: int) -> Any:
    vector = ir.VectorType(first.type.pointee, count)
    return builder.bitcast(builder.gep(first, [offset]), vector.as_pointer())


def _load(builder: Any, first: Any, start: Any = None) -> Any:
    item = first.type.pointee
    for part in _PARTS:
        count = max(len(part), 4 if item == ir.IntType(8) else 0)  # 4 bytes load faster than 2
        address = _address(builder, first, builder.add(start or _WORD(0), _WORD(part.start)), count)
        vector = builder.load(address, align=1)
        if item != _DOUBLE:
            vector = builder.sitofp(vector, ir.VectorType(_DOUBLE, count))
        yield _lanes(builder, range(len(part)), vector)


def _store(builder: Any, first: Any, row: Any) -> None:
    for part, vector in zip(_PARTS, row, strict=True):
        address = _address(builder, first, _WORD(part.start), len(part))
        exact = first.type.pointee == _DOUBLE
        builder.store(vector if exact else builder.fptosi(vector, address.type.pointee), address, 1)


def _arithmetic(name: str, builder: Any, row: Any, other: Any) -> Any:
    # We multiply only whole numbers, so fusing that with an addition changes no result.
    return map(partial(getattr(builder, name), flags=["contract"]), row, other)


def _prefer(sign: str, builder: Any, row: Any, other: Any) -> Any:
    return map(lambda a, b: builder.select(builder.fcmp_ordered(sign, b, a), b, a), row, other)


def _compare(sign: str, builder: Any, row: Any, other: Any) -> Any:
    flags = map(partial(builder.fcmp_ordered, sign), row, other)
    head, tail = (builder.zext(builder.bitcast(f, ir.IntType(f.type.count)), _WORD) for f in flags)
    return builder.or_(head, builder.shl(tail, _WORD(_PARTS[1].start)))


def _choose(builder: Any, seats: Any, row: Any, other: Any = (None, None)) -> Any:
    for part, ours, theirs in zip(_PARTS, row, other, strict=True):
        bits = builder.trunc(builder.lshr(seats, _WORD(part.start)), ir.IntType(len(part)))
        flags = builder.bitcast(bits, ir.VectorType(ir.IntType(1), len(part)))
        yield builder.select(flags, ours, theirs or ours.type(None))


def _shift(step: int, builder: Any, row: Any, seat: Any, new: Any) -> Any:
    """Move the values from `seat` on by a `step` of ±1, and fill the gap with `new`."""
    tail = _lanes(builder, [0, 1] + [2] * 6, row[1], new[1])
    moved = [_lanes(builder, [max(i - step, 0) for i in part], row[0], tail) for part in _PARTS]
    if step > 0:
        moved = list(_choose(builder, builder.shl(_WORD(1), seat), new, moved))
    return _choose(builder, builder.shl(_WORD(-1), seat), moved, row)


def _fold(combine: Any, builder: Any, row: Any) -> Any:
    pairs = [_lanes(builder, [i, i + 1], v) for v in row for i in range(0, v.type.count, 2)]
    while len(pairs) > 1:
        pairs = [*pairs[2:], *combine(builder, pairs[:1], pairs[1:2])]
    (both,) = combine(builder, pairs, [_lanes(builder, [1, 0], pairs[0])])
    return builder.extract_element(both, _INDEX(0))


def _expect_zero(builder: Any, value: Any) -> Any:
    signature = ir.FunctionType(_WORD, [_WORD, _WORD])
    expect = builder.module.declare_intrinsic("llvm.expect", [_WORD], signature)
    return builder.call(expect, [value, _WORD(0)])


def _highest_bit(builder: Any, seats: Any) -> Any:
    return builder.sub(_WORD(63), builder.ctlz(seats, ir.IntType(1)(1)))


for _name in ("add", "sub", "mul", "truediv"):
    _by = partial(_arithmetic, "f" + _name[-3:])
    _compiled(_ROW, _Row, _Row, by=_by)(getattr(operator, _name))
    _compiled(_ROW, _Row, types.Float, by=_by)(getattr(operator, _name))


@_compiled(_ROW, types.Array, types.Integer, by=_load)
@_compiled(_ROW, types.Array, by=_load)
def load(values: NDArray[Any], start: int | np.uint32 = 0) -> Row:
    """The row of floats or integers from `start` on. Of bytes, it reads two more."""
    return values[start : start + LANES].astype(float)


@_compiled(types.none, types.Array, _Row, by=_store)
def store(values: NDArray[Any], row: Row) -> None:
    """Write a row to an array."""
    values[:] = row


@_compiled(_ROW, types.Float, by=lambda _, row: row)
def repeated(value: float) -> Row:
    """The same value at every seat."""
    return np.full(LANES, value)


@_compiled(_ROW, _Row, types.Float, by=partial(_prefer, "<"))
def capped(row: Row, limit: float) -> Row:
    """The row with no value above `limit`."""
    return np.minimum(row, limit)


@_compiled(_ROW, _Row, _Row, by=partial(_prefer, ">"))
def greater(row: Row, other: Row) -> Row:
    """The larger value at each seat. A NaN in `other` is passed over."""
    return np.where(other > row, other, row)


@_compiled(_ROW, types.Integer, _Row, by=_choose)
def only(seats: Seats, row: Row) -> Row:
    """The row at these seats, and zero at the others."""
    return np.where(int(seats) >> np.arange(LANES) & 1, row, 0.0)


@_compiled(_ROW, _Row, types.Integer, types.Float, by=partial(_shift, 1))
def inserted(row: Row, seat: int, value: float) -> Row:
    """The row with `value` put in before `seat`, and without its last."""
    return np.insert(row, seat, value)[:LANES]


@_compiled(_ROW, _Row, types.Integer, types.Float, by=partial(_shift, -1))
def removed(row: Row, seat: int, last: float) -> Row:
    """The row without `seat`, and with a new `last`."""
    return np.append(np.delete(row, seat), last)


@_compiled(types.int64, _Row, types.Float, by=partial(_compare, "<="))
def seats_at_most(row: Row, limit: float) -> Seats:
    """The seats whose value is `limit` or less."""
    return int((row <= limit) @ 2 ** np.arange(LANES))


@_compiled(types.int64, _Row, types.Float, by=partial(_compare, ">="))
def seats_at_least(row: Row, limit: float) -> Seats:
    """The seats whose value is `limit` or more."""
    return int((row >= limit) @ 2 ** np.arange(LANES))


@_compiled(types.int64, types.Integer, by=_highest_bit)
def last_of(seats: Seats) -> int:
    """The last of one or more seats."""
    return seats.bit_length() - 1


@_compiled(types.float64, _Row, by=partial(_fold, partial(_prefer, ">")))
def largest(row: Row) -> float:
    """The maximum of a row with no NaN."""
    return float(row.max())


@_compiled(types.float64, _Row, by=partial(_fold, partial(_arithmetic, "fadd")))
def total(row: Row) -> float:
    """The sum of a row."""
    return float(row.sum())


@_compiled(types.int64, types.Type, by=_expect_zero)
def seldom(condition: Any) -> Any:
    """The condition, with a hint to lay out the code for when it is false."""
    return condition
