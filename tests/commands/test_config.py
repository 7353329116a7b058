from pathlib import Path

import pytest

from netf_cli.cli import main
from netf_cli.commands.config import SECTIONS, TABLES, Config, tuning_settings
from netf_cli.commands.config_file import load_config
from netf_cli.errors import InputError, as_flag
from netf_cli.features.feature_set import FeatureSettings
from netf_cli.files import shipped
from netf_cli.io.options import ReadOptions


@pytest.fixture
def load(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)

    def load(text, **options):
        Path("c.yaml").write_bytes(text if isinstance(text, bytes) else text.encode())
        return load_config("c.yaml", **options)

    return load


def test_options_override_the_config_and_none_does_not(load):
    config = load("seed: 3\nk: 4\nset: [netf, catch22]\nstarts:\n", k="auto", seed=None)
    assert (config.seed, config.k, config.set) == (3, "auto", ("netf", "catch22"))
    assert config.given("seed", "k", "starts", "rho") == ["seed", "k"]


def test_leading_zeros_are_neither_octal_nor_lost(load):
    config = load("series: 007\nseed: 010\n")
    assert (config.series, config.seed) == ("007", 10)


def test_one_sample_size_replaces_another(load):
    assert load("rho: 0.5\n", points=9).given("rho", "points") == ["points"]


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("sead: 1", "c.yaml: unknown key 'sead'; did you mean 'seed'?"),
        ("id-column: a", "did you mean 'id_column'?"),
        ("metod:", "did you mean 'method'?"),
        ("experiment: {nmae: a}", "experiment: unknown key 'nmae'; did you mean 'name'?"),
        (
            "experiment: {figures: [{captoin: a}]}",
            "figures.0: unknown key 'captoin'; did you mean 'caption'?",
        ),
        ("experiment: {simulated: {A: {lenght: 5}}}", "did you mean 'length'?"),
        ("seed: -1", "c.yaml: seed: input should be at least 0, not -1"),
        ("n: yes", "c.yaml: n: input should be a number"),
        ("k: 2.5", "k: input should be a valid integer"),
        ("seed: 1\nseed: 2", "line 2: 'seed' is set twice"),
        ("seed: [1", "c.yaml, line 1"),
        ("- a", "key: value"),
        ("", "key: value"),
        ("1: 2", "c.yaml"),
        ("seed: 2020-13-45", "c.yaml"),
        (b"\xff\x00\x01", "not YAML"),
        ("seed: !!python/object/apply:os.mkdir [made]", "constructor"),
    ],
)
def test_faults_are_explained_in_one_line(load, text, message):
    with pytest.raises(InputError) as refusal:
        load(text)
    assert message in str(refusal.value)
    assert "\n" not in str(refusal.value)
    assert not Path("made").exists()


def test_a_config_on_disk_comes_before_the_packaged_one(load):
    assert load_config("configs/sample.yaml").path == shipped("configs", "sample.yaml")
    with pytest.raises(InputError, match=r"did you mean 'sample\.yaml'"):
        load_config("configs/sampel.yaml")
    Path("configs").mkdir()
    Path("configs/sample.yaml").write_text("points: 3")
    assert load_config("configs/sample.yaml").points == 3


def test_lower_layers_get_their_own_defaults():
    assert Config().reading == ReadOptions()
    assert Config().feature_settings == FeatureSettings(seed=0)


def test_options_keys_and_the_manual_agree():
    commands = main.netf.commands
    manual = (Path(__file__).parents[2] / "docs/commands.md").read_text(encoding="utf-8")
    settings = [one for command in commands.values() for one in getattr(command, "settings", [])]
    assert Config.declarations().keys() - {one.key for one in settings} == {
        "input",
        "model",
        "parameters",
    }
    for one in (*settings, *tuning_settings(*TABLES).values()):
        assert f"`{as_flag(one.key, one.default is not True)}" in manual


def test_a_key_has_one_declaration():
    entries = [entry for table in TABLES.values() for entry in table.values()]
    tuning = {setting for entry in entries for setting in entry.settings}
    keys = [*SECTIONS, *Config.declarations(), *(setting.key for setting in tuning)]
    assert len(keys) == len(set(keys))
