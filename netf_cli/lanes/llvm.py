"""The types of lanes, and the pieces of LLVM code that their operations share."""

from collections.abc import Sequence
from typing import Any

from llvmlite import ir
from numba import extending, types
from numba.core.cgutils import get_or_insert_function

intrinsic: Any = extending.intrinsic  # Its own annotation counts the typing context as an argument.

INDEX = ir.IntType(32)


class LanesType(types.Type):
    def __init__(self, width: int) -> None:
        super().__init__(name=f"Lanes{width}")
        self.width = width


@extending.register_model(LanesType)
class _LanesModel(extending.models.PrimitiveModel):
    def __init__(self, manager: Any, numba_type: Any) -> None:
        super().__init__(manager, numba_type, ir.VectorType(ir.DoubleType(), numba_type.width))


def address(context: Any, builder: Any, signature: Any, args: Any, vector: Any) -> Any:
    """Of the flat position, which is the second argument, in the array that is the first."""
    array = context.make_array(signature.args[0])(context, builder, args[0])
    index = context.cast(builder, args[1], signature.args[1], types.intp)
    return builder.bitcast(builder.gep(array.data, [index]), vector.as_pointer())


def shuffled(builder: Any, vector: Any, order: Sequence[int], beyond: Any = None) -> Any:
    """Numbers in `order` past the vector's lanes count on into those of `beyond`."""
    mask = ir.Constant(ir.VectorType(INDEX, len(order)), list(order))
    return builder.shuffle_vector(vector, beyond or vector, mask)


def call(builder: Any, name: str, result: Any, *args: Any) -> Any:
    prototype = ir.FunctionType(result, [arg.type for arg in args])
    return builder.call(get_or_insert_function(builder.module, prototype, name), args)


def fused(builder: Any, left: Any, right: Any, summed: Any) -> Any:
    return call(builder, f"llvm.fmuladd.v{left.type.count}f64", left.type, left, right, summed)
