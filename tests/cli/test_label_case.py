from pathlib import Path

import pandas as pd


def test_new_series_are_scored_in_the_spelling_that_was_learned(netf):
    def write(name, labels):
        lines = (f"{one},{at},{90 * (one == 'walk')},4\n" for at, one in enumerate(labels))
        Path(name).write_text("label,t1,t2,t3\n" + "".join(lines))

    write("old.csv", ["run"] * 3 + ["walk"] * 3)
    write("new.csv", ["Run", "Run", "run"] + ["walk"] * 3)
    said = netf("classify old.csv --predict new.csv --dist ed --no-report --out out")
    assert "read 'Run' as 'run'" in said and "Error 0.000" in said
    assert {*pd.read_csv("out/predictions.csv").label} == {"run", "walk"}
