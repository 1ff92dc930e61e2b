"""A file or a URL as bytes with a name, and what those bytes turn out to be."""

import re
from dataclasses import dataclass
from pathlib import Path

from gbe_excel.errors import InputError
from gbe_excel.options import FilePath, is_url
from gbe_excel.reading.sources.limits import MEGABYTE, Limits

ZIP_START, OLE_START = b"PK", b"\xd0\xcf\x11\xe0"
_MOST_ZIP_BYTES_IN_MEMORY, _MOST_ZIP_BYTES_KEPT = 2 * MEGABYTE, 50 * MEGABYTE
_START_BYTES = 4096
_SAVE_AS = "Save or export the ratings as an Excel workbook or a CSV file."
_NOT_TABLES = (
    (
        rb"(?is)\s*(<\?xml[^>]*>\s*)?(<!--.*?-->\s*)*<(!doctype html|html|head|body|meta|table|div|script)\b",
        "This is a web page, not a spreadsheet. Download the file itself (on GitHub, with the Raw button); "
        "a shared file must be open to anyone who has the link.",
    ),
    (rb"\s*<\?xml", f"This is an XML document, not a table. {_SAVE_AS}"),
    (rb'\s*(\[\s*)?\{\s*"', f"This is a JSON document, not a table. {_SAVE_AS}"),
    (rb"%PDF-", f"This is a PDF document, not a spreadsheet. {_SAVE_AS}"),
    (rb"\x89PNG|\xff\xd8\xff|GIF8[79]a", f"This is a picture, not a spreadsheet. {_SAVE_AS}"),
    (rb"\x1f\x8b|7z\xbc\xaf|Rar!\x1a|\xfd7zXZ", "This is a compressed archive. Unpack it first."),
    (rb"version https://git-lfs", "This is a Git LFS pointer, not the file. Download the file itself."),
)


@dataclass(frozen=True)
class Source:
    name: str
    data: bytes
    path: Path | None = None  # of a large workbook, which stays on disk; `data` is then only its start

    @property
    def is_workbook(self) -> bool:
        """By content, since files are often saved under the wrong extension."""
        return self.data.startswith((ZIP_START + b"\x03\x04", ZIP_START + b"\x05\x06", OLE_START))


def load(source: FilePath, limits: Limits, *, all_tabs: bool = False, keep: bool = False) -> Source:
    """`all_tabs` fetches the whole of a Google Sheet, even if the link names one tab.

    A source to `keep` is best held in memory, so that its file is not held open.
    """
    if is_url(source):
        from gbe_excel.reading.sources.download import download

        loaded = Source(*download(str(source).strip(), limits, all_tabs=all_tabs))
    else:
        loaded = _from_disk(source, limits, _MOST_ZIP_BYTES_KEPT if keep else _MOST_ZIP_BYTES_IN_MEMORY)
    start = loaded.data[:_START_BYTES].removeprefix(b"\xef\xbb\xbf")
    if not start or loaded.data.isspace():
        raise InputError("The file is empty. Save or download it again.")
    if loaded.name.lower().endswith(".xls") and start.lstrip().startswith(b"<"):  # as many sites export
        raise InputError(
            "This is a web page or an XML document that is only named as a workbook. "
            "Open it in a spreadsheet program, and save it as an .xlsx file."
        )
    for pattern, message in _NOT_TABLES:
        if re.match(pattern, start):
            raise InputError(message)
    return loaded


def _from_disk(source: FilePath, limits: Limits, most_in_memory: int) -> Source:
    if re.match(r"[A-Za-z][\w+.-]+://", str(source)):
        raise InputError("Only http and https addresses can be read. Download the file, then open it.")
    path = Path(source)
    try:
        if path.is_dir():
            raise InputError("This is a folder. Choose the file that holds the ratings.")
        if path.name.startswith("~$") and path.stat().st_size < 1000:
            raise InputError(f"This is Excel's lock file. Choose {path.name[2:]} instead.")
        size = path.stat().st_size
        with path.open("rb") as file:
            is_large_zip = size > most_in_memory and file.peek().startswith(ZIP_START + b"\x03\x04")
            limits.check_bytes(size, is_zip_on_disk=is_large_zip)
            if is_large_zip:
                return Source(path.name, file.read(_START_BYTES), path)
            # A pipe reports no size, so the limit is kept while reading too.
            data = file.read() if path.is_file() else file.read(limits.file_bytes + 1)
    except FileNotFoundError:
        raise InputError("There is no such file. Check its name and folder.") from None
    except PermissionError:
        raise InputError(
            "The file may not be read. If another program has it open, close it there; or use a copy."
        ) from None
    except InputError:
        raise
    except (OSError, ValueError) as error:
        raise InputError(f"The file could not be read: {getattr(error, 'strerror', error)}.") from None
    limits.check_bytes(len(data))
    return Source(path.name, data)
