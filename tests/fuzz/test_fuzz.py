"""The first few hundred cases of `python -m tests.fuzz`."""

import pytest

from netf_cli import read
from tests.fuzz.cases import case
from tests.fuzz.sound_files import sound_files


def test_the_sound_files_are_read(tmp_path):
    for name, content in sound_files().items():
        (tmp_path / name).write_bytes(content)
        assert len(read(tmp_path / name, missing="drop")), name


@pytest.mark.parametrize(("target", "count"), [("readers", 600), ("models", 200)])
def test_damage_gives_a_sound_result_or_one_line(target, count, tmp_path):
    for number in range(count):
        path, options, judged = case(target, number, tmp_path)
        try:
            judged()
        except Exception as problem:
            problem.add_note(f"case {number}: {path} {options}")
            raise
