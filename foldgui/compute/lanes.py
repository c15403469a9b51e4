"""The loops of the neighbour search that work on 32 values at a time.

By itself numba keeps no tile of sums in registers, and takes bytes only eight at a time. So these are written
in LLVM's own vector types, which suit any processor. Importing this module imports numba.
"""

from collections.abc import Callable
from typing import Any

import numpy as np
from llvmlite import ir
from numba import extending, types
from numba.core import cgutils, registry

from foldgui.compute.jit import compiled

LANES = 32
AVX512 = "+avx512f" in registry.cpu_target.target_context.codegen().magic_tuple()[2]
GROUP = 12 if AVX512 else 3  # queries that share each load of the rows: as many as the registers hold sums for
_VECTOR, _WHOLES, _SHORTS = (ir.VectorType(kind, LANES) for kind in (ir.FloatType(), ir.IntType(32), ir.IntType(16)))


class Lanes(types.Type):
    """So many float32 side by side."""


_LANES = Lanes("Lanes")
_TILE = types.UniTuple(_LANES, GROUP)
extending.register_model(Lanes)(lambda manager, kind: extending.models.PrimitiveModel(manager, kind, _VECTOR))


def _address(context: Any, builder: Any, kind: Any, array: Any, start: Any) -> Any:
    return builder.gep(context.make_array(kind)(context, builder, array).data, [start])


def _vector_at(builder: Any, address: Any, element: Any) -> Any:
    return builder.load(builder.bitcast(address, ir.VectorType(element, LANES).as_pointer()), align=1)


def _everywhere(builder: Any, value: Any) -> Any:
    first = builder.insert_element(_VECTOR(None), value, ir.IntType(32)(0))
    return builder.shuffle_vector(first, first, _WHOLES(None))


@extending.intrinsic
def _load(_: Any, array: Any, start: Any) -> Any:
    """From a contiguous vector of float32 or int32."""

    def build(context: Any, builder: Any, signature: Any, given: Any) -> Any:
        loaded = _vector_at(builder, _address(context, builder, array, *given), context.get_value_type(array.dtype))
        return loaded if loaded.type == _VECTOR else builder.sitofp(loaded, _VECTOR)

    return _LANES(array, types.intp), build


@extending.intrinsic
def _zeros(_: Any) -> Any:
    return _TILE(), lambda context, builder, signature, given: context.get_constant_null(_TILE)


def _tile_step(step: Callable[[Any, Any, Any, Any], Any]) -> Any:
    """From `step(builder, total, a, b)`, the same for a tile of totals, 32 rows' values and a group of queries'."""

    def typed(_: Any, tile: Any, rows: Any, queries: Any) -> Any:
        def build(context: Any, builder: Any, signature: Any, given: Any) -> Any:
            totals = []
            for place, total in enumerate(cgutils.unpack_tuple(builder, given[0])):
                value = builder.load(_address(context, builder, queries, given[2], cgutils.intp_t(place)))
                totals.append(step(builder, total, given[1], _everywhere(builder, value)))
            return cgutils.pack_array(builder, totals)

        return _TILE(tile, rows, queries), build

    return extending.intrinsic(typed)


def _multiply_add(builder: Any, total: Any, a: Any, b: Any) -> Any:
    return builder.fadd(total, builder.fmul(a, b, flags=["contract"]), flags=["contract"])


_plus_product = _tile_step(_multiply_add)


@_tile_step
def _plus_least(builder: Any, total: Any, a: Any, b: Any) -> Any:
    return builder.fadd(total, builder.select(builder.fcmp_ordered("<", a, b), a, b))


@_tile_step
def _widest(builder: Any, so_far: Any, a: Any, b: Any) -> Any:
    """The greater of `so_far` and |a - b|."""
    unsigned = builder.and_(builder.bitcast(builder.fsub(a, b), _WHOLES), _WHOLES([2**31 - 1] * LANES))
    gap = builder.bitcast(unsigned, _VECTOR)
    return builder.select(builder.fcmp_ordered(">", gap, so_far), gap, so_far)


@extending.intrinsic
def _within(_: Any, terms: Any, factor: Any, products: Any, limit: Any) -> Any:
    """A bit for each lane in which `terms + factor * products` is at most `limit`, and not NaN."""

    def build(context: Any, builder: Any, signature: Any, given: Any) -> Any:
        bounds = _multiply_add(builder, given[0], _everywhere(builder, given[1]), given[2])
        return builder.bitcast(builder.fcmp_ordered("<=", bounds, _everywhere(builder, given[3])), ir.IntType(LANES))

    return types.uint32(terms, types.float32, products, types.float32), build


@extending.intrinsic
def _squared_runs(_: Any, a: Any, b: Any, runs: Any) -> Any:
    """The squared distance in the first `runs` × 32 bytes of two contiguous rows."""

    def build(context: Any, builder: Any, signature: Any, given: Any) -> Any:
        half = ir.VectorType(ir.IntType(32), LANES // 2)
        total = cgutils.alloca_once_value(builder, half(None))
        with cgutils.for_range(builder, given[2]) as loop:
            start = builder.mul(loop.index, loop.index.type(LANES))
            one, other = (
                builder.zext(_vector_at(builder, _address(context, builder, *side, start), ir.IntType(8)), _SHORTS)
                for side in zip((a, b), given)
            )
            gaps = builder.sext(builder.sub(one, other), _WHOLES)
            squares = builder.mul(gaps, gaps)
            # Neighbouring squares are added first, which is one instruction with the multiplication.
            pairs = (builder.shuffle_vector(squares, squares, half(list(range(odd, LANES, 2)))) for odd in (0, 1))
            builder.store(builder.add(builder.load(total), builder.add(*pairs)), total)
        kind = ir.FunctionType(half.element, [half])
        summed = cgutils.get_or_insert_function(builder.module, kind, f"llvm.vector.reduce.add.v{half.count}i32")
        return builder.call(summed, [builder.load(total)])

    return types.int32(a, b, types.intp), build


@extending.intrinsic
def _prefetch(_: Any, row: Any, place: Any) -> Any:
    def build(context: Any, builder: Any, signature: Any, given: Any) -> Any:
        whole = ir.IntType(32)
        kind = ir.FunctionType(ir.VoidType(), [cgutils.voidptr_t, whole, whole, whole])
        address = builder.bitcast(_address(context, builder, row, *given), cgutils.voidptr_t)
        builder.call(
            cgutils.get_or_insert_function(builder.module, kind, "llvm.prefetch.p0"),
            [address, whole(0), whole(2), whole(1)],
        )

    return types.void(row, types.intp), build


@compiled
def squared_bytes(a: np.ndarray, b: np.ndarray) -> float:
    """The squared distance between two contiguous rows of fewer than 2¹⁵ bytes."""
    total = np.int64(_squared_runs(a, b, len(a) // LANES))
    for c in range(len(a) // LANES * LANES, len(a)):
        total += (np.int32(a[np.uint64(c)]) - np.int32(b[np.uint64(c)])) ** 2
    return np.float64(total)


@compiled
def prefetch(row: np.ndarray) -> None:
    """Have the start of a row brought from memory while other work goes on."""
    for place in range(0, min(len(row), 1024 // row.itemsize), 64 // row.itemsize):
        _prefetch(row, place)


@compiled
def pass_by_products(products: np.ndarray, terms: np.ndarray, limits: np.ndarray, out: np.ndarray) -> None:
    """Bit j of `out[i, run]` is set if `terms - 2 * products[i]` is within `limits[i]` at that place of the run."""
    for i in range(len(out)):
        for run in range(out.shape[1]):
            out[i, run] = _within(_load(terms, run * LANES), -2, _load(products[i], run * LANES), limits[i])


@compiled
def pass_by_columns(
    groups: np.ndarray, runs: np.ndarray, norm: float, terms: np.ndarray, limits: np.ndarray, out: np.ndarray
) -> None:
    """The same with no product stored, from `groups` (groups, columns, GROUP) and `runs` (runs, columns, LANES).

    Under norm 1 the product is Σ min(a, b), as |a - b| = a + b - 2 min(a, b). Under norm ∞ it is minus half
    the widest gap.
    """
    for run in range(len(runs)):
        for group in range(len(groups)):
            tile = _zeros()
            for column in range(runs.shape[1]):
                rows, queries = _load(runs[run, column], 0), groups[group, column]
                if norm == 2:
                    tile = _plus_product(tile, rows, queries)
                elif norm == 1:
                    tile = _plus_least(tile, rows, queries)
                else:
                    tile = _widest(tile, rows, queries)
            own = _load(terms, run * LANES)
            for place in range(GROUP):
                i = group * GROUP + place
                if i < len(out):
                    out[i, run] = _within(own, 1 if norm == np.inf else -2, tile[place], limits[i])
