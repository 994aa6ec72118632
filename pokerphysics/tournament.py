"""A tournament and its blinds. Time is counted in deals, and stacks and blinds in chips."""

from pokerphysics.model.blinds import ExponentialBlinds, LevelBlinds
from pokerphysics.model.tournament import Tournament

__all__ = ["ExponentialBlinds", "LevelBlinds", "Tournament"]
