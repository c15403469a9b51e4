"""The loops of the neighbour search that work on 32 values at a time.

By itself numba keeps no tile of sums in registers, and takes bytes only eight at a time. So these are written
in LLVM's own vector types, which suit any processor. Importing this module imports numba.

A run is `LANES` rows, and a group is a few queries. A tile holds one sum for each query of a group and each
row of a run.

An intrinsic is called with the types of its arguments, while its caller compiles. It returns a signature,
and a function `build` that is given the arguments' values and writes the instructions.
"""

from collections.abc import Callable
from typing import Any

import numpy as np
from llvmlite import ir
from numba import extending, types
from numba.core import cgutils, registry

from foldgui.compute.jit import compiled

LANES = 32  # so that a verdict on each fills a uint32
CACHE_LINE = 64  # bytes
PREFETCHED = 1024  # bytes at the start of a row

_, _, _FEATURES = registry.cpu_target.target_context.codegen().magic_tuple()
AVX512 = "+avx512f" in _FEATURES

_INT32 = ir.IntType(32)
_FLOATS = ir.VectorType(ir.FloatType(), LANES)
_INT32S = ir.VectorType(_INT32, LANES)
_INT16S = ir.VectorType(ir.IntType(16), LANES)


def group_size() -> int:
    """Queries that share each load of a run: as many as the registers hold sums for.

    A query's sums take 2 of AVX-512's 32 registers, or 4 of AVX2's 16. The rest hold the operands.
    """
    return 12 if AVX512 else 3


class Lanes(types.Type):
    """numba's type for `LANES` float32 side by side."""


_LANES = Lanes("Lanes")


@extending.register_model(Lanes)
def _lanes_model(manager: Any, numba_type: Any) -> Any:
    return extending.models.PrimitiveModel(manager, numba_type, _FLOATS)


def _address(context: Any, builder: Any, array_type: Any, array: Any, index: Any) -> Any:
    """Of `array[index]`, for a contiguous vector."""
    return builder.gep(context.make_array(array_type)(context, builder, array).data, [index])


def _vector_at(builder: Any, address: Any, element_type: Any) -> Any:
    return builder.load(builder.bitcast(address, ir.VectorType(element_type, LANES).as_pointer()), align=1)


def _broadcast(builder: Any, value: Any) -> Any:
    """One float32 in every lane."""
    first = builder.insert_element(_FLOATS(None), value, _INT32(0))
    return builder.shuffle_vector(first, first, _INT32S(None))


def _multiply_add(builder: Any, total: Any, a: Any, b: Any) -> Any:
    """total + a·b, fused where the processor can."""
    return builder.fadd(total, builder.fmul(a, b, flags=["contract"]), flags=["contract"])


@extending.intrinsic
def _load(_: Any, array_type: Any, start_type: Any) -> Any:
    """`array[start : start + LANES]` as float32, from a contiguous vector of float32 or int32."""

    def build(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
        array, start = arguments
        address = _address(context, builder, array_type, array, start)
        loaded = _vector_at(builder, address, context.get_value_type(array_type.dtype))
        return loaded if loaded.type == _FLOATS else builder.sitofp(loaded, _FLOATS)

    return _LANES(array_type, types.intp), build


@extending.intrinsic
def _zero_tile(_: Any, members_type: Any) -> Any:
    """A tile of zeros, for as many queries as the tuple `members` is long."""
    tile_type = types.UniTuple(_LANES, len(members_type))

    def build(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
        return context.get_constant_null(tile_type)

    return tile_type(members_type), build


def _tile_step(step: Callable[[Any, Any, Any, Any], Any]) -> Any:
    """From `step(builder, total, a, b)`, an intrinsic that takes a whole tile through one column.

    Its arguments are the tile, the run's lanes in that column, and the group's values (group,) in it.
    """

    def typed(_: Any, tile_type: Any, rows_type: Any, queries_type: Any) -> Any:
        def build(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
            tile, rows, queries = arguments
            totals = []
            for member, total in enumerate(cgutils.unpack_tuple(builder, tile)):
                value = builder.load(_address(context, builder, queries_type, queries, cgutils.intp_t(member)))
                totals.append(step(builder, total, rows, _broadcast(builder, value)))
            return cgutils.pack_array(builder, totals)

        return tile_type(tile_type, rows_type, queries_type), build

    return extending.intrinsic(typed)


_plus_product = _tile_step(_multiply_add)


@_tile_step
def _plus_least(builder: Any, total: Any, a: Any, b: Any) -> Any:
    """total + min(a, b)."""
    return builder.fadd(total, builder.select(builder.fcmp_ordered("<", a, b), a, b))


@_tile_step
def _widest(builder: Any, so_far: Any, a: Any, b: Any) -> Any:
    """The greater of `so_far` and |a - b|."""
    all_but_the_sign = _INT32S([2**31 - 1] * LANES)
    bits = builder.bitcast(builder.fsub(a, b), _INT32S)
    gap = builder.bitcast(builder.and_(bits, all_but_the_sign), _FLOATS)
    return builder.select(builder.fcmp_ordered(">", gap, so_far), gap, so_far)


@extending.intrinsic
def _within(_: Any, terms_type: Any, factor_type: Any, products_type: Any, limit_type: Any) -> Any:
    """A bit for each lane in which `terms + factor * products` is at most `limit`, and not NaN."""

    def build(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
        terms, factor, products, limit = arguments
        bounds = _multiply_add(builder, terms, _broadcast(builder, factor), products)
        return builder.bitcast(builder.fcmp_ordered("<=", bounds, _broadcast(builder, limit)), ir.IntType(LANES))

    return types.uint32(terms_type, types.float32, products_type, types.float32), build


@extending.intrinsic
def _squared_chunks(_: Any, a_type: Any, b_type: Any, chunks_type: Any) -> Any:
    """The squared distance in the first `chunks` × `LANES` bytes of two contiguous rows."""

    def build(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
        a, b, chunks = arguments

        def widened(row_type: Any, row: Any, start: Any) -> Any:
            address = _address(context, builder, row_type, row, start)
            return builder.zext(_vector_at(builder, address, ir.IntType(8)), _INT16S)

        half = ir.VectorType(_INT32, LANES // 2)
        total = cgutils.alloca_once_value(builder, half(None))
        with cgutils.for_range(builder, chunks) as loop:
            start = builder.mul(loop.index, loop.index.type(LANES))
            gaps = builder.sext(builder.sub(widened(a_type, a, start), widened(b_type, b, start)), _INT32S)
            squares = builder.mul(gaps, gaps)
            # Neighbouring squares are added first, which is one instruction with the multiplication.
            even = builder.shuffle_vector(squares, squares, half(list(range(0, LANES, 2))))
            odd = builder.shuffle_vector(squares, squares, half(list(range(1, LANES, 2))))
            builder.store(builder.add(builder.load(total), builder.add(even, odd)), total)
        name = f"llvm.vector.reduce.add.v{half.count}i32"
        add_up = cgutils.get_or_insert_function(builder.module, ir.FunctionType(_INT32, [half]), name)
        return builder.call(add_up, [builder.load(total)])

    return types.int32(a_type, b_type, types.intp), build


@extending.intrinsic
def _prefetch(_: Any, row_type: Any, index_type: Any) -> Any:
    """Ask for the cache line of `row[index]`."""

    def build(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
        row, index = arguments
        function_type = ir.FunctionType(ir.VoidType(), [cgutils.voidptr_t, _INT32, _INT32, _INT32])
        function = cgutils.get_or_insert_function(builder.module, function_type, "llvm.prefetch.p0")
        address = builder.bitcast(_address(context, builder, row_type, row, index), cgutils.voidptr_t)
        for_reading = _INT32(0)
        locality = _INT32(2)  # of 0 to 3
        data_cache = _INT32(1)
        builder.call(function, [address, for_reading, locality, data_cache])

    return types.void(row_type, types.intp), build


@compiled
def squared_bytes(a: np.ndarray, b: np.ndarray) -> float:
    """The squared distance between two contiguous rows (columns,) of fewer than 2¹⁵ bytes."""
    chunks = len(a) // LANES
    total = np.int64(_squared_chunks(a, b, chunks))
    for c in range(chunks * LANES, len(a)):
        column = np.uint64(c)  # an unsigned index spares numba's check for a negative one
        total += (np.int32(a[column]) - np.int32(b[column])) ** 2
    return np.float64(total)


@compiled
def prefetch(row: np.ndarray) -> None:
    """Have the start of `row` (columns,) brought from memory while other work goes on."""
    for index in range(0, min(len(row), PREFETCHED // row.itemsize), CACHE_LINE // row.itemsize):
        _prefetch(row, index)


@compiled
def pass_by_products(products: np.ndarray, terms: np.ndarray, limits: np.ndarray, out: np.ndarray) -> None:
    """Set bit j of `out[i, run]` if `terms - 2 * products[i]` is within `limits[i]` at the run's row j.

    The shapes are `products` (queries, rows), `terms` (rows,), `limits` (queries,) and `out` (queries, runs).
    """
    for i in range(len(out)):
        for run in range(out.shape[1]):
            out[i, run] = _within(_load(terms, run * LANES), -2, _load(products[i], run * LANES), limits[i])


@compiled
def pass_by_columns(
    groups: np.ndarray,
    members: tuple[int, ...],
    runs: np.ndarray,
    norm: float,
    terms: np.ndarray,
    limits: np.ndarray,
    out: np.ndarray,
) -> None:
    """The same with no product stored, from `groups` (groups, columns, group size) and `runs` (runs, columns, LANES).

    Under norm 1 the product is Σ min(a, b), as |a - b| = a + b - 2 min(a, b). Under norm ∞ it is minus half
    the widest gap. `members` is any tuple as long as a group: a tuple's length is part of its type, so the
    compiler knows the shape of the tile.
    """
    factor = 1 if norm == np.inf else -2
    for run in range(len(runs)):
        for group in range(len(groups)):
            tile = _zero_tile(members)
            for column in range(runs.shape[1]):
                rows = _load(runs[run, column], 0)
                queries = groups[group, column]
                if norm == 2:
                    tile = _plus_product(tile, rows, queries)
                elif norm == 1:
                    tile = _plus_least(tile, rows, queries)
                else:
                    tile = _widest(tile, rows, queries)
            run_terms = _load(terms, run * LANES)
            for member in range(len(members)):
                i = group * len(members) + member
                if i < len(out):
                    out[i, run] = _within(run_terms, factor, tile[member], limits[i])
