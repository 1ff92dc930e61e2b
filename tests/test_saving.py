"""Nothing is ever lost, and no partial file is left."""

import errno
import os
import stat
import subprocess
import sys
from pathlib import Path

import pytest

import gbe_excel
from gbe_excel import InputError, OutputError, cli
from gbe_excel.options import Options
from gbe_excel.pipeline import run


def augment(source, **options):
    return gbe_excel.augment(source, baseline_only=True, **options)


def contents(folder):
    return {path.name: path.read_bytes() for path in folder.iterdir()}


def failing(code):
    def fail(*_, **__):
        raise OSError(code, os.strerror(code))

    return fail


@pytest.fixture
def earlier(sample):
    path = sample.with_name("earlier.xlsx")
    path.write_bytes(b"someone's work")
    return path


@pytest.mark.parametrize("has_hard_links", [True, False])
def test_a_taken_name_gets_the_next_number(sample, monkeypatch, has_hard_links):
    if not has_hard_links:
        monkeypatch.setattr(os, "link", failing(errno.EPERM))
    source = sample.read_bytes()
    names = [augment(sample, force=True).output.name for _ in range(3)]
    assert names == [f"MovieRatings_predictions{number}.xlsx" for number in ("", " (2)", " (3)")]
    assert set(contents(sample.parent)) == {sample.name, *names}
    assert sample.read_bytes() == source


def test_an_existing_file_is_replaced_only_with_force(sample, earlier):
    with pytest.raises(InputError, match="--force"):
        augment(sample, output=earlier)
    assert earlier.read_bytes() == b"someone's work"
    assert augment(sample, output=earlier, force=True).output.read_bytes().startswith(b"PK")


def test_a_file_that_appears_during_the_run_is_not_replaced(sample):
    late, output = sample.with_name("late.csv"), sample.with_name("out.xlsx")
    with pytest.raises(InputError, match="already exists"):
        run(
            sample,
            Options(output=output, export=late, baseline_only=True),
            lambda *_: late.write_text("mine"),
        )
    assert set(contents(sample.parent)) == {sample.name, late.name}
    assert late.read_text() == "mine"


@pytest.mark.parametrize("option", ["output", "export"])
def test_the_source_is_never_replaced_under_any_name(sample, option):
    alias = sample.with_name("alias.xlsx")
    os.link(sample, alias)
    before = contents(sample.parent)
    for name in (sample, alias):
        with pytest.raises(InputError, match="is the source"):
            augment(sample, force=True, **{option: name})
    assert contents(sample.parent) == before


def test_a_folder_as_output_gets_the_usual_name(sample, tmp_path_factory):
    folder = tmp_path_factory.mktemp("results")
    assert augment(sample, output=folder).output == folder / "MovieRatings_predictions.xlsx"


def test_a_missing_folder_is_named(sample):
    with pytest.raises(InputError, match="folder does not exist"):
        augment(sample, output=sample.parent / "absent" / "out.xlsx")


@pytest.mark.parametrize(
    ("owner", "call", "code", "cause"),
    [(os, "fsync", errno.ENOSPC, "disk is full"), (Path, "replace", errno.EACCES, "open in another program")],
)
def test_a_failed_save_keeps_the_earlier_file(sample, earlier, monkeypatch, owner, call, code, cause):
    before = contents(sample.parent)
    monkeypatch.setattr(owner, call, failing(code))
    with pytest.raises(OutputError, match=cause):
        augment(sample, output=earlier, force=True, export=sample.with_name("pairs.csv"))
    assert contents(sample.parent) == before


def test_a_read_only_folder_is_named(sample, monkeypatch):
    # Permissions would not stop a test that runs as an administrator.
    monkeypatch.setattr(os, "open", failing(errno.EACCES))
    with pytest.raises(OutputError, match="folder is read-only"):
        augment(sample)


def test_ctrl_c_while_writing_leaves_nothing(sample, monkeypatch, capsys):
    def interrupt(step, share):
        if step == "Writing the workbook" and share > 0.5:
            assert len(contents(sample.parent)) == 2
            raise KeyboardInterrupt

    monkeypatch.setattr(cli, "run", lambda source, options, _: run(source, options, interrupt))
    assert cli.main([str(sample), "--baseline-only"]) == 1
    assert capsys.readouterr().err.startswith("Stopped.")
    assert list(contents(sample.parent)) == [sample.name]


def test_a_write_that_really_fails_midway_is_one_line_and_no_file(sample):
    resource = pytest.importorskip("resource")
    done = subprocess.run(
        [sys.executable, "-B", "-m", "gbe_excel", sample, "--baseline-only"],
        capture_output=True,
        text=True,
        preexec_fn=lambda: resource.setrlimit(resource.RLIMIT_FSIZE, (20_000, 20_000)),
    )
    assert done.returncode == 1
    assert ["Cannot save" in line for line in done.stderr.splitlines()] == [True]
    assert list(contents(sample.parent)) == [sample.name]


posix_only = pytest.mark.skipif(os.name != "posix", reason="Windows has other permissions and signals")


def mode(path):
    return stat.S_IMODE(path.stat().st_mode)


@posix_only
@pytest.mark.parametrize("rights", [0o600, 0o664])
def test_replacing_keeps_permissions_and_goes_through_a_link(sample, earlier, rights):
    link = sample.with_name("link.xlsx")
    link.symlink_to(earlier)
    earlier.chmod(rights)
    assert augment(sample, output=link, force=True).output == link
    first = earlier.read_bytes()
    backup = augment(link, update=True, top=1).backup
    assert (link.is_symlink(), mode(earlier)) == (True, rights)
    assert earlier.read_bytes() != first == backup.read_bytes()
    assert mode(backup) & ~rights == 0


@posix_only
def test_a_copy_of_a_private_workbook_is_private(sample):
    sample.chmod(0o400)
    assert mode(augment(sample, keep_workbook=True).output) == 0o600


@posix_only
def test_closing_the_terminal_leaves_no_draft(sample):
    hang_up_while_saving = (
        "import os, signal, sys; from gbe_excel import cli;"
        "os.fsync = lambda _: os.kill(os.getpid(), signal.SIGHUP); sys.exit(cli.main(sys.argv[1:]))"
    )
    command = [sys.executable, "-B", "-c", hang_up_while_saving, sample, "--baseline-only"]
    assert subprocess.run(command, capture_output=True).returncode == 1
    assert list(contents(sample.parent)) == [sample.name]


def test_the_name_does_not_grow(sample):
    result = augment(sample).output
    assert augment(result).output.name == "MovieRatings_predictions (2).xlsx"
    grown = result.rename(result.with_name("Club_predictions (2)_predictions.xlsx"))
    assert augment(grown).output.name == "Club_predictions.xlsx"
