"""The equations of a user's tournament, from the rules of its terms."""

import math
from collections.abc import Sequence
from functools import partial

import sympy
from sympy import Add, Expr, Lambda, S, Symbol, exp

from pokerphysics._support import checks
from pokerphysics._support.errors import InputError
from pokerphysics.model.blinds import ExponentialBlinds, LevelBlinds
from pokerphysics.model.terms import Duel
from pokerphysics.model.tournament import Tournament
from pokerphysics.symbolic._derivation import Derivation, worked
from pokerphysics.symbolic._derivations import rules
from pokerphysics.symbolic._derivations.model_terms import D, E, Glossary, Stated, rounded, shown
from pokerphysics.symbolic._derivations.rules import N, P, m, paired, phi, sampled, u, w, y
from pokerphysics.symbolic._derivations.symbols import X, blind, f, t, t0, x, x0
from pokerphysics.symbolic._tracing import number
from pokerphysics.symbolic._worksheet import Worksheet
from pokerphysics.symbolic._writers.layout import in_order
from pokerphysics.symbolic._writers.tex import tex

_TRIAL = x**3  # a function of the stack that vanishes at 0, and that every term changes
_LONGEST_SUM = 8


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
        late-time density f of stacks in blinds. ``"forward_2"`` and the like belong to one term.

    Examples
    --------
    >>> t = pp.Tournament(100, 50, pp.ExponentialBlinds(1, 400), terms=[pp.Duel(0.02, stake=0.5)])
    >>> pp.symbolic.derive_model(t).results["knockouts_2"]
    0.00125*N
    """
    if not isinstance(tournament, Tournament):
        raise InputError(f"derive_model takes a Tournament; got {checks.shown(tournament)}")
    return worked("model", title, partial(model, tournament=tournament))


def model(sheet: Worksheet, tournament: Tournament) -> None:
    """Fill `sheet`. The page keeps symbols for the coefficients, and the results their values."""
    words = Glossary(sheet)
    terms = _rules(words, tournament)
    movers = [stated for stated in terms if stated.term.keeps_chips]
    _forward(words, terms, movers)
    _budget(words, terms, movers)
    _scaling(words, tournament, movers)
    _backward(words, terms, movers)
    knockouts = {E: sheet.results["knockouts"], m: sympy.Min(x, y)}
    meanings = {**knockouts, **words.meanings, x0: number(tournament.stack)}
    late = {k: rules.self_similar(v) if v.has(P) else v for k, v in words.meanings.items()}
    for label, result in sheet.results.items():
        sheet.results[label] = rules.substituted(result, late if "scaling" in label else meanings)


def _rules(words: Glossary, tournament: Tournament) -> list[Stated]:
    sheet, blinds = words.sheet, tournament.blinds
    pots, all_ins, *others = tournament.terms_at(0, tournament.stack / tournament.blind_at(0))
    own = [(pots, tournament.sigma), (all_ins, tournament.all_in_rate)]
    if all_ins == Duel(0, name=all_ins.name) and not callable(tournament.all_in_rate):
        own.pop()
    depth = ", and $D$ is their mean" if any(callable(given) for _, given in own) else ""
    sheet.heading("The rules for one player")
    opening = f"""A field of $N_0 = {tournament.players}$ players starts with
        $x_0 = {shown(tournament.stack)}$ chips each, and time $t$ counts deals. A player with no
        chips is out. Stacks are $x$ in chips and $X = x/b$ in blinds{depth}. The blind is"""
    if isinstance(blinds, ExponentialBlinds):
        _, equation = words.constant("t_0", blinds.growth_time)
        growing = tex(rounded(number(blinds.first) * exp(t / t0)))
        sheet.say(f"{opening} $b = {growing}$, with {equation}.")
    elif isinstance(blinds, LevelBlinds):
        first, last = shown(blinds.blinds[0]), shown(blinds.blinds[-1])
        steps = f", and goes in steps to ${last}$ at the deal ${shown(blinds.starts[-1])}$"
        sheet.say(f"{opening} $b = {first}$ at first{steps if len(blinds.starts) > 1 else ''}.")
    else:
        words.meanings.pop(words.of_time(opening, "b", blinds, t))  # b stays a symbol
    given = [*own, *((term, None) for term in others)]
    return [
        words.state(index, term, value if callable(value) else None)
        for index, (term, value) in enumerate(given, start=1)
    ]


def _forward(words: Glossary, terms: Sequence[Stated], movers: Sequence[Stated]) -> None:
    sheet = words.sheet
    sheet.heading("The forward equation")
    duels = any(isinstance(stated.term, Duel) for stated in movers)
    opponent = r" An opponent's stack $y$ has the density $P/N$, and $m = \min(x, y)$."
    sheet.say(rf"""Let $P(x, t)$ be the density of the $N$ players who are left, and $\varphi$ any
        function of a stack.{opponent if duels else ""} By its rule, term $k$ changes $\varphi$ at
        the mean rate $L_k \varphi$:""")
    for k, _, effect in movers:
        check = partial(_duality, words, effect.forward)
        sheet.step(f"rule_{k}", rf"L_{{{k}}} \varphi = #", effect.generator(phi, S.Half), check)
    sheet.say(r"""Its part $F_k$ in $\partial P/\partial t$ must give the same change over the whole
        field, $\int \varphi F_k\, dx = \int P L_k \varphi\, dx$, if $\varphi(0) = 0$. We free
        $\varphi$ by integrating by parts or, in a duel, by taking the new stack as the variable.
        With $P(0, t) = 0$ and $P(x, 0) = N_0 \delta(x - x_0)$, the forward equation is""")
    whole = _sum(terms)
    sheet.step(
        "forward",
        rf"\frac{{\partial P}}{{\partial t}} = {_listed('F', terms)}",
        whole.forward,
        lambda v: _duality(words, v - _inflow(terms), whole.generator(phi, S.Half)),
    )
    sheet.say("where")
    for k, term, effect in terms:
        label, form = f"forward_{k}", f"F_{{{k}}} = #"
        if term.keeps_chips:
            check = partial(_duality, words, generated=sheet.results[f"rule_{k}"])
            sheet.step(label, form, effect.forward, check)
        else:
            sheet.premise(label, form, effect.forward)


def _budget(words: Glossary, terms: Sequence[Stated], movers: Sequence[Stated]) -> None:
    sheet = words.sheet

    def total(value: Expr, forward: Expr) -> Expr:
        return paired(value, sampled(forward, words.samples))

    def leaving(forward: Expr, knockouts: Expr) -> Expr:
        return sampled(knockouts, words.samples) + total(S.One, forward)

    sheet.heading("Players and chips")
    sheet.say("""Integrating $F_k$ over all stacks shows that term $k$ eliminates $E_k$ players a
        deal. Those that eliminate any are""")
    ruinous = [stated for stated in movers if stated.effect.knockouts != 0]
    for k, _, effect in ruinous:
        check = partial(leaving, effect.forward)
        sheet.step(f"knockouts_{k}", f"E_{{{k}}} = #", effect.knockouts, check)
    knockouts = sheet.aside(
        "knockouts", _sum(movers).knockouts, partial(leaving, _sum(movers).forward)
    )
    entering = _inflow(terms).subs(sympy.DiracDelta(x - x0), 1)
    newcomers = "Only those who come in bring chips" if entering else "No chips come or go"
    sheet.say(f"""For $\\varphi = x$, the mean of every $L_k \\varphi$ over the field is zero.
        {newcomers}. So with $E = {_listed("E", ruinous)}$, the players and their chips obey""")
    forward, exact = sheet.results["forward"], {E: sampled(knockouts, words.samples)}
    sheet.step(
        "players",
        r"\frac{dN}{dt} = #",
        in_order(-E, *Add.make_args(entering)),
        lambda v: (v - total(S.One, forward)).subs(exact),
    )
    sheet.step(
        "chips",
        r"\frac{d}{dt} \int_0^\infty x P\, dx = #",
        in_order(*(x0 * part for part in Add.make_args(entering))),
        lambda v: [v - total(x, forward), *(total(x, mover.effect.forward) for mover in movers)],
    )


def _scaling(words: Glossary, tournament: Tournament, movers: Sequence[Stated]) -> None:
    sheet = words.sheet
    sheet.heading("The scaling form")
    if not isinstance(tournament.blinds, ExponentialBlinds):
        sheet.say("""A density of fixed shape needs a blind that grows exponentially for all time.
            This blind is not given as `ExponentialBlinds`, so no scaling form is derived.""")
        return
    closed = (
        "The" if all(term.keeps_chips for term in tournament.terms) else "After entry ends, the"
    )
    sheet.say(rf"""{closed} chips are constant and the rules see stacks only in blinds. So try a
        density of fixed shape, $P = \lambda f(X)/b^2$ with $N = \lambda/b$, where $f$ has unit mass
        and $f(0) = 0$. The blind then drops out, leaving""")
    late = {stated.k: _late(stated.effect.forward) for stated in movers}
    density = rules.self_similar(P(x, t)).subs(X, x / blind)
    thinning = sympy.expand((-(blind**3) * density.diff(blind)).subs(x, X * blind).doit())
    growth = sympy.factor(thinning / t0)

    def residual(forward: Expr, scaled: Expr, *, grows: bool = False) -> Expr:
        """Both forms for the sample field, whose λ is N b."""
        field, players, unit = (sampled(part, {}) for part in (P(x, t), N, blind))
        shape = Lambda(X, unit / players * field.subs(x, unit * X))
        change = sampled(forward, words.samples)
        if grows:  # the same shape at a blind that is `size` times as large
            size = exp(t / t0)
            change -= (field.subs(x, x / size) / size**2).diff(t).subs(t, 0)
        return sampled(scaled, {**words.samples, f: shape}) - unit / players * change.subs(
            x, unit * X
        )

    sheet.step(
        "scaling",
        f"{tex(growth)} + {_listed('S', movers)} = 0",
        growth + Add(*late.values()),
        partial(residual, _sum(movers).forward, grows=True),
    )
    sheet.say("where")
    for k, _, effect in movers:
        sheet.step(f"scaling_{k}", f"S_{{{k}}} = #", late[k], partial(residual, effect.forward))
    _existence(words, tournament.blinds, movers)


def _existence(words: Glossary, blinds: ExponentialBlinds, movers: Sequence[Stated]) -> None:
    """Say what it takes for the scaling form to have a solution."""
    sheet, meanings = words.sheet, words.meanings
    coefficients = [meanings[s] for s in _sum(movers).forward.free_symbols & meanings.keys()]
    if any(value.has(t) and not value.has(P) for value in coefficients):
        sheet.say("This holds only if, at late times, the coefficients cease to depend on $t$.")
    if any(value.has(D) for value in coefficients):
        sheet.say(r"The mean stack is then constant too, at $D = \int X f\, dX$ blinds.")
    rates = [rules.substituted(s.effect.knockouts / N, meanings) for s in movers]
    pace = sum(float(rate) for rate in rates if rate.is_Number) * blinds.growth_time
    if pace > 1 or math.isclose(pace, 1):
        sheet.say(f"""A solution loses players at the rate $1/t_0$. But here the duels alone remove
            them at ${shown(pace, 3)}/t_0$ or more, so there is none: the stacks outgrow the
            blind.""")
    else:
        sheet.say("""A solution loses players at the rate $1/t_0$, so there is one only if the duels
            alone remove them more slowly than that.""")


def _backward(words: Glossary, terms: Sequence[Stated], movers: Sequence[Stated]) -> None:
    sheet = words.sheet
    sheet.heading("The backward equation")
    sheet.say(r"""Let $u(x, t)$ be the chance that a player with $x$ chips lasts until the deal $T$,
        so that $u(x, T) = 1$. The player wins a duel with the chance $w$, and is otherwise like the
        rest. As $u$ is the mean of its own value a moment later, it obeys""")
    whole, prospects = _sum(movers), lambda stack: u(stack, t)
    equation = sheet.step(
        "backward",
        rf"-\frac{{\partial u}}{{\partial t}} = {_listed('B', movers)}",
        whole.generator(prospects, w),
        partial(_duality, words, whole.forward),
    )
    sheet.say("where")
    for k, _, effect in movers:
        check = partial(_duality, words, effect.forward)
        sheet.step(f"backward_{k}", f"B_{{{k}}} = #", effect.generator(prospects, w), check)

    inflow = _inflow(terms).subs(sympy.DiracDelta(x - x0), 1)
    returning, joining = inflow.diff(E), inflow.subs(E, 0)
    rebuys = "For a player who rebuys like the rest, the" if returning else "The"
    sheet.say(f"{rebuys} condition at the wall is")
    trial, at_wall = Symbol("u_0") + x**2, u(0, t)

    def conserved(wall: Expr, change: Expr) -> Expr:
        """d/dt ∫ u P dx less `change`, for a u that meets the condition at the wall."""
        values = {u: Lambda((x, t), trial), w: S.Half, E: whole.knockouts, **words.samples}
        field = paired(trial, sampled(sheet.results["forward"] - _inflow(terms), values))
        player = paired(sampled(equation, values), sampled(P(x, t), {}))
        rest = sampled(inflow * u(x0, t) - change + E * (at_wall - wall), values)
        return field - player + rest

    wall = sheet.step(
        "wall", "u(0, t) = #", returning * u(x0, t), lambda v: conserved(v, joining * u(x0, t))
    )
    sheet.say("""At $w = 1/2$ this is the adjoint of the forward equation. So the sum of all the
        players' chances, which ends at $N(T)$, obeys""")
    sheet.step(
        "duality",
        r"\frac{d}{dt} \int_0^\infty u P\, dx = #",
        joining * u(x0, t),
        partial(conserved, wall),
    )


def _duality(words: Glossary, forward: Expr, generated: Expr) -> Expr:
    return rules.duality(forward, generated, _TRIAL, words.samples)


def _late(forward: Expr) -> Expr:
    return in_order(*(rules.self_similar(part) * blind**2 for part in Add.make_args(forward)))


def _sum(terms: Sequence[Stated]) -> rules.Effect:
    effects = [stated.effect for stated in terms]
    return rules.Effect(
        lambda value, chance: Add(*(effect.generator(value, chance) for effect in effects)),
        Add(*(effect.forward for effect in effects)),
        Add(*(effect.knockouts for effect in effects)),
    )


def _inflow(terms: Sequence[Stated]) -> Expr:
    return _sum([stated for stated in terms if not stated.term.keeps_chips]).forward


def _listed(letter: str, terms: Sequence[Stated]) -> str:
    """The sum of these terms' parts, written out if it is short."""
    if len(terms) > _LONGEST_SUM:
        return rf"\sum_k {letter}_k"
    return " + ".join(f"{letter}_{{{stated.k}}}" for stated in terms)
