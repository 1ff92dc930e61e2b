"""Which folders are safe for a result, and where the window keeps its own files."""

import tempfile
from pathlib import Path

from platformdirs import user_cache_path, user_config_path, user_documents_path, user_log_path

from gbe_excel.desktop import APP_ID
from gbe_excel.errors import OutputError
from gbe_excel.sample import FILE_NAME

# Where mail programs and browsers put a file that is opened without being saved.
TEMPORARY_FOLDERS = (
    "content.outlook",
    "inetcache",
    "temporary internet files",
    "microsoft/olk/attachments",
    "tempstate",
    "mail downloads",
    "outlook temp",
    "temporaryitems",
)


def is_temporary(file: Path) -> bool:
    folder = file.resolve().parent
    if any(
        folder.is_relative_to(root.resolve()) for root in (Path(tempfile.gettempdir()), user_cache_path())
    ):
        return True
    return any(f"/{name}/" in f"{folder.as_posix().lower()}/" for name in TEMPORARY_FOLDERS)


def documents() -> Path:
    folder = user_documents_path()
    try:
        folder.mkdir(parents=True, exist_ok=True)
    except OSError as error:
        raise OutputError(f"The result could not be saved in {folder}.") from error
    return folder


def sample_file() -> Path:
    return user_cache_path(APP_ID, appauthor=False) / FILE_NAME


def log_file() -> Path:
    return user_log_path(APP_ID, appauthor=False) / "errors.log"


def memory_file() -> Path:
    return user_config_path(APP_ID, appauthor=False) / "window.json"
