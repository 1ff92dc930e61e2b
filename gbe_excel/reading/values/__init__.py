"""Cells to numbers: spellings and the scale."""
