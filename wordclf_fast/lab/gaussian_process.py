"""A Gaussian process over the unit cube, and where to look next."""

from __future__ import annotations

import warnings
from importlib.util import find_spec

import numpy as np
from numpy.typing import NDArray

Floats = NDArray[np.float64]
_CANDIDATES = 1 << 13
_REACH = 0.35  # along each axis, from the best trial


def require_libraries() -> None:
    """They are imported only on use, so that the package's names can be listed without them."""
    for name in "scipy", "sklearn":
        if not find_spec(name):
            raise ImportError(f"tuning needs {name}: install wordclf_fast with its lab extra")


def sobol(dimensions: int, count: int, seed: int) -> Floats:
    from scipy.stats import qmc

    points: Floats = qmc.Sobol(dimensions, rng=seed).random_base2((count - 1).bit_length())
    return points[:count]


class AccuracyFit:
    """Accuracy as a function of the constants.

    Bad constants fall off cliffs, which would drown the small differences near the top. So the
    process is fitted to the logarithm of each trial's distance from a ceiling above the best. Its
    kernel is mostly a sum of one term a constant, which a few dozen trials are enough to learn.
    """

    def __init__(self, points: Floats, accuracies: Floats, seed: int) -> None:
        from sklearn.exceptions import ConvergenceWarning
        from sklearn.gaussian_process import GaussianProcessRegressor
        from sklearn.gaussian_process.kernels import ConstantKernel, Matern, WhiteKernel

        best = accuracies.max()
        self._ceiling = best + max(3 * (best - np.median(accuracies)), 1e-3)
        self._points, self._seed = points, seed + len(points)
        signal = ConstantKernel(0.1, (0.01, 1)) * Matern(1, "fixed", nu=2.5)
        for scales in np.where(np.eye(points.shape[1]), 0.5, 1e6):
            signal += ConstantKernel(0.3, (0.02, 10)) * Matern(scales, "fixed", nu=2.5)
        noise = WhiteKernel(0.01, (1e-4, 2))
        self._process = GaussianProcessRegressor(signal + noise, normalize_y=True)
        with warnings.catch_warnings():
            # A constant that does not matter rightly ends at the smallest amplitude.
            warnings.simplefilter("ignore", ConvergenceWarning)
            self._process.fit(points, -np.log(self._ceiling - accuracies))

    def __call__(self, points: Floats) -> tuple[Floats, Floats]:
        """The fitted accuracy, and its standard deviation."""
        means, deviations = self._process.predict(points, return_std=True)
        return self._ceiling - np.exp(-means), np.exp(-means) * deviations

    def best_point(self, optimism: float) -> Floats:
        """The point near the best trial whose mean plus ``optimism`` deviations is highest."""
        centre = self._points[self._process.predict(self._points).argmax()]
        steps = 2 * sobol(len(centre), _CANDIDATES, self._seed) - 1
        steps *= np.linspace(0, _REACH, _CANDIDATES)[:, None]
        steps *= np.random.default_rng(self._seed).random(steps.shape) < 0.5
        candidates: Floats = np.clip(centre + steps, 0, 1)
        means, deviations = self._process.predict(candidates, return_std=True)
        return candidates[(means + optimism * deviations).argmax(), :]
