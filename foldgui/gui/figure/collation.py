"""The order in which classes are shown. That of their codes stays, as ties and the columns of scores hang on it."""

import re
from collections.abc import Sequence
from functools import cmp_to_key
from itertools import pairwise

from PySide6.QtCore import QCollator, QLocale

_HAN = re.compile("[\u3400-\u9fff]")


def shown_order(names: Sequence[str]) -> list[int]:
    """Indices that put Chinese names in the order of their pinyin, if they are in that of their code points.

    Any other order was meant, by a file or by a view, and stays.
    """
    order = list(range(len(names)))
    if not any(map(_HAN.search, names)) or any(first > second for first, second in pairwise(names)):
        return order
    collator = QCollator(QLocale(QLocale.Language.Chinese, QLocale.Country.China))
    collator.setNumericMode(True)
    key = cmp_to_key(collator.compare)
    return sorted(order, key=lambda index: key(names[index]))
