"""The manual's examples, run from the text of its pages."""

import re
from pathlib import Path

DOCS = Path(__file__).parents[2] / "docs"


def blocks(page, language):
    text = (DOCS / page).read_text(encoding="utf-8")
    return re.findall(rf"^```{language}\n(.*?)^```", text, re.MULTILINE | re.DOTALL)


def test_the_worked_example_prints_and_writes_what_the_guide_shows(netf):
    sales, assignments = blocks("own-data.md", "csv")
    Path("sales.csv").write_text(sales)
    for session in blocks("own-data.md", "console"):
        command, shown = session.split("\n", 1)
        ran = netf.run(command.removeprefix("$ netf "))
        pattern = re.escape(shown).replace(re.escape("...\n"), "(?s:.*)")
        assert re.fullmatch(pattern, ran.out + ran.err), ran
    assert Path("shops/assignments.csv").read_text() == assignments


def test_the_reference_s_commands_run(netf, monkeypatch):
    monkeypatch.delenv("NETF_DATA", raising=False)
    for line in "".join(blocks("commands.md", "sh")).splitlines():
        assert "Wrote" in netf(line.removeprefix("netf "))
    (config,) = blocks("commands.md", "yaml")
    Path("c.yaml").write_text(config)
    assert "Method paper" in netf("cluster c.yaml --no-report")


def test_the_guide_to_learning_runs(netf):
    for line in "".join(blocks("learning.md", "sh")).splitlines():
        assert "Wrote" in netf(line.removeprefix("netf "))


def test_links_between_pages_lead_somewhere():
    def anchors(page):
        titles = re.findall(r"^#+ (.*)", page.read_text(encoding="utf-8"), re.MULTILINE)
        return {"", *(re.sub(r"[^\w -]", "", title.lower()).replace(" ", "-") for title in titles)}

    broken = [
        f"{page.name}: {name}#{anchor}"
        for page in (*DOCS.glob("*.md"), *DOCS.parent.glob("*.md"))
        for name, anchor in re.findall(r"\]\((?!http)([^)#]*)#?([^)]*)\)", page.read_text("utf-8"))
        if not (target := page.parent / (name or page.name)).exists()
        or (anchor and anchor not in anchors(target))
    ]
    assert broken == []
