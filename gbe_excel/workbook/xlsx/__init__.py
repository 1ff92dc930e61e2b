"""All that knows the file format: cell XML, the zip package, and adding our sheets to another workbook."""
