"""Processes of two channels: the vector autoregression, and GARCH with a constant correlation."""

from abc import abstractmethod
from functools import cached_property
from typing import ClassVar, Self

import numpy as np
from pydantic import Field, NonNegativeFloat, PositiveFloat, model_validator

from netf_cli.collection import Floats
from netf_cli.errors import InputError
from netf_cli.jit import kernel
from netf_cli.simulate.model import Generators, Model, steps_to_forget

Pair = tuple[float, float]

_STATIONARY = 1 - 1e-7
_TRIAL_STEPS = 50_000


class _Bivariate(Model):
    channels: ClassVar = ("y1", "y2")

    noise: tuple[Pair, Pair] = ((1, 0), (0, 1))
    """Independent shocks are mixed by the Cholesky factor of this matrix."""

    @model_validator(mode="after")
    def _check_noise(self) -> Self:
        (first, shared), (mirrored, second) = self.noise
        if shared != mirrored or first <= 0 or shared / first * shared >= second:
            raise ValueError("noise must be a covariance matrix: symmetric and positive definite")
        return self

    def _mixed(self, shocks: Floats) -> Floats:
        (own, _), (shared, rest) = np.linalg.cholesky(self.noise)
        return np.array([own * shocks[0], shared * shocks[0] + rest * shocks[1]])

    @abstractmethod
    def _path(self, generator: np.random.Generator, length: int) -> Floats:
        """(2, length), from a fixed start."""

    def draw(self, generators: Generators, length: int) -> Floats:
        paths = (self._path(one, self.burn_in + length) for one in generators.values())
        return np.stack([path[:, -length:] for path in paths], axis=1)


class Var(_Bivariate):
    """y(t) = intercept + phi·y(t−1) + normal noise."""

    intercept: Pair = (0, 0)
    phi: tuple[Pair, Pair] = ((0, 0), (0, 0))

    @model_validator(mode="after")
    def _check_stationary(self) -> Self:
        if self._persistence >= _STATIONARY:
            raise ValueError("phi is explosive or has a unit root")
        return self

    @cached_property
    def _persistence(self) -> float:
        return float(np.abs(np.linalg.eigvals(self.phi)).max())

    @property
    def burn_in(self) -> int:
        return len(self.channels) + steps_to_forget(self._persistence)

    def _path(self, generator: np.random.Generator, length: int) -> Floats:
        path = self._mixed(generator.standard_normal((2, length))) + np.c_[list(self.intercept)]
        _add_past(path, np.array(self.phi, np.float64))
        return path


class CorrelatedGarch(_Bivariate):
    """Each channel is √v(t) times its noise, with v(t) = omega + alpha·y(t−1)² + beta·v(t−1).

    The shocks are Student's t, not scaled to variance 1, as in MNetF's sample series.
    """

    omega: tuple[PositiveFloat, PositiveFloat] = (0.05, 0.02)
    alpha: tuple[NonNegativeFloat, NonNegativeFloat] = (0.1, 0.05)
    beta: tuple[NonNegativeFloat, NonNegativeFloat] = (0.85, 0.88)
    df: float = Field(default=5, gt=2)

    @model_validator(mode="after")
    def _check_stationary(self) -> Self:
        if max(np.add(self.alpha, self.beta)) >= 1:
            raise ValueError("alpha + beta must be below 1 in each channel")
        return self

    @cached_property
    def _persistence(self) -> float:
        """The start fades by the geometric mean of alpha·noise² + beta (Nelson 1990)."""
        with np.errstate(all="ignore"):
            squares = self._noise(np.random.default_rng(0), _TRIAL_STEPS).T ** 2
            factors = np.exp(np.log(squares * self.alpha + self.beta).mean(axis=0))
        if not factors.max() < 1:
            raise InputError("with this noise and df, alpha and beta make the variance explode")
        return float(factors.max())

    @property
    def burn_in(self) -> int:
        return steps_to_forget(self._persistence)

    def _noise(self, generator: np.random.Generator, length: int) -> Floats:
        return self._mixed(generator.standard_t(self.df, (2, length)))

    def _path(self, generator: np.random.Generator, length: int) -> Floats:
        path = self._noise(generator, length)
        for channel, *parameters in zip(path, self.omega, self.alpha, self.beta, strict=True):
            _scale_by_volatility(channel, *parameters)
        return path


@kernel
def _add_past(path: Floats, phi: Floats) -> None:
    for t in range(1, path.shape[1]):
        for row in range(2):
            path[row, t] += phi[row, 0] * path[0, t - 1] + phi[row, 1] * path[1, t - 1]


@kernel
def _scale_by_volatility(noise: Floats, omega: float, alpha: float, beta: float) -> None:
    variance = omega
    for t in range(len(noise)):
        noise[t] *= np.sqrt(variance)
        variance = omega + alpha * noise[t] ** 2 + beta * variance
