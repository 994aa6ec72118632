"""A tournament, its blinds and its groups. Time is in deals, and stacks are in chips."""

from pokerphysics.model.blinds import ExponentialBlinds, LevelBlinds
from pokerphysics.model.groups import Group
from pokerphysics.model.tournament import Tournament

__all__ = ["ExponentialBlinds", "Group", "LevelBlinds", "Tournament"]
