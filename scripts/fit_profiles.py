"""Fit the forecast's profiles, cross-validate them, and write pokerphysics/events/profiles.json.

    python scripts/fit_profiles.py FOLDER --home GAMES

FOLDER holds the online events as two files:

- structures.csv: structure, level, small_blind, big_blind, ante, minutes
- players_left.csv: structure, seats, entrants, starting_stack, minute, players_left

The live profile is fitted with them, to the Main Event in pokerphysics/data.

GAMES has one JSON object on each line: players, entries (with the rebuys), stack, finish_level,
levels (small blind, big blind, ante, minutes and break), and in_levels and out_levels (the level of
each entry and each bust).

Either may be left out, and its profiles then stay as they are. Each takes a minute or two.
"""

import argparse
import csv
import json
import math
from collections import defaultdict
from collections.abc import Callable, Sequence
from dataclasses import asdict, dataclass, replace
from pathlib import Path

import numpy as np
from scipy.optimize import minimize_scalar

import pokerphysics as pp
from pokerphysics._support.files import write_atomically
from pokerphysics._support.types import Array
from pokerphysics.events import Profile, Structure, read_observations
from pokerphysics.events._forecast.course import COVERAGE, SCORE, Course
from pokerphysics.events._forecast.endgame import WORK
from pokerphysics.events._forecast.event import Event
from pokerphysics.events._forecast.large_field import log_deviation

ROOT = Path(__file__).parents[1]
PROFILES = ROOT / "pokerphysics/events/profiles.json"
ONLINE = Profile(sigma=2.2, all_in_rate=0.03, deals_per_hour=75, seats=8)
LIVE = Profile(sigma=2.2, all_in_rate=0.004, deals_per_hour=30, seats=9)
HOME = Profile(sigma=2.8, all_in_rate=0.008, deals_per_hour=30, seats=9, spread=0.15)
HOME_SPREADS = (0.1, 0.15, 0.2)
RULE_CAP = 0.5  # the rule can say that nobody is out, and must be allowed an error there too
DAMPING = 0.5
FINISH_SCATTER, COUNT_SCATTER = 1.5, 0.3  # of one home game, in levels and in ln N
FINISH_WEIGHT = 1.5  # against all of a game's counts together, since directors plan by the finish


@dataclass(frozen=True)
class Fit:
    """The best ln σ and ln r, with the errors there and their Jacobian."""

    values: Array
    errors: Array
    jacobian: Array
    weights: Array

    def step(self, train: Array) -> Array:
        """The damped Gauss–Newton step to the best fit of the errors in the mask `train`."""
        weights = self.weights[train]
        matrix = self.jacobian[train] * weights[:, None]
        normal = matrix.T @ matrix + DAMPING * np.eye(self.values.size)
        return np.linalg.solve(normal, -matrix.T @ (self.errors[train] * weights))

    def held_out_errors(self, groups: Array) -> Array:
        """To first order, the errors of each group when the others are fitted."""
        errors = self.errors.copy()
        for group in np.unique(groups):
            errors[groups == group] += self.jacobian[groups == group] @ self.step(groups != group)
        return errors


def profile_at(base: Profile, values: Array) -> Profile:
    sigma, rate = np.exp(values)
    return replace(base, sigma=sigma, all_in_rate=rate)


def fit(
    base: Profile, errors_of: Callable[[Profile], Array], weights: Array, nudge: float, tol: float
) -> Fit:
    """Weighted least squares, by finite differences, until the errors would move by under `tol`."""
    values = np.log([base.sigma, base.all_in_rate])
    for _ in range(12):
        errors = errors_of(profile_at(base, values))
        nudged = [errors_of(profile_at(base, v)) for v in values + nudge * np.eye(2)]
        result = Fit(values, errors, (np.array(nudged) - errors).T / nudge, weights)
        step = result.step(np.ones(errors.size, bool))
        if rms(result.jacobian @ step) < tol:
            return result
        values = values + step / max(np.abs(step).max(), 1)
    raise pp.ConvergenceError("the fit did not settle")


def shipped(base: Profile, values: Array, spread: float) -> Profile:
    sigma, rate = (float(f"{value:.3g}") for value in np.exp(values))
    return replace(base, sigma=sigma, all_in_rate=rate, spread=round(spread, 3))


def rms(values: Array) -> float:
    return float(np.sqrt(np.mean(np.square(values))))


def rounded(**found: float) -> dict[str, float]:
    return {key: round(float(value), 3) for key, value in found.items()}


@dataclass(frozen=True)
class Count:
    """The players left at one minute of play of one event."""

    name: str
    structure: Structure
    seats: int
    entrants: int
    stack: float
    minute: float
    left: float

    def event(self, profile: Profile) -> Event:
        """What a forecast is told: the sheet, the entrants and the starting stack."""
        return Event(self.structure, self.entrants, self.stack, profile)

    def forecast(self, profile: Profile) -> list[float]:
        """The players left, the fewest and the most."""
        course = Course(self.event(profile))
        return [float(course.players_left(np.array(self.minute), z)) for z in (0, -SCORE, SCORE)]


def fit_counts(base: Profile, counts: Sequence[Count]) -> Fit:
    """Fit the equation alone to ln N. A small count says less, because it scatters more."""

    def errors(profile: Profile) -> Array:
        solved = (c.event(profile).evolve(np.array([c.minute])).players_left[0] for c in counts)
        return np.log([left / c.left for left, c in zip(solved, counts, strict=True)])

    weights = np.array([(base.spread**2 + 1 / count.left) ** -0.5 for count in counts])
    return fit(base, errors, weights, nudge=0.03, tol=0.003)


def best_spread(expected: Array, counts: Sequence[Count], cap: float = 1.0) -> float:
    """The likeliest spread for these forecasts, their width set at no more than `cap` left."""
    entrants, left = np.transpose([(count.entrants, count.left) for count in counts])

    def surprise(spread: float) -> float:
        deviation = log_deviation(np.minimum(expected, cap * entrants), entrants, spread)
        return float(np.sum(np.log(deviation) + (np.log(expected / left) / deviation) ** 2 / 2))

    return float(minimize_scalar(surprise, bounds=(0, 1)).x)


def held_out(result: Fit, counts: Sequence[Count], groups: Array) -> Array:
    """Each count's forecast and interval from a profile fitted without its group."""
    rows = []
    for count, group in zip(counts, groups, strict=True):
        train = groups != group
        step = result.step(train)
        others = [c for c, kept in zip(counts, train, strict=True) if kept]
        errors = (result.errors + result.jacobian @ step)[train]
        spread = best_spread(np.exp(errors) * [c.left for c in others], others)
        rows.append(
            count.forecast(profile_at(replace(ONLINE, spread=spread), result.values + step))
        )
    return np.array(rows)


def rule_of_20(counts: Sequence[Count], groups: Array) -> Array:
    """The rule's forecasts, with intervals of the same form and a spread fitted in the same way."""
    events = [count.event(ONLINE) for count in counts]
    blinds = [e.big_blinds[e.level_at(c.minute)] for e, c in zip(events, counts, strict=True)]
    entrants, stacks = np.transpose([(count.entrants, count.stack) for count in counts])
    expected = np.clip(entrants * stacks / blinds / 20, 1, entrants)
    rows = []
    for count, players, group in zip(counts, expected, groups, strict=True):
        others = [c for c, g in zip(counts, groups, strict=True) if g != group]
        spread = best_spread(expected[groups != group], others, RULE_CAP)
        deviation = log_deviation(min(players, RULE_CAP * count.entrants), count.entrants, spread)
        rows.append(
            np.clip(players * np.exp(SCORE * deviation * np.array([0, -1, 1])), 1, count.entrants)
        )
    return np.array(rows)


def scores(forecasts: Array, counts: Sequence[Count]) -> dict[str, float]:
    """The RMS and worst log error, the intervals' coverage, and their median most / fewest."""
    expected, fewest, most = forecasts.T
    left = np.array([count.left for count in counts])
    errors = np.sort(np.abs(np.log(expected / left)))
    return rounded(
        rms_log_error=rms(errors),
        rms_without_worst=rms(errors[:-1]),
        coverage=np.mean((fewest <= left) & (left <= most)),
        width=np.median(most / fewest),
    )


def one_event_scores(profile: Profile, counts: Sequence[Count]) -> dict[str, float]:
    """The scores on the counts of one event, from so many runs that the seed does not matter."""
    course, minutes = Course(counts[0].event(profile), 16 * WORK), [c.minute for c in counts]
    forecasts = [course.players_left(np.array(minutes), z) for z in (0, -SCORE, SCORE)]
    return scores(np.transpose(forecasts), counts)


def online_counts(folder: Path) -> list[Count]:
    def rows(name: str) -> list[dict[str, str]]:
        return list(csv.DictReader((folder / name).read_text().splitlines()))

    levels = defaultdict(list)
    for row in rows("structures.csv"):
        levels[row["structure"]].append([float(row[k]) for k in ("big_blind", "minutes", "ante")])
    counts = []
    for row in rows("players_left.csv"):
        blinds, minutes, antes = np.transpose(levels[row["structure"]])
        sheet = Structure(blinds, minutes, antes=antes)
        whole = (int(row[key]) for key in ("seats", "entrants"))
        real = (float(row[key]) for key in ("starting_stack", "minute", "players_left"))
        counts.append(Count(row["structure"], sheet, *whole, *real))
    return counts


def live_counts() -> list[Count]:
    sheet = pp.read_structure(ROOT / "pokerphysics/data/wsop_main_structure.csv")
    seen = read_observations(ROOT / "pokerphysics/data/wsop_main_2024_players_left.csv")
    pairs = zip(seen.play_minutes(sheet), seen.players_left, strict=True)
    return [Count("Main Event", sheet, 9, 10_112, 60_000, *pair) for pair in pairs]


def fit_large_fields(folder: Path) -> tuple[dict[str, Profile], dict]:
    """The online and live profiles, and their scores."""
    counts, main_event = online_counts(folder), live_counts()
    result = fit_counts(ONLINE, counts)
    spread = best_spread(np.exp(result.errors) * [count.left for count in counts], counts)
    online = shipped(ONLINE, result.values, spread)
    # One event cannot show how events differ, so the live profile borrows the online spread.
    live = shipped(LIVE, fit_counts(LIVE, main_event).values, spread)
    events, structures = np.arange(len(counts)), np.array([count.name for count in counts])
    found = {
        "online_events": len(counts),
        "online_structures": len(set(structures)),
        "online_in_sample": scores(np.array([c.forecast(online) for c in counts]), counts),
        "live_in_sample": one_event_scores(live, main_event),
    }
    for name, groups in (("leave_one_event_out", events), ("leave_one_structure_out", structures)):
        found[name] = {
            "online": scores(held_out(result, counts, groups), counts),
            "rule of 20": scores(rule_of_20(counts, groups), counts),
        }
    slowest = math.ceil(max(count.event(online).doubling_minutes for count in counts))
    online = replace(online, slowest_doubling=slowest)
    # The Main Event is far slower than any of those, so it tests the fall of their all-in rate.
    for name, limit in (("online_on_main_event", slowest), ("constant_rate_on_main_event", None)):
        at_tables = replace(online, deals_per_hour=live.deals_per_hour, slowest_doubling=limit)
        found[name] = one_event_scores(at_tables, main_event)
    return {"online": online, "live": live}, found


@dataclass(frozen=True)
class Game:
    """A home game, and the players `left` at the end of each level before the last."""

    event: Event
    left: Array

    @property
    def finish_level(self) -> int:
        """The level in which it ended, from 1."""
        return self.left.size + 1

    def course(self, profile: Profile, work: int = WORK) -> Course:
        """Its forecast, from so many players × runs."""
        return Course(replace(self.event, profile=profile), work)

    def errors(self, course: Course) -> Array:
        """How late the finish is in levels, from mid-level, and then the errors in ln N."""
        ends = course.event.ends
        late = np.interp(course.finish, [0, *ends], np.arange(ends.size + 1)) - self.left.size - 0.5
        return np.append(late, np.log(course.players_left(ends[: self.left.size]) / self.left))


def home_games(path: Path) -> list[Game]:
    """The games. Rebuys are taken to close with the level of the last entry."""
    games = []
    for line in path.read_text().splitlines():
        row = json.loads(line)
        _, blinds, antes, minutes, _ = np.transpose(row["levels"])
        ins, outs, last = np.array(row["in_levels"]), row["out_levels"], row["finish_level"]
        ins[ins >= last] = 1  # some clocks log the first entries when the game is over
        event = Event(Structure(blinds, minutes, antes=antes), row["players"], row["stack"], HOME)
        if rebuys := row["entries"] - row["players"]:
            event = replace(event, rebuys=rebuys, late_levels=ins.max())
        levels = np.arange(1, last)[:, None]
        games.append(Game(event, (ins <= levels).sum(axis=1) - (outs <= levels).sum(axis=1)))
    return games


def finish_scores(levels: Sequence[float], games: Sequence[Game]) -> dict[str, float]:
    """By how many levels these finishes are late: on average, and as an RMS."""
    late = np.subtract(levels, [game.finish_level for game in games])
    return rounded(levels_late=late.mean(), rms_levels=rms(late))


def home_scores(profile: Profile, games: Sequence[Game], work: int = WORK) -> dict[str, float]:
    """The errors in the finish and the counts, and how often their intervals hold them."""
    finishes, errors, counts_held = [], [], []
    for game in games:
        course = game.course(profile, work)
        ends = course.event.ends[: game.left.size]
        finishes.append(
            [course.event.level_at(course.time_at(1, z)) + 1 for z in (0, -SCORE, SCORE)]
        )
        errors.extend(game.errors(course)[1:])
        fewest, most = (course.players_left(ends, z).round() for z in (-SCORE, SCORE))
        counts_held.extend((fewest <= game.left) & (game.left <= most))
    (level, earliest, latest), actual = np.transpose(finishes), [g.finish_level for g in games]
    return finish_scores(level, games) | rounded(
        finish_coverage=np.mean((earliest <= actual) & (actual <= latest)),
        rms_log_error=rms(np.array(errors)),
        coverage=np.mean(counts_held),
    )


def chips_over(depth: int, games: Sequence[Game]) -> dict[str, float]:
    """The rule that a game ends in the first level whose big blind is the chips ÷ `depth`."""
    events = [game.event for game in games]
    return finish_scores(
        [np.argmax(e.big_blinds >= e.most_chips / depth) + 1 for e in events], games
    )


def fit_home(games: Sequence[Game]) -> tuple[dict[str, Profile], dict]:
    """The home profile and its scores."""

    def errors(profile: Profile) -> Array:
        return np.concatenate([game.errors(game.course(profile, WORK // 5)) for game in games])

    sizes = [game.finish_level for game in games]
    groups = np.arange(len(games)).repeat(sizes)
    is_finish = np.diff(groups, prepend=-1) > 0
    weights = 1 / np.where(is_finish, FINISH_SCATTER, COUNT_SCATTER * np.sqrt(sizes)[groups])
    weights[is_finish] *= np.sqrt(FINISH_WEIGHT)
    result = fit(HOME, errors, weights, nudge=0.2, tol=0.02)
    values = result.values + result.step(groups >= 0)

    def miss(profile: Profile) -> float:
        found = home_scores(profile, games, WORK // 5)
        return abs((found["coverage"] + found["finish_coverage"]) / 2 - COVERAGE)

    home = min((shipped(HOME, values, spread) for spread in HOME_SPREADS), key=miss)
    held = result.held_out_errors(groups)
    found = {
        "home_games": len(games),
        "home_in_sample": home_scores(home, games),
        "leave_one_game_out": rounded(
            levels_late=held[is_finish].mean(),
            rms_levels=rms(held[is_finish]),
            rms_log_error=rms(held[~is_finish]),
        ),
        "live_on_home_games": home_scores(Profile.named("live"), games, WORK // 5),
        "home_rules": {f"chips / {depth}": chips_over(depth, games) for depth in (20, 30)},
    }
    return {"home": home}, found


def share_the_limit(profiles: dict[str, dict]) -> None:
    """Allow every profile as many all-ins in one doubling as the slowest online event had."""
    hourly = {name: each["all_in_rate"] * each["deals_per_hour"] for name, each in profiles.items()}
    most = profiles["online"]["slowest_doubling"] * hourly["online"]
    for name, each in profiles.items():
        each["slowest_doubling"] = round(most / hourly[name])


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("folder", type=Path, nargs="?", help="where the online events are")
    parser.add_argument("--home", type=Path, metavar="GAMES", help="the home games")
    parser.add_argument("--output", type=Path, default=PROFILES)
    options = parser.parse_args()
    if not (options.folder or options.home):
        parser.error("give FOLDER, --home GAMES or both")

    fitted = [fit_large_fields(options.folder)] if options.folder else []
    fitted += [fit_home(home_games(options.home))] if options.home else []
    document = json.loads(PROFILES.read_text())
    for profiles, found in fitted:
        for name, profile in profiles.items():
            document["profiles"][name] = {k: v for k, v in asdict(profile).items() if k != "name"}
        document["scores"] |= found
    share_the_limit(document["profiles"])
    text = json.dumps(document, indent=2) + "\n"
    write_atomically(options.output, text)
    print(text, end="")


if __name__ == "__main__":
    main()
