import numpy as np
import pandas as pd
import pytest
from numpy.testing import assert_allclose
from scipy import stats

from netf_cli import InputError
from netf_cli.simulate import PROCESSES, simulate


@pytest.mark.parametrize("name", ["ibwn", "cbwn", "wvar", "svar"])
def test_a_regression_recovers_the_autoregression(name):
    y, model = simulate(name, 1, 200_000).data.T, PROCESSES[name].model
    past = np.c_[np.ones(len(y) - 1), y[:-1]]
    fitted = np.linalg.lstsq(past, y[1:])[0]
    assert_allclose(fitted.T, np.c_[model.intercept, model.phi], atol=0.03)
    assert_allclose(np.cov((y[1:] - past @ fitted).T), model.noise, atol=0.02)


@pytest.mark.parametrize("name", ["wgarch", "sgarch"])
def test_garch_is_its_volatility_times_mixed_t_noise(name):
    model, variance, noise = PROCESSES[name].model, np.ones(2), []
    for y in simulate(name, 1, 10_000).data.T:
        noise.append(y / np.sqrt(variance))
        variance = model.omega + model.alpha * y**2 + model.beta * variance
    shocks = np.linalg.solve(np.linalg.cholesky(model.noise), np.transpose(noise[500:]))
    assert min(stats.kstest(one, stats.t(5).cdf).pvalue for one in shocks) > 0.001
    assert abs(stats.spearmanr(*shocks).statistic) < 0.04


def test_the_command_writes_two_channels_that_are_read_back(netf):
    netf("simulate --dgp mnetf --n 1 --T 50 --out two.csv")
    netf("features two.csv --set multiplex --out features.csv")
    assert list(pd.read_csv("two.csv")) == ["id", "label", "t", "y1", "y2"]
    assert " ".join(pd.read_csv("features.csv").label) == "iBWN cBWN wVAR sVAR wGARCH sGARCH"


@pytest.mark.parametrize(
    ("processes", "parameters", "message"),
    [
        ("wn,svar", {}, "svar has two channels and wn has one"),
        ("svar", {"phi": [[1, 0], [0, 0.5]]}, "unit root"),
        ("cbwn", {"noise": [[1, 2], [2, 1]]}, "positive definite"),
        ("wgarch", {"alpha": [0.2, 0.05]}, "below 1"),
        ("wgarch", {"noise": [[100, 0], [0, 1]]}, "explode"),
    ],
)
def test_bad_choices_are_refused(processes, parameters, message):
    with pytest.raises(InputError, match=message):
        simulate(processes, 1, 10, parameters={processes.split(",")[-1]: parameters})
