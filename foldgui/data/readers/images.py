"""Images: IDX files as MNIST has them, and folders of pictures."""

import math
import re
import struct
from collections import Counter
from dataclasses import replace
from pathlib import Path

import numpy as np

from foldgui.base.problem import Problem
from foldgui.base.progress import Progress
from foldgui.base.text import listing
from foldgui.base.threads import in_parallel, in_turn
from foldgui.data.column import Column
from foldgui.data.dataset import Dataset
from foldgui.data.limits import check_cells
from foldgui.data.readers.files import contents

IDX = re.compile(rb"\0\0[\x08\x09\x0b-\x0e][\x01-\x04]")
_IDX_TYPES = {8: "u1", 9: "i1", 11: ">i2", 12: ">i4", 13: ">f4", 14: ">f8"}
_SUFFIXES = {".png", ".jpg", ".jpeg", ".bmp", ".gif", ".tif", ".tiff", ".webp", ".pgm", ".ppm"}
LONGEST_SIDE = 128  # larger pictures are shrunk to this


def idx_array(raw: bytes, rows: int | None = None) -> np.ndarray:
    """The array in an IDX file, or just its first `rows`."""
    start, dtype = 4 + 4 * raw[3], np.dtype(_IDX_TYPES[raw[2]])
    shape = list(struct.unpack(f">{raw[3]}I", raw[4:start].ljust(start - 4, b"\1")))
    shape[0] = shape[0] if rows is None else rows
    if len(raw) < start + math.prod(shape) * dtype.itemsize:
        raise Problem("cut_off", "The file is cut off: it ends before all of its {n:,} rows.", n=shape[0])
    return np.frombuffer(raw, dtype, math.prod(shape), start).reshape(shape)


def idx(raw: bytes, path: Path | None) -> Dataset:
    """Given the images it finds the labels beside them, and the other way round."""
    array = idx_array(raw)
    swaps = [("images", "labels"), ("idx3", "idx1")]
    partner = None
    if path:
        stem = path.name.removesuffix(".gz")
        for ours, theirs in swaps if array.ndim > 1 else (swap[::-1] for swap in swaps):
            stem = stem.replace(ours, theirs)
        found = [other for name in (stem, f"{stem}.gz") if (other := path.with_name(name)).is_file()]
        if found and stem != path.name.removesuffix(".gz") and IDX.match(other_raw := contents(found[0])):
            partner = idx_array(other_raw)
    images, labels = (partner, array) if array.ndim == 1 and partner is not None else (array, partner)
    if labels is None or labels.shape != images.shape[:1]:
        note = Problem("no_labels", "No matching label file was found beside the images.")
        return replace(Dataset.from_arrays(images), notes=(note,))
    return labelled(images, labels)


def labelled(images: np.ndarray, labels: np.ndarray, name: str = "label") -> Dataset:
    data = Dataset.from_arrays(images, labels)
    return replace(data, columns=(replace(data.columns[-1], name=name), *data.columns[:-1]))


def folder(root: Path, progress: Progress) -> Dataset:
    """Each subfolder is a class. The pictures are brought to their commonest size."""
    from PIL import Image, ImageOps

    paths = sorted(
        p for pattern in ("*", "*/*") for p in root.glob(pattern) if p.suffix.lower() in _SUFFIXES and p.name[0] != "."
    )
    if not paths:
        raise Problem("no_images", "The folder holds no pictures. Put those of each class in a subfolder of its own.")

    def measured(path: Path) -> tuple[tuple[int, int], bool] | None:
        try:
            with Image.open(path) as image:
                return image.size, image.mode not in ("1", "L", "LA", "I", "I;16", "F")
        except (OSError, ValueError, Image.DecompressionBombError):
            return None

    facts = [fact for path in paths[:: max(len(paths) // 200, 1)] if (fact := measured(path))]
    (width, height), _ = Counter([size for size, _ in facts] or [(1, 1)]).most_common(1)[0]
    shrink, colour = max(max(width, height) / LONGEST_SIDE, 1), any(coloured for _, coloured in facts)
    size = (max(round(width / shrink), 1), max(round(height / shrink), 1))
    check_cells(len(paths), math.prod(size) * (3 if colour else 1))

    def pixels(path: Path) -> tuple[np.ndarray, bool] | None:
        try:
            with Image.open(path) as file:
                image = ImageOps.exif_transpose(file)
                if image.mode.startswith("I"):  # 16 bits, which convert() would clip
                    image = Image.fromarray((np.asarray(image) >> 8).astype(np.uint8))
                if image.has_transparency_data:
                    image = Image.alpha_composite(Image.new("RGBA", image.size, "white"), image.convert("RGBA"))
                return np.asarray(image.convert("RGB" if colour else "L").resize(size)), image.size != size
        except (OSError, ValueError, Image.DecompressionBombError):
            return None

    # Tiny pictures are mostly Python, which a second thread only slows.
    read = list((in_parallel if width * height > 10_000 else in_turn)(pixels, paths, progress))
    good = [(path, *item) for path, item in zip(paths, read) if item]
    if not good:
        raise Problem("no_images", "None of the pictures in the folder could be read.")
    images, notes = np.array([image for _, image, _ in good]), []
    if colour and (images == images[..., :1]).all():
        images = images[..., 0]
    if broken := [path.name for path, item in zip(paths, read) if not item]:
        notes.append(Problem("broken_images", "Left out, as they could not be read: {names}.", names=listing(broken)))
    if n := sum(resized for _, _, resized in good):
        notes.append(Problem("resized", "{n:,} {n:picture|pictures} resized to {w} × {h}.", n=n, w=size[0], h=size[1]))
    classes = np.array(["" if path.parent == root else path.parent.name for path, _, _ in good])
    data = labelled(images, classes) if any(classes) else Dataset.from_arrays(images)
    files = Column.of_values("file", [path.relative_to(root).as_posix() for path, _, _ in good]).as_kind("text")
    return replace(data, columns=(files.as_role("id"), *data.columns), notes=tuple(notes))
