"""Source → cells → plan → `Ratings`, with a question for every close call and a note for every guess."""

from gbe_excel.reading.preview import Preview, Role, preview
from gbe_excel.reading.reader import Reading, read

__all__ = ["Preview", "Reading", "Role", "preview", "read"]
