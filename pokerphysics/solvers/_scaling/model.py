"""The rules of a tournament that last, in the units of its scaling law.

Stacks are in blinds and time is in growth times t₀. A stack then diffuses with D = σ²t₀/2, and
sinks at the speed x − t₀(v − v̄), since the blinds grow under it.
"""

import math
from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Self, TypeAlias

import numpy as np

from pokerphysics._support import checks
from pokerphysics._support.errors import InputError
from pokerphysics._support.types import Array
from pokerphysics.model.blinds import ExponentialBlinds
from pokerphysics.model.groups import Group
from pokerphysics.model.primitives import (
    Diffusion,
    Encounter,
    Entry,
    factor_at,
    is_scheduled,
    is_the_papers,
    jumps,
    members,
    pairings,
    roles,
    stakes,
)
from pokerphysics.model.tournament import Tournament, field_groups, primitives
from pokerphysics.solvers._scaling.breaks import MAX_BREAKS, Lines, carried, lines_of

Rule: TypeAlias = Diffusion | Encounter

LATE = (100.0, 117.3, 161.8)
"""The growth times at which functions of time must agree. No short period divides their gaps."""

NUDGE = 1e-6
"""The relative change of depth over which σ and the all-in rate are differenced."""

_SAME = 1e-9  # the relative difference up to which two rates or gains are equal
_SCANNED = 30  # pairs of stacks are scanned to this factor beyond the first stack and the layer
_LOWEST = 8  # of a long row of breaks, such as whole blinds, only so many matter to the density
_AT_THE_WALL = np.array([1e-30, 1e-20])  # in blinds: stacks that are as good as 0


@dataclass(frozen=True, eq=False)
class LateModel:
    """A `tournament` with exponential blinds, in which these `groups` are left."""

    tournament: Tournament
    growth_time: float
    groups: Sequence[Group]

    @classmethod
    def of(cls, tournament: object) -> Self:
        """Check that the tournament is one that can have a scaling law."""
        if not isinstance(tournament, Tournament):
            raise InputError(f"tournament must be a Tournament; got {checks.shown(tournament)}")
        if not isinstance(tournament.blinds, ExponentialBlinds):
            raise InputError(
                "a scaling law needs ExponentialBlinds; use those that fit your schedule (a "
                "LevelBlinds has a growth_time), or follow it with solve_fokker_planck"
            )
        return cls(tournament, tournament.blinds.growth_time, field_groups(tournament))

    @cached_property
    def rules(self) -> list[Rule]:
        """The diffusions and encounters that do anything, to these groups or to others."""
        return [
            rule
            for rule in primitives(self.tournament)
            if (isinstance(rule, Encounter) and rule.rate)
            or (isinstance(rule, Diffusion) and (rule.variance or rule.velocity))
        ]

    @cached_property
    def entries(self) -> list[Entry]:
        """The rules that bring players into these groups, all of which end."""
        found = (rule for rule in primitives(self.tournament) if isinstance(rule, Entry))
        return [entry for entry in found if members(entry.who, self.groups).any()]

    @cached_property
    def active(self) -> list[Rule]:
        """The rules that move chips among these groups."""
        return [rule for rule in self.rules if self._is_active(rule)]

    @property
    def encounters(self) -> list[Encounter]:
        """Those of the `active` rules that are encounters."""
        return [rule for rule in self.active if isinstance(rule, Encounter)]

    @property
    def first_depth(self) -> float:
        """The starting stack in blinds."""
        return self.tournament.stack / self.tournament.blind_at(0)

    @property
    def is_scheduled(self) -> bool:
        """Whether `factors` may depend on the depth or the time."""
        return self.is_scale_free or any(map(is_scheduled, self.rules))

    @property
    def is_the_papers(self) -> bool:
        """Whether it is one group, with constant small pots and constant fair all-ins."""
        return len(self.groups) == 1 and all(
            is_the_papers(rule) and not is_scheduled(rule) for rule in self.active
        )

    @property
    def is_plain(self) -> bool:
        """Whether it is one group with a wall, and all encounters are of a duel's shape."""
        shapes = (stakes(rule) for rule in self.rules if isinstance(rule, Encounter))
        return len(self.groups) == 1 and self.has_wall and None not in shapes

    @cached_property
    def has_wall(self) -> bool:
        """Whether small pots knock out the shortest stacks, so that the density is 0 at 0."""
        factors = self._late_factors(self.first_depth)
        near = (self.diffusion(_AT_THE_WALL, factors, group) for group in self.groups)
        return all(nearer > farther / 2 for nearer, farther in near)

    @cached_property
    def has_knockouts(self) -> bool:
        """Whether a player can lose a whole stack in an encounter."""
        x = self.first_depth * np.geomspace(1e-6, 1e3, 91)
        rules = (jumps(rule, x[:, None], x) for rule in self.encounters)
        return any(((g == x) | (g == -x[:, None]))[rates > 0].any() for rates, g in rules)

    @cached_property
    def is_scale_free(self) -> bool:
        """Whether the rules do not see the blinds: stacks twice as long play for twice as much."""
        if len(self.encounters) < len(self.active):
            return False
        x = self.first_depth * np.geomspace(1e-6, 1e6, 41)
        found = [self._late_factors(self.first_depth * factor) for factor in (1, 1e-3, 1e3)]
        for rule in self.encounters:
            (rates, gains), doubled = (jumps(rule, k * x[:, None], k * x) for k in (1, 2))
            if not np.allclose([rates, 2 * gains], doubled, rtol=_SAME, atol=0):
                return False
        return np.allclose(found, found[0], rtol=_SAME, atol=0)

    def factors(self, depth: float, time: float = math.inf) -> Array:
        """What turns each rule's variance or rate per deal into one per growth time.

        The mean stack in blinds never settles under rules that do not see the blinds. Once the
        entries have closed, such rules are slowed as it grows, which changes only their clock.
        """
        deal = time * self.growth_time
        if time < LATE[0]:
            factors: Array = np.array(
                [self.growth_time * factor_at(r, deal, depth) for r in self.rules]
            )
        else:
            factors = self._late_factors(depth)
        if self.is_scale_free and all(entry.until <= deal for entry in self.entries):
            return factors * (self.first_depth / depth)
        return factors

    def diffusion(self, x: Array, factors: Array, group: Group) -> Array:
        """D for a member of this group."""
        total = np.zeros(x.shape)
        for rule, factor in zip(self.rules, factors, strict=True):
            if isinstance(rule, Diffusion) and members(rule.who, [group]).all():
                total += factor / 2 * rule.variance_at(x)
        return total

    def velocity(self, x: Array, group: Group) -> Array:
        """t₀v for a member of this group."""
        total = np.zeros(x.shape)
        for rule in self.rules:
            if isinstance(rule, Diffusion) and members(rule.who, [group]).all():
                total += self.growth_time * rule.velocity_at(x)
        return total

    def xhat(self, depth: float) -> float:
        """x̂ in blinds at this mean stack, from the constant small pots that all the groups play."""
        return math.sqrt(
            math.fsum(
                factor / 2 * rule.variance
                for rule, factor in zip(self.rules, self.factors(depth), strict=True)
                if isinstance(rule, Diffusion)
                and not callable(rule.variance)
                and members(rule.who, self.groups).all()
            )
        )

    @cached_property
    def layer(self) -> float:
        """The least stack in blinds that matters: √D at the wall, or less under a steep drift."""
        if not self.has_wall:
            return 0.0
        factors, layers = self.factors(self.first_depth), []
        for group in self.groups:
            diffusion = self.diffusion(_AT_THE_WALL, factors, group)[0]
            x = math.sqrt(diffusion) * np.geomspace(1, 1e-4, 41)
            squeeze = x * (self.velocity(x / 2, group) - self.velocity(x, group))
            layers.append(x[(squeeze < diffusion).argmax()])
        return float(min(layers))

    def all_ins(self, x: Array, y: Array, depth: float) -> Array:
        """How often per growth time a stack x wins all of a shorter y, for each pair of groups."""
        total = np.zeros((len(self.groups), len(self.groups), *np.broadcast(x, y).shape))
        for rule, factor in zip(self.rules, self.factors(depth), strict=True):
            if isinstance(rule, Encounter):
                mix = factor * pairings(rule, self.groups, self.groups)
                (as_starter, gains), (as_other, losses) = jumps(rule, x, y), jumps(rule, y, x)
                total += np.tensordot(mix, as_starter * (gains == y), (0, 0))
                total += np.tensordot(mix.swapaxes(1, 2), as_other * (losses == -y), (0, 0))
        return total

    @cached_property
    def lines(self) -> list[Lines]:
        """Where each rule steps or has a kink."""
        scale = self.layer or self.first_depth
        low, high = sorted([scale, self.first_depth])
        return [lines_of(rule, scale, low / _SCANNED, high * _SCANNED) for rule in self.rules]

    @cached_property
    def breaks(self) -> Array:
        """The stacks at which the density is not smooth, because a function of one stack is not."""
        fixed = (lines.fixed for lines in self.lines)
        found = np.concatenate([[], *(x if x.size <= MAX_BREAKS else x[:_LOWEST] for x in fixed)])
        most = MAX_BREAKS // math.ceil(len(self.groups) / 2)
        return carried(found, self.encounters, self.layer or self.first_depth, most)

    @cached_property
    def pools(self) -> Array:
        """The sets of groups that keep their chips, since all rules between two sets are fair.

        Each has a row, with a 1 for the groups in it.
        """
        count, x = len(self.groups), self.first_depth * np.geomspace(1e-4, 1e4, 101)
        is_linked = np.eye(count, dtype=bool)
        for rule, factor in zip(self.rules, self.factors(self.first_depth), strict=True):
            if count == 1 or rule not in self.active:
                continue
            if isinstance(rule, Diffusion):
                is_linked |= bool(rule.velocity)  # the whole field pays for a drift
                continue
            flows = factor * np.multiply(*jumps(rule, x[:, None], x))
            gains = np.tensordot(pairings(rule, self.groups, self.groups), flows, (0, 0))
            net, noise = gains - gains.transpose(1, 0, 3, 2), _SAME * np.abs(flows).sum(axis=0)
            is_linked |= (np.abs(net) > noise + noise.T).any(axis=(2, 3))
        return np.unique(np.linalg.matrix_power(is_linked, count), axis=0).astype(float)

    def names(self, kind: str) -> str:
        """The terms whose coefficient of this `kind` is a function, or else the encounters."""
        rules = (r for r in self.active if callable(getattr(r, kind, None)))
        return " and ".join(dict.fromkeys(r.name for r in [*rules] or self.encounters))

    def leader(self) -> Group | None:
        """The group that wins chips from each of the others whatever the stacks, if there is one.

        Its share of the chips can only grow, so it takes over.
        """
        edges, has_met = [np.zeros((len(self.groups),) * 2)], np.eye(len(self.groups), dtype=bool)
        for rule in self.active:
            if isinstance(rule, Diffusion):
                if rule.velocity:
                    return None
            elif (outcomes := stakes(rule)) is None:
                return None
            else:
                mix = pairings(rule, self.groups, self.groups)
                gain = np.tensordot(np.prod(outcomes, axis=1), mix, 1)
                edges.append(gain - gain.T)
                if not (callable(rule.rate) or is_scheduled(rule)):
                    has_met |= edges[-1] > _SAME
        leads = (has_met & (np.min(edges, axis=0) >= 0)).all(axis=1)
        return self.groups[leads.argmax()] if leads.any() else None

    def merged(self, chip_shares: Array) -> tuple[Self, Array]:
        """The model of the groups that hold chips, with one for all of those that play alike.

        The matrix has a row for each of its groups, with a 1 for those that it stands for.
        """
        left = [group for group, share in zip(self.groups, chip_shares, strict=True) if share]
        columns = [np.zeros((len(self.groups), 1))]
        for rule in replace(self, groups=left).active:
            if isinstance(rule, Diffusion):
                columns.append(members(rule.who, self.groups)[:, None])
            else:
                columns += [*np.concatenate(roles(rule, self.groups, left))]
        styles = np.hstack(columns)
        is_alike = (styles[:, None] == styles).all(axis=2) & (chip_shares > 0)
        firsts = np.unique(is_alike[chip_shares > 0].argmax(axis=1))
        return replace(self, groups=[self.groups[i] for i in firsts]), 1.0 * is_alike[firsts]

    def _is_active(self, rule: Rule) -> bool:
        if isinstance(rule, Encounter):
            return bool(pairings(rule, self.groups, self.groups).any())
        included = members(rule.who, self.groups)
        is_idle = included.all() and not (rule.variance or callable(rule.velocity))
        return bool(included.any() and not is_idle)

    def _late_factors(self, depth: float) -> Array:
        factors = np.full(len(self.rules), self.growth_time)
        for k, rule in enumerate(self.rules):
            if is_scheduled(rule):
                late = [factors[k] * factor_at(rule, t * self.growth_time, depth) for t in LATE]
                is_rate = isinstance(rule, Encounter)  # which may die away, unlike sigma
                if max(late) - min(late) > _SAME * max(*late, is_rate):
                    raise InputError(
                        f"there is no scaling law while {'all_in_rate' if is_rate else 'sigma'} "
                        f"changes with time, as it still does after {LATE[0]:g} growth times; let "
                        "it settle, or depend on the depth alone"
                    )
                factors[k] = late[0]
        return factors
