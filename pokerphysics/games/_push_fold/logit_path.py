"""An equilibrium of two players whose payoffs have no fixed sum, as the limit of logit responses.

A player of precision λ acts with probability expit(λu), where u is the gain over folding. As λ
grows from 0, the solutions of u = gains(expit(λu)) form a curve that ends at a Nash equilibrium.
The curve can turn back in λ, so it is followed by its arc length, with a tangent predictor and a
Newton–Krylov corrector.

A point of the curve is the vector of all the gains u, followed by ln λ.
"""

from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np
from scipy.sparse.linalg import LinearOperator, gmres
from scipy.special import expit

from pokerphysics._support.types import Array
from pokerphysics.games._push_fold.heads_up import HeadsUp
from pokerphysics.holdem._cards import HANDS

# At precision λ a decision falls short of the best by under 0.28 / λ big blinds.
_LAST_PRECISION = 1e6
_GOOD_PRECISION = 1e4  # enough, where many hands are so nearly indifferent that steps stay short
_USUAL_STEPS, _MAX_STEPS = 60, 400
_LARGEST_LOGIT = 50  # subnormal probabilities would slow every product

# The steps along the curve.
_FIRST_STEP, _SHORTEST_STEP, _LONGEST_STEP = 1.0, 1e-4, 4.0
_STEP_FACTORS = (2.0, 1.7, 1.3, 1.0, 0.8)  # on the next step, by Newton's iterations in this one
_LEAST_COSINE = 0.7  # of the turn in one step; after a sharper one the way back looks like ahead
_GAIN_WEIGHT = 0.02  # of each gain in the arc length, beside ln λ
_DECIDED = 3.0  # a logit beyond this matters less, and its change is measured relative to it

# Newton's corrections, in the units of the plane.
_LARGEST_CORRECTION = 3.0  # a larger one may be a jump to another curve
_CONTRACTION = 0.7
_SETTLED = 0.1
_DIFFERENCE = 1e-6
_KRYLOV_TOLERANCE, _KRYLOV_VECTORS = 0.01, 80


def logit_limit(game: HeadsUp) -> Array:
    """The most precise strategy that is reached. Payoffs are in big blinds, or of that size."""
    points = []
    for steps, point in enumerate(_curve(game)):
        points.append(point)
        if point[-1] >= np.log(_LAST_PRECISION if steps < _USUAL_STEPS else _GOOD_PRECISION):
            break
    return _strategy(game, max(points, key=lambda point: point[-1]))


def _curve(game: HeadsUp) -> Iterator[Array]:
    spread = np.ptp(np.column_stack([game.folded, game.uncalled, game.showdowns]), axis=1).max()
    point = np.append(np.zeros(2 * HANDS), -np.log(1 + 10 * spread))
    for _ in range(10):  # at so low a precision, responding is a contraction
        point[:-1] -= _residual(game, point)
    yield point

    ahead = np.append(np.zeros(point.size - 1), 1)
    weights = np.where(ahead, 1, _GAIN_WEIGHT)
    tangent, step = ahead, _FIRST_STEP
    for _ in range(_MAX_STEPS):
        # For a hand in doubt the unit of gain is one logit.
        units = np.append(np.maximum(np.exp(-point[-1]), np.abs(point[:-1]) / _DECIDED), 1)
        tangent = tangent / np.sqrt(weights @ (tangent / units) ** 2)
        plane = _Plane(game, units, weights * tangent / units)
        if (found := plane.crossing(point + step * tangent)) is not None:
            following, iteration = found
            turned = plane.solve(following, _residual(game, following), ahead)
            if weights @ turned**2 < _LEAST_COSINE**-2:
                point, tangent = following, turned * units
                step = min(step * _STEP_FACTORS[iteration], _LONGEST_STEP)
                yield point
                continue
        step /= 2
        if step < _SHORTEST_STEP:
            return


@dataclass(frozen=True)
class _Plane:
    """The moves at right angles to a tangent, with each coordinate in its own `units`."""

    game: HeadsUp
    units: Array
    normal: Array

    def crossing(self, point: Array) -> tuple[Array, int] | None:
        """Where the curve meets the plane through `point`, and the iteration that found it."""
        limit = _LARGEST_CORRECTION
        for iteration in range(len(_STEP_FACTORS)):
            residual = _residual(self.game, point)
            correction = self.solve(point, residual, np.append(-residual, 0) / self.units)
            size = np.abs(correction).max()
            if not size <= limit:
                break
            point, limit = point + self.units * correction, _CONTRACTION * size
            if size < _SETTLED:
                return point, iteration
        return None

    def solve(self, point: Array, residual: Array, wanted: Array) -> Array:
        """The move that changes the residual, and last the height above the plane, as `wanted`.

        Few hands are in doubt, so the Jacobian is near the identity and GMRES needs few products.
        """

        def derivative(move: Array) -> Array:
            length = _DIFFERENCE / (np.linalg.norm(move) or 1)
            change = _residual(self.game, point + length * self.units * move) - residual
            return np.append(change / (length * self.units[:-1]), self.normal @ move)

        jacobian = LinearOperator((point.size, point.size), derivative, dtype=np.float64)
        move, _ = gmres(
            jacobian, wanted, rtol=_KRYLOV_TOLERANCE, restart=_KRYLOV_VECTORS, maxiter=1
        )
        return move


def _strategy(game: HeadsUp, point: Array) -> Array:
    logits = np.exp(point[-1]) * point[:-1].reshape(-1, HANDS)
    logits = logits.clip(-_LARGEST_LOGIT, _LARGEST_LOGIT)
    return np.where(game.committed[:, None], 1.0, expit(logits))


def _residual(game: HeadsUp, point: Array) -> Array:
    return point[:-1] - game.gains(_strategy(game, point)).ravel()
