"""How the public classes are pickled: as a format version, a public name and plain data.

Plain data are numbers, arrays, text, containers, public classes and what the user gave. So a pickle
does not depend on where the code lives. Raise `FORMAT` whenever a class's plain data change, even
by a renamed field, and make `restore` convert the earlier formats.
"""

import importlib
from dataclasses import fields, is_dataclass
from functools import cache
from typing import Any, Self, SupportsIndex, TypeAlias

from pokerphysics._support.errors import InputError

FORMAT = 1
Plain: TypeAlias = dict[str, Any]


class Stored:
    """A public class that can be pickled. A user's subclass of it is pickled in the usual way."""

    __slots__ = ()

    def _plain(self) -> Plain:
        """The fields, and any public values that have been worked out from them."""
        names = _fields(self)
        return {k: v for k, v in vars(self).items() if k in names or not k.startswith("_")}

    @classmethod
    def _attributes(cls, plain: Plain) -> dict[str, Any]:
        """The attributes that `_plain` stands for."""
        return plain

    def __reduce_ex__(self, protocol: SupportsIndex) -> str | tuple[Any, ...]:
        if name := _public_name(self):
            return restore, (FORMAT, name, self._plain())
        return super().__reduce_ex__(protocol)

    def __copy__(self) -> Self:
        """A shallow copy, which has no need of plain data."""
        copied = object.__new__(type(self))
        _set_attributes(copied, object.__getstate__(self))
        return copied

    def __setstate__(self, state: object) -> None:
        _set_attributes(self, state)
        if _public_name(self) and not all(hasattr(self, name) for name in _fields(self)):
            raise InputError(
                f"this {type(self).__name__} was pickled by an earlier release; convert its file "
                "with: pokerphysics upgrade FILE"
            )


def restore(version: int, name: str, plain: Plain) -> Any:
    """Rebuild a pickled result. `pickle.load` calls this; a program need not."""
    if version > FORMAT:
        raise InputError(
            f"this pickle has format {version}, and this release reads up to format {FORMAT}; "
            "install a newer pokerphysics"
        )
    package, _, attribute = name.rpartition(".")
    kind = getattr(importlib.import_module(package), attribute, None)
    if kind is None:
        raise InputError(f"this release has no {name}; install a newer pokerphysics")
    result = object.__new__(kind)
    result.__setstate__(kind._attributes(plain))
    return result


restore.__module__ = "pokerphysics"  # by which pickles name it


def _set_attributes(value: object, state: Any) -> None:
    """`state` is a dict or, as Python gives it for a class with slots, a pair of them."""
    for attributes in state if isinstance(state, tuple) else [state]:
        for name, each in (attributes or {}).items():
            object.__setattr__(value, name, each)


def _fields(value: object) -> list[str]:
    return [each.name for each in fields(value)] if is_dataclass(value) else []


def _public_name(value: object) -> str | None:
    """The path by which users import its class; None if that is private, or their own."""
    kind: type = type(value)
    return _path_of(kind)


@cache
def _path_of(kind: type) -> str | None:
    root, _, rest = kind.__module__.partition(".")
    if root == "pokerphysics":
        home = rest.partition(".")[0]
        for package in ("terms", "tournament") if home == "model" else (home,):
            if getattr(importlib.import_module(f"{root}.{package}"), kind.__name__, None) is kind:
                return f"{root}.{package}.{kind.__name__}"
    return None
