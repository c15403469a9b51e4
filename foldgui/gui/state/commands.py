"""The window's commands that docks and banners can ask for. shell/menus.py gives each one its action."""

from enum import StrEnum


class Command(StrEnum):
    OPEN = "open"
    SAMPLES = "samples"
    LABS = "labs"
    LAB_ELSEWHERE = "lab-elsewhere"
    PAINT = "paint"
    SHOW_PREPARE = "show:prepare"
    SHOW_PAINT = "show:paint"
    OPEN_MNIST = "sample:mnist-5k"
    IMPORT_OPTIONS = "import-options"
    PREDICT_FILE = "predict-file"
    TEST_FILE = "test-file"
    TEST_SELECTION = "test-selection"
    JOIN = "join"
    MAKE_CLASS = "make-class"
    WHAT_DIFFERS = "what-differs"
    NAME_CLASSES = "name-classes"
    UNDO = "undo"
    LEAVE_OUT = "leave-out"
    BRING_BACK = "bring-back"
    FILL_GAPS = "fill-gaps"
    DROP_GAPS = "drop-gaps"
    UNFOLD = "unfold"
