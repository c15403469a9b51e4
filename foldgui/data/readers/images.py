"""Folders of pictures, through Pillow."""

import math
from collections import Counter
from dataclasses import dataclass, replace
from functools import partial
from pathlib import Path
from typing import Literal

import numpy as np

from foldgui.base.problem import Problem
from foldgui.base.progress import Progress, stage
from foldgui.base.text import listing
from foldgui.base.threads import CORES, in_parallel, in_turn, row_spans
from foldgui.data.column import Column
from foldgui.data.dataset import Dataset
from foldgui.data.limits import check_memory, check_table

LONGEST_SIDE = 128  # larger pictures are shrunk to this

_SUFFIXES = {".png", ".jpg", ".jpeg", ".bmp", ".gif", ".tif", ".tiff", ".webp", ".pgm", ".ppm"}
_GREY_MODES = ("1", "L", "LA", "I", "I;16", "F")
_BYTES_PER_CELL = 3  # in its own picture, in the stack of all, and in the data set
_BYTES_PER_PICTURE = 1500  # its path, its name and the objects around its pixels
_BYTES_PER_DECODED_PIXEL = 12  # Pillow keeps 4 for colour: as decoded, turned upright, and converted


@dataclass(frozen=True)
class _Format:
    """What every picture is brought to."""

    size: tuple[int, int]  # width and height
    colour: bool
    usual_pixels: int  # of a picture as it lies in the folder


@dataclass(frozen=True)
class _Picture:
    pixels: np.ndarray  # (height, width[, 3]) of bytes
    resized: bool


def labelled(images: np.ndarray, labels: np.ndarray, name: str = "label") -> Dataset:
    """Images of shape (rows, height, width[, 3]), with the labels as the first column."""
    data = Dataset.from_arrays(images, labels)
    return replace(data, columns=(replace(data.columns[-1], name=name), *data.columns[:-1]))


def read(root: Path, progress: Progress) -> Dataset:
    """Each subfolder is a class. The pictures are brought to their commonest size."""
    paths = _picture_paths(root, progress)
    common = _common_format(paths)
    columns = math.prod(common.size) * (3 if common.colour else 1)
    check_table(len(paths), columns, _BYTES_PER_CELL, len(paths) * _BYTES_PER_PICTURE)
    # Tiny pictures are mostly Python, which a second thread only slows.
    run = in_parallel if common.usual_pixels > 10_000 else in_turn
    outcomes = dict(zip(paths, list(run(partial(_decode, common=common), paths, progress))))
    pictures = {path: outcome for path, outcome in outcomes.items() if isinstance(outcome, _Picture)}

    notes = []
    if oversized := [path.name for path, outcome in outcomes.items() if outcome == "too_large"]:
        notes.append(_too_large(oversized))
    if not pictures:
        raise notes[0] if notes else Problem("no_images", "None of the pictures in the folder could be read.")
    if broken := [path.name for path, outcome in outcomes.items() if outcome == "broken"]:
        notes.append(Problem("broken_images", "Left out, as they could not be read: {names}.", names=listing(broken)))
    if resized := sum(picture.resized for picture in pictures.values()):
        width, height = common.size
        notes.append(
            Problem("resized", "{n:,} {n:picture|pictures} resized to {w} × {h}.", n=resized, w=width, h=height)
        )

    images = np.array([picture.pixels for picture in pictures.values()])
    if common.colour and _are_grey(images):
        images = images[..., 0]
    classes = np.array(["" if path.parent == root else path.parent.name for path in pictures])
    data = labelled(images, classes) if any(classes) else Dataset.from_arrays(images)
    files = Column.of_values("file", [path.relative_to(root).as_posix() for path in pictures]).as_kind("text")
    return replace(data, columns=(files.as_role("id"), *data.columns), notes=tuple(notes))


def _picture_paths(root: Path, progress: Progress) -> list[Path]:
    waiting = stage(progress, 0, 0)
    paths = []
    for pattern in ("*", "*/*"):
        for count, path in enumerate(root.glob(pattern)):
            if count % 1000 == 0:
                waiting(0.0, None)
            if path.suffix.lower() in _SUFFIXES and not path.name.startswith("."):
                paths.append(path)
    if not paths:
        raise Problem("no_images", "The folder holds no pictures. Put those of each class in a subfolder of its own.")
    return sorted(paths)


def _common_format(paths: list[Path]) -> _Format:
    """From the headers of about 200 pictures, spread over the folder."""
    from PIL import Image

    sizes: Counter[tuple[int, int]] = Counter()
    colour = False
    for path in paths[:: max(len(paths) // 200, 1)]:
        try:
            with Image.open(path) as image:
                sizes[image.size] += 1
                colour = colour or image.mode not in _GREY_MODES
        except (OSError, ValueError, Image.DecompressionBombError):
            continue  # `_decode` will say so
    width, height = sizes.most_common(1)[0][0] if sizes else (1, 1)
    shrink = max(max(width, height) / LONGEST_SIDE, 1)
    size = (max(round(width / shrink), 1), max(round(height / shrink), 1))
    return _Format(size, colour, usual_pixels=width * height)


def _decode(path: Path, common: _Format) -> _Picture | Literal["broken", "too_large"]:
    from PIL import Image, ImageOps

    try:
        with Image.open(path) as file:
            at_once = min(CORES, 4)  # other threads may be about to decode pictures as large
            check_memory(file.width * file.height * _BYTES_PER_DECODED_PIXEL * at_once)
            image = ImageOps.exif_transpose(file)
            if image.mode.startswith("I"):  # 16 bits, which convert() would clip
                image = Image.fromarray((np.asarray(image) >> 8).astype(np.uint8))
            if image.has_transparency_data:
                image = Image.alpha_composite(Image.new("RGBA", image.size, "white"), image.convert("RGBA"))
            pixels = np.asarray(image.convert("RGB" if common.colour else "L").resize(common.size))
            return _Picture(pixels, resized=image.size != common.size)
    except Image.DecompressionBombError:
        return "too_large"
    except (OSError, ValueError):
        return "broken"


def _too_large(names: list[str]) -> Problem:
    from PIL import Image

    return Problem(
        "too_large",
        "Left out as too large, with more than {limit:,} pixels: {names}.",
        limit=2 * (Image.MAX_IMAGE_PIXELS or 0),  # where Pillow refuses
        names=listing(names),
    )


def _are_grey(images: np.ndarray) -> bool:
    """Whether the three channels of `images`, (rows, height, width, 3), are alike."""
    blocks = (images[span] for span in row_spans((len(images), images[0].size)))
    return all((block == block[..., :1]).all() for block in blocks)
