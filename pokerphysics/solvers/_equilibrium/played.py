"""A term whose hands are played for prizes."""

from collections.abc import Sequence
from dataclasses import dataclass, field, replace

from pokerphysics._support.stored import Plain
from pokerphysics.model.shove_or_fold import ForPrizes, Hand
from pokerphysics.model.term import Term, reduced
from pokerphysics.model.tournament import Tournament
from pokerphysics.solvers._equilibrium.values import Values


@dataclass(frozen=True)
class Played(Term):
    """A `term` of `Equilibrium.played`, whose hands of `ShoveOrFold` are played for the prizes."""

    term: Term
    _values: Values = field(repr=False)

    def parts(self) -> Sequence[Term]:
        """The term's primitives."""
        return [
            part._with(_play=ForPrizes(part.ante, self._values)) if isinstance(part, Hand) else part
            for part in reduced(self.term)
        ]

    def _plain(self) -> Plain:
        return super()._plain() | {"_values": self._values.plain()}

    @classmethod
    def _attributes(cls, plain: Plain) -> Plain:
        return plain | {"_values": Values(**plain["_values"])}


def played(tournament: Tournament, values: Values) -> Tournament:
    """The tournament whose players seek these values in every hand."""
    terms = [
        Played(term, values, name=term.name)
        if any(isinstance(part, Hand) for part in reduced(term))
        else term
        for term in tournament.terms
    ]
    return replace(tournament, terms=terms)
