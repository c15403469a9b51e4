"""Draws pictures, on the screen and into files. Only this package imports pyqtgraph."""
