"""Files and figures through the command line, process start included."""

import subprocess
import sys
import tempfile
from pathlib import Path

import numpy as np
import openpyxl
from datasets import data
from timing import median_time, table

COMMANDS = {
    "Read CSV and fit": "fit p.csv",
    "CSV to workspace": "convert p.csv p.blab",
    "Workspace to LIBSVM": "convert p.blab p.libsvm",
    "Read LIBSVM and fit": "fit p.libsvm",
    "Read xlsx and fit": "fit p.xlsx",
    "Read npz and fit": "fit p.npz",
    "CSV with predictions": "convert p.blab out.csv --predictions",
    "Five-fold cross-validation": "fit p.blab --folds 5",
    "PNG": "render p.blab -o f.png",
    "SVG": "render p.blab -o f.svg",
    "PDF": "render p.blab -o f.pdf",
    "GIF of logistic regression": "render p.blab -o f.gif --classifier logistic --size 800x600",
}
SIZES = (200, 20_000, 200_000)


def run(options):
    rows = {title: [title] for title in COMMANDS}
    for size in SIZES:
        X, y = data("moons", size, options.seed)
        with tempfile.TemporaryDirectory() as folder:
            np.savetxt(Path(folder, "p.csv"), np.column_stack([X, y]), "%g", ",")
            np.savez(Path(folder, "p.npz"), X=X, y=y)
            book = openpyxl.Workbook(write_only=True)
            sheet = book.create_sheet()
            for row in np.column_stack([X, y]).tolist():
                sheet.append(row)
            book.save(Path(folder, "p.xlsx"))
            for title, command in COMMANDS.items():
                line = [sys.executable, "-m", "boundary_lab", *command.split()]
                seconds, _ = median_time(lambda: subprocess.run(line, cwd=folder, capture_output=True, check=True), 0.7)  # noqa: B023
                rows[title].append(f"{seconds:.2f}")
    with tempfile.TemporaryDirectory() as folder:
        line = [sys.executable, "-m", "boundary_lab", "lessons", "--render", folder]
        seconds, done = median_time(lambda: subprocess.run(line, capture_output=True, check=True))
    print(f"\n`lessons --render` draws {len(done.stdout.splitlines())} scenes in {seconds:.0f} s.")
    table(["Command, seconds", *(f"{size:,} points" for size in SIZES)], rows.values())
    return True
