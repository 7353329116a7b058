import pytest

import netf_cli as netf
from netf_cli.errors import InputError, one_line


@pytest.mark.parametrize("text", ["x", "it's ", "'\"", "\\", "\n"])
def test_a_long_quotation_loses_its_middle(text):
    message = str(InputError(f"Ann's.csv: series {'A' + text * 5000 + 'Z'!r}: choose 'this'"))
    assert len(message) < 200 and "\n" not in message and one_line(message) == message
    assert message.startswith("Ann's.csv: series ") and message[-17:-16] == "Z"


def test_a_long_list_loses_its_middle():
    message = str(InputError(f"a.csv: it has {[*range(5000)]}; choose one"))
    assert len(message) < 1000
    assert message.startswith("a.csv: it has [0, 1") and message.endswith("4999]; choose one")


def test_a_refusal_keeps_its_cause_beside_a_long_name(tmp_path):
    (path := tmp_path / "a.csv").write_text(f"t,{'v' * 5000}\n1,1\n2,x\n3,4\n4,2\n5,1\n")
    with pytest.raises(InputError, match=r"series 'v+\.\.\.v+': 'x' is not a number"):
        netf.read(path)


@pytest.mark.parametrize("encoding", ["utf-8", "utf-16-le", "utf-16-be", "utf-32-le", "utf-32-be"])
def test_a_byte_order_mark_alone_is_an_empty_file(tmp_path, caplog, encoding):
    (path := tmp_path / "a.csv").write_bytes("\ufeff".encode(encoding))
    with pytest.raises(InputError, match="the file is empty"):
        netf.read(path)
    assert not caplog.records


@pytest.mark.filterwarnings("error")
@pytest.mark.parametrize(
    ("text", "options"),
    [
        ("t,v\n1,1e308\n2,-1e308\n3,1e308\n4,-1e308\n", {"transform": "diff"}),
        ("t,v\n1,1e308\n2,-1e308\n", {"transform": "diff", "resample": 2, "aggregate": "sum"}),
    ],
)
def test_a_refusal_comes_without_numpy_s_warnings(tmp_path, text, options):
    (path := tmp_path / "a.csv").write_text(text)
    with pytest.raises(InputError):
        netf.read(path, **options)
