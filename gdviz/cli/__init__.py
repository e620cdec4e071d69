"""The command line. Each command imports only what it needs, so that it starts quickly."""

import gc
import io
import os
import sys

from gdviz.cli.arguments import parse
from gdviz.common.errors import InputError

FAILED = 1
BAD_INPUT = 2
INTERRUPTED = 130


def run() -> None:
    """The program itself."""
    # Most of a short command is imports, and searching them for garbage is time lost.
    gc.set_threshold(100_000)
    status = main()
    gc.freeze()
    sys.exit(status)


def main(argv: list[str] | None = None) -> int:
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(encoding="utf-8", errors="replace")
    try:
        command, arguments = parse(sys.argv[1:] if argv is None else argv)
        from gdviz.cli import commands

        return getattr(commands, command)(**arguments)
    except InputError as error:
        print("gdviz:", *str(error).splitlines(), file=sys.stderr)
        return BAD_INPUT
    except KeyboardInterrupt:
        return INTERRUPTED
    except BrokenPipeError:  # The reader, such as `head`, has seen enough.
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
        return 0
