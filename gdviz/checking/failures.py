"""Telling where a user's code went wrong, by their own line."""

import re
import traceback

_NOT_THEIRS = re.compile(r"site-packages|[/\\]gdviz[/\\]|[/\\]lib[/\\]python|^<frozen|\.p(yx|xi)$")


class TooSlow(BaseException):
    """Raised in the user's code when its time is up. `except Exception` does not catch it."""


FAILURES = (Exception, SystemExit)


def where_it_failed(error: BaseException) -> str:
    frames = traceback.extract_tb(error.__traceback__)
    theirs = [frame for frame in frames if not _NOT_THEIRS.search(frame.filename)]
    place = f" at line {theirs[-1].lineno}, `{theirs[-1].line}`" if theirs else ""
    if isinstance(error, TooSlow):
        return f"ran out of time{place}: is there an endless loop?"
    return f"raised {type(error).__name__}{place}: {str(error)[:200]}"
