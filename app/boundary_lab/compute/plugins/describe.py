"""Finding the classifiers in the user's file, and the settings that each takes."""

import ast
import inspect
from collections.abc import Iterator
from dataclasses import dataclass, replace
from typing import Any, Literal, get_args, get_origin

from boundary_classifiers import ProbabilisticClassifier
from boundary_classifiers.parameters import SEED, Choice, Layers, Number, Parameter, Switch

from ...document.catalogue import PREFIX, PluginError, is_plugin
from .source import Source, module_of

IN_VIEW = 4  # settings, before the rest are folded away
_NO_EFFECT = ("verbose", "n_jobs", "cache_size", "warm_start", "copy", "copy_X")  # on the boundary, in scikit-learn


@dataclass(frozen=True, kw_only=True)
class Text(Parameter):
    """Any short Python literal, or a bare word. It is kept as typed."""

    @property
    def expects(self) -> str:
        return "a word or a Python literal of at most 200 characters"

    def _parsed(self, text: str) -> Any:
        return text

    def _checked(self, value: Any) -> Any:
        if not (isinstance(value, str) and len(value) <= 200):
            raise ValueError
        return value

    @staticmethod
    def meaning(text: str) -> Any:
        try:
            return ast.literal_eval(text)
        except (ValueError, SyntaxError, TypeError):
            return text


@dataclass(frozen=True, kw_only=True)
class _Count(Number):
    """Slides in whole steps, but takes a typed fraction, since `rate=1` may well have meant 1.0."""

    @property
    def expects(self) -> str:
        return "a number within ±1e9"

    def _checked(self, value: Any) -> Any:
        number = Number(label="", help="", valid=self.valid, slider=self.slider).read("", value)
        return int(number) if number == int(number) else number


@dataclass(frozen=True)
class Description:
    """Plain data, so the window can hold it without running any of the file."""

    source: Source
    name: str
    summary: str
    parameters: dict[str, Parameter]
    defaults: dict[str, Any]
    has_probabilities: bool
    fault: str = ""  # why the file's latest version could not be loaded

    @property
    def id(self) -> str:
        return PREFIX + self.name


def _guess(name: str, default: Any, hint: Any) -> tuple[Parameter, Any] | None:
    """An editor to suit a setting that has only a default and perhaps a type."""
    named: dict[str, Any] = {"label": name, "help": f"The argument {name}, which is {default!r} by default."}
    if name in ("seed", "random_state") and (default is None or type(default) is int):
        return replace(SEED, label=name), default or 0
    if get_origin(hint) is Literal and all(isinstance(option, str) for option in get_args(hint)):
        return Choice(options={option: option for option in get_args(hint)}, **named), default
    if isinstance(default, bool):
        return Switch(**named), default
    if isinstance(default, int) and hint is not float and abs(default) < 1e8:
        slider = (min(default, 1), max(5 * default, 20))
        return _Count(valid=(-1e9, 1e9), slider=slider, integer=True, log=default > 40, **named), default
    if isinstance(default, int | float) and abs(default) < 1e12:
        size = abs(default) or 1.0
        ends = (size / 100, size * 100) if default > 0 else (0, 1) if default == 0 else (-5 * size, 5 * size)
        return Number(valid=(-1e15, 1e15), slider=ends, log=default > 0, **named), default
    for text in (str(default), repr(default)):
        if isinstance(default, str | tuple | list | None) and len(text) <= 200 and Text.meaning(text) == default:
            return Text(**named), text
    return None


def _settings(kind: type) -> Iterator[tuple[str, Parameter, Any]]:
    guessed = 0
    for name, argument in inspect.signature(kind, eval_str=True).parameters.items():
        default, hint = argument.default, argument.annotation
        if argument.kind in (argument.VAR_POSITIONAL, argument.VAR_KEYWORD):
            continue
        if default is argument.empty:
            raise PluginError(f"{kind.__name__} needs a default value for its argument {name}")
        # The app applies standardising, priors and costs itself, and its own names are taken.
        if name in _NO_EFFECT or name.startswith("_") or name.endswith("_") or hasattr(ProbabilisticClassifier, name):
            continue
        declared = [p for p in getattr(hint, "__metadata__", ()) if type(p) in (Number, Choice, Switch, Layers)]
        if declared:
            yield name, declared[0], default
        elif (guess := _guess(name, default, hint)) and guess[1] != "deprecated":  # as scikit-learn marks them
            guessed += not guess[0].rare
            yield name, replace(guess[0], rare=guess[0].rare or guessed > IN_VIEW), guess[1]


def _check(name: str, parameter: Parameter, names: set[str]) -> None:
    """Refuse a declaration that the window could not draw."""
    if isinstance(parameter, Number):
        low, high = parameter.slider
        least = 0 if parameter.log else -1e15
        if not (least < low < high < 1e15 and (not parameter.integer or parameter.log or 1 <= high - low <= 1e9)):
            raise PluginError(f"the slider of {name} must run upwards, and above 0 if it is logarithmic")
    if not set(parameter.when) <= names:
        raise PluginError(f"{name} depends on a setting that does not exist")


def _describe(source: Source, name: str, found: Any) -> Description:
    settings = list(_settings(found)) if isinstance(found, type) else []
    for setting, parameter, _ in settings:
        _check(setting, parameter, {other for other, *_ in settings})
    summary = " ".join((found.__doc__ or "").strip().split("\n\n")[0].split())[:200]
    return Description(
        source,
        name,
        summary
        if summary and not summary.startswith(f"{name}(")
        else f"From {source.path.name}.",  # as a dataclass writes
        {setting: parameter for setting, parameter, _ in settings},
        {setting: parameter.read(setting, default) for setting, parameter, default in settings},
        hasattr(found() if isinstance(found, type) else found, "predict_proba"),  # scikit-learn's depend on settings
    )


def describe(source: Source) -> list[Description]:
    """The file's own classes and ready-made models; failing those, the classes that it imports."""
    module = module_of(source)
    with source.blamed():
        found = {
            name: value
            for name, value in vars(module).items()
            if not name.startswith("_")
            and is_plugin(PREFIX + name)
            and not (inspect.isabstract(value) or inspect.ismodule(value))
            and all(callable(getattr(value, method, None)) for method in ("fit", "predict"))
        }
        own = {
            n: value for n, value in found.items() if isinstance(value, type) and value.__module__ == module.__name__
        }
        models = {n: value for n, value in found.items() if not isinstance(value, (type, *own.values()))}
        if not found:
            kinds = (v for v in vars(module).values() if isinstance(v, type) and v.__module__ == module.__name__)
            lacking = [f"{k.__name__} lacks {m}" for k in kinds for m in ("fit", "predict") if not hasattr(k, m)]
            raise PluginError(
                ". ".join([f"{source.path.name} has no class with both a fit and a predict method", *lacking[:4]])
            )
        return [_describe(source, name, value) for name, value in (own | models or found).items()]
