import dataclasses
from types import SimpleNamespace

import numpy as np
import pytest

from pokerphysics.simulation._cards import alias, outcomes, plan, play, random
from pokerphysics.simulation._cards.log import empty_log
from pokerphysics.simulation._cards.room import empty_room
from pokerphysics.simulation._cards.rules import make_rules


@pytest.fixture(scope="session")
def replay():
    """A function that gives `after(deals)`: the room after so many deals of one seeded run."""

    def start(tournament, method, seed=1, q=None, evaluation=None):
        rules = make_rules(tournament, q, evaluation)
        laws, by_cards = alias.tabulate(outcomes.betting_odds(rules)), method == "reference" or None
        none = np.zeros(0, np.int64)

        def after(deals, run=0):
            tables, dealer, listed = empty_room(rules)
            log = empty_log(random.streams(seed, range(run, run + 1)), 0, rules.players, none)
            cut_short = rules._replace(max_deals=deals)
            play.play_batch(tables, dealer, listed, cut_short, laws, by_cards, log, np.zeros(2))
            return SimpleNamespace(
                stacks=tables["stacks"],
                players=tables["players"],
                sizes=tables["seated"],
                blinders=tables["blinder"],
                rng=np.array(dealer.rng.tolist(), np.uint64),
            )

        return after

    return start


@pytest.fixture
def small_batches(monkeypatch):
    """Cut even a quick simulation into many tasks."""
    monkeypatch.setattr(plan, "_MOST_RUNS_PER_BATCH", 10)


@pytest.fixture(scope="session")
def bits():
    """A function that gives every number in a result, as bytes."""

    def flatten(item):
        if dataclasses.is_dataclass(item):
            names = [field.name for field in dataclasses.fields(item) if field.name != "tournament"]
            return {name: flatten(getattr(item, name)) for name in names}
        if isinstance(item, tuple):
            return [flatten(part) for part in item]
        return None if item is None else np.asarray(item).tobytes()

    return flatten
