"""A model takes new series only at the step that it learned from."""

import re

import numpy as np
import pandas as pd
import pytest

from netf_cli import InputError, NearestNeighborClassifier, read, save


def waves(step):
    """A slow wave for a minute, then a fast one."""
    times = pd.date_range("2024-01-01", "2024-01-01 00:02", freq=step, name="time")
    seconds = (times - times[0]).total_seconds().to_numpy()
    is_fast = seconds >= 60
    values = np.sin(seconds * np.pi / np.where(is_fast, 2.5, 5))
    return pd.DataFrame({"y": values, "label": np.where(is_fast, "fast", "slow")}, times)


@pytest.mark.parametrize("step", ["100ms", "400ms", "1s"])
def test_another_step_is_refused_and_the_advice_works(netf, step):
    learned = read(waves("200ms"), window="10s")
    model = NearestNeighborClassifier().fit(learned, learned.labels)
    new, both = waves(step), f"step of 200ms, but these have a step of {step}"
    for X in (new, read(new), read(new, window="10s")):
        with pytest.raises(InputError, match=both) as refusal:
            model.predict(X)
    advice = dict(re.findall(r"(resample|missing|max_gap)=.(\w+)", str(refusal.value)))
    assert model.predict(read(new, **advice)).tolist() == learned.labels.tolist()

    save(model, "m.netf")
    new.to_csv("new.csv")
    options = " ".join(f"--{key.replace('_', '-')} {value}" for key, value in advice.items())
    netf(f"predict m.netf new.csv {options} --out p.csv")
    assert pd.read_csv("p.csv").predicted.tolist() == learned.labels.tolist()


def test_resampling_alone_does_not_make_a_slower_series_pass():
    model = NearestNeighborClassifier().fit([waves("1s").y, -waves("1s").y], [0, 1])
    with pytest.raises(InputError, match="step of 1s, but these have a step of 2s"):
        model.predict(read(waves("2s").y, resample="1s"))


def test_uneven_and_undated_series_pass():
    even = waves("1s").y
    uneven = even.set_axis(even.index + pd.to_timedelta(np.arange(121) ** 2 % 97, "ms"))
    for learned, new in ((even, uneven), (uneven, even), (even, even.to_numpy())):
        model = NearestNeighborClassifier().fit([learned, -learned], [0, 1])
        assert model.predict([new]).tolist() == [0]


def takes(rate, jitter=0.0, decimals=6):
    rng, frames = np.random.default_rng(rate), []
    for name, pace in {"slow": 1, "fast": 3}.items():
        seconds = (np.arange(8 * rate) + rng.uniform(0, jitter, 8 * rate)) / rate
        columns = {"id": name, "Time [s]": seconds.round(decimals), "y": np.sin(pace * seconds)}
        frames.append(pd.DataFrame(columns))
    return pd.concat(frames)


@pytest.mark.parametrize("clock", [{"decimals": 3}, {"decimals": 2}, {"jitter": 0.4}])
@pytest.mark.parametrize("rate", [12, 25, 60])
def test_a_rounded_or_jittering_clock_has_a_rate_too(clock, rate):
    model = NearestNeighborClassifier().fit(read(takes(30, **clock)), ["slow", "fast"])
    assert model.predict(takes(30, jitter=0.2)).tolist() == ["slow", "fast"]
    with pytest.raises(InputError, match="step of about 33ms, but") as refusal:
        model.predict(takes(rate, **clock))
    advice = dict(re.findall(r"(resample|missing|max_gap)=.(\w+)", str(refusal.value)))
    assert model.predict(read(takes(rate, **clock), **advice)).tolist() == ["slow", "fast"]


def test_random_arrivals_have_no_rate():
    def arrivals(seconds):
        times = np.random.default_rng(0).exponential(seconds, 200).cumsum()
        return pd.Series(np.sin(np.arange(200) / 9), pd.to_datetime(times, unit="s"))

    model = NearestNeighborClassifier().fit([arrivals(1), -arrivals(1)], [0, 1])
    assert model.predict([arrivals(5)]).tolist() == [0]


def test_a_models_reading_options_are_keywords_of_read():
    learned = read(waves("1s"), window="10s")
    options = NearestNeighborClassifier().fit(learned, learned.labels).reading_options()
    assert len(read(waves("1s"), **options)) == 12
    with pytest.raises(InputError, match="step of 1s"):
        read(waves("2s"), **options)
