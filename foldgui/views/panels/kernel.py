"""Two views of the SVM panel that explain the kernel: the lift, and Mercer's condition."""

import numpy as np

from foldgui.analyses.svm import SvmResult
from foldgui.base.text import tr
from foldgui.views.panels import parts
from foldgui.views.panels.maps import drawn_problem, notes_of
from foldgui.views.panels.solid import Solid
from foldgui.views.picture import Area, Axis, Bars, Chart, Heat, Layer, Line, Picture, Ramp, extent
from foldgui.views.scene import Scene

GRAM_ROWS = 120
FULL_HEIGHT = 40


def lift(scene: Scene) -> Picture:
    analysis, data, remark = drawn_problem(scene)
    result: SvmResult = scene.run(analysis, data)
    space, machine, kernel = result.space, result.machine, result.machine.kernel
    xy, risen = space.plane(scene.quiet).xy[: len(space.x)], scene.options.height / FULL_HEIGHT
    explicit = (kernel.name, kernel.degree, kernel.coef0, space.x.shape[1], machine.classes) == ("poly", 2, 0, 2, 2)
    if explicit:
        lifted = _quadratic(xy)
        normal = kernel.gamma**2 * machine.weights.sum(axis=1) @ _quadratic(machine.vectors.astype(np.float64))
        bias, names = machine.biases[0, 1], ["x₁²", "x₂²", "√2·x₁x₂"]
        sentence = tr(
            "The kernel (x·z)² is the inner product after the map (x₁², x₂², √2·x₁x₂). "
            "There a flat plane parts the classes."
        )
    else:
        winners, margins = scene.once(result, lambda: machine.predict_with_margin(space.x, scene.quiet))
        lifted = np.column_stack([xy, np.where(winners == machine.classes - 1, margins, -margins)])
        normal, bias, names = np.array([0, 0, 1.0]), 0.0, [*space.plane().labels, tr("Decision value")]
        sentence = tr(
            "This kernel's own space cannot be drawn, so the height is the decision value for the class {name}; "
            "the plane is at 0.",
            name=space.target.levels[result.classes[-1]],
        )
    flat = np.column_stack([xy, np.zeros(len(xy))])
    xyz = flat + (lifted - flat) * risen
    bounds = xyz if explicit else lifted
    low, high = (
        np.minimum(bounds.min(axis=0), [np.inf, np.inf, lifted[:, 2].min()]),
        np.maximum(bounds.max(axis=0), [-np.inf, -np.inf, lifted[:, 2].max()]),
    )
    box = Solid(low, high, scene.options)
    points = parts.coloured(box.flat(xyz), space.rows, space.target)
    cut = _cut(low, high, normal, bias) if risen == 1 or not explicit else None
    sheet: list[Layer] = []
    if cut is not None:
        outline = box.flat(np.vstack([cut, cut[:1]]))
        sheet = [Area([outline], "accent", 0.16, tr("Separating plane")), Line.through([outline], "accent", width=1.2)]
    chart = box.chart([*sheet, points], names if sheet or risen == 1 else ["", "", ""])
    return Picture([chart], f"{sentence} {remark}", notes_of(result, remark), automatic={"gamma": result.gamma})


def _quadratic(xy: np.ndarray) -> np.ndarray:
    return np.column_stack([xy**2, np.sqrt(2) * xy.prod(axis=1)])


def _cut(low: np.ndarray, high: np.ndarray, normal: np.ndarray, bias: float) -> np.ndarray | None:
    """The corners, in order, of the plane normal·p + bias = 0 inside a box."""
    corners = []
    for axis in np.flatnonzero(normal):
        for sides in np.ndindex(2, 2):
            point = np.where(np.insert(sides, axis, 0), high, low)
            point[axis] -= (normal @ point + bias) / normal[axis]
            if low[axis] <= point[axis] <= high[axis]:
                corners.append(point)
    if len(corners) < 3:
        return None
    spokes = corners - np.mean(corners, axis=0)
    across, up = np.linalg.svd(spokes)[2][:2] @ spokes.T
    return np.array(corners)[np.argsort(np.arctan2(up, across))]


def mercer(scene: Scene) -> Picture:
    analysis = scene.analysis
    space = scene.once(analysis, lambda: analysis.space(scene.data, scene.quiet))
    some = np.random.default_rng(analysis.seed).permutation(len(space.x))[:GRAM_ROWS]
    some = some[np.argsort(scene.data.strata(space.rows[some]), kind="stable")]
    kernel = analysis.kernel_in(space)
    kernel.check_range(space.x[some])
    gram = kernel.matrix(space.x[some], space.x[some])
    values = np.linalg.eigvalsh(gram)[::-1]
    negative = values < -1e-10 * np.abs(values).max()
    if negative.any():
        verdict = tr(
            "Not a kernel: {n} {n:eigenvalue is|eigenvalues are} negative, down to {least:.3g}, "
            "so the problem is not convex.",
            n=int(negative.sum()),
            least=values[-1],
        )
    else:
        verdict = tr("No eigenvalue is negative: on these rows Mercer's condition holds.")
    rows, sizes = Axis(tr("Rows, class by class"), whole=True), np.abs(values)
    floor = (sizes.max() or 1) * 1e-10
    bars = [
        Bars(np.flatnonzero(side) + 1, np.maximum(sizes[side], floor), 0.85, colour, name)
        for side, colour, name in ((~negative, 0, tr("Positive or zero")), (negative, 2, tr("Negative")))
        if side.any()
    ]
    charts = [
        Chart(
            [Heat(gram, Ramp(*extent(gram), "κ"))],
            rows,
            Axis(whole=True, flipped=True),
            tr("Gram matrix of {n} rows", n=len(some)),
        ),
        Chart(bars, Axis(tr("Rank"), whole=True), Axis(tr("Size"), (floor, floor * 3e10), log=True), tr("Eigenvalues")),
    ]
    return Picture(charts, verdict, space.notes, automatic={"gamma": kernel.gamma})
