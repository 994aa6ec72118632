"""One pasted line such as "3. Player 7 (Spain) – 1,250,000", parted into its texts and numbers."""

import re
from collections.abc import Sequence
from typing import NamedTuple

from ..amounts import CURRENCY, IN_BIG_BLINDS
from ..patterns import DIGITS, SPACED_DIGITS, amount_pattern, set_off_counters, standalone
from ..table import SAMPLE
from ..times import MONTHS

BUSTED = r"busted|bust|out|eliminated"

_RANK = re.compile(
    r"(?:[-*•] +)?\**(?:#\d+[.:]?|\[\d+\]|Seat \d+:|T?\d+(?:(?:st|nd|rd|th)[.:]?|[.):]))"
    r"(?: +|(?=[^\W\d]))"
)
_MONTH = rf"(?:{'|'.join(MONTHS)})[a-z]*\.?"
_DATE = (
    r"\d{4}-\d\d-\d\d|\d\d?[./]\d\d?[./]\d{4}"
    rf"|{_MONTH} \d\d?(?:st|nd|rd|th)?, ?20\d\d|\d\d? {_MONTH},? 20[1-4]\d"
)
_NOT_CHIPS = re.compile(
    r"\*+|(?:(?<=© )|(?<=©)|(?<=copyright )|(?<=\(c\) ))20\d\d(?:[-–]20\d\d)?"
    rf"|/ ?{DIGITS} ?{IN_BIG_BLINDS}|(?<![\w.,])(?:{DIGITS} ?(?:{IN_BIG_BLINDS}|%)"
    rf"|(?:(?:table|seat) #?\d{{1,3}}|{_DATE})\b(?![.,]\d))",
    re.IGNORECASE,
)
# The next two change no match, but spare most lines and places a slow search.
_CLUE = re.compile(r"[*©%]|b[bil]|table|seat|-\d\d-|[./]\d{4}|[ ,]20\d\d")
_MAY_START = rf"(?<!\w)(?=[-+–\din]|{CURRENCY})"
_NOT_IN_NAME = r"(?<![^\W\d][+#])"  # UTG+1, Ann#4101
_FAILED = r"(?<= )(?:[-+]?(?:nan|inf|infinity)|n/a)$"
PLAIN, SPACED = (
    re.compile(
        f"{_MAY_START}{_NOT_IN_NAME}({standalone(amount_pattern(digits))}|{_FAILED})", re.IGNORECASE
    )
    for digits in (DIGITS, f"{SPACED_DIGITS}|{DIGITS}")
)
HAS_SPACED = re.compile(standalone(SPACED_DIGITS))
LARGE = re.compile(r"\d{4}|\d[.,' ]\d{3}|\d ?[km]", re.IGNORECASE)
LETTER = re.compile(r"[^\W\d_]")
DELIMITERS = "-–—:=,(."


class Line(NamedTuple):
    """A line without its rank, whose texts and numbers alternate in `pieces`."""

    is_ranked: bool
    pieces: list[str]

    @property
    def numbers(self) -> list[str]:
        return self.pieces[1::2]

    @property
    def large(self) -> list[str]:
        return list(filter(LARGE.search, self.numbers))

    @property
    def delimiter(self) -> str:
        """The mark that sets off the last number, if there is one."""
        mark = self.pieces[-3].rstrip()[-1:]
        return mark if mark in DELIMITERS else ""

    @property
    def is_set_off(self) -> bool:
        return bool(self.delimiter) or self.pieces[-3].endswith("  ")

    @property
    def shape(self) -> tuple[bool, str, bool]:
        """What the lines of one list have in common."""
        return self.is_ranked, self.delimiter, bool(LETTER.search(self.pieces[-1]))

    def name(self, place: int = -1) -> str:
        """The text before the number at a place from the right, or else the text after it."""
        name = "".join(self.pieces[: 2 * place]).strip(' •"' + DELIMITERS)
        return name or self.pieces[-1].strip(" )" + DELIMITERS)

    def is_second_count(self, index: int) -> bool:
        """Whether a number in the name may be a count, unlike the 2000 of "Fan 2000: 7,500"."""
        number, before = self.numbers[index], self.pieces[2 * index].rstrip()
        is_told_apart = self.is_set_off or not self.numbers[-1].isdecimal()
        is_in_name = number.isdecimal() and is_told_apart and not before.endswith((*DELIMITERS,))
        return bool(LARGE.search(number)) and not is_in_name


def parsed(texts: list[str]) -> list[Line]:
    """Each text as a `Line`."""
    starts = [rank.end() if rank else 0 for rank in map(_RANK.match, texts)]
    bodies = [_body(text[start:]) for start, text in zip(starts, texts, strict=True)]
    bodies = set_off_counters(bodies, bodies[:SAMPLE])
    return list(map(Line, map(bool, starts), map(pattern_for(bodies[:SAMPLE]).split, bodies)))


def _body(text: str) -> str:
    """The text with 0 for "busted", and without big blinds, seats and dates."""
    if not text[-1:].isdecimal():
        text = re.sub(rf"(?i)\W(?:{BUSTED})\W*$", " 0", text)
    return (_NOT_CHIPS.sub(" ", text) if _CLUE.search(text.lower()) else text).strip()


def pattern_for(texts: Sequence[str]) -> re.Pattern[str]:
    """Spaces group digits if more lines write thousands so than in any other way."""
    spaced = sum(bool(HAS_SPACED.search(text)) for text in texts)
    others = sum(bool(re.search(r"\d{4}|\d[.,']\d{3}", text)) for text in texts)
    return SPACED if spaced > others else PLAIN
