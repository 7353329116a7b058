import errno
import os
import subprocess
import sys

import pytest

from netf_cli.errors import InputError
from netf_cli.files import staging, whole_file
from tests.cli.processes import started

WRITER = """if True:
    import pathlib, sys
    from netf_cli.files import whole_file
    with whole_file(pathlib.Path(sys.argv[1])) as staged:
        staged.write_text("theirs")
        print(flush=True)
        input()
"""


def write(path):
    with whole_file(path) as staged:
        staged.write_text("ours")


def hidden(folder):
    return list(folder.glob(".netf-*"))


def test_a_later_run_removes_what_a_killed_one_left_but_not_a_live_ones(tmp_path):
    pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE}
    with (
        started(sys.executable, "-c", WRITER, tmp_path / "new" / "killed", **pipes) as killed,
        started(sys.executable, "-c", WRITER, tmp_path / "live", **pipes) as live,
    ):
        for process in (killed, live):
            process.stdout.readline()
        killed.kill()
        killed.wait()
        assert len(hidden(tmp_path)) == 2
        (tmp_path / "new").mkdir()
        write(tmp_path / "new" / "later")
        assert len(hidden(tmp_path)) == 1
        live.stdin.write(b"\n")
        live.stdin.flush()
        assert live.wait() == 0
    assert (hidden(tmp_path), (tmp_path / "live").read_text()) == ([], "theirs")


def test_another_machines_staging_stays_until_it_is_old(tmp_path):
    (theirs := tmp_path / f".netf-{'0' * 32}").mkdir()
    (theirs / "lock").write_text("another machine\n")
    (users := tmp_path / ".netf-notes").mkdir()
    write(tmp_path / "a")
    assert theirs.exists()
    for path in (theirs / "lock", theirs, users):
        os.utime(path, (0, 0))
    write(tmp_path / "a")
    assert hidden(tmp_path) == [users]


def test_a_failed_write_names_the_place_that_the_user_gave(tmp_path):
    with (
        pytest.raises(InputError) as raised,
        staging(tmp_path / "out") as stage,
        whole_file(stage / "a.csv"),
    ):
        raise OSError(errno.ENOSPC, "full")
    cause = os.strerror(errno.ENOSPC)
    assert str(raised.value) == f"{tmp_path / 'out' / 'a.csv'}: cannot write: {cause}"
    assert list(tmp_path.iterdir()) == []
