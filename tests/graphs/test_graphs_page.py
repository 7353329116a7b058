import doctest

from tests.cli.test_manual import DOCS, blocks


def test_the_commands_run(netf):
    for line in "".join(blocks("graphs.md", "sh")).splitlines():
        assert "Wrote" in netf(line.removeprefix("netf "))


def test_the_python_example_gives_what_it_shows():
    assert doctest.testfile(str(DOCS / "graphs.md"), module_relative=False) == (0, 4)
