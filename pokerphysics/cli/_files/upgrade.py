"""``pokerphysics upgrade``."""

import itertools
import pickle
import sys
from contextlib import redirect_stdout
from pathlib import Path
from typing import Annotated

import typer

from pokerphysics._support.errors import InputError
from pokerphysics._support.files import check_writable, write_atomically
from pokerphysics._support.postponed import postponed
from pokerphysics.cli._shared.options import Json
from pokerphysics.cli._shared.output import Item, report


def command(
    files: Annotated[
        list[Path], typer.Argument(metavar="FILE...", help="Results saved with pickle.dump.")
    ],
    as_json: Json = False,
) -> None:
    """Convert results that an earlier release pickled, and keep each original as FILE.orig.

    Reading a pickle runs code, so give only your own files. If they name modules of yours, run
    this in the folder that holds those.

    Example: `pokerphysics upgrade course.pickle`
    """
    done = []
    for path in files:
        with postponed():
            done.append((str(path), _upgrade(path)))
    if done:
        names, originals = zip(*done, strict=True)
        results = ["upgraded" if each else "already up to date" for each in originals]
        table = [
            Item("file", "file", names),
            Item("result", "result", results),
            Item("original", "original", originals),
        ]
        report("Stored results", [], table, as_json=as_json)


def _upgrade(path: Path) -> str | None:
    """Where the original is kept; None if the file needs no change."""
    try:
        if path.exists() and not path.is_file():
            raise InputError(f"cannot read {path}: it is not a file; name the pickles themselves")
        old = path.read_bytes()
    except OSError as error:
        raise InputError(f"cannot read {path}: {error.strerror}; check its name") from error
    if (new := _converted(path, old)) == old:
        return None
    check_writable(path)
    original = _keep(path, old)
    write_atomically(path, new)
    return str(original)


def _converted(path: Path, data: bytes) -> bytes:
    from pokerphysics._upgrade import upgraded

    sys.path.insert(0, folder := str(Path.cwd()))  # for the user's own modules
    try:
        with redirect_stdout(sys.stderr):
            return upgraded(data)
    except InputError as error:
        raise InputError(f"cannot upgrade {path}: {error}") from error
    except (Exception, SystemExit) as error:  # which is whatever the file's own code raises
        is_pickle = data.startswith(pickle.PROTO) and not isinstance(
            error, pickle.UnpicklingError | EOFError
        )
        cause = "an object in it cannot be converted" if is_pickle else "it is not a whole pickle"
        raise InputError(
            f"cannot upgrade {path}: {cause} ({type(error).__name__}: {error}); give a file that "
            "pickle.dump wrote, not compressed, with results alone or in lists and dicts"
        ) from error
    finally:
        sys.path.remove(folder)


def _keep(path: Path, data: bytes) -> Path:
    """Copy the file, with its permissions, to the first of FILE.orig, FILE.orig2, … to be free."""
    for number in itertools.count(1):
        original = path.with_name(f"{path.name}.orig{number if number > 1 else ''}")
        try:
            original.touch(path.stat().st_mode & 0o777, exist_ok=False)
        except FileExistsError:
            continue
        except OSError as error:
            raise InputError(f"cannot write {original}: {error.strerror}; move {path}") from error
        break
    try:
        write_atomically(original, data)
    except InputError:
        original.unlink()
        raise
    return original
