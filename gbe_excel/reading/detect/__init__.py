"""Cells to a plan: the table, its layout, the role of each line, and the scale."""
