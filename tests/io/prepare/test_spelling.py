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
    assert "read 'Run' as 'run'" in reading.summary()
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


CODES = "m M, AA Aa, AaBbCc AABBCC, AABBCC aabbcc, Aabbcc aabbcc, abc Abc, Shh shh"
CODES += ", Sox2 sox2, KRAS Kras"


@pytest.mark.parametrize("typed", [pair.split() for pair in CODES.split(",")])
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


@pytest.mark.parametrize("typed", [["AABBCC", "aabbcc", "AaBbCc"], ["ABE", "abe", "aBe"]])
def test_codes_are_streamed_as_typed(tmp_path, typed):
    (tmp_path / "data.csv").write_text(rows(typed))
    (batch,) = open_input(tmp_path / "data.csv").batches()
    assert batch.labels.tolist() == typed


def test_many_long_codes_are_no_alphabet(read):
    with pytest.raises(InputError, match="differ only in letter"):
        read(rows(f"{word}{number}" for word in ("Site", "site") for number in range(8)))


@pytest.mark.parametrize(
    ("known", "typed", "expected"),
    [
        (["run", "walk"], ["Run", "Run", "run", "WALK"], ["run", "run", "run", "walk"]),
        (["Run", None], ["run", "sit"], ["Run", "sit"]),
        (["a", "A", "run", "Run"], ["A", "a", "Run", "run"], ["A", "a", "Run", "run"]),
        (["m", "f"], ["M", "f"], None),
    ],
)
@pytest.mark.parametrize("suffix", ["csv", "ts"])
def test_labels_take_the_spelling_of_another_input(tmp_path, suffix, known, typed, expected):
    header = f"@classLabel true {' '.join(dict.fromkeys(typed))}\n@data\n"
    listed = header + "".join(f"1,2:{one}\n" for one in typed)
    (path := tmp_path / f"new.{suffix}").write_text(listed if suffix == "ts" else rows(typed))
    (reading := open_input(path)).spell_labels_as(known)
    if expected:
        assert reading.collection().labels.tolist() == expected
    else:
        with pytest.raises(InputError, match="'m' and 'M' differ only in letter"):
            reading.collection()


def test_a_later_part_hides_no_doubt(tmp_path):
    (tmp_path / "A_TRAIN.csv").write_text(rows(["Walk", "WALK"]))
    (tmp_path / "A_TEST.csv").write_text(rows(["walk", "WALK"]))
    with pytest.raises(InputError, match="differ only in letter"):
        netf.read(tmp_path)
