"""How each role looks."""

from dataclasses import dataclass


@dataclass(frozen=True)
class Style:
    colour: str | None = None  # a field of the theme's Colours, or None for the class's own
    width: float = 1.0
    dashes: tuple[float, ...] = ()
    opacity: float = 1.0
    fill: float = 0.0  # the opacity of an area
    hatched: bool = False
    shape: str = "circle"  # of a marker
    size: float = 0.0  # of a marker: in pixels, or beyond the point's own size if it marks a point
    clearance: float = 0.0  # pixels along the bottom edge that the legend must leave free
    growth: float = 0.0  # the extra size of a marker of weight 1
    resizes: bool = False  # its markers are not drawn: they set the sizes of the points that they mark


STYLES = {
    "activation": Style("positive", width=0, fill=0.5),
    "disagreement": Style("ink", width=0, fill=0.22),
    "sample": Style(size=4.5, fill=1, width=0),
    "resample": Style("ink", width=1.2, opacity=0.36),
    "pinned": Style("muted", width=2.2, dashes=(3, 2)),
    "bayes": Style("magenta", width=2.4, dashes=(5, 1.5)),
    "true": Style(width=2.4, dashes=(1.5, 1.5)),
    "guess": Style("green", width=2.6),
    "hand-axis": Style("green", width=2.2),
    "cut": Style("accent", width=2.2),
    "link": Style("ink", width=1.4),
    "probe": Style("ink", shape="diamond", size=15, width=2, fill=1),
    "handle": Style("paper", shape="diamond", size=11, width=2, fill=1),
    "band": Style("paper", width=0, fill=0.25),
    "range": Style("muted", width=0, fill=0.55, hatched=True),
    "hull": Style(width=1.4, fill=0.13),
    "marginal": Style(width=1.3, fill=0.25, clearance=60),
    "responsibility": Style(opacity=0.5),
    "start": Style("muted", width=1.3, opacity=0.75),
    "unit": Style("positive", width=1.3, opacity=0.7),
    "probability": Style(dashes=(4, 3), opacity=0.9),
    "density": Style(width=1.5),
    "estimate": Style(width=1.2),
    "component": Style(width=1.3),
    "pooled": Style("muted", width=1.4, dashes=(4, 3)),
    "kernel": Style("positive", width=1.6),
    "drop": Style(opacity=0.3),
    "foot": Style(size=5, fill=1, width=0),
    "direction": Style("positive", width=1.8),
    "second-direction": Style("positive", width=1.2, dashes=(5, 4)),
    "slack": Style("alert", opacity=0.85),
    "distance": Style("alert", opacity=0.6),
    "margin": Style(width=1.4, dashes=(4, 3)),
    "best": Style("green", width=1.8, dashes=(1, 2)),
    "previous": Style("muted", width=1.8, dashes=(4, 3)),
    "boundary": Style("ink", width=2.2),
    "voronoi": Style("muted", opacity=0.5),
    "split": Style("muted", opacity=0.6),
    "split-cell": Style("positive", width=0, fill=0.14),
    "new-split": Style("positive", width=3.2),
    "node": Style("accent", width=2, fill=0.2),
    "member": Style("positive", width=2.4, dashes=(3, 1.5)),
    "weight": Style(resizes=True),
    "draws": Style(resizes=True),
    "gap": Style("positive", width=2.6),
    "arrow": Style("ink", width=2),
    "mean": Style(shape="plus", size=17, width=1.2, fill=1),
    "free": Style("ink", width=1.6, size=3, growth=15),
    "bound": Style("ink", width=1.1, dashes=(2, 1.6), size=4, growth=5),
    "alpha": Style("ink"),
    "error": Style("alert", shape="cross", width=2.4, size=11),
    "mistake": Style("alert", width=2.6, size=17),
    "pair": Style("positive", width=2.8, size=22),
}
