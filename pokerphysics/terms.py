"""The rules that can be added to a tournament."""

from pokerphysics.model.primitives import Encounter
from pokerphysics.model.shove_or_fold import ShoveOrFold
from pokerphysics.model.term import Term
from pokerphysics.model.terms import Drift, Duel, LateEntry, Rebuy, SmallPots

__all__ = ["Drift", "Duel", "Encounter", "LateEntry", "Rebuy", "ShoveOrFold", "SmallPots", "Term"]
