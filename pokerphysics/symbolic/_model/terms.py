"""Each of the three primitives in words and symbols, with its effect on the field."""

import math
from collections.abc import Callable, Iterator, Sequence
from typing import Any, NamedTuple

import numpy as np
import sympy
from sympy import Add, Expr, Function, Integral, Piecewise, Rational, S, Symbol, exp, oo

from pokerphysics.model.primitives import (
    Diffusion,
    Encounter,
    Entry,
    OfPair,
    OfShorter,
    Stake,
    is_scheduled,
    jumps,
    members,
    pairings,
    stakes,
)
from pokerphysics.model.tournament import ALL_INS, POTS, Tournament, primitives
from pokerphysics.symbolic._blocks import plain
from pokerphysics.symbolic._derivations import duel, rules
from pokerphysics.symbolic._derivations.rules import Effect, N, Rule, m, w, y
from pokerphysics.symbolic._derivations.samples import outcome, sample_rule
from pokerphysics.symbolic._derivations.symbols import X, Y, blind, t, x
from pokerphysics.symbolic._model.constants import number, shown
from pokerphysics.symbolic._model.glossary import QUOTED, D, Definition, Glossary, M
from pokerphysics.symbolic._model.tracing import traced
from pokerphysics.symbolic._writers.layout import is_negated
from pokerphysics.symbolic._writers.tex import tex

_LONGEST_SUM = 8
_SAMPLE_STAKE = Rational(1, 3)
_SAMPLE_OPPONENTS = {"Q": x**2 * exp(-x), "R": (1 + x) * exp(-x)}


class Stated(NamedTuple):
    """The k-th term, whose rule is on the worksheet."""

    k: int
    effect: Effect
    keeps_chips: bool


def total(terms: Sequence[Stated]) -> Effect:
    """The effect of these terms together."""
    effects = [stated.effect for stated in terms]
    return Effect(
        lambda value, chance: Add(*(effect.generator(value, chance) for effect in effects)),
        Add(*(effect.forward for effect in effects)),
        Add(*(effect.knockouts for effect in effects)),
    )


def listed(letter: str, terms: Sequence[Stated]) -> str:
    """The LaTeX of the sum of these terms' parts, written out if it is short."""
    if len(terms) > _LONGEST_SUM:
        return rf"\sum_k {letter}_k"
    return " + ".join(f"{letter}_{{{stated.k}}}" for stated in terms) or "0"


def state_terms(words: Glossary, tournament: Tournament) -> list[Stated]:
    """Say what each term does to a player. The tournament's own two are left out if they are 0."""
    own = {POTS: tournament.sigma, ALL_INS: tournament.all_in_rate}
    terms: list[Stated] = []
    for primitive in primitives(tournament):
        is_zero = not (getattr(primitive, "variance", 0) or getattr(primitive, "rate", 0))
        if is_zero and primitive.name in own:
            continue
        of_time = own[primitive.name] if is_scheduled(primitive) else None
        for rule_of in _rules(primitive):
            term = _Term(words, len(terms) + 1, primitive.name, of_time)
            terms.append(Stated(term.k, rule_of(term, primitive), primitive.keeps_chips))
    return terms


class _Term(NamedTuple):
    """A term on its way to the page. `of_time` takes the place of its coefficient."""

    words: Glossary
    k: int
    name: str
    of_time: Any

    @property
    def opening(self) -> str:
        return f"Term {self.k}, “{plain(self.name)}”."

    def coefficient(
        self, rule: str, letter: str, given: Any, *, is_root: bool = False
    ) -> Callable[[Expr], Expr]:
        """End the sentence `rule` with the term's number or function."""
        name, rule = f"{letter}_{self.k}", f"{self.opening} {rule}"
        if self.of_time is None:
            return self.words.of_stack(rule, name, given, is_root=is_root)
        symbol = self.words.of_time(rule, name, self.of_time, t, D)
        return lambda _: symbol

    def membership(self, primitive: Diffusion | Entry) -> Expr:
        """A factor that is 1 for the groups to which the term applies, and else 0."""
        if primitive.who is None:
            return S.One
        values = members(primitive.who, self.words.groups)
        symbol, sentence = self.words.by_group(f"chi_{self.k}", values)
        self.words.sheet.say(f"That applies to the groups for which ${tex(symbol)} = 1$.{sentence}")
        return symbol


def _rules(primitive: object) -> Iterator[Callable[[_Term, Any], Effect]]:
    match primitive:
        case Diffusion():
            if primitive.variance or not primitive.velocity:
                yield _small_pots
            if primitive.velocity:
                yield _drift
        case Encounter():
            sizes = {abs(share) for _, share in stakes(primitive) or ()}
            yield _duel if len(sizes) == 1 else _encounter
        case Entry():
            yield _entry


def _small_pots(term: _Term, pots: Diffusion) -> Effect:
    def of_stack(stacks: Any) -> Any:
        return np.sqrt(pots.variance_at(stacks))

    rule = rf"""In a short time $dt$ a stack moves up or down, with equal chances, by
        $\sigma_{{{term.k}}} b \sqrt{{dt}}$, with"""
    given = of_stack if callable(pots.variance) else math.sqrt(pots.variance)
    sigma = term.coefficient(rule, "sigma", given, is_root=True)
    deviation = sigma(x / blind) * blind * sympy.sqrt(term.membership(pots))
    return rules.small_pots(deviation, term.words.density)


def _drift(term: _Term, drift: Diffusion) -> Effect:
    words, k, mean = term.words, term.k, Symbol(f"vbar_{term.k}", real=True)
    rule = f"""A stack gains $v_{{{k}}}$ blinds a deal. Everybody pays ${tex(mean)}$, which is the
        field's gain per player. Here"""
    given = drift.velocity_at if callable(drift.velocity) else drift.velocity
    velocity = term.coefficient(rule, "v", given)
    own = term.membership(drift) * velocity(x / blind)
    gainers = words.mixture(members(drift.who, words.groups)) if words.groups else rules.P(x, t)
    words.meanings[mean], words.samples[mean] = (
        Integral(velocity(y / blind) * field.subs(x, y), (y, 0, oo)) / N
        for field in (gainers, rules.P(x, t))
    )
    effect = rules.drift((own - mean) * blind, words.density)
    return effect if words.has_atoms else effect._replace(knockouts=S.Zero)  # P(0) = 0


def _duel(term: _Term, encounter: Encounter) -> Effect:
    words, k, outcomes = term.words, term.k, stakes(encounter) or []
    stake, share = S.One, "the whole"
    if (size := abs(outcomes[0][1])) < 1:
        stake, equation = words.constant(f"s_{k}", size)
        words.samples[stake], share = _SAMPLE_STAKE, f"the share {equation}"
    signed = [(sympy.nsimplify(chance), sympy.sign(won) * stake * m) for chance, won in outcomes]
    started = Rule(S.Half, signed)  # per duel, since a player starts half of them
    mine = duel.both_roles(started, encounter, S.One)
    results = " or ".join(
        f"${tex(gain)}$ with the chance ${tex(chance, inline=True)}$"
        for chance, gain in mine.replaced({w: S.Half}).outcomes
    )
    rule = f"""A player meets a random other, and plays for {share} of the shorter stack $m$.
        {"Against an equal, the" if words.groups else "The"} player gains {results}. The rate of
        these duels per player{", where $X = m/b$," if callable(encounter.rate) else ""} is"""
    per_starter = encounter.rate
    given = (lambda s: 2 * per_starter(s, s)) if callable(per_starter) else 2 * per_starter
    rate = term.coefficient(rule, "r", given)(m / blind)
    roles = [mine._replace(rate=rate * mine.rate)]
    if words.groups:
        roles = _duels_of_groups(term, encounter, started, rate)
    if not words.has_atoms:
        return duel.duel(roles, words.density)
    effect = rules.encounter(roles, words.density)
    return effect if stake == 1 else effect._replace(knockouts=S.Zero)


def _duels_of_groups(term: _Term, encounter: Encounter, started: Rule, rate: Expr) -> list[Rule]:
    """A member's wins and losses, each against its own mixture of the groups."""
    words, k = term.words, term.k
    factors = pairings(encounter, words.groups, words.groups)
    as_starter, as_other = (
        [[words.mixture(weights) for weights in each[:, i]] for i in range(len(words.groups))]
        for each in (factors, factors.transpose(0, 2, 1))
    )
    mixtures = [duel.by_gain(started, *pair) for pair in zip(as_starter, as_other, strict=True)]
    words.sheet.say(f"""Weigh each group by the chance that a member of group $i$ plays it and wins,
        to get the density $Q_{{{k},i}}$, and by the chance of playing it and losing, to get
        $R_{{{k},i}}$:""")
    roles = []
    gains = sorted(mixtures[0], key=is_negated)
    for (letter, sample), gain in zip(_SAMPLE_OPPONENTS.items(), gains, strict=True):
        opponents = words.opponents(f"{letter}_{k}", [each[gain] for each in mixtures], sample)
        roles.append(Rule(rate, [(S.One, gain)], opponents))
    return roles


def _encounter(term: _Term, encounter: Encounter) -> Effect:
    words, k = term.words, term.k
    jumps(encounter, QUOTED[:, None], QUOTED)  # which refuses a rule that breaks the limits
    rate, chance, gain = Function(f"rho_{k}"), Function(f"c_{k}_j"), Function(f"g_{k}_j")
    size = Symbol(f"n_{k}", positive=True, integer=True)
    words.meanings[size] = S(len(encounter.outcomes))
    words.samples |= sample_rule(rate, chance, gain, size)
    definitions = [_of_pair(words, rate, encounter.rate)]
    for j, given in enumerate(encounter.outcomes, start=1):
        definitions += [
            _of_pair(words, outcome(each, j), v)
            for each, v in zip((chance, gain), given, strict=True)
        ]
    has_shorter = any(each.formula is not None and each.formula.has(M) for each in definitions)
    shorter = r", and $M = \min(X, Y)$" if has_shorter else ""
    rule = f"""{term.opening} A player with $X$ blinds starts an encounter, as in [[§encounter]],
        with a random other who has $Y${shorter}. Its rate,
        and the chance and the starter's gain in blinds for each of its
        ${tex(size)} = {len(encounter.outcomes)}$ outcomes, are"""
    words.define(rule, definitions)
    stacks = x / blind, y / blind
    started = Rule(rate(*stacks), [(chance(*stacks), blind * gain(*stacks))], size=size)
    roles = [started, started.mirrored()]
    if encounter.who is not None or encounter.against is not None:
        meets = pairings(encounter, words.groups, words.groups)[0]
        words.sheet.say(f"""A member of group $i$ starts it with the players of the density
            $Q_{{{k},i}}$, and those of $R_{{{k},i}}$ start it with that member:""")
        for index, (letter, sample) in enumerate(_SAMPLE_OPPONENTS.items()):
            mixtures = [words.mixture(weights) for weights in (meets.T if index else meets)]
            opponents = words.opponents(f"{letter}_{k}", mixtures, sample)
            roles[index] = roles[index]._replace(opponents=opponents)
    return rules.encounter(roles, words.density)


def _of_pair(words: Glossary, function: Function, given: float | OfPair) -> Definition:
    if not callable(given):
        return words.of_pair(function, number(given), given)
    if isinstance(given, OfShorter | Stake):
        formula = traced(lambda shorter: given(shorter, shorter), M)
    else:
        formula = traced(given, X, Y)
    with np.errstate(all="ignore"):
        values = given(QUOTED.copy(), np.full_like(QUOTED, QUOTED[1]))
    return words.of_pair(function, formula, np.asarray(values, dtype=float))


def _entry(term: _Term, entry: Entry) -> Effect:
    words, k = term.words, term.k
    is_open = t < number(entry.until)
    when = f"Until the deal ${shown(entry.until)}$"
    if entry.since:
        is_open &= t >= number(entry.since)
        when = f"From the deal ${shown(entry.since)}$ to the deal ${shown(entry.until)}$"

    def while_open(name: str, value: float, rule: str) -> Symbol:
        symbol, equation = words.constant(f"{name}_{k}", value)
        words.meanings[symbol] = Piecewise((number(value), is_open), (0, True))
        words.sheet.say(f"""{term.opening} {when}, {rule.replace("#", equation)} with $x_0$ chips
            each. At other times ${tex(symbol)} = 0$.""")
        return symbol

    inflow = S.Zero
    if entry.chance:
        rule = f"the share # of the ${tex(words.eliminations)}$ who go out per deal return at once"
        inflow += while_open("c", entry.chance, rule) * term.membership(entry) * words.eliminations
    if entry.rate or not entry.chance:
        rate = while_open("n", entry.rate, "# players a deal join")
        share = S.One
        if words.groups:
            share, sentence = words.by_group(f"p_{k}", entry._with(rate=1.0).rates(words.groups))
            words.sheet.say(f"The share ${tex(share)}$ of them join group $i$.{sentence}")
        inflow += rate * share
    return rules.entries(inflow)
