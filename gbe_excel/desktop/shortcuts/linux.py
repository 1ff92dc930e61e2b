"""A .desktop entry in the applications menu, under Open With and on the desktop."""

import re
import shutil
import subprocess
from pathlib import Path

from platformdirs import user_data_path, user_desktop_path

from gbe_excel.desktop import APP_ID, APP_NAME, TAGLINE
from gbe_excel.desktop.artwork import save_icon
from gbe_excel.output.system import outside_environment

ENTRY_NAME = f"{APP_ID}.desktop"
MIME_TYPES = (
    "application/vnd.openxmlformats-officedocument.spreadsheetml.sheet",
    "application/vnd.ms-excel.sheet.macroEnabled.12",
    "application/vnd.ms-excel.sheet.binary.macroEnabled.12",
    "application/vnd.ms-excel",
    "application/vnd.oasis.opendocument.spreadsheet",
    "text/csv",
)
WINDOW_CLASS_LINE = f"StartupWMClass={APP_ID.capitalize()}"


def places() -> list[Path]:
    desktop = user_desktop_path()
    has_desktop = desktop.is_dir() and desktop != Path.home()
    return [folder / ENTRY_NAME for folder in ([_menu(), desktop] if has_desktop else [_menu()])]


def is_ours(place: Path) -> bool:
    return place.is_file() and WINDOW_CLASS_LINE.encode() in place.read_bytes()


def create(places: list[Path], program: Path) -> None:
    defaults = {kind: _default_program(kind) for kind in MIME_TYPES}
    entry = _entry(program, save_icon(_icon_file()))
    for place in places:
        place.parent.mkdir(parents=True, exist_ok=True)
        place.write_text(entry, encoding="utf-8")
        place.chmod(0o755)
        _run_if_present("gio", "set", place, "metadata::trusted", "true")
    _run_if_present("update-desktop-database", _menu())
    # Where no default was ever chosen, a user's own entry outranks the system's spreadsheet program.
    for kind, default in defaults.items():
        if default and _default_program(kind) != default:
            _run_if_present("xdg-mime", "default", default, kind)


def tidy() -> None:
    _icon_file().unlink(missing_ok=True)
    _run_if_present("update-desktop-database", _menu())


def _entry(program: Path, icon: Path) -> str:
    quoted = re.sub(r'["`$\\]', r"\\\g<0>", str(program)).replace("%", "%%")
    # GLib looks for the program before it undoes "%%", so such a path has to go through env.
    command = f'env "{quoted}"' if "%" in quoted else f'"{quoted}"'
    lines = [
        "[Desktop Entry]",
        "Type=Application",
        f"Name={APP_NAME}",
        f"Comment={TAGLINE}",
        f"Exec={command} %F",
        f"Icon={icon}",
        "Terminal=false",
        "Categories=Office;Spreadsheet;",
        f"MimeType={';'.join(MIME_TYPES)};",
        WINDOW_CLASS_LINE,
    ]
    return "".join(line.replace("\\", "\\\\").replace("\n", "\\n") + "\n" for line in lines)


def _menu() -> Path:
    return user_data_path() / "applications"


def _icon_file() -> Path:
    return user_data_path(APP_ID) / "icon.png"


def _default_program(kind: str) -> str:
    return _run_if_present("xdg-mime", "query", "default", kind)


def _run_if_present(program: str, *arguments: str | Path) -> str:
    """Not every desktop has these helpers, and the entry works without them."""
    if not shutil.which(program):
        return ""
    done = subprocess.run([program, *arguments], capture_output=True, env=outside_environment())
    return done.stdout.decode(errors="replace").strip()
