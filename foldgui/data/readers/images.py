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

_SUFFIXES = {".png", ".jpg", ".jpeg", ".bmp", ".gif", ".tif", ".tiff", ".webp", ".pgm", ".ppm", ".pbm", ".jfif"}
_SYSTEM_FILES = (".", "Thumbs.db", "desktop.ini", "__MACOSX")  # how their names start
_GREY_MODES = ("1", "L", "LA")
_DEEP_MODES = ("I", "F")  # how those of more than 8 bits start; all are grey
_ON_ITS_SIDE = (5, 6, 7, 8)  # of EXIF's orientations
_BYTES_PER_CELL = 3  # in its own picture, in the stack of all, and in the data set
_BYTES_PER_DEEP_CELL = 7  # and as a float, until the range of all is known
_BYTES_PER_PICTURE = 1500  # its path, its name and the objects around its pixels
_BYTES_PER_DECODED_PIXEL = 12  # Pillow keeps 4 for colour: as decoded, turned upright, and converted


@dataclass(frozen=True)
class _Format:
    """What every picture is brought to."""

    size: tuple[int, int]  # width and height
    colour: bool
    deep: bool
    usual_pixels: int  # of a picture as it lies in the folder


@dataclass(frozen=True)
class _Picture:
    pixels: np.ndarray  # (height, width[, 3]) of bytes; or (height, width) of floats, if it is deep
    resized: bool
    has_more_frames: bool
    deep_range: tuple[float, float] | None = None


def labelled(images: np.ndarray, labels: np.ndarray, name: str = "label") -> Dataset:
    """Images of shape (rows, height, width[, 3]), with the labels as the first column."""
    data = Dataset.from_arrays(images, labels)
    return replace(data, columns=(replace(data.columns[-1], name=name), *data.columns[:-1]))


def read(root: Path, progress: Progress) -> Dataset:
    """Each subfolder is a class. The pictures are brought to their commonest size."""
    paths, skipped = _picture_paths(root, progress)
    common = _common_format(paths)
    columns = math.prod(common.size) * (3 if common.colour else 1)
    cell_bytes = _BYTES_PER_DEEP_CELL if common.deep else _BYTES_PER_CELL
    check_table(len(paths), columns, cell_bytes, len(paths) * _BYTES_PER_PICTURE)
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
    if skipped:
        notes.append(
            Problem(
                "skipped_files",
                "Left out, as they are not pictures of a known kind, or lie deeper than a class's folder: {names}.",
                names=listing(path.relative_to(root).as_posix() for path in skipped),
            )
        )
    if films := [path.name for path, picture in pictures.items() if picture.has_more_frames]:
        notes.append(Problem("frames", "Only the first page or frame was read of {names}.", names=listing(films)))
    if resized := sum(picture.resized for picture in pictures.values()):
        width, height = common.size
        notes.append(
            Problem("resized", "{n:,} {n:picture|pictures} resized to {w} × {h}.", n=resized, w=width, h=height)
        )

    ranges = [picture.deep_range for picture in pictures.values() if picture.deep_range]
    low = min((low for low, _ in ranges), default=0)
    high = max((high for _, high in ranges), default=0)
    if ranges:
        notes.append(
            Problem(
                "deep_images",
                "The pictures have more than 8 bits. The folder's range, {low:g} to {high:g}, became 0 to 255.",
                low=low,
                high=high,
            )
        )
    images = np.array([_as_bytes(picture, low, high, common.colour) for picture in pictures.values()])
    if common.colour and _are_grey(images):
        images = images[..., 0]
    classes = np.array(["" if path.parent == root else path.parent.name for path in pictures])
    data = labelled(images, classes) if any(classes) else Dataset.from_arrays(images)
    files = Column.of_values("file", [path.relative_to(root).as_posix() for path in pictures]).as_kind("text")
    return replace(data, columns=(files.as_role("id"), *data.columns), notes=tuple(notes))


def _picture_paths(root: Path, progress: Progress) -> tuple[list[Path], list[Path]]:
    """The pictures, and what else the folder and its subfolders hold."""
    waiting = stage(progress, 0, 0)
    paths = []
    skipped = []
    folders = [root]
    for folder in folders:
        for count, path in enumerate(folder.glob("*")):
            if count % 1000 == 0:
                waiting(0.0, None)
            if path.name.startswith(_SYSTEM_FILES):
                continue
            if path.suffix.lower() in _SUFFIXES:
                paths.append(path)
            elif folder is root and path.is_dir():
                folders.append(path)
            else:
                skipped.append(path)
    if not paths:
        raise Problem("no_images", "The folder holds no pictures. Put those of each class in a subfolder of its own.")
    return sorted(paths), sorted(skipped)


def _common_format(paths: list[Path]) -> _Format:
    """From the headers of about 200 pictures, spread over the folder."""
    from PIL import ExifTags, Image

    sizes: Counter[tuple[int, int]] = Counter()
    modes = set()
    for path in paths[:: max(len(paths) // 200, 1)]:
        try:
            with Image.open(path) as image:
                # PNG's own `getexif` would decode the picture, and a TIFF gives its upright size already.
                orientation = image.format != "TIFF" and Image.Image.getexif(image).get(ExifTags.Base.Orientation)
                sizes[(image.height, image.width) if orientation in _ON_ITS_SIDE else image.size] += 1
                modes.add(image.mode)
        except (OSError, ValueError, Image.DecompressionBombError):
            continue  # `_decode` will say so
    width, height = sizes.most_common(1)[0][0] if sizes else (1, 1)
    shrink = max(max(width, height) / LONGEST_SIDE, 1)
    size = (max(round(width / shrink), 1), max(round(height / shrink), 1))
    deep = {mode for mode in modes if mode.startswith(_DEEP_MODES)}
    return _Format(size, colour=bool(modes.difference(deep, _GREY_MODES)), deep=bool(deep), usual_pixels=width * height)


def _decode(path: Path, common: _Format) -> _Picture | Literal["broken", "too_large"]:
    from PIL import Image, ImageOps

    try:
        with Image.open(path) as file:
            at_once = min(CORES, 4)  # other threads may be about to decode pictures as large
            check_memory(file.width * file.height * _BYTES_PER_DECODED_PIXEL * at_once)
            image = ImageOps.exif_transpose(file)
            resized = image.size != common.size
            has_more_frames = file.format != "MPO" and getattr(file, "is_animated", False)  # a camera adds a preview
            if image.mode.startswith(_DEEP_MODES):
                values, deep_range = _finite(np.array(image, np.float32))
                pixels = np.asarray(Image.fromarray(values).resize(common.size))
                return _Picture(pixels, resized, has_more_frames, deep_range)
            if image.has_transparency_data:
                image = Image.alpha_composite(Image.new("RGBA", image.size, "white"), image.convert("RGBA"))
            pixels = np.asarray(image.convert("RGB" if common.colour else "L").resize(common.size))
            return _Picture(pixels, resized, has_more_frames)
    except Image.DecompressionBombError:
        return "too_large"
    except (OSError, ValueError):
        return "broken"


def _finite(values: np.ndarray) -> tuple[np.ndarray, tuple[float, float]]:
    """`values` with the least of them in place of each that is not a number, and their range."""
    is_finite = np.isfinite(values)
    values[~is_finite] = values[is_finite].min() if is_finite.any() else 0
    return values, (float(values.min()), float(values.max()))


def _as_bytes(picture: _Picture, low: float, high: float, colour: bool) -> np.ndarray:
    """Deep pictures share one scale, so that a bright one stays brighter than a dim one."""
    if picture.deep_range is None:
        return picture.pixels
    scaled = (picture.pixels.astype(np.float64) - low) * (255 / (high - low or 1))
    grey = scaled.round().clip(0, 255).astype(np.uint8)
    return np.dstack([grey] * 3) if colour else grey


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
