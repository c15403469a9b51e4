"""Arrays as Qt's images."""

import numpy as np
from PySide6.QtCore import QBuffer
from PySide6.QtGui import QImage, QImageWriter

OPAQUE = np.uint32(0xFF000000)
TIFF_LZW = 1
QUICK_DEFLATE = 30


def as_image(argb: np.ndarray) -> QImage:
    """A (height, width) array of 0xAARRGGBB as an image that owns its memory."""
    argb = np.ascontiguousarray(argb, np.uint32)
    height, width = argb.shape
    return QImage(argb.data, width, height, argb.itemsize * width, QImage.Format.Format_ARGB32_Premultiplied).copy()


def as_argb(images: np.ndarray, in_colour: bool) -> np.ndarray:
    """(..., height, width[, 3]) values as (..., height, width) of 0xAARRGGBB.

    Black is zero, or the least value if that is negative. White is the greatest.
    """
    low = float(np.nanmin(images, initial=0))
    high = float(np.nanmax(images, initial=0))
    stretched = (images - np.float64(low)) * (255 / (high - low or 1))
    levels = np.nan_to_num(stretched).astype(np.uint32)
    if in_colour:
        return OPAQUE | (levels @ np.array([0x010000, 0x000100, 0x000001], np.uint32))
    return OPAQUE | (levels * 0x010101)


def encoded(image: QImage, kind: str) -> bytes:
    """As a "png" or a "tiff" file. Any thread may call this."""
    out = QBuffer()
    writer = QImageWriter(out, kind.encode())
    writer.setCompression(TIFF_LZW if kind == "tiff" else QUICK_DEFLATE)
    writer.write(image)
    return bytes(out.data().data())
