"""Bytes to cells: files, links and frames."""
