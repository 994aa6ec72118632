"""Writing files so that a failure never damages what was there."""

import os
import secrets
import shutil
import time
from contextlib import suppress
from pathlib import Path

from pokerphysics._support import checks
from pokerphysics._support.errors import InputError
from pokerphysics._support.types import FilePath

_DRAFT = ".pokerphysics-{}.tmp"
_STALE_SECONDS = 600  # no write takes this long, so an older draft was left by a killed process
_WRITE_BITS = 0o222  # a file without them is read-only, even for the superuser


def checked_path(path: object) -> Path:
    """Return `path` as a Path, if it is one that a file could have."""
    if not isinstance(path, str | os.PathLike) or "\0" in str(path):
        raise InputError(f"expected the name of a file or folder; got {checks.shown(path)}")
    return Path(path)


def check_writable(path: FilePath) -> None:
    """Refuse, before a long computation, a path that `write_atomically` could not write."""
    target = Path(os.path.realpath(checked_path(path)))
    existing = next(p for p in (target, *target.parents) if os.path.exists(p))  # noqa: PTH110
    if existing == target and target.is_dir():
        raise InputError(f"cannot write {path}: it is a folder; give a file name")
    if existing != target and not existing.is_dir():
        raise InputError(
            f"cannot write {path}: {existing.name} is not a folder; choose another path"
        )
    if _is_stream(path):
        return
    if existing == target and not (
        os.access(target, os.W_OK) and target.stat().st_mode & _WRITE_BITS
    ):
        raise InputError(f"cannot write {path}: it is read-only; choose another path")
    # Even a file that exists is replaced by a new one, which its folder must take.
    if not os.access(target.parent if existing == target else existing, os.W_OK | os.X_OK):
        raise InputError(
            f"cannot write {path}: permission denied in its folder; choose another path"
        )


def write_atomically(path: FilePath, content: str | bytes) -> None:
    """Replace the file at `path` in one step, creating its folder. Text is written as UTF-8."""
    check_writable(path)
    data = content.encode() if isinstance(content, str) else content
    try:
        if _is_stream(path):
            Path(path).write_bytes(data)
        else:
            _replace(Path(os.path.realpath(path)), data)
    except OSError as error:
        raise InputError(f"cannot write {path}: {error.strerror}; choose another path") from error


def _is_stream(path: FilePath) -> bool:
    """Whether `path` is a pipe or a device, which must not be replaced by a file."""
    return os.path.exists(path) and not os.path.isfile(path)  # noqa: PTH110, PTH113


def _replace(target: Path, data: bytes) -> None:
    target.parent.mkdir(parents=True, exist_ok=True)
    _clear_stale_drafts(target.parent)
    draft = target.with_name(_DRAFT.format(secrets.token_hex(8)))
    try:
        with draft.open("xb") as file:
            file.write(data)
            file.flush()
            os.fsync(file.fileno())
        if target.exists():
            shutil.copymode(target, draft)
        draft.replace(target)
    finally:
        draft.unlink(missing_ok=True)


def _clear_stale_drafts(folder: Path) -> None:
    for draft in folder.glob(_DRAFT.format("[0-9a-f]" * 16)):
        with suppress(OSError):  # it is another user's, or has just gone
            if time.time() - draft.stat().st_mtime > _STALE_SECONDS:
                draft.unlink()
