"""One module per sheet, each with its declaration."""

from gbe_excel.workbook.sheets import (
    accuracy,
    biases,
    details,
    explain,
    factors,
    notes,
    original,
    personalized,
    predictions,
    ranking,
    ratings,
    recommendations,
    summary,
    workings,
)

_FRONT = (summary, ratings, predictions, biases, recommendations, ranking, explain, personalized)
SHEETS = tuple(module.SHEET for module in (*_FRONT, details, accuracy, factors, notes, original, workings))
