"""Find the numbers and headings in pasted lines."""

import re
from collections.abc import Collection, Sequence

from .amounts import CURRENCY, SUFFIX, counts_up, rough_value
from .table import Row, Subject, words

DIGITS = r"\d++(?:[.,']\d++)*+"
SPACED_DIGITS = r"[1-9]\d{0,2}(?: \d{3}){1,4}(?!\d|[.,]\d{3})(?:[.,]\d+)?"
BY_CHANCE = 8  # fewer stacks than this may have 1, 2, 3 and so on for their millions

# A suffix after a space must end the amount: the M of "1 M. Player" is an initial.
_SUFFIX = rf"(?:e[-+]?\d+)?(?:(?:{SUFFIX})| million| (?:{SUFFIX})(?= *(?:\.?$|[(/]|chips)))?"


def amount_pattern(digits: str) -> str:
    """A pattern for an amount with such digits, its sign, its currency and its suffix."""
    return rf"(?:(?<![^\s:,(])[-–])?{CURRENCY}?(?:{digits}){_SUFFIX}"


def standalone(pattern: str) -> str:
    """The pattern, where it is not part of a word, a date or a longer number."""
    return rf"(?<!\w)(?<!\d[.,'/:])(?:{pattern})(?![\w/%]|[.,':]\d)"


def set_off_counters(lines: list[str], sample: Sequence[str]) -> list[str]:
    """The lines with a second space after the numbers that count the rows of the sample.

    So the 1 of "Player 1 250 000" stays out of the amount if Player 2 and Player 3 follow.
    """
    for position in (0, 1):
        counter = re.compile(rf"^((?:\D*+\d++){{{position}}}\D*+(\d++)) (?=\d)")
        found = [match for line in sample if (match := counter.match(line))]
        is_head = any(re.match(r"0\d\d", match.string[match.end() :]) for match in found)
        # A few numbers may count the rows by chance: "Ann 1 250 000", "Bob 3 300 000", "Cy 2 ...".
        names, numbers = (
            {re.sub(r"[\W\d]", "", m[1]) for m in found},
            [rough_value(m[2]) for m in found],
        )
        is_one_name = len(names) == 1 and all(names)
        are_grouped = all(re.match(r"\d{3}\b", m.string[m.end() :]) for m in found)
        is_shuffled = are_grouped and len(found) < BY_CHANCE and numbers != sorted(numbers)
        is_head |= (len(found) < 4 and len(names) > 1) or (is_shuffled and not is_one_name)
        if 2 * len(found) > len(sample) and counts_up([m[2] for m in found]) and not is_head:
            lines = [counter.sub(r"\1  ", line) for line in lines]
    return lines


def headings_in(line: str, subject: Subject, *, one_word: Collection[str] = ()) -> Row:
    """The known headings in a line such as "Level Small Blind Big Blind", longest match first.

    Headings with the roles in `one_word` are not put together from several words.
    """
    known = re.compile("|".join(subject.headings.values()))
    rest, found = words(re.sub(r"\([^()]*\)", "", line)).split(), []
    while rest:
        phrases = [" ".join(rest[:size]) for size in (3, 2) if size <= len(rest)]
        phrases = [phrase for phrase in phrases if subject.role(phrase) not in one_word]
        phrase = next(filter(known.fullmatch, [*phrases, rest[0]]), None)
        found += [phrase] if phrase else []
        rest = rest[len((phrase or rest[0]).split()) :]
    return tuple(found)
