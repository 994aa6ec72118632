"""Two operations on all the seats of a table at once, and a hint, for the hot loop.

Numba does not vectorise loops as short as a table. These are written on LLVM's portable vectors,
which become a few SIMD instructions on any processor.
"""

from collections.abc import Callable
from typing import Any

import numpy as np
from llvmlite import ir
from numba import config, extending, types
from numpy.typing import NDArray

from pokerphysics._support.types import Array

LANES = 10
_PARTS = ((0, 4), (4, 4), (8, 2))  # the first seat and the width of each vector
_INDEX = ir.IntType(32)


def _intrinsic(plain: Callable[..., Any]) -> Callable[[Any], Callable[..., Any]]:
    """An LLVM version of `plain`, which itself serves under NUMBA_DISABLE_JIT=1.

    Callers leave out the first argument, which is Numba's typing context.
    """
    return (lambda _: plain) if config.DISABLE_JIT else extending.intrinsic  # type: ignore[attr-defined]


def _all_between(stacks: Array, low: float, high: float) -> bool:
    return not np.any((stacks <= low) | (stacks >= high))


def _add_gains(stacks: Array, gains: NDArray[np.int8], start: int, blind: float) -> None:
    stacks += gains[start : start + LANES] * blind


@_intrinsic(_all_between)
def all_between(_: Any, stacks: Any, low: Any, high: Any) -> Any:
    """Whether every stack at a table is between `low` and `high`. Empty seats come last."""

    def generate(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
        stacks, low, high = arguments
        first = _first_item(context, builder, signature.args[0], stacks)
        head, middle, tail = (builder.load(_vector(builder, first, *p), align=8) for p in _PARTS)
        least = most = head
        for part in middle, _lanes(builder, tail, 0, 1, 0, 1):
            least = builder.select(builder.fcmp_ordered("<", part, least), part, least)
            most = builder.select(builder.fcmp_ordered(">", part, most), part, most)
        outside = builder.or_(
            builder.fcmp_ordered("<=", least, _repeated(builder, low, 4)),
            builder.fcmp_ordered(">=", most, _repeated(builder, high, 4)),
        )
        bits = builder.bitcast(outside, ir.IntType(4))
        return builder.icmp_unsigned("==", bits, bits.type(0))

    return types.boolean(stacks, types.float64, types.float64), generate


@_intrinsic(_add_gains)
def add_gains(_: Any, stacks: Any, gains: Any, start: Any, blind: Any) -> Any:
    """Add to each stack its gain in blinds, read from `start` on.

    It reads two bytes past the last gain, since four bytes load faster than two.
    """

    def generate(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
        stacks, gains, start, blind = arguments
        first_stack = _first_item(context, builder, signature.args[0], stacks)
        first_gain = builder.gep(_first_item(context, builder, signature.args[1], gains), [start])
        multiples = [builder.load(_vector(builder, first_gain, i, 4), align=1) for i, _ in _PARTS]
        for (offset, width), multiple in zip(_PARTS, multiples, strict=True):
            target = _vector(builder, first_stack, offset, width)
            old = builder.load(target, align=8)
            doubles = builder.sitofp(multiple, ir.VectorType(blind.type, 4))
            factors = _lanes(builder, doubles, *range(width)), _repeated(builder, blind, width)
            change = builder.fmul(*factors, flags=["contract"])  # exact, so fusing changes nothing
            builder.store(builder.fadd(old, change, flags=["contract"]), target, align=8)
        return context.get_dummy_value()

    return types.none(stacks, gains, types.int64, types.float64), generate


@_intrinsic(bool)
def likely(_: Any, condition: Any) -> Any:
    """The condition, with a hint to keep the registers for the branch where it holds."""

    def generate(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
        bit = ir.IntType(1)
        compare = ir.FunctionType(bit, [bit, bit])
        expect = builder.module.declare_intrinsic("llvm.expect", [bit], compare)
        return builder.call(expect, [*arguments, bit(1)])

    return types.boolean(types.boolean), generate


def _first_item(context: Any, builder: Any, array_type: Any, array: Any) -> Any:
    return context.make_array(array_type)(context, builder, array).data


def _vector(builder: Any, first: Any, offset: int, width: int) -> Any:
    """A pointer to `width` consecutive items."""
    vector_type = ir.VectorType(first.type.pointee, width)
    return builder.bitcast(builder.gep(first, [_INDEX(offset)]), vector_type.as_pointer())


def _lanes(builder: Any, vector: Any, *lanes: int) -> Any:
    """A vector of these lanes of another."""
    return builder.shuffle_vector(vector, vector, ir.VectorType(_INDEX, len(lanes))(lanes))


def _repeated(builder: Any, value: Any, width: int) -> Any:
    """A vector with `value` in every lane."""
    single = builder.insert_element(ir.VectorType(value.type, 1)(ir.Undefined), value, _INDEX(0))
    return _lanes(builder, single, *[0] * width)
