"""The equations of a user's tournament, from the rules of its terms."""

from collections.abc import Sequence
from functools import partial

import sympy
from sympy import Add, Expr, Lambda, S, Symbol, exp

from pokerphysics._support import checks
from pokerphysics._support.errors import InputError
from pokerphysics.model.tournament import Tournament
from pokerphysics.symbolic._derivation import ONE_AT_A_TIME, Derivation, worked
from pokerphysics.symbolic._derivations.rules import P, m, phi, w, y, z
from pokerphysics.symbolic._derivations.samples import (
    Values,
    duality,
    integral_of,
    sampled,
    substituted,
)
from pokerphysics.symbolic._derivations.symbols import t, x, x0
from pokerphysics.symbolic._model import scaling
from pokerphysics.symbolic._model.constants import number
from pokerphysics.symbolic._model.glossary import Glossary
from pokerphysics.symbolic._model.setting import state_setting
from pokerphysics.symbolic._model.terms import Stated, listed, state_terms, total
from pokerphysics.symbolic._worksheet import Worksheet
from pokerphysics.symbolic._writers.layout import in_order
from pokerphysics.symbolic._writers.tex import tex

_TRIAL = x**3  # a function of the stack that vanishes at 0, and that every term changes
_UP_TO_THE_WALL = Lambda((x, t), 3 * (1 + x) * exp(-x) / 2)  # a sample with P(0) > 0
_SPIKE = sympy.DiracDelta(x - x0)


def derive_model(tournament: Tournament, *, title: str = "The model") -> Derivation:
    """Derive a tournament's equations from each term's rule for one player, checking each step.

    Parameters
    ----------
    tournament
        Any tournament. A function written with NumPy's arithmetic appears as a formula, and any
        other as a named function.
    title
        The heading of the section, as plain text.

    Returns
    -------
    Derivation
        Named "model", for `export`. Its `results` hold your numbers and formulas: ``"forward"`` is
        ∂P/∂t, ``"players"`` dN/dt, ``"chips"`` the rate at which chips come in, and ``"backward"``
        −∂u/∂t. Under exponential blinds ``"scaling"`` is the equation, equal to zero, of the
        late-time density f of stacks in blinds. ``"forward_2"`` and the like belong to one term,
        and ``"forward[sharks]"`` and the like to one group.

    Examples
    --------
    >>> t = pp.Tournament(100, 50, pp.ExponentialBlinds(1, 400), terms=[pp.Duel(0.02, stake=0.5)])
    >>> pp.symbolic.derive_model(t).results["knockouts_2"]
    0.00125*N
    """
    if not isinstance(tournament, Tournament):
        raise InputError(f"derive_model takes a Tournament; got {checks.shown(tournament)}")
    with ONE_AT_A_TIME:
        return worked("model", title, partial(model, tournament=tournament))


def model(sheet: Worksheet, tournament: Tournament) -> None:
    """Fill `sheet`. The page keeps symbols for the coefficients, and the results their values."""
    words = Glossary(sheet, tournament.groups, has_atoms=tournament.sigma == 0)
    state_setting(words, tournament)
    terms = state_terms(words, tournament)
    movers = [stated for stated in terms if stated.keeps_chips]
    _generators(words, movers)
    _forward(words, terms, movers)
    _budget(words, terms, movers)
    scaling.derive(words, tournament, terms)
    _backward(words, terms, movers)
    words.meanings |= {x0: number(tournament.stack), m: sympy.Min(x, y)}
    words.meanings[words.eliminations] = sheet.results["knockouts"]
    sheet.results = _results(words, _entering(terms))


def _results(words: Glossary, entering: Expr) -> dict[str, Expr]:
    """The steps with the user's values put in: for each group, and for the whole field."""

    def filled(steps: dict[str, Expr], meanings: Values) -> dict[str, Expr]:
        late = scaling.meanings(meanings)
        return {k: substituted(v, late if "scaling" in k else meanings) for k, v in steps.items()}

    if not words.groups:
        return filled(words.sheet.results, words.meanings)
    field = {P: Lambda((x, t), words.mixture([1] * len(words.groups)))}
    steps = filled({**words.sheet.results, "entering": x0 * entering}, {**words.meanings, **field})
    results = {"log5": steps.pop("log5")} if "log5" in steps else {}
    by_group = [filled(steps, meanings) for meanings in words.group_meanings]
    results["chips"] = Add(*(own.pop("entering") for own in by_group))
    for label in ("forward", "knockouts", "players"):
        results[label] = Add(*(own[label] for own in by_group))
    for group, own in zip(words.groups, by_group, strict=True):
        results |= {f"{label}[{group.name}]": value for label, value in own.items()}
    return results


def _generators(words: Glossary, movers: Sequence[Stated]) -> None:
    sheet, whole = words.sheet, total(movers).generator(phi, S.Half)
    shorter = r", and $m = \min(x, y)$" if whole.has(m) else ""
    opponent = f"An opponent's stack is $y${shorter}." if whole.has(y) else ""
    member = "for a member of group $i$" if words.groups else ""
    sheet.heading("The forward equation")
    sheet.say(rf"""Let $P(x, t)$ be the density of the $N$ players who are left, and $\varphi$ any
        function of a stack. {opponent} By its rule, term $k$ changes $\varphi$ {member} at the mean
        rate $L_k \varphi$:""")
    for k, effect, _ in movers:
        check = partial(_duality, words, effect.forward)
        sheet.step(f"rule_{k}", rf"L_{{{k}}} \varphi = #", effect.generator(phi, S.Half), check)


def _forward(words: Glossary, terms: Sequence[Stated], movers: Sequence[Stated]) -> None:
    sheet, own, moving = words.sheet, tex(words.density(x, t)), total(movers)
    players = r"\pi_i N_0" if words.groups else "N_0"
    before = ", and $z$ is the stack before it" if moving.forward.has(z) else ""
    wall = "no inflow through the wall at 0" if words.has_atoms else f"${own}(0, t) = 0$"
    sheet.say(rf"""Its part $F_k$ in $\partial {own}/\partial t$ must give the same change over all
        these players, $\int \varphi F_k\, dx = \int {own} L_k \varphi\, dx$, if $\varphi(0) = 0$.
        We free $\varphi$ by integrating by parts or, for a jump, by taking the new stack as the
        variable{before}. With {wall} and ${own}(x, 0) = {players} \delta(x - x_0)$, the forward
        equation for $x > 0$ is""")
    entered = integral_of(_TRIAL, _entering(terms) * _SPIKE, words.samples)
    sheet.step(
        "forward",
        rf"\frac{{\partial {own}}}{{\partial t}} = {listed('F', terms)}",
        total(terms).forward,
        lambda v: _duality(words, v, moving.generator(phi, S.Half)) - entered,
    )
    sheet.say("where")
    for k, effect, keeps_chips in terms:
        label, form = f"forward_{k}", f"F_{{{k}}} = #"
        if keeps_chips:
            check = partial(_duality, words, generated=sheet.results[f"rule_{k}"])
            sheet.step(label, form, effect.forward, check)
        else:
            sheet.premise(label, form, effect.forward)


def _budget(words: Glossary, terms: Sequence[Stated], movers: Sequence[Stated]) -> None:
    sheet, samples, E = words.sheet, words.samples, words.eliminations
    own, index = tex(words.density(x, t)), "_i" if words.groups else ""

    def leaving(forward: Expr, knockouts: Expr) -> Expr:
        values = {**samples, words.density: _UP_TO_THE_WALL} if words.has_atoms else samples
        return sampled(knockouts, values) + integral_of(S.One, forward, values)

    sheet.heading("Players and chips")
    ruinous, whole = [stated for stated in movers if stated.effect.knockouts != 0], total(movers)
    step = r" The step $\Theta$ is 1 from 0 on." if whole.knockouts.has(sympy.Heaviside) else ""
    sheet.say(f"""Integrating $F_k$ over all stacks shows that term $k$ eliminates $E_k$ players a
        deal.{step} {"Those that eliminate any are" if ruinous else "Here none eliminates any."}""")
    for k, effect, _ in ruinous:
        check = partial(leaving, effect.forward)
        sheet.step(f"knockouts_{k}", f"E_{{{k}}} = #", effect.knockouts, check)
    knockouts = sheet.aside("knockouts", whole.knockouts, partial(leaving, whole.forward))
    entering, forward = _entering(terms), sheet.results["forward"]
    newcomers = "Only those who come in bring chips" if entering else "No chips come or go"
    between = ", but they move between the groups" if words.groups else ""
    sheet.say(rf"""For $\varphi = x$, the mean of every $L_k \varphi$ over the whole field is zero.
        {newcomers}{between}. So with ${tex(E)} = {listed("E", ruinous)}$, the players and their
        chips obey""")
    exact = {**samples, E: sampled(knockouts, samples)}
    sheet.step(
        "players",
        rf"\frac{{dN{index}}}{{dt}} = #",
        in_order(-E, *Add.make_args(entering)),
        lambda v: sampled(v, exact) - integral_of(S.One, forward, exact),
    )
    won = [part for s in movers if words.groups for part in Add.make_args(s.effect.winnings)]
    sheet.step(
        "chips",
        rf"\frac{{d}}{{dt}} \int_0^\infty x {own}\, dx = #",
        in_order(*won, *(x0 * part for part in Add.make_args(entering))),
        lambda v: sampled(v, samples) - integral_of(x, forward, samples),
    )


def _backward(words: Glossary, terms: Sequence[Stated], movers: Sequence[Stated]) -> None:
    sheet, u, E, whole = words.sheet, words.prospects, words.eliminations, total(movers)
    name, own = tex(u(x, t)), tex(words.density(x, t))

    def prospects(stack: Expr) -> Expr:
        return u(stack, t)

    equation = whole.generator(prospects, w)
    skill = "The player wins a duel with the chance $w$, and is otherwise like the rest."
    sheet.heading("The backward equation")
    sheet.say(f"""Let ${name}(x, t)$ be the chance that a player
        {"of group $i$" if words.groups else ""} with $x$ chips lasts until the deal $T$, so that
        ${name}(x, T) = 1$. {skill if equation.has(w) else ""} As ${name}$ is the mean of its own
        value a moment later, it obeys""")
    form = rf"-\frac{{\partial {name}}}{{\partial t}} = {listed('B', movers)}"
    sheet.step("backward", form, equation, partial(_duality, words, whole.forward))
    sheet.say("where")
    for k, effect, _ in movers:
        check = partial(_duality, words, effect.forward)
        sheet.step(f"backward_{k}", f"B_{{{k}}} = #", effect.generator(prospects, w), check)

    entering = _entering(terms)
    returning, joining = entering.diff(E), entering.subs(E, 0)
    rebuys = "For a player who rebuys like the rest, the" if returning else "The"
    sheet.say(f"{rebuys} condition at the wall is")
    trial = Symbol("u_0") + x**2
    values = {**words.samples, u: Lambda((x, t), trial), E: whole.knockouts}

    def conserved(wall: Expr, change: Expr) -> Expr:
        """d/dt ∫ u P dx less `change`, for a u that meets the condition at the wall."""
        rest = sampled(entering * u(x0, t) - change + E * (u(0, t) - wall), values)
        return duality(whole.forward, equation, trial, values, words.density) + rest

    check = partial(conserved, change=joining * u(x0, t))
    wall = sheet.step("wall", f"{name}(0, t) = #", returning * u(x0, t), check)
    sheet.say(f"""{"At $w = 1/2$ this" if equation.has(w) else "This"} is the adjoint of the forward
        equation. So the sum of the players' chances, which ends at the number of them who are left
        at $T$, obeys""")
    form = rf"\frac{{d}}{{dt}} \int_0^\infty {name} {own}\, dx = #"
    sheet.step("duality", form, joining * u(x0, t), partial(conserved, wall))


def _duality(words: Glossary, forward: Expr, generated: Expr) -> Expr:
    values = {**words.samples, words.prospects: Lambda((x, t), _TRIAL)}
    return duality(forward, generated, _TRIAL, values, words.density)


def _entering(terms: Sequence[Stated]) -> Expr:
    """The players who come in per deal."""
    return total([stated for stated in terms if not stated.keeps_chips]).forward.subs(_SPIKE, 1)
