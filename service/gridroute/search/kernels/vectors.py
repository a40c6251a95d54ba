"""Instructions that Numba does not reach by itself. It would unroll a loop over so short a row, for one."""

from typing import Any

from llvmlite import ir
from numba import types
from numba.core.cgutils import get_or_insert_function, int32_t, voidptr_t
from numba.extending import intrinsic

COLUMNS = 16  # a row of landmarks is then half a cache line
_SHORTS, _REALS = ir.VectorType(ir.IntType(16), COLUMNS), ir.VectorType(ir.DoubleType(), 8)


def _row_at(context: Any, builder: Any, kind: Any, array: Any, row_kind: Any, number: Any) -> Any:
    """The address of a row in a contiguous array."""
    data = context.make_array(kind)(context, builder, array).data
    return builder.gep(builder.bitcast(data, row_kind.as_pointer()), [number])


def _apply(builder: Any, name: str, gives: Any, *values: Any) -> Any:
    kind = ir.FunctionType(gives, [value.type for value in values])
    return builder.call(get_or_insert_function(builder.module, kind, f"llvm.{name}"), values)


@intrinsic  # type: ignore[untyped-decorator]
def greatest_excess(_: Any, one: Any, row: Any, other: Any, other_row: Any) -> Any:
    """`max(0, max(one[row] - other[other_row]))`, for uint16 arrays with COLUMNS columns."""

    def generate(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
        rows = [
            builder.load(_row_at(context, builder, one, array, _SHORTS, number), align=2)
            for array, number in (arguments[:2], arguments[2:])
        ]
        excess = _apply(builder, f"usub.sat.v{COLUMNS}i16", _SHORTS, *rows)
        return _apply(builder, f"vector.reduce.umax.v{COLUMNS}i16", _SHORTS.element, excess)

    return types.uint16(one, types.int64, one, types.int64), generate


@intrinsic  # type: ignore[untyped-decorator]
def lesser_row(_: Any, costs: Any, row: Any, old_row: Any, cost: Any, prices: Any, price_row: Any) -> Any:
    """`costs[row] = minimum(costs[old_row], cost + prices[price_row])`, for rows of eight float64."""

    def generate(context: Any, builder: Any, signature: Any, arguments: Any) -> None:
        table, row, old_row, cost, price_table, price_row = arguments
        costs_alike = _REALS(None)
        for column in range(_REALS.count):
            costs_alike = builder.insert_element(costs_alike, cost, int32_t(column))
        added = builder.load(_row_at(context, builder, prices, price_table, _REALS, price_row), align=8)
        old = builder.load(_row_at(context, builder, costs, table, _REALS, old_row), align=8)
        new = builder.fadd(costs_alike, added)
        lesser = builder.select(builder.fcmp_ordered("<", new, old), new, old)
        builder.store(lesser, _row_at(context, builder, costs, table, _REALS, row), align=8)

    return types.void(costs, types.int64, types.int64, types.float64, prices, types.int64), generate


@intrinsic  # type: ignore[untyped-decorator]
def prefetch(_: Any, array: Any, position: Any) -> Any:
    """Ask for the memory of `array.flat[position]` early. It is only a hint, so any position is safe."""

    def generate(context: Any, builder: Any, signature: Any, arguments: Any) -> None:
        item = _row_at(
            context, builder, array, arguments[0], context.get_data_type(array.dtype), arguments[1]
        )
        to_read, to_keep, is_data = map(int32_t, (0, 3, 1))
        _apply(
            builder, "prefetch.p0", ir.VoidType(), builder.bitcast(item, voidptr_t), to_read, to_keep, is_data
        )

    return types.void(array, types.int64), generate
