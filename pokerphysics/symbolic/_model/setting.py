"""The opening of a model's notes: the field, the blind and the groups."""

from collections.abc import Sequence

import sympy
from sympy import exp

from pokerphysics.model.blinds import ExponentialBlinds, LevelBlinds
from pokerphysics.model.groups import Group
from pokerphysics.model.tournament import Tournament
from pokerphysics.symbolic._blocks import plain
from pokerphysics.symbolic._derivations.symbols import t, t0
from pokerphysics.symbolic._model.constants import number, shown
from pokerphysics.symbolic._model.glossary import Glossary
from pokerphysics.symbolic._worksheet import Worksheet
from pokerphysics.symbolic._writers.layout import in_order
from pokerphysics.symbolic._writers.tex import tex


def state_setting(words: Glossary, tournament: Tournament) -> None:
    """Say who plays, and under which blinds."""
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
