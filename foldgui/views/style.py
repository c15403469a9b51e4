"""What things look like, by what they mean. Colours are indices into the palette of gui/figure/look.py, or its inks."""

from foldgui.views.picture import Colour

INK: Colour = "ink"  # theory, outlines and rings
SOFT: Colour = "soft"  # guides and backgrounds
ACCENT: Colour = "accent"
GREY = -1  # what is not kept, or has no class

MAIN = 0  # the series that a chart is about
SECOND = 1
WARNING = 2
SPECIAL = 3  # an exact solution; an island

VALIDATION = MAIN
TEST = SECOND
OVERFITS = WARNING
GOOD = 4
UNDERFITS = 8
PINNED = (3, 5, 6, 7, 2)

# The widths of lines, in pixels.
HAIR = 0.8  # one of many runs
THIN = 1.0  # guides
FINE = 1.3  # theory, and other references
MEDIUM = 1.6
BOLD = 2.5  # the result itself
PEN = 10.0  # a stroke of the hand

# The sizes of markers, as multiples of the usual one.
SMALL = 0.8
LARGE = 1.2
RING = 1.35  # round one point

# The opacities of areas and lines.
WASH = 0.1
BAND = 0.14
REGION = 0.17
FADED = 0.4
