import doctest

from tests.cli.test_manual import DOCS, blocks


def test_the_commands_run(netf):
    for line in "".join(blocks("graph-features.md", "sh")).splitlines():
        assert "Wrote" in netf(line.removeprefix("netf "))


def test_chaos_is_told_from_noise_as_the_page_shows():
    failed, tried = doctest.testfile(str(DOCS / "which-graph.md"), module_relative=False)
    assert tried and not failed
