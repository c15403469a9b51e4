"""Learned prototypes on tables whose truth is known. Each case takes a seed."""

import numpy as np
from calibration import tables

import foldgui as fg


def drawn_apart(result):
    """The share of the drawn rows that lie nearest to a prototype of their own class, in the picture."""
    frame = result.frame
    distances = np.linalg.norm(frame.rows_xy[:, None] - frame.prototypes_xy, axis=2)
    return np.mean(frame.model.codes[distances.argmin(axis=1)] == result.space.truth(frame.rows))


def picture_of_wide_noise(seed, components=2):
    """By how much the picture is above chance. On its own training rows the fold parts this noise."""
    return drawn_apart(fg.Prototypes(components=components).run(tables.noise(seed, rows=40, columns=500))) - 0.5


def flattened_picture_of_wide_noise(seed):
    return picture_of_wide_noise(seed, components=None)
