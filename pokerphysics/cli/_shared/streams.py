"""Standard output and standard error, which may be full or closed, or a terminal."""

import io
import re
import sys
from contextlib import suppress
from typing import Any, TextIO

# Control characters but the tab and the newline, and those that reverse the direction of text.
_OBEYED = re.compile("[\x00-\x08\x0b-\x1f\x7f-\x9f\u202a-\u202e\u2066-\u2069]")


def harmless(text: str) -> str:
    """The text with Python's escapes in place of the characters that a terminal would obey."""
    return _OBEYED.sub(lambda match: ascii(match[0])[1:-1], text)


def complain(kind: str, message: object) -> None:
    """Write an error or a warning in one line on standard error."""
    sys.stderr.write(f"{kind}: {harmless(' '.join(str(message).split()))}\n")


class Guarded:
    """A stream that keeps its first `failure` and discards all later text, so that work goes on."""

    def __init__(self, stream: TextIO | None) -> None:
        self.failure = None if stream else OSError(0, "it is closed")
        self._stream = stream or io.StringIO()

    def __getattr__(self, name: str) -> Any:
        return getattr(self._stream, name)

    def write(self, text: str) -> int:
        """Write `text`, if the stream still takes any."""
        self._try("write", text)
        return len(text)

    def flush(self) -> None:
        """Flush the stream, if it still takes any text."""
        self._try("flush")

    def _try(self, method: str, *arguments: str) -> None:
        try:
            getattr(self._stream, method)(*arguments)
        except OSError as error:
            with suppress(OSError):  # or Python would try its buffer again on exit
                self._stream.close()
            self.failure, self._stream = error, io.StringIO()
