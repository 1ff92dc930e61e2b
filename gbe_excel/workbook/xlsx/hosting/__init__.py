"""Our sheets inside someone's own workbook, whose other parts are copied byte for byte."""
