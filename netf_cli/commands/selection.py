"""Which tables `netf reproduce` computes, on which data sets, and at which size."""

from collections.abc import Iterable, Mapping
from dataclasses import replace
from typing import Any, NamedTuple, Self

from netf_cli.commands.config import Config
from netf_cli.commands.config_file import load_config
from netf_cli.datasets import entry_of
from netf_cli.errors import InputError, unknown_name
from netf_cli.experiments.papers.spec import Experiment
from netf_cli.files import shipped

CONFIGS = (
    "netf_table_2",
    "ucr",
    "netf_table_4",
    "netf_table_b",
    "netf_table_c4",
    "netf_table_c_k",
    "netf_table_e5",
    "netf_table_f",
    "fuad_table_1",
    "fuad_table_2",
    "feature_levels",
)


def experiment_of(config: Config) -> Experiment:
    assert config.experiment, "only a config with this section reaches the papers' code"
    return config.experiment


def shipped_config(stem: str, **options: Any) -> Config:
    return load_config(shipped("configs", f"{stem}.yaml"), **options)


class Selection(NamedTuple):
    only: tuple[str, ...] = ()
    datasets: tuple[str, ...] = ()
    quick: bool = False

    @classmethod
    def of(cls, only: Iterable[str], datasets: Iterable[str], quick: bool) -> Self:
        """From options that may be repeated, each with names joined by commas."""

        def names(given: Iterable[str]) -> tuple[str, ...]:
            return tuple(name.strip() for joined in given for name in joined.split(","))

        spelt = (entry.name if (entry := entry_of(name)) else name for name in names(datasets))
        return cls(names(only), tuple(spelt), quick)

    def configs(self, options: Mapping[str, Any]) -> list[Config]:
        """The chosen configs, in the papers' order, under the command's options."""
        configs = [shipped_config(stem, **options) for stem in CONFIGS]
        if self.quick:
            configs = [_at_quick_size(config) for config in configs]
        if self.only:
            _check_names("table", self.only, map(_names_of, configs))
            configs = [config for config in configs if set(self.only) & set(_names_of(config))]
        if not self.datasets:
            return configs
        _check_names("data set", self.datasets, (experiment_of(one).datasets for one in configs))
        narrowed = [_narrowed(config, self.datasets) for config in configs]
        return [config for config in narrowed if experiment_of(config).datasets]


def _names_of(config: Config) -> list[str]:
    """What `--only` may call an experiment: its table, a figure, or its paper."""
    experiment = experiment_of(config)
    paper = [experiment.paper] if experiment.paper else []
    return [experiment.name, *(figure.name for figure in experiment.figures), *paper]


def _check_names(kind: str, names: Iterable[str], groups: Iterable[Iterable[str]]) -> None:
    known = [name for group in groups for name in group]
    for name in names:
        if name not in known:
            raise unknown_name(kind, name, known)


def _narrowed(config: Config, datasets: tuple[str, ...]) -> Config:
    kept = tuple(name for name in experiment_of(config).datasets if name in datasets)
    experiment = experiment_of(config).model_copy(update={"datasets": kept})
    return replace(config, experiment=experiment)


def _at_quick_size(config: Config) -> Config:
    experiment = experiment_of(config)
    if not (quick := experiment.quick):
        raise InputError(f"{config.path}: --quick needs the key experiment.quick")
    data = {"datasets": (*quick.simulated,), "simulated": quick.simulated, "auto_k": quick.auto_k}
    search = quick.model_dump(include={"starts", "repetitions"}, exclude_none=True)
    return replace(config, **search, experiment=experiment.model_copy(update=data))
