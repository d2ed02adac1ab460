"""A cold fit and a 512×512 field of scores, through each package's public interface."""

import time
from functools import partial

import numpy as np
from cases import CASES
from datasets import DATA, data
from timing import median_time, table

from boundary_classifiers import CATALOGUE

SIDE = 512
SAMPLED_ABOVE = 0.5  # seconds


def axes(X):
    return [np.linspace(low - 0.5, high + 0.5, SIDE) for low, high in zip(X.min(axis=0), X.max(axis=0), strict=True)]


def ours(case, X, y, xs, ys):
    model = CATALOGUE[case.classifier].classifier(**case.settings).fit(X, y)
    return model, model.scores_on_grid(xs, ys)


def theirs(case, model, X, y, whole):
    """Seconds, the mesh points that were evaluated, and the labels there.

    A kernel method's cost is the same at each mesh point, and the whole mesh can take minutes. Unless `whole`,
    such a field is timed on an even sample that takes about SAMPLED_ABOVE seconds, and scaled up.
    """
    mesh = np.stack(np.meshgrid(*axes(X)), axis=-1).reshape(-1, 2)
    fit_time, fitted = median_time(lambda: case.theirs(model).fit(X, y))
    # The cheapest continuous score that it offers.
    names = ("decision_function", "predict_joint_log_proba", "predict_proba")
    score = getattr(fitted, next(name for name in names if hasattr(fitted, name)))
    rows = np.arange(len(mesh))
    if case.kernel and not whole:
        start = time.perf_counter()
        score(mesh[::1021])
        rows = rows[:: int((time.perf_counter() - start) * 1021 / SAMPLED_ABOVE) // 2 * 2 + 1]
    some = mesh[rows]
    field_time, _ = median_time(lambda: score(some))
    checked = rows[:: len(rows) // 3000 * 2 + 1]
    return fit_time + field_time * len(mesh) / len(rows), checked, fitted.predict(mesh[checked])


def agreement(case, field, X, checked, labels):
    scores = field.reshape(len(field), -1)[:, checked]
    if case.classifier == "perceptron" and len(field) > 2:
        return None  # ours is the linear machine and theirs is one-versus-rest
    compared = np.ones(len(checked), dtype=bool)
    if "svm" in case.classifier:  # where no class beats all others, their vote and our rule differ by design
        compared = scores.max(axis=0) > 0.01
    if case.classifier == "kde":  # far from the data their tree's bounds lose all their digits
        compared = scores.max(axis=0) > -20
    return float(np.mean((scores.argmax(axis=0) == labels)[compared]))


def run(options):
    rows, ratios, short, disagreeing = [], [], [], []
    for title, case in CASES.items():
        if options.only.lower() not in title.lower():
            continue
        for name in DATA:
            cells = []
            for size in options.sizes:
                X, y = data(name, size, options.seed)
                our_time, (model, field) = median_time(partial(ours, case, X, y, *axes(X)))
                their_time, checked, labels = theirs(case, model, X, y, options.whole)
                ratios.append(ratio := their_time / our_time)
                target = case.target(size)
                cell = f"{our_time * 1e3:,.1f} / {their_time * 1e3:,.0f} = {ratio:,.{int(ratio < 10)}f}×"
                cells.append(f"**{cell}**" if ratio < target else cell)
                short += [1] * (ratio < target)
                if (agreed := agreement(case, field, X, checked, labels)) is not None and agreed < case.agreement:
                    disagreeing.append(f"{title}, {name}, {size}: {agreed:.1%}")
            rows.append([title, name, *cells])
            options.progress(rows[-1])
    table(["Method", "Data", *(f"{size:,} points" for size in options.sizes)], rows)
    print(
        f"Geometric mean {np.exp(np.mean(np.log(ratios))):.1f}×. {len(short)} of {len(ratios)} cells are short (bold)."
    )
    print("Answers disagree: " + "; ".join(disagreeing) if disagreeing else "All answers agree.")
    return not disagreeing
