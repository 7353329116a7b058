"""Where a table is refused with a choice of options, each of them reads that very table."""

import io
import re
import shlex

import numpy as np
import pytest

from netf_cli.errors import InputError, as_flag, spelled
from tests.io.table.test_block import as_workbook

RAMP = "".join(f"{10 * row},{row % 3}.5\n" for row in range(12))
OPTION = r"--[a-z-]+(?: (?!or\b|--)(?:'[^']*'|[^\s;]+))?"

REFUSED = {
    "bare block": ("1,2,4\n5,7,6\n", {}, 3),
    "labels without times": ("x,y,label\n" + "1,2,a\n" * 4, {}, 3),
    "groups": ("kind,value\na,1\na,2\nb,3\nb,4\n", {}, 2),
    "blocks of time": ("town,t,y\na,1,1\na,2,1\nb,3,1\nb,4,1\n", {}, 2),
    "labels as ids": ("label,value\na,1\na,2\nb,3\nb,4\n", {}, 2),
    "coded blocks": ("user,t,y\n7,1,1\n7,2,1\n9,3,1\n9,4,1\n", {}, 2),
    "currency": ("t,price\n0,$1.5\n1,$2\n", {}, 1),
    "ramp": ("depth,a\n" + RAMP, {}, 2),
    "ramp in a long table": ("id,km,a\nx," + RAMP.replace("\n", "\nx,")[:-2], {}, 2),
    "date order": ("date,a\n01/02/2019,1\n01/03/2019,2\n", {}, 2),
    "decimal mark": ("t;a\n1;1.234\n2;987\n", {}, 2),
    "header": ("0\n" + "1.5\n" * 10, {}, 2),
    "hours of a day": ("date,0,6,12,18\n2019-01-01,1,2,3,4\n2019-01-02,5,6,7,8\n", {}, 2),
    "months of a year": ("Year,Jan,Feb,Mar\n2019,1,2,3\n2020,5,6,7\n", {}, 2),
    "labelled recording": ("t,x,z,label\n1,1,2,a\n2,2,3,a\n3,1,2,b\n4,2,3,b\n", {"window": 2}, 2),
    "single points": ("id,t,x,z\na,1,5,1\nb,2,7,2\nc,3,6,4\n", {}, 2),
    "two ids": ("id,id,y\na,b,1\na,b,2\n", {}, 1),
    "two channels of one name": ("id,t,x,x\na,1,1,2\na,2,3,4\n", {}, 1),
    "only named parts": ("date,step\n2019-01-01,1\n2019-01-02,5\n", {}, 1),
    "flag": ("t,a\n0,1\n1,2\n2,3 p\n", {}, 2),
    "censored column": (
        "t,a,b\n0,1,5\n1,2,6\n" + "".join(f"{t},3,<1\n" for t in range(2, 30)),
        {},
        2,
    ),
    "mark": ("t,a\n0,1\n1,2\n2,off\n", {}, 1),
    "error cell": (as_workbook("t,a\n0,1\n1,2\n2,#DIV/0!\n"), {}, 1),
    "two groups": ("id,who,y\na,p,1\na,p,2\na,q,3\na,q,4\n", {"group_column": "who"}, 1),
    "axes": (np.ones((2, 30, 3)), {}, 2),
}


def keywords(advice):
    """`--id-column a --id-column b` as the keywords that say the same."""
    found = {}
    for flag, *value in map(shlex.split, re.findall(OPTION, advice)):
        key = (
            flag[2:].removeprefix("no-").replace("-", "_").replace("value_column", "value_columns")
        )
        value = value[0].rstrip(",") or "," if value else not flag.startswith("--no-")
        found[key] = (found[key], value) if key in found else value
    return found


@pytest.mark.parametrize("case", REFUSED)
def test_each_suggested_option_works(read, case):
    content, options, n_choices = REFUSED[case]
    name = "a.xlsx" if isinstance(content, bytes) else "a.csv"
    if isinstance(content, np.ndarray):
        np.save(saved := io.BytesIO(), content)
        content, name = saved.getvalue(), "a.npy"
    with spelled(as_flag), pytest.raises(InputError) as refusal:
        read(content, name, **options)
    choices = re.findall(rf"{OPTION}(?: {OPTION})*", str(refusal.value).partition(name)[2])
    assert len(choices) == n_choices
    for choice in choices:
        assert len(read(content, name, **options, **keywords(choice)))


def test_python_callers_are_advised_in_keywords(read):
    with pytest.raises(InputError, match='id_column="kind" or layout="columns"'):
        read(REFUSED["groups"][0])
