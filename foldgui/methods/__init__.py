"""What analyses are composed of: steps, reducers and learners, and the one way to validate and score them.

A module that adds a fold or a learner is imported here, which puts it into every menu.
"""

from foldgui.methods import discriminants, folds, knn, pls, prototypes, svm  # noqa: F401
