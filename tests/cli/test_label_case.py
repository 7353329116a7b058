from pathlib import Path

import pandas as pd
import pytest

from netf_cli import read
from netf_cli.io.prepare.spelling import Spellings


def test_new_series_are_scored_in_the_spelling_that_was_learned(netf):
    def write(name, labels):
        lines = (f"{one},{at},{90 * (one == 'walk')},4\n" for at, one in enumerate(labels))
        Path(name).write_text("label,t1,t2,t3\n" + "".join(lines))

    write("old.csv", ["run"] * 3 + ["walk"] * 3)
    write("new.csv", ["Run", "Run", "run"] + ["walk"] * 3)
    said = netf("classify old.csv --predict new.csv --dist ed --no-report --out out")
    assert "read 'Run' as 'run'" in said and "Error 0.000" in said
    assert {*pd.read_csv("out/predictions.csv").label} == {"run", "walk"}


@pytest.mark.parametrize("labels", [("Straße", "STRASSE"), ("STRASSE", "straße")])
def test_a_letter_whose_capital_is_two_letters_is_matched(labels):
    table = pd.DataFrame({"label": labels, "t1": [1, 2], "t2": [5, 3], "t3": [2, 9]})
    assert len({*read(table, label_case="ignore").labels}) == 1
    assert len({*read(table, label_case="keep").labels}) == 2


def test_words_that_only_fold_alike_are_asked_about():
    spellings = Spellings(None, ["Maße"])
    series = read(pd.DataFrame({"label": ["Masse"], "t1": [1], "t2": [5], "t3": [2]}))
    assert spellings.unified(series).labels.tolist() == ["Masse"]
    assert "'Maße' and 'Masse'" in spellings.doubt()
