"""Installs this copy of the project into a private environment, when it is not there yet, and opens it.

The launchers run this under whichever Python they find, so it uses the standard library alone.
"""

import hashlib
import os
import shutil
import subprocess
import sys
import tempfile
import venv
from pathlib import Path

PROJECT = Path(__file__).resolve().parents[2]
# Not under AppData, where the Microsoft Store's Python would write to a copy that only it can see.
ENVIRONMENT = Path.home() / ".gbe-excel" / "environment"
PROGRAMS = ENVIRONMENT / ("Scripts" if sys.platform == "win32" else "bin")
STAMP = ENVIRONMENT / "installed.txt"
FAILED = """
GBE Excel could not be set up; the lines above say why.
The first start needs an internet connection. Check that, then start it again."""


def main(arguments: list[str]) -> int:
    only_if_ready = arguments[:1] == ["--if-ready"]
    if not is_ready():
        if only_if_ready:
            return 1
        try:
            set_up()
        except (OSError, subprocess.CalledProcessError) as error:
            print(error if isinstance(error, OSError) else "", FAILED)
            return 1
    quiet = subprocess.DEVNULL
    window = [str(PROGRAMS / "gbe-excel-app"), *arguments[only_if_ready:]]
    # In a session of its own, the window outlives the terminal.
    subprocess.Popen(window, stdin=quiet, stdout=quiet, stderr=quiet, start_new_session=True)
    return 0


def is_inside_environment() -> bool:
    """The launchers try the private Python first. Under another one, it is missing or broken."""
    return Path(sys.prefix).resolve() == ENVIRONMENT.resolve()


def is_ready() -> bool:
    return is_inside_environment() and STAMP.is_file() and STAMP.read_text() == fingerprint()


def project_files() -> list[Path]:
    files = (path.relative_to(PROJECT) for path in (PROJECT / "gbe_excel").rglob("[!.]*") if path.is_file())
    package = sorted(path for path in files if path.suffix != ".pyc")
    return [*map(Path, ("setup.cfg", "pyproject.toml", "README.md")), *package]


def fingerprint() -> str:
    """Changes with any new download, whether or not the version number does."""
    return hashlib.sha256(b"".join((PROJECT / name).read_bytes() for name in project_files())).hexdigest()


def set_up() -> None:
    print("Setting up GBE Excel. This happens once and can take a few minutes.")
    print(f"\n[1/3] Making a private Python environment in {ENVIRONMENT}", flush=True)
    if not is_inside_environment():
        venv.create(ENVIRONMENT, clear=True, symlinks=sys.platform != "win32")
    STAMP.unlink(missing_ok=True)

    print("\n[2/3] Downloading and installing", flush=True)
    # A build writes beside its source, and the download may be read-only or shared.
    with tempfile.TemporaryDirectory() as copy:
        for name in project_files():
            Path(copy, name).parent.mkdir(parents=True, exist_ok=True)
            shutil.copyfile(PROJECT / name, copy / name)
        install(copy)

    print("\n[3/3] Adding the icon", flush=True)
    subprocess.run([PROGRAMS / "gbe-excel", "--install-shortcut"], check=False)  # the window works without it
    STAMP.write_text(fingerprint())
    print("\nReady. From now on, double-click the GBE Excel icon or drop workbooks on it.")


def install(folder: str) -> None:
    python = PROGRAMS / ("python.exe" if sys.platform == "win32" else "python")
    if uv := os.environ.get("UV") or shutil.which("uv"):
        options = ["--compile-bytecode", "--reinstall-package", "gbe_excel", "--python", str(python)]
        if subprocess.run([uv, "pip", "install", *options, folder], check=False).returncode == 0:
            return
        print("\nuv did not succeed. Trying pip, which may know this network's settings.", flush=True)
    subprocess.run([python, "-I", "-m", "ensurepip"], check=True, stdout=subprocess.DEVNULL)
    options = ["--prefer-binary", "--disable-pip-version-check", "--no-warn-script-location"]
    subprocess.run([python, "-I", "-m", "pip", "install", *options, folder], check=True)


if __name__ == "__main__":
    sys.stdout.reconfigure(errors="replace")  # type: ignore[union-attr]
    sys.exit(main(sys.argv[1:]))
