"""The flags. Their values are checked where the Python functions' are, not here."""

import argparse
from typing import Any, NoReturn

from gdviz.common.checks import switch
from gdviz.common.errors import InputError
from gdviz.common.terminal import shell_words
from gdviz.descent.settings import SETTINGS, flag, switch_flag
from gdviz.scenes.parts import FIGURES

Flags = dict[str, tuple[str | None, str]]  # A flag's placeholder, or None for a switch; its help.

_COLUMNS: Flags = {
    "--x": ("COL", "a column's name, its position from 1, or log(NAME); repeat it for several"),
    "--all-x": (None, "every column that can be an x, but ids and constants"),
    "--y": ("COL", "the column to predict, or log(NAME)"),
    "--rename": ("OLD=NEW", "call a column something else; repeat it for several"),
    "--surface": ("NAME|FORMULA", "descend a landscape, or a formula in x and y, with no FILE"),
}
_SETTINGS: Flags = {
    flag(name): (None if each.accepts is switch else each.placeholder, each.about)
    if each.accepts
    else ("NAME", f"{each.about}: {', '.join(each.choices)}")
    for name, each in SETTINGS.items()
}
_KEYWORDS = {flag(name): name for name in SETTINGS}
_READING: Flags = {
    "--separator": ("SEP", "comma, semicolon, tab, spaces, or one character"),
    "--decimal": ("MARK", ". or ,"),
    "--header-row": ("LINE", "the line of the column names; 0 for none"),
    "--encoding": ("NAME", "such as utf-8 or gbk"),
    "--sheet": ("NAME", "of a workbook, or a file in a zip"),
    "--date-order": ("ORDER", "dmy or mdy"),
    "--extra-field": ("WHICH", "first or last: the field that the header does not name"),
    "--literal": ("RULES", "judgements to switch off, such as totals,codes"),
}
_NOTATION: Flags = {"--notation": ("NAME", "theta for θ₀, θ₁, or bw for b, w")}
_JSON: Flags = {"--json": (None, "print one JSON object")}
_COMMANDS: dict[str, tuple[str, Flags]] = {
    "window": (
        "Watch gradient descent on your own data. With no FILE, it opens an example.",
        {"--play": (None, "start at once"), "--speed": ("N|max", "steps a second")},
    ),
    "fit": (
        "Run to the end, with no window.",
        _JSON
        | {
            "--trace": ("OUT.csv", "write the history, up to about 1 GB"),
            "--stride": ("N", "write every Nth step of it (1)"),
            "--predict": ("NEW.csv", "predict y for the rows of this file"),
            "--out": ("OUT.csv", "where those rows go, with their predictions"),
        },
    ),
    "explain": (
        "Work out one update.",
        _JSON
        | {
            "--step": ("K", "the update that leads to step K (1)"),
            "--latex": (None, "print LaTeX"),
        },
    ),
    "check": (
        "Watch your own program run, or read its trace, and find the fault. No sandbox.",
        _JSON | {"--function": ("NAME", "the function to check")},
    ),
    "export": (
        "Save a picture, a film, a page that plays or a handout, with no display.",
        {
            "--out": ("PICTURE", "a .png, .svg, .pdf, .html, .gif or .mp4 file"),
            "--scene": ("K", "only this scene of a lesson, from 1"),
            "--worksheet": (None, "a PDF of one update to do by hand, chosen by --seed"),
            "--alphas": ("A,B", "other values of α for a page to hold"),
            "--plot": ("NAME", f"only one of {', '.join(FIGURES)}"),
            "--size": ("WxH", "in pixels (1280x720)"),
            "--theme": ("NAME", "light, dark or projector"),
            "--step": ("K", "stop at this step, not at the end"),
        },
    ),
}


class _Parser(argparse.ArgumentParser):
    def error(self, message: str) -> NoReturn:
        raise InputError(f"{message} (see {self.prog} --help).")


def _parser(command: str) -> _Parser:
    description, own = _COMMANDS[command]
    others = [f"  gdviz {name:<8} {about}" for name, (about, _) in list(_COMMANDS.items())[1:]]
    parser = _Parser(
        prog="gdviz" if command == "window" else f"gdviz {command}",
        usage=f"%(prog)s {'PROGRAM ' * (command == 'check')}[FILE] [options]",
        description="\n".join([description, "", *others]) if command == "window" else description,
        formatter_class=argparse.RawDescriptionHelpFormatter,
        allow_abbrev=False,
    )
    if command == "check":
        parser.add_argument("work", metavar="PROGRAM", help="a .py file, a notebook or a trace")
    parser.add_argument("data", nargs="?", metavar="FILE", help="a table, a scene or an example")
    groups = {
        "output": own | _NOTATION,
        "data": _COLUMNS,
        "settings (suggested where left out)": _SETTINGS,
        "reading (worked out where left out)": _READING,
    }
    for title, flags in groups.items():
        group = parser.add_argument_group(title)
        for word, (value, about) in flags.items():
            if value is None and word in _KEYWORDS:
                name, on = _KEYWORDS[word], not word.startswith("--no-")
                group.add_argument(word, action="store_const", const=on, dest=name, help=about)
                # Its opposite is needed only to overrule an example or a scene.
                opposite, unlisted = switch_flag(name, not on), argparse.SUPPRESS
                group.add_argument(
                    opposite, action="store_const", const=not on, dest=name, help=unlisted
                )
            elif value is None:
                group.add_argument(word, action="store_true", help=about)
            else:
                action, keyword = (
                    "append" if word in ("--x", "--rename") else "store",
                    _KEYWORDS.get(word),
                )
                group.add_argument(word, action=action, dest=keyword, metavar=value, help=about)
    return parser


def _old_and_new(pair: str) -> tuple[str, str]:
    old, sign, new = pair.rpartition("=")
    if not sign:
        raise InputError(f'--rename takes OLD=NEW, such as "1=age", not {pair!r}.')
    return old, new


def parse(argv: list[str]) -> tuple[str, dict[str, Any]]:
    named = bool(argv) and argv[0] in _COMMANDS and argv[0] != "window"
    command, words = (argv[0], argv[1:]) if named else ("window", argv)
    flags = _COLUMNS | _SETTINGS | _READING | _NOTATION | _COMMANDS[command][1]
    joined: list[str] = []
    for word in shell_words(words):
        # argparse would take a value such as -1,2 for a flag.
        if joined and joined[-1] in flags and flags[joined[-1]][0] and word not in flags:
            joined[-1] += f"={word}"
        else:
            joined.append(word)
    parsed = vars(_parser(command).parse_intermixed_args(joined))
    if parsed["rename"]:
        parsed["rename"] = dict(map(_old_and_new, parsed["rename"]))
    own = {"data", *(word[2:] for word in _COMMANDS[command][1])}
    # A setting of None is not the same as one left out: it overrides an example's own.
    return command, {name: v for name, v in parsed.items() if v is not None or name in own}
