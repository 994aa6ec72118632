"""The derivations in reading order, and the works that they cite. Needs no SymPy."""

from collections.abc import Iterable
from typing import NamedTuple

from pokerphysics._support import checks
from pokerphysics._support.errors import InputError


class Listing(NamedTuple):
    """Where a derivation stands in the article, and the module of `_derivations` that holds it."""

    part: str
    module: str
    title: str


class Source(NamedTuple):
    """A work that the prose cites as ``[[@key]]``."""

    cited_as: str
    details: str


_DIFFUSION = "Tournaments without all-ins"
_ALL_INS = "Tournaments with all-ins"
_GAMES = "Games"
_BETTING = "Betting and counting"

CONTENTS = {
    "diffusion-time": Listing(_DIFFUSION, "diffusion", "The clock that the blinds set"),
    "images": Listing(_DIFFUSION, "diffusion", "The method of images"),
    "survival": Listing(_DIFFUSION, "diffusion", "How many players are left"),
    "duration": Listing(_DIFFUSION, "diffusion", "How long a tournament lasts"),
    "mean-stack": Listing(_DIFFUSION, "diffusion", "The mean stack"),
    "wigner": Listing(_DIFFUSION, "wigner", "Wigner's law and the harmonic oscillator"),
    "all-in-rate": Listing(_ALL_INS, "all_in_rate", "How often all-ins happen"),
    "encounter": Listing(_ALL_INS, "encounter", "Any rule between two players"),
    "kernel": Listing(_ALL_INS, "kernel", "The all-in kernel"),
    "scaling": Listing(_ALL_INS, "scaling", "The scaling equation"),
    "scaling-asymptotics": Listing(_ALL_INS, "asymptotics", "Short stacks and very large ones"),
    "scaling-solutions": Listing(_ALL_INS, "solutions", "Exact solutions of the scaling equation"),
    "gumbel": Listing(_ALL_INS, "gumbel", "The chip leader and Gumbel's law"),
    "backward": Listing(_ALL_INS, "backward", "One player's prospects"),
    "von-neumann": Listing(_GAMES, "fixed_bet", "Von Neumann's game"),
    "borel": Listing(_GAMES, "fixed_bet", "Borel's game"),
    "newman": Listing(_GAMES, "newman", "Newman's game, with bets of any size"),
    "first-all-in": Listing(_GAMES, "first_all_in", "The first player to go all-in"),
    "shove-or-fold": Listing(_GAMES, "shove_or_fold", "Shove or fold, for any value of a stack"),
    "deep-stacks": Listing(_GAMES, "deep_stacks", "A law with no free parameter"),
    "minimum-defence": Listing(_BETTING, "betting", "Minimum defence frequency"),
    "pot-odds": Listing(_BETTING, "betting", "Pot odds"),
    "bluff-ratio": Listing(_BETTING, "betting", "How often to bluff"),
    "stack-to-pot": Listing(_BETTING, "betting", "The stack-to-pot ratio"),
    "outs": Listing(_BETTING, "counting", "Outs and the rule of 4 and 2"),
    "combinations": Listing(_BETTING, "counting", "Counting combinations"),
}

SOURCES = {
    "sire": Source(
        "Sire (2007)",
        "C. Sire, “Universal statistical properties of poker tournaments”, J. Stat. Mech. (2007) "
        "P08013. Equation numbers are those of arXiv physics/0703122.",
    ),
    "game-article": Source(
        "the article on von Neumann's game",
        "The article on von Neumann's game: a popular account of that game and of one-card poker, "
        "which begins “Imagine two people are playing”. Our copy names no author or date.",
    ),
    "theory-article": Source(
        "the article on poker theory",
        "The article on poker theory: a popular guide to ranges, boards and betting, which begins "
        "“The fundamentals of advanced poker theory”. Our copy names no author or date.",
    ),
    "von-neumann": Source(
        "von Neumann and Morgenstern (1944)",
        "J. von Neumann and O. Morgenstern, Theory of Games and Economic Behavior (1944).",
    ),
    "borel": Source("Borel (1938)", "É. Borel, Applications aux jeux de hasard (1938)."),
    "newman": Source("Newman (1959)", "D. J. Newman, “A model for ‘real’ poker” (1959)."),
}


def derivations() -> dict[str, str]:
    """The name and title of every derivation, in reading order. Runs none of them."""
    return {name: entry.title for name, entry in CONTENTS.items()}


def select(names: str | Iterable[str] | None) -> list[str]:
    """The named derivations, each once and in reading order. None means all."""
    if names is None:
        return list(CONTENTS)
    given = [names] if isinstance(names, str) or not isinstance(names, Iterable) else names
    chosen = {checks.choice("the derivation", name, CONTENTS) for name in given}
    if not chosen:
        raise InputError("the list of derivations is empty; name one, or pass None for all")
    return [name for name in CONTENTS if name in chosen]
