"""The commands that run without a window."""

import io
import json
import re
import sys
from argparse import Namespace
from collections.abc import Iterable, Iterator
from contextlib import contextmanager, redirect_stdout
from dataclasses import replace
from typing import Any

import numpy as np

from boundary_classifiers.notes import Note

from .compute.engine import Engine
from .compute.predictions import prediction_columns
from .document import Document, edits
from .document.catalogue import PREFIX
from .document.evaluation import PARAMETERS
from .formats import files
from .formats.columns import Wanted
from .formats.disk import FileError
from .ui.launch import LIBRARY_ADVICE


def run(options: Namespace) -> int:
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(errors="backslashreplace")  # a legacy console may lack σ or ν
    try:
        {"fit": _fit, "render": _render, "convert": _convert, "lessons": _lessons}[options.command](options)
    except (FileError, ValueError) as error:
        print("boundary-lab:", "  ->  ".join(str(error).splitlines()), file=sys.stderr)
        return 1
    except KeyboardInterrupt:
        return 130
    return 0


def _classifier(options: Namespace, saved: str) -> str:
    """The one named; or else a plug-in's, the saved one for preference; or else the saved one."""
    plugins: list[str] = []
    if options.plugin:
        from .compute.plugins import describe, registry, source

        with redirect_stdout(sys.stderr):
            registry.install([item for path in options.plugin for item in describe.describe(source.Source.read(path))])
        plugins = list(registry.installed)
    if options.classifier:
        return str(PREFIX + options.classifier if PREFIX + options.classifier in plugins else options.classifier)
    return plugins[0] if plugins and saved not in plugins else saved


def _prepare(options: Namespace) -> tuple[Document, files.Loaded]:
    """The document that the options describe, and what reading its files had to say."""
    wanted = Wanted(options.x, options.y, options.label)
    loaded = files.load(options.file, wanted)
    document = edits.choose_classifier(loaded.document, _classifier(options, loaded.document.classifier))
    for setting in options.set:
        name, equals, value = setting.partition("=")
        if not equals:
            raise ValueError(f"--set needs NAME=VALUE, not {setting!r}")
        document = edits.change_settings(document, {name.strip(): value})
    notes = loaded.notes
    if loaded.document.standardise and document.standardise and not loaded.is_workspace:
        notes += (files.STANDARDISED,)
    if options.test:
        document, tests = files.load_test_points(document, options.test, wanted)
        notes += tuple(f"Test file: {note}" for note in tests.notes)
    return document, replace(loaded, notes=notes)


def _print_notes(notes: Iterable[str]) -> None:
    for note in notes:
        settings = note.remedy.settings if isinstance(note, Note) and note.remedy else {}
        print(
            f"Note: {note}", *["Try"] * bool(settings), *(f"--set {name}={value}" for name, value in settings.items())
        )


def _fit(options: Namespace) -> None:
    document, loaded = _prepare(options)
    for name in ("hold_out", "folds"):
        if (text := getattr(options, name)) is not None:
            document = replace(document, **{name: PARAMETERS[name].read("--" + name.replace("_", "-"), text)})
    if not len(document.training_rows):
        raise FileError(f"{options.file}: it has no points with a class to learn from")
    engine = Engine()
    with redirect_stdout(sys.stderr):  # a plug-in's own printing must not spoil the JSON
        fit, validation = engine.fit(replace(document, step=None)), engine.cross_validation(document)
        results = {"Training": fit.training, "Test": fit.testing, "Cross-validated": validation}
    assert fit.training
    applying = {n: v for n, v in document.values.items() if document.parameters[n].applies(document.values)}
    report: dict[str, Any] = {
        "classifier": document.classifier,
        "settings": {name: "inf" if value == np.inf else value for name, value in applying.items()},
        "points": len(document.points),
        "skipped_rows": loaded.skipped,
        "classes": {name: int((document.points.ids == id_).sum()) for id_, name in document.names.items()},
        "train_error": fit.training.error,
        "test_error": fit.testing.error if fit.testing else None,
        "cv_error": validation.error if validation else None,
        "confusion": (fit.testing or fit.training).confusion.tolist(),
        "expected_cost": (fit.testing or fit.training).cost,
        "notes": [*loaded.notes, *fit.model.notes_],
    }
    if document.hold_out and len(document.test_points):
        report["notes"].append("The test error is over the held-out points and the test file together.")
    if options.json:
        print(json.dumps(report, indent=2))
        return
    counts = ", ".join(f"{name}: {count}" for name, count in report["classes"].items())
    print(f"{document.entry.title} on {report['points']} points ({counts})")
    for title, result in results.items():
        if result:
            print(f"{title} error: {result.error:.1%} ({result.mistakes} of {result.total})")
    _print_notes(report["notes"])


@contextmanager
def _needing_qt() -> Iterator[None]:
    try:
        yield
    except ImportError as error:
        raise ValueError(f"Qt cannot be loaded ({error}). {LIBRARY_ADVICE}") from None


def _lessons(options: Namespace) -> None:
    from .formats.course import course

    lessons = {options.file.stem: files.load_lesson(options.file)} if options.file else course()
    if options.render is None:
        for name, lesson in lessons.items():
            print(f"{name}: {lesson.title}", *(f"  {n}. {s.title}" for n, s in enumerate(lesson.scenes, 1)), sep="\n")
        return
    with _needing_qt():
        from .ui.lessons.render import render_lessons
    for path in render_lessons(lessons, options.render, options.revealed):
        print(path, flush=True)


def _render(options: Namespace) -> None:
    if (size := re.fullmatch(r"([0-9]{1,9})[xX×]([0-9]{1,9})", options.size)) is None:
        raise ValueError(f"--size needs WIDTHxHEIGHT, such as 1200x900, not {options.size!r}")
    document, loaded = _prepare(options)
    with _needing_qt():
        from .ui.export.writers import save_figure
    if options.test:
        document = edits.fit_view(document)
    _print_notes([*loaded.notes, *save_figure(document, options.out, int(size[1]), int(size[2]))])


def _convert(options: Namespace) -> None:
    document, loaded = _prepare(options)
    if options.out.exists() and options.out.samefile(options.file) and not (loaded.is_workspace or loaded.style):
        raise FileError(f"{options.out}: writing over the source would lose its other columns or rows")
    files.save(document, options.out, extra=prediction_columns(document) if options.predictions else None)
    _print_notes(loaded.notes)
