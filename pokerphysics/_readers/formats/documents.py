"""The tables in a JSON or JSON Lines document."""

import json
import re
from collections import Counter
from collections.abc import Iterable, Iterator
from dataclasses import replace
from typing import Any

from pokerphysics._support.checks import shown
from pokerphysics._support.errors import InputError

from ..amounts import is_amount, number_cell
from ..table import MAX_CELLS, MAX_COLUMNS, TOO_LARGE, Row, Subject, TextTable
from .source import clean

_START = re.compile(r'\s*(?://.*\s*)*+(?:\{\s*["}]|\[\s*(?:[\[\]{"]|-?[\d.eE+]+\s*(?:,|\]\s*$)))')
_GAP = re.compile(r"(?:\s+|//.*)*+")
_INDEX = re.compile("[0-9]{1,9}").fullmatch
_NAMING_KEYS = ("id", "name", "event", "tournament", "title")


def is_json(text: str) -> bool:
    """Whether the text starts as JSON does, and not as "[1] Player" or "[Day 2]"."""
    return bool(_START.match(text))


def json_tables(text: str, blank: TextTable) -> list[TextTable]:
    """Every list of numbers, rows or records in the document, named by the way to it."""
    if text.count(",") > MAX_CELLS:
        raise InputError(TOO_LARGE)
    decoder = json.JSONDecoder(  # numbers stay text, like those of every other format
        object_pairs_hook=_object,
        parse_int=str,
        parse_float=lambda digits: number_cell(float(digits)),
        parse_constant=str,
    )
    values, position = [], 0
    try:
        while (gap := _GAP.match(text, position)) and gap.end() < len(text):
            value, position = decoder.raw_decode(text, gap.end())
            values.append(value)
        return list(_tables(values[0] if len(values) == 1 else values, "", blank))
    except json.JSONDecodeError as error:
        raise InputError(f"line {error.lineno}: broken JSON ({error.msg}); correct it") from None
    except RecursionError:
        raise InputError("the JSON is nested too deeply; give a list of rows") from None


def _object(pairs: list[tuple[str, Any]]) -> dict[str, Any]:
    """The members of an object; by their keys if those are numbers, as JSON promises no order."""
    if len(members := dict(pairs)) < len(pairs):
        key = Counter(key for key, _ in pairs).most_common(1)[0][0]
        raise InputError(f"the key {shown(key)} comes twice in one JSON object; rename one")
    return dict(sorted(pairs, key=lambda p: int(p[0]))) if all(map(_INDEX, members)) else members


def _tables(value: Any, key: str, blank: TextTable) -> Iterator[TextTable]:
    """The tables in a value that lies under `key`."""
    if _is_flat([value]) or not value:
        return
    subject, items = blank.subject, _items(value)
    keys = tuple(value) if isinstance(value, dict) else ()
    has_headings = subject.is_about(keys[:MAX_COLUMNS])
    if _is_flat(items) and not keys:
        yield _table(blank, zip(items), (key,) if subject.role(key) else ())
    elif _is_flat(items):
        is_one_record = has_headings and subject.numbers_per_row > 1
        yield _records(blank, [value]) if is_one_record else _table(blank, value.items())
    elif {"columns", "data"} <= {*keys} and isinstance(value["data"], list):
        yield from _tables([value["columns"], *value["data"]], "", blank)
    elif has_headings and _are_even(items):
        yield _table(blank, zip(*map(_items, items), strict=True), keys)
    elif all(map(_INDEX, keys)) and _are_rows(items, subject):
        yield _table(blank, items)
    elif all(_is_record(item, subject) for item in items) and (
        not keys or subject.is_about(tuple(items[0]))
    ):
        yield _records(blank, [{**value[k], "key": k} for k in keys] or items)
    else:
        for name, item in zip(keys, items, strict=True) if keys else _named(items):
            tables = list(_tables(item, name if keys and not _INDEX(name) else key, blank))
            if not keys:
                tables = [table for table in tables if subject.is_about(table.header)] or tables
            for table in tables:
                inner = table.name if keys or len(tables) > 1 else ""
                yield replace(table, name=f"{name}/{inner}".removesuffix("/"))


def _named(items: list[Any]) -> Iterator[tuple[str, Any]]:
    """Each item of an array of tables, with its own name or else its number."""
    for number, item in enumerate(items, 1):
        if _is_flat([item]) or not item:
            raise InputError(f"item {number}: {shown(item)} is unlike the others; correct it")
        names = (_cell(item[k]) for k in _NAMING_KEYS if isinstance(item, dict) and k in item)
        yield next(names, str(number)), item


def _items(value: Any) -> list[Any]:
    return [*value.values()] if isinstance(value, dict) else value


def _are_even(items: list[Any]) -> bool:
    """Whether the items are arrays or objects of scalars, all of one length."""
    are_flat = all(isinstance(item, list | dict) and _is_flat(_items(item)) for item in items)
    return are_flat and len(set(map(len, items))) == 1


def _are_rows(items: list[Any], subject: Subject) -> bool:
    """Whether the items are arrays of cells. Long or uneven arrays of chips are lists instead."""
    if not all(isinstance(item, list) and _is_flat(item) for item in items):
        return False
    is_narrow = _are_even(items) and len(items[0]) <= min(len(items), 4)
    has_text = not all(is_amount(_cell(value)) for value in items[0][:MAX_COLUMNS])
    return subject.numbers_per_row > 1 or is_narrow or has_text


def _is_flat(values: Iterable[Any]) -> bool:
    return not any(isinstance(value, list | dict) for value in values)


def _is_record(value: Any, subject: Subject) -> bool:
    """Whether the value is one row: an object that holds no table of its own."""
    return isinstance(value, dict) and not any(
        isinstance(member, list | dict) and _holds_table(key, member, subject)
        for key, member in value.items()
    )


def _holds_table(key: str, member: list[Any] | dict[str, Any], subject: Subject) -> bool:
    role = subject.role(key)
    if isinstance(member, dict):
        is_needed = subject.numbers_per_row == 1 and role in subject.essential
        is_list = is_needed and not all(map(subject.role, member))  # not {"chips": 900, "bb": 9}
        return is_list or not _is_record(member, subject)
    is_pair = role == "stakes" and len(member) <= 3
    return not _is_flat(member) or (role in subject.essential and not is_pair)


def _records(blank: TextTable, records: list[dict[str, Any]]) -> TextTable:
    flat = [record if _is_flat(record.values()) else dict(_members(record)) for record in records]
    keys = tuple(dict.fromkeys(key for record in flat for key in record))
    if len(keys) * len(flat) > MAX_CELLS:
        raise InputError(TOO_LARGE)
    return _table(blank, ([record.get(key, "") for key in keys] for record in flat), keys)


def _members(record: dict[str, Any], prefix: str = "") -> Iterator[tuple[str, Any]]:
    for key, value in record.items():
        if isinstance(value, dict):
            yield from _members(value, f"{prefix}{key} ")
        else:
            yield prefix + key, value


def _table(blank: TextTable, rows: Iterable[Iterable[Any]], header: Row = ()) -> TextTable:
    cells = (tuple(map(_cell, row)) for row in rows)
    return replace(blank.of(enumerate(cells, 1), unit="item"), header=header)


def _cell(value: Any) -> str:
    if isinstance(value, str):
        return value if value.isdecimal() else clean(value).strip()
    if isinstance(value, list):
        return "/".join(map(_cell, value))
    return "n/a" if value is None else json.dumps(value)
