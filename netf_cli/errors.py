"""The one error that netf raises for what the user can put right, and the words that advise."""

import re
import shlex
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from difflib import get_close_matches
from typing import Any

Spelling = Callable[[str, Any], str]
"""(a setting's key, its value or None) -> how the caller would write that."""

_LONGEST_QUOTE, _LONGEST_MESSAGE = 120, 900
_QUOTE = re.compile(r"""(?<![\w\\])(['"])(?:(?!\1)[^\\]|\\.)*+\1""")


class InputError(ValueError):
    """Bad input or usage. Its message is one line: where, what, and what to do about it."""

    def __str__(self) -> str:
        return one_line(super().__str__())


def one_line(message: str) -> str:
    """A message of bounded length, whatever text of the user's it quotes.

    Cuts are made in the middle, which keeps the file's name, the advice, and an id's number.
    """
    message = message.replace("\n", "\\n")
    message = _QUOTE.sub(lambda quote: shortened(quote[0]), message)
    return shortened(message, _LONGEST_MESSAGE)


def shortened(text: str, length: int = _LONGEST_QUOTE) -> str:
    """A name or cell of the user's, without its middle if it is too long to show."""
    end = length // 3
    return text if len(text) <= length else f"{text[: length - end - 3]}...{text[-end:]}"


def unknown_name(kind: str, name: str, known: Iterable[str]) -> InputError:
    """The error for a name that is not among `known`, pointing to the nearest one."""
    by_folded = {candidate.casefold(): candidate for candidate in known}
    nearest = get_close_matches(name.casefold(), by_folded, n=1)
    if nearest:
        return InputError(f"unknown {kind} {name!r}; did you mean {by_folded[nearest[0]]!r}?")
    choices = ", ".join(map(shortened, by_folded.values()))
    return InputError(f"unknown {kind} {name!r}; choose from {choices}")


def as_keyword(key: str, value: Any = None) -> str:
    shown = f'"{value}"' if isinstance(value, str) else value
    return f"{key}={'' if value is None else shown}"


def as_flag(key: str, value: Any = None) -> str:
    name = key.replace("_columns", "_column").replace("_", "-")  # Such an option is repeated.
    if value is None or isinstance(value, bool):
        return f"--no-{name}" if value is False else f"--{name}"
    return f"--{name} {shlex.quote(str(value))}"


_spelling: ContextVar[Spelling] = ContextVar("spelling", default=as_keyword)


@contextmanager
def spelled(spelling: Spelling) -> Iterator[None]:
    """Inside the block, messages write settings in this way."""
    token = _spelling.set(spelling)
    try:
        yield
    finally:
        _spelling.reset(token)


def option(key: str, value: Any = None) -> str:
    """A setting in the caller's language, for a message.

    >>> print(option("missing", "drop"))
    missing="drop"
    >>> with spelled(as_flag):
    ...     print(option("missing", "drop"))
    --missing drop
    """
    return _spelling.get()(key, value)


def worded(command: str, python: str) -> str:
    """Advice that differs between the command line and Python by more than spelling."""
    return command if _spelling.get() is as_flag else python
