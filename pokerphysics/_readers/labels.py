"""Tell the text about a table (titles, totals, footers) from the players in it.

A label counts as a figure's only if all its words are known, so "Average Joe" remains a player.
"""

import re

from .amounts import rough_value
from .patterns import DIGITS, SPACED_DIGITS, amount_pattern
from .table import Row, words


def _vocabulary(text: str) -> frozenset[str]:
    return frozenset(text.split())


TOTALS = _vocabulary(
    "total totals subtotal sum summe gesamt totale totaal suma somme razem итого "
    "overall combined altogether everyone everybody insgesamt"
)
_ALL = re.compile(r"^all(?: players| tables| stacks| chips)?$")  # a total, unlike "All In"
AVERAGES = _vocabulary("average avg mean durchschnitt moyenne promedio")
_SUMMARIES = TOTALS | AVERAGES | _vocabulary("median minimum maximum count")
_FIGURES = _SUMMARIES | _vocabulary(
    "figure players entries entrants remaining left level blind blinds ante antes prize prizepool "
    "payout payouts paid chips stack stacks rows records expected difference discrepancy "
    "rake bounty bounties rebuys addons"
)
_EVENT = _FIGURES | _vocabulary(
    "day flight round table tables pool buy chipcount chipcounts counts event tournament page top "
    "update updated source note notes exported generated printed created date report standings "
    "leaderboard results championship series version guarantee guaranteed gtd copyright "
    "photo photos photograph photography picture image credit credits courtesy via"
)
KNOWN = _EVENT | _vocabulary(
    "has is are in of the all per at on after no play grand chip starting final big small current "
    "next number end time duration length size min max largest smallest short shortest "
    "biggest first"
)
_PHRASES = re.compile("min cash|chip leader|field size")  # figures, though no word alone is
_TITLE_WORD = re.compile(
    r"(?i)\b(?:classic|open|cup|league|season|festival|night|game|finals?|special|free\w{4,})\b"
)
_COMMENT = re.compile(r"(?i)# |##|//|©|\(c\) |[*†](?![ *])")
_SUM_OF = TOTALS | _vocabulary(
    "grand of all the has is chip chips stack stacks count table paid percent"
)
_NUMBER = re.compile(rf"(?i)(?<![\w.,]){amount_pattern(f'{SPACED_DIGITS}|{DIGITS}')}")
YEAR = re.compile(r"20[1-4]\d")


def is_summary(label: str) -> bool:
    """Whether a label is like "Total" or "Average stack"."""
    return _is_made_of_known_words(label, _SUMMARIES)


def is_figure(label: str) -> bool:
    """Whether a label is that of a summary, or of a figure such as "Players left"."""
    return _is_made_of_known_words(label, _FIGURES)


def is_event_label(label: str) -> bool:
    """Whether a label is that of a figure, or of a section such as "Table 3"."""
    return _is_made_of_known_words(label, _EVENT)


def mentions_event(text: str) -> bool:
    """Whether the text is a comment or a credit, or has any word about the event."""
    has_word = not _EVENT.isdisjoint(re.findall(r"[^\W\d_]+", text.lower()))
    return has_word or bool(_COMMENT.match(text) or _PHRASES.search(text.lower()))


def may_be_title(text: str) -> bool:
    """Whether the text has a word about the event, or one that names many events."""
    return mentions_event(text) or bool(_TITLE_WORD.search(text))


def is_caption(row: Row) -> bool:
    """Whether a row is one piece of text that cannot be a mere name."""
    text, *others = filter(None, row)
    return not others and (mentions_event(text) or text.endswith(":") or len(text.split()) > 5)


def stated_total(text: str) -> list[float]:
    """The amounts in a line that claims to be its list's sum, unlike "Total chips in play"."""
    found = set(label_words(_NUMBER.sub(" ", text)).split())
    if not (found <= _SUM_OF and found & TOTALS):
        return []
    rejoined = re.sub(r"(?<=\d)  (?=\d{3}\b)", ",", text)  # if its commas were taken to part cells
    amounts = map(rough_value, _NUMBER.findall(f"{rejoined} | {text}"))
    return sorted(set(amounts) - {0}, reverse=True)


def label_words(label: str) -> str:
    """The words of a label, with "total" for "All"."""
    return _ALL.sub("total", words(label))


def _is_made_of_known_words(label: str, telling: frozenset[str]) -> bool:
    text = _PHRASES.sub("figure", label_words(label))
    found = {word for word in text.split() if len(word) > 1 and not word.isdecimal()}
    return found <= KNOWN and not found.isdisjoint(telling)
