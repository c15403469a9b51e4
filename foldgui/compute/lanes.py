"""Which rows pass the screen, 32 rows at a time.

numba will not keep a tile of sums in registers by itself, so `Lanes` is LLVM's own vector type, which
suits any processor. Importing this module imports numba.
"""

from typing import Any

import numpy as np

from foldgui.compute.jit import compiled, load_numba

load_numba()

from llvmlite import ir  # noqa: E402
from numba import extending, types  # noqa: E402

LANES = 32
_VECTOR = ir.VectorType(ir.FloatType(), LANES)


class Lanes(types.Type):
    """So many float32 side by side."""


_LANES = Lanes("Lanes")
extending.register_model(Lanes)(lambda manager, kind: extending.models.PrimitiveModel(manager, kind, _VECTOR))


@extending.intrinsic
def _load(_: Any, array: Any, start: Any) -> Any:
    """From a contiguous vector of float32 or int32."""

    def build(context: Any, builder: Any, signature: Any, given: Any) -> Any:
        first = builder.gep(context.make_array(array)(context, builder, given[0]).data, [given[1]])
        kind = ir.VectorType(context.get_value_type(array.dtype), LANES)
        loaded = builder.load(builder.bitcast(first, kind.as_pointer()), align=4)
        return loaded if kind == _VECTOR else builder.sitofp(loaded, _VECTOR)

    return _LANES(array, types.intp), build


@extending.intrinsic
def _all(_: Any, value: Any) -> Any:
    """One value in every lane."""

    def build(context: Any, builder: Any, signature: Any, given: Any) -> Any:
        first = builder.insert_element(_VECTOR(None), given[0], ir.IntType(32)(0))
        return builder.shuffle_vector(first, first, ir.VectorType(ir.IntType(32), LANES)(None))

    return _LANES(types.float32), build


@extending.intrinsic
def _plus_product(_: Any, total: Any, a: Any, b: Any) -> Any:
    def build(context: Any, builder: Any, signature: Any, given: Any) -> Any:
        return builder.fadd(given[0], builder.fmul(given[1], given[2], flags=["contract"]), flags=["contract"])

    return _LANES(total, a, b), build


@extending.intrinsic
def _plus_least(_: Any, total: Any, a: Any, b: Any) -> Any:
    def build(context: Any, builder: Any, signature: Any, given: Any) -> Any:
        return builder.fadd(given[0], builder.select(builder.fcmp_ordered("<", *given[1:]), *given[1:]))

    return _LANES(total, a, b), build


@extending.intrinsic
def _widest(_: Any, so_far: Any, a: Any, b: Any) -> Any:
    """The greater of `so_far` and |a - b|."""

    def build(context: Any, builder: Any, signature: Any, given: Any) -> Any:
        bits = ir.VectorType(ir.IntType(32), LANES)
        unsigned = builder.and_(builder.bitcast(builder.fsub(*given[1:]), bits), bits([2**31 - 1] * LANES))
        gap = builder.bitcast(unsigned, _VECTOR)
        return builder.select(builder.fcmp_ordered(">", gap, given[0]), gap, given[0])

    return _LANES(so_far, a, b), build


@extending.intrinsic
def _at_most(_: Any, a: Any, b: Any) -> Any:
    """A bit for each lane; 0 where either side is NaN."""

    def build(context: Any, builder: Any, signature: Any, given: Any) -> Any:
        return builder.bitcast(builder.fcmp_ordered("<=", *given), ir.IntType(LANES))

    return types.uint32(a, b), build


@compiled
def pass_by_products(products: np.ndarray, terms: np.ndarray, limits: np.ndarray, out: np.ndarray) -> None:
    """Bit j of `out[i, run]` is set if `terms - 2 * products[i]` is within `limits[i]` at that place of the run."""
    for i in range(len(out)):
        for run in range(out.shape[1]):
            bound = _plus_product(_load(terms, run * LANES), _load(products[i], run * LANES), _all(-2))
            out[i, run] = _at_most(bound, _all(limits[i]))


@compiled
def pass_by_columns(
    queries: np.ndarray, runs: np.ndarray, norm: float, terms: np.ndarray, limits: np.ndarray, out: np.ndarray
) -> None:
    """The same from `runs`, of shape (runs, columns, LANES), with no product stored.

    Under norm 1 the product is Σ min(a, b), as |a - b| = a + b - 2 min(a, b). Under norm ∞ it is minus half
    the widest gap. Three queries share each load of the rows.
    """
    factor = _all(1 if norm == np.inf else -2)
    for run in range(len(runs)):
        for i in range(0, len(queries), 3):
            j, k = min(i + 1, len(queries) - 1), min(i + 2, len(queries) - 1)
            a = b = c = _all(0)
            for column in range(queries.shape[1]):
                rows = _load(runs[run, column], 0)
                u, v, w = _all(queries[i, column]), _all(queries[j, column]), _all(queries[k, column])
                if norm == 2:
                    a, b, c = _plus_product(a, rows, u), _plus_product(b, rows, v), _plus_product(c, rows, w)
                elif norm == 1:
                    a, b, c = _plus_least(a, rows, u), _plus_least(b, rows, v), _plus_least(c, rows, w)
                else:
                    a, b, c = _widest(a, rows, u), _widest(b, rows, v), _widest(c, rows, w)
            own = _load(terms, run * LANES)
            out[i, run] = _at_most(_plus_product(own, a, factor), _all(limits[i]))
            out[j, run] = _at_most(_plus_product(own, b, factor), _all(limits[j]))
            out[k, run] = _at_most(_plus_product(own, c, factor), _all(limits[k]))
