"""The rules that can be added to a tournament."""

from pokerphysics.model.terms import Drift, Duel, LateEntry, Rebuy, SmallPots, Term

__all__ = ["Drift", "Duel", "LateEntry", "Rebuy", "SmallPots", "Term"]
