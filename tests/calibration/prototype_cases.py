"""Learned prototypes on tables whose truth is known. Each case takes a seed."""

import numpy as np

import foldgui as fg


def drawn_apart(result):
    """The share of the drawn rows that lie nearest to a prototype of their own class, in the picture."""
    frame = result.frame
    distances = np.linalg.norm(frame.rows_xy[:, None] - frame.prototypes_xy, axis=2)
    return np.mean(frame.model.codes[distances.argmin(axis=1)] == result.space.truth(frame.rows))


def picture_of_wide_noise(seed, components=2):
    """By how much the picture is above chance. On its own training rows the fold parts this noise."""
    x = np.random.default_rng(seed).normal(size=(40, 500))
    data = fg.Dataset.from_arrays(x, np.arange(40) % 2)  # equal classes, so that chance is just a half
    return drawn_apart(fg.Prototypes(components=components).run(data)) - 0.5


def flattened_picture_of_wide_noise(seed):
    return picture_of_wide_noise(seed, components=None)
