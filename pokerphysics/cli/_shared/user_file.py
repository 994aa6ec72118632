"""Running a Python file that the user names on the command line."""

import runpy
import sys
import traceback
from contextlib import redirect_stdout
from pathlib import Path

from pokerphysics._support.errors import ConvergenceError, InputError


def defined_in(path: Path) -> dict[str, object]:
    """Run the file, and return what it defines. What it prints goes to standard error."""
    if not path.is_file():
        raise InputError(f"there is no file {path}; check its name and folder")
    folder = str(path.resolve().parent)
    sys.path.insert(0, folder)  # as for a script, so that it can import its neighbours
    try:
        with redirect_stdout(sys.stderr):
            return runpy.run_path(str(path))
    except (Exception, SystemExit) as error:
        frames = traceback.extract_tb(error.__traceback__)
        lines = [frame.lineno for frame in frames if frame.filename == str(path)]
        place = f"{path}, line {lines[-1]}" if lines else str(path)
        if isinstance(error, ConvergenceError):
            raise ConvergenceError(f"{place}: {error}") from error
        kind = "" if isinstance(error, InputError) else f"{type(error).__name__}: "
        raise InputError(f"{place}: {kind}{error}") from error
    finally:
        sys.path.remove(folder)
