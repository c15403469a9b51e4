"""The push of every point on every other: exactly for a few, and through a grid for many.

With w = 1 / (1 + d²), point i is pushed by Σⱼ w² (yᵢ - yⱼ), which is -½ the slope of the potential Σⱼ w. So one
convolution gives both the pushes and their normaliser. It is done by FFT, as in Linderman et al. (2019), and points
meet the grid through cubic B-splines, as in the smooth particle-mesh Ewald method of Essmann et al. (1995).
"""

import math
from functools import lru_cache

import numpy as np

from foldgui.compute.jit import compiled

MOST_EXACT = 2500  # points; up to here all pairs take no longer than the grid
GRID_STEP = 0.4  # in the map's units, in which w falls to half at 1; pushes are then right to a few percent
FEWEST_CELLS = 32  # across the map, so that a young and tiny one is resolved too
MOST_CELLS = 1024  # which bounds the time of a step, and so of Stop
RIM = 8  # spare cells: three for the splines' reach, the rest against ripples from where the kernel wraps round
SIZE_STEP = 16  # grids grow by so many cells, so that few kernels need transforming


def repel(xy: np.ndarray, out: np.ndarray) -> float:
    """Write the pushes on `xy` into `out`, both (points, 2) float32. Returns the sum of w over all pairs i ≠ j."""
    if len(xy) > MOST_EXACT:
        return repel_on_grid(xy, out)
    return float(_repel_exactly(xy[:, 0].copy(), xy[:, 1].copy(), out))


def repel_on_grid(xy: np.ndarray, out: np.ndarray) -> float:
    """The same, in a time that grows with the points and the map's area."""
    from scipy import fft

    left, right = float(xy[:, 0].min()), float(xy[:, 0].max())
    bottom, top = float(xy[:, 1].min()), float(xy[:, 1].max())
    width = max(right - left, top - bottom)
    step = _grid_step(width)
    cells = SIZE_STEP * math.ceil((width / step + RIM) / SIZE_STEP)
    size = fft.next_fast_len(2 * cells, real=True)  # twice, or the convolution would wrap round
    corner = (left, bottom)

    charges = np.zeros((cells, cells), np.float32)
    _spread(xy, corner, step, charges)
    # One axis at a time, which spares the lines that are only padding.
    spectrum = fft.fft(fft.rfft(charges, size, axis=1), size, axis=0)
    spectrum *= _kernel_spectrum(size, step)
    potential = fft.irfft(fft.ifft(spectrum, axis=0, overwrite_x=True)[:cells], size, axis=1)
    with_selves = _read_slopes(xy, corner, step, potential, out)
    return float(with_selves - len(xy))


def _grid_step(width: float) -> float:
    """`GRID_STEP`, halved or doubled until a map of that width has a fair number of cells."""
    step = GRID_STEP
    while 0 < width < FEWEST_CELLS * step:
        step /= 2
    while width > MOST_CELLS * step:
        step *= 2
    return step


@lru_cache(maxsize=2)
def _kernel_spectrum(size: int, step: float) -> np.ndarray:
    """(size, size / 2 + 1): the transform of w, sharpened by as much as the splines blur it."""
    from scipy import fft

    offsets = (fft.fftfreq(size) * size * step).astype(np.float32)
    spectrum = fft.rfft2(1 / (1 + offsets[:, None] ** 2 + offsets**2)).real
    spline = (2 + np.cos(2 * np.pi * fft.fftfreq(size))) / 3  # the transform of its values ⅙, ⅔, ⅙
    blur = (spline**2).astype(np.float32)  # once to spread, and once to read
    return spectrum / blur[:, None] / blur[: spectrum.shape[1]]


@compiled
def _spline(t: float) -> tuple[float, float, float, float]:
    """The weights of four grid lines, for a point that lies a share `t` of the way from the second to the third."""
    s = 1 - t
    sixth = 1 / 6
    return s * s * s * sixth, 2 / 3 - t * t * (1 - t / 2), 2 / 3 - s * s * (1 - s / 2), t * t * t * sixth


@compiled
def _spline_slopes(t: float) -> tuple[float, float, float, float]:
    """The derivatives of those weights by `t`."""
    s = 1 - t
    return -s * s / 2, t * (1.5 * t - 2), s * (2 - 1.5 * s), t * t / 2


@compiled
def _located(value: float, start: float, step: float) -> tuple[int, float]:
    """The first of a point's four grid lines, and its `t`."""
    position = (value - start) / step
    line = int(position)
    return line, position - line


@compiled
def _spread(xy: np.ndarray, corner: tuple[float, float], step: float, charges: np.ndarray) -> None:
    """Add a charge of 1 for each point to `charges` (cells along x, cells along y)."""
    for i in range(len(xy)):
        row, t = _located(xy[i, 0], corner[0], step)
        column, u = _located(xy[i, 1], corner[1], step)
        along_x = _spline(t)
        along_y = _spline(u)
        for a in range(4):
            for b in range(4):
                charges[np.uint64(row + a), np.uint64(column + b)] += np.float32(along_x[a]) * np.float32(along_y[b])


@compiled
def _read_slopes(
    xy: np.ndarray, corner: tuple[float, float], step: float, potential: np.ndarray, out: np.ndarray
) -> float:
    """Write -½ the potential's slope at each point into `out` (points, 2). Returns the sum of its values there."""
    total = 0.0
    for i in range(len(xy)):
        row, t = _located(xy[i, 0], corner[0], step)
        column, u = _located(xy[i, 1], corner[1], step)
        along_x = _spline(t)
        along_y = _spline(u)
        slopes_x = _spline_slopes(t)
        slopes_y = _spline_slopes(u)
        slope_x = 0.0
        slope_y = 0.0
        for a in range(4):
            line_value = 0.0
            line_slope = 0.0
            for b in range(4):
                value = potential[np.uint64(row + a), np.uint64(column + b)]
                line_value += along_y[b] * value
                line_slope += slopes_y[b] * value
            total += along_x[a] * line_value
            slope_x += slopes_x[a] * line_value
            slope_y += along_x[a] * line_slope
        out[i, 0] = -slope_x / (2 * step)
        out[i, 1] = -slope_y / (2 * step)
    return total


@compiled
def _repel_exactly(x: np.ndarray, y: np.ndarray, out: np.ndarray) -> float:
    """As `repel`, from the two coordinates (points,)."""
    total = 0.0
    for i in range(len(x)):
        likeness = np.float32(0)
        push_x = np.float32(0)
        push_y = np.float32(0)
        for j in range(len(x)):
            dx = x[i] - x[j]
            dy = y[i] - y[j]
            w = np.float32(j != i) / (np.float32(1) + dx * dx + dy * dy)
            likeness += w
            push_x += w * w * dx
            push_y += w * w * dy
        total += float(likeness)
        out[i, 0] = push_x
        out[i, 1] = push_y
    return total
