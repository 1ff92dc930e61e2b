"""Fill the blanks of a ratings workbook with the Global Baseline Estimate, as live formulas."""

from gbe_excel.errors import GbeError, InputError, OutputError, ReadingWarning
from gbe_excel.library import augment, fit
from gbe_excel.pipeline import Report

__version__ = "0.2.0"
__all__ = ["GbeError", "InputError", "OutputError", "ReadingWarning", "Report", "augment", "fit"]
