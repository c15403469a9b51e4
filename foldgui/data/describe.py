"""How a table was read, in a form fit for JSON."""

from typing import Any

import numpy as np

from foldgui.base.problem import Problem
from foldgui.data.column import Column
from foldgui.data.dataset import Dataset


def describe(data: Dataset) -> dict[str, Any]:
    doubt = data.relations.doubt
    return {
        "rows": len(data),
        "columns": list(map(_column, data.columns)),
        "notes": list(map(str, data.notes)),
        "questions": [_question(question) for question in (*data.questions, *([doubt.question()] if doubt else []))],
    }


def _question(question: Problem) -> dict[str, Any]:
    return {"name": question.name, "question": str(question), "answers": list(map(str, question.replies))}


def _column(column: Column) -> dict[str, Any]:
    present = column.present
    mean = None
    if column.kind == "number" and len(present):
        mean = float(np.sum(present / np.float64(len(present))))  # divided first, so that the sum cannot overflow
    missing = len(column.values) - len(present)
    return {"name": column.name, "kind": column.kind, "role": column.role, "missing": missing, "mean": mean}
