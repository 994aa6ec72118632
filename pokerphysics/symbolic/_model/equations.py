"""The equations of a user's tournament, from the rules of its terms."""

from collections.abc import Sequence
from functools import partial

import sympy
from sympy import Add, Expr, Lambda, S, Symbol, exp

from pokerphysics._support import checks
from pokerphysics._support.errors import InputError
from pokerphysics.model.blinds import ExponentialBlinds, LevelBlinds
from pokerphysics.model.groups import Group
from pokerphysics.model.tournament import Tournament
from pokerphysics.symbolic._blocks import plain
from pokerphysics.symbolic._derivation import ONE_AT_A_TIME, Derivation, worked
from pokerphysics.symbolic._derivations.rules import P, m, phi, w, y
from pokerphysics.symbolic._derivations.samples import duality, integral_of, sampled, substituted
from pokerphysics.symbolic._derivations.symbols import t, t0, x, x0
from pokerphysics.symbolic._model import scaling
from pokerphysics.symbolic._model.constants import number, shown
from pokerphysics.symbolic._model.glossary import Glossary
from pokerphysics.symbolic._model.terms import Stated, listed, state_terms, total
from pokerphysics.symbolic._worksheet import Worksheet
from pokerphysics.symbolic._writers.layout import in_order
from pokerphysics.symbolic._writers.tex import tex

_TRIAL = x**3  # a function of the stack that vanishes at 0, and that every term changes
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
    words = Glossary(sheet, tournament.groups)
    _setting(words, tournament)
    terms = state_terms(words, tournament)
    movers = [stated for stated in terms if stated.keeps_chips]
    _forward(words, terms, movers, has_atoms=tournament.sigma == 0)
    _budget(words, terms, movers)
    scaling.derive(words, tournament, terms)
    _backward(words, terms, movers)
    words.meanings |= {x0: number(tournament.stack), m: sympy.Min(x, y)}
    words.meanings[words.eliminations] = sheet.results["knockouts"]
    sheet.results = _results(words, _entering(terms))


def _results(words: Glossary, entering: Expr) -> dict[str, Expr]:
    """The steps with the user's values put in: for each group, and for the whole field."""
    steps = dict(words.sheet.results)

    def filled(meanings: dict[Expr, Expr]) -> dict[str, Expr]:
        late = scaling.meanings(meanings)
        return {k: substituted(v, late if "scaling" in k else meanings) for k, v in steps.items()}

    if not words.groups:
        return filled(words.meanings)
    results = {"log5": steps.pop("log5")} if "log5" in steps else {}
    field = {P: Lambda((x, t), words.mixture([1] * len(words.groups)))}
    by_group = [words.meanings | field | own for own in words.group_meanings]
    for group, meanings in zip(words.groups, by_group, strict=True):
        results |= {f"{label}[{group.name}]": v for label, v in filled(meanings).items()}
    for label in ("forward", "knockouts", "players"):
        results[label] = Add(*(results[f"{label}[{group.name}]"] for group in words.groups))
    results["chips"] = Add(*(substituted(x0 * entering, meanings) for meanings in by_group))
    return results


def _setting(words: Glossary, tournament: Tournament) -> None:
    sheet, blinds = words.sheet, tournament.blinds
    follows_depth = callable(tournament.sigma) or callable(tournament.all_in_rate)
    depth = ", and $D$ is their mean" if follows_depth else ""
    sheet.heading("The rules for one player")
    opening = f"""A field of $N_0 = {tournament.players}$ players starts with
        $x_0 = {shown(tournament.stack)}$ chips each, and time $t$ counts deals. A player with no
        chips is out. Stacks are $x$ in chips and $X = x/b$ in blinds{depth}. The blind is"""
    if isinstance(blinds, ExponentialBlinds):
        _, equation = words.constant("t_0", blinds.growth_time)
        del words.samples[t0]
        sheet.say(f"{opening} $b = {tex(number(blinds.first) * exp(t / t0))}$, with {equation}.")
    elif isinstance(blinds, LevelBlinds):
        first, last = shown(blinds.blinds[0]), shown(blinds.blinds[-1])
        steps = f", and goes in steps to ${last}$ at the deal ${shown(blinds.starts[-1])}$"
        sheet.say(f"{opening} $b = {first}$ at first{steps if len(blinds.starts) > 1 else ''}.")
    else:
        blind = words.of_time(opening, "b", blinds, t)
        del words.meanings[blind], words.samples[blind]  # b stays a symbol
    if words.groups:
        _groups(sheet, words.groups)


def _groups(sheet: Worksheet, groups: Sequence[Group]) -> None:
    sheet.say("""The field is made of groups. Group $i$ has the share $\\pi_i$ of it at the start,
        and its own density of stacks $P_i(x, t)$. The equations below hold for each $i$. They are
        coupled because opponents come from the whole field, whose density $P$ is the sum of the
        $P_i$.""")
    has_skill = any(group.win_chance != 1 / 2 for group in groups)
    for i, group in enumerate(groups, start=1):
        skill = f" and $w_{{{i}}} = {shown(group.win_chance)}$" if has_skill else ""
        sheet.say(
            rf"Group {i}, “{plain(group.name)}”, has $\pi_{{{i}}} = {shown(group.share)}${skill}."
        )
    if has_skill:
        sheet.say("""Here $w_i$ is the chance of winning a duel against a player of $1/2$. By the
            log5 rule, a member of group $i$ beats one of group $h$ with the chance""")
        mine, theirs = sympy.symbols("w_i w_h", positive=True)
        wins, loses = mine * (1 - theirs), theirs * (1 - mine)
        beats = Group("i", 1.0, 0.75).beats(Group("h", 1.0, 0.4))
        sheet.step(
            "log5",
            "w_{i,h} = #",
            wins / in_order(wins, loses),
            lambda v: v.subs({mine: 0.75, theirs: 0.4}) - beats,
        )


def _forward(
    words: Glossary, terms: Sequence[Stated], movers: Sequence[Stated], *, has_atoms: bool
) -> None:
    sheet, own = words.sheet, tex(words.density(x, t))
    sheet.heading("The forward equation")
    generators = {k: effect.generator(phi, S.Half) for k, effect, _ in movers}
    opponent = " An opponent's stack is $y$" if Add(*generators.values()).has(y) else ""
    opponent += (
        r", and $m = \min(x, y)$." if Add(*generators.values()).has(m) else "." * bool(opponent)
    )
    sheet.say(rf"""Let $P(x, t)$ be the density of the $N$ players who are left, and $\varphi$ any
        function of a stack.{opponent} By its rule, term $k$ changes $\varphi$
        {"for a member of group $i$" if words.groups else ""} at the mean rate $L_k \varphi$:""")
    for k, effect, _ in movers:
        check = partial(_duality, words, effect.forward)
        sheet.step(f"rule_{k}", rf"L_{{{k}}} \varphi = #", generators[k], check)
    whole, players = total(terms), r"\pi_i N_0" if words.groups else "N_0"
    spike = (
        ", and $z$ is the stack before it" if total(movers).forward.has(sympy.DiracDelta) else ""
    )
    wall = "" if has_atoms else f"${own}(0, t) = 0$ and"
    sheet.say(rf"""Its part $F_k$ in $\partial {own}/\partial t$ must give the same change over all
        these players, $\int \varphi F_k\, dx = \int {own} L_k \varphi\, dx$, if $\varphi(0) = 0$.
        We free $\varphi$ by integrating by parts or, for a jump, by taking the new stack as the
        variable{spike}. With {wall} ${own}(x, 0) = {players} \delta(x - x_0)$, the forward equation
        for $x > 0$ is""")
    inflow = _entering(terms) * _SPIKE
    sheet.step(
        "forward",
        rf"\frac{{\partial {own}}}{{\partial t}} = {listed('F', terms)}",
        whole.forward,
        lambda v: (
            _duality(words, v, whole.generator(phi, S.Half))
            - integral_of(_TRIAL, inflow, words.samples)
        ),
    )
    sheet.say("where")
    for k, effect, keeps_chips in terms:
        label, form = f"forward_{k}", f"F_{{{k}}} = #"
        if keeps_chips:
            sheet.step(
                label, form, effect.forward, partial(_duality, words, generated=generators[k])
            )
        else:
            sheet.premise(label, form, effect.forward)


def _budget(words: Glossary, terms: Sequence[Stated], movers: Sequence[Stated]) -> None:
    sheet, samples, E = words.sheet, words.samples, words.eliminations
    own, index = tex(words.density(x, t)), "_i" if words.groups else ""

    def leaving(forward: Expr, knockouts: Expr) -> Expr:
        return sampled(knockouts, samples) + integral_of(S.One, forward, samples)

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
