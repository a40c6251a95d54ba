"""A row of 16-bit numbers in a few instructions. Numba would unroll so short a loop, and not vectorise it."""

from typing import Any

from llvmlite import ir
from numba import types
from numba.core.cgutils import get_or_insert_function
from numba.extending import intrinsic

COLUMNS = 16  # a row is then half a cache line
_ROW = ir.VectorType(ir.IntType(16), COLUMNS)


@intrinsic  # type: ignore[untyped-decorator]
def greatest_excess(_: Any, one: Any, row: Any, other: Any, other_row: Any) -> Any:
    """`max(0, max(one[row] - other[other_row]))`, for contiguous uint16 arrays with COLUMNS columns."""

    def generate(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
        def load(array: Any, number: Any) -> Any:
            data = context.make_array(one)(context, builder, array).data
            return builder.load(builder.gep(builder.bitcast(data, _ROW.as_pointer()), [number]), align=2)

        def apply(name: str, gives: Any, *rows: Any) -> Any:
            kind = ir.FunctionType(gives, [_ROW] * len(rows))
            return builder.call(
                get_or_insert_function(builder.module, kind, f"llvm.{name}.v{COLUMNS}i16"), rows
            )

        excess = apply("usub.sat", _ROW, load(*arguments[:2]), load(*arguments[2:]))
        return apply("vector.reduce.umax", _ROW.element, excess)

    return types.uint16(one, types.int64, one, types.int64), generate
