import string

import pytest

import netf_cli as netf
from netf_cli.errors import InputError
from netf_cli.io.reading import open_input


def rows(labels):
    return "label,t1,t2,t3\n" + "".join(f"{one},1,{at},4\n" for at, one in enumerate(labels))


def test_a_word_takes_its_commonest_spelling(read, tmp_path):
    typed = ["Run", "run", "", "RUN", "run", "sit down", "Sit Down", "Sit Down"]
    assert read(rows(typed)).labels.tolist() == ["run", "run", None, "run", "run", *typed[-1:] * 3]
    (reading := open_input(tmp_path / "data.csv")).collection()
    assert "took the label 'Run' for 'run'" in reading.summary()
    assert read(rows(typed), label_case="keep").labels[0] == "Run"


@pytest.mark.parametrize("options", [{}, {"window": 5}])
def test_a_slip_within_a_recording_is_no_change_of_label(read, options):
    labels = ["run", "run", "Run", *["walk" if options else "run"] * 2] * 2
    text = "id,t,value,label\n" + "".join(f"a,{t},{t % 3},{one}\n" for t, one in enumerate(labels))
    assert {*read(text, window_label="commonest", **options).labels} == {"run"}


def test_the_parts_of_a_data_set_agree(tmp_path):
    (tmp_path / "A_TRAIN.csv").write_text(rows(["run", "sit"]))
    (tmp_path / "A_TEST.csv").write_text(rows(["Run", "Sit"]))
    assert netf.read(tmp_path).labels.tolist() == ["run", "sit"] * 2


@pytest.mark.parametrize("typed", [["m", "M"], ["AA", "Aa"], ["AaBbCc", "AABBCC"]])
def test_codes_are_asked_about(read, typed):
    with pytest.raises(InputError, match=f"'{typed[0]}' and '{typed[1]}' differ only in letter"):
        read(rows(typed))
    kept = read(rows(typed), label_case="keep")
    assert kept.labels.tolist() == netf.read(kept, transform="diff").labels.tolist() == typed
    assert read(rows(typed), label_case="ignore").labels.tolist() == typed[:1] * 2


def test_an_alphabet_stays(read):
    assert "".join(read(rows(string.ascii_letters)).labels) == string.ascii_letters


def test_a_header_settles_the_spelling(read):
    text = "@classLabel true a A run\n@data\n1,2:a\n1,3:A\n1,4:Run\n"
    assert read(text, "data.ts").labels.tolist() == ["a", "A", "run"]
