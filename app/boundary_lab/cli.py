"""The command line. Each command imports only what it needs, and only the window needs a display."""

import argparse
import sys
from collections.abc import Sequence
from pathlib import Path
from typing import NoReturn

COMMANDS = ("fit", "render", "convert", "lessons")


class _Parser(argparse.ArgumentParser):
    def error(self, message: str) -> NoReturn:
        self.exit(2, f"{self.prog}: {message} (see --help)\n")


def _add_inputs(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "--plugin",
        metavar="FILE.py",
        type=Path,
        action="append",
        default=[],
        help="run this file, and use its classifiers",
    )
    for name, meaning in (("x", "x"), ("y", "y"), ("label", "the class")):
        parser.add_argument(f"--{name}", metavar="COL", help=f"the column for {meaning}: a name, or a number from 1")


def _add_model(parser: argparse.ArgumentParser) -> None:
    from boundary_classifiers import CATALOGUE

    parser.add_argument("--classifier", metavar="ID", help=f"one of {', '.join(CATALOGUE)}")
    parser.add_argument("--set", metavar="NAME=VALUE", action="append", default=[], help="change a setting")
    parser.add_argument("--test", metavar="FILE", type=Path, help="points to test on")
    _add_inputs(parser)


def _command_parser() -> argparse.ArgumentParser:
    parser = _Parser(prog="boundary-lab")
    commands = parser.add_subparsers(dest="command", required=True)
    fit = commands.add_parser("fit", description="Fit a classifier and print its errors.")
    fit.add_argument("file", metavar="FILE", type=Path)
    _add_model(fit)
    fit.add_argument("--hold-out", metavar="FRACTION", help="keep this share of each class for testing")
    fit.add_argument("--folds", metavar="K", help="also cross-validate")
    fit.add_argument("--json", action="store_true", help="print the results as JSON")
    convert = commands.add_parser("convert", description="Write FILE in the format that OUT's name implies.")
    convert.add_argument("file", metavar="FILE", type=Path)
    convert.add_argument("out", metavar="OUT", type=Path)
    _add_model(convert)
    convert.add_argument("--predictions", action="store_true", help="add the classifier's predictions and scores")
    render = commands.add_parser("render", description="Draw the fit as a figure. Needs no display.")
    render.add_argument("file", metavar="FILE", type=Path)
    render.add_argument("-o", "--out", metavar="OUT", type=Path, required=True, help="a .png, .svg, .pdf or .gif")
    _add_model(render)
    render.add_argument("--size", metavar="WxH", default="1200x900", help="in pixels; 1200x900 by default")

    lessons = commands.add_parser("lessons", description="List the lessons, or draw their scenes. Needs no display.")
    lessons.add_argument(
        "file", metavar="FILE", type=Path, nargs="?", help="a lesson file; by default, the built-in ones"
    )
    lessons.add_argument("--render", metavar="FOLDER", type=Path, help="write each scene there as a PNG")
    lessons.add_argument("--revealed", action="store_true", help="draw them with the task done and the answer showing")
    return parser


def _window_parser() -> argparse.ArgumentParser:
    parser = _Parser(
        prog="boundary-lab",
        description="See how classifiers work. With no command, opens the window.",
        epilog=f"commands: {', '.join(COMMANDS)}. Try boundary-lab fit --help.",
    )
    parser.add_argument("file", metavar="FILE", type=Path, nargs="?", help="a workspace, a table of points or a lesson")
    _add_inputs(parser)
    parser.add_argument("--version", action="store_true", help="print the version")
    return parser


def main(arguments: Sequence[str] | None = None) -> int:
    arguments = sys.argv[1:] if arguments is None else arguments
    if arguments and arguments[0] in COMMANDS:
        options = _command_parser().parse_args(arguments)
        from . import commands

        return commands.run(options)
    options = _window_parser().parse_args(arguments)
    if options.version:
        from importlib.metadata import version

        print(f"Boundary Lab {version('boundary-lab')}")
        return 0
    from .ui.launch import launch

    return launch(options)
