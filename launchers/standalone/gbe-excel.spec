# Builds the window and the command line into one folder that needs no Python:
#   pip install . pyinstaller
#   pyinstaller launchers/standalone/gbe-excel.spec
# A folder rather than a single file, which would unpack itself at every start.
import sys
from pathlib import Path

from PyInstaller.utils.hooks import collect_data_files, collect_submodules

from gbe_excel import __version__
from gbe_excel.desktop import APP_ID, APP_NAME
from gbe_excel.desktop.artwork import save_icon
from gbe_excel.desktop.shortcuts.macos import DOCUMENT_TYPES

suffix = {"win32": ".ico", "darwin": ".icns"}.get(sys.platform)
icon = suffix and str(save_icon(Path(workpath, "icon" + suffix)))

analysis = Analysis(
    [str(Path(SPECPATH, "entry.py"))],
    pathex=[str(Path(SPECPATH).parents[1])],
    # Compiled code imports these, where PyInstaller cannot see it.
    hiddenimports=[
        *(module for package in ("gbe_excel", "chardet", "isal") for module in collect_submodules(package)),
        "PIL._tkinter_finder",
    ],
    datas=[*collect_data_files("gbe_excel"), *collect_data_files("chardet")],
    # What pandas and openpyxl would bring along from a developer's environment.
    excludes=["IPython", "hypothesis", "matplotlib", "mypy", "polars", "pyarrow", "pytest"],
)
modules = PYZ(analysis.pure)
executables = [
    EXE(modules, analysis.scripts, exclude_binaries=True, name=name, console=console, icon=icon)
    for name, console in (("gbe-excel", True), ("gbe-excel-app", False))
]
folder = COLLECT(*executables, analysis.binaries, analysis.datas, name=APP_ID)

if sys.platform == "darwin":
    BUNDLE(
        folder,
        name=f"{APP_NAME}.app",
        icon=icon,
        version=__version__,
        bundle_identifier=f"local.{APP_ID}",
        info_plist={
            "CFBundleDocumentTypes": DOCUMENT_TYPES,
            "CFBundleExecutable": "gbe-excel-app",
            "LSBackgroundOnly": False,
        },
    )
