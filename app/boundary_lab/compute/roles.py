"""What each mark on the canvas means. The theme decides how each role looks."""

from dataclasses import dataclass


@dataclass(frozen=True)
class Role:
    title: str  # in the legend
    help: str
    shown: bool = True  # by default
    switch: str = ""  # the role whose switch also covers this one
    switch_title: str = ""  # if the switch needs a wider title than the legend's

    @property
    def switch_label(self) -> str:
        return self.switch_title or self.title


# In drawing order.
ROLES = {
    "regions": Role("Regions", "Each class's region. The tint deepens as the model grows more confident."),
    "activation": Role("Unit's output: purple +, green −", "The hidden unit under the mouse."),
    "disagreement": Role("Disagreement", "Where the pinned model decides otherwise."),
    "band": Role("", "", switch="margin"),
    "range": Role("Fit outside [0, 1]", "Where a fitted indicator could not be a probability."),
    "split-cell": Role("Cell being split", "", switch="new-split"),
    "node": Role("The node's cell", "The part of the plane that reaches the node that you are pointing at."),
    "voronoi": Role("Voronoi cell", "The places nearer to one point than to any other. Tiny cells are left out."),
    "split": Role("Split", "Each question that the tree asks. Of thousands, only the longest are drawn."),
    "weight": Role(
        "Size: weight", "Each point's area shows its weight in the next round.", switch_title="Weights as sizes"
    ),
    "draws": Role(
        "Size: times drawn",
        "Each point's area shows how often the newest tree drew it. The smallest were left out of its bag.",
        switch_title="Sample as sizes",
    ),
    "hull": Role("Convex hull", "The hard margin bisects the shortest segment between the hulls."),
    "marginal": Role("Marginal density", "Each class's density along one axis. Naive Bayes multiplies the two."),
    "responsibility": Role(
        "Responsibility", "Joins each point to its components, as far as each is responsible for it.", False
    ),
    "sample": Role("Samples from the model", "New points that the fitted densities make up.", False),
    "resample": Role("Fresh samples' boundaries", "The same method on 20 other samples of the same size.", False),
    "start": Role("Other starts", "Where the same rule ends up from other random starts."),
    "unit": Role("Hidden unit", "The line where each first-layer unit's input is zero."),
    "probability": Role("Probability", "Contours of the winning class's posterior probability."),
    "density": Role("Contour (% of class inside)", "Contours of each class's density, labelled with the mass inside."),
    "estimate": Role("Density contour", "Contours of each class's estimated density."),
    "component": Role("Component (1σ, 2σ)", "The ellipses holding 39% and 86% of each component's mass."),
    "pooled": Role("Pooled covariance (1σ)", "The covariance that all classes share, at the overall mean."),
    "kernel": Role("Kernel size (1σ)", "One standard deviation of the Gaussian placed on every point."),
    "drop": Role("Projection", "Each point dropped onto Fisher's first direction."),
    "foot": Role("", "", switch="drop"),
    "direction": Role("Fisher direction", "The direction that best parts the classes."),
    "second-direction": Role("Second direction", "", switch="direction"),
    "slack": Role("Slack", "How far each point falls short of its margin."),
    "distance": Role("Distance of a mistake", "From each wrong point to the boundary.", False),
    "margin": Role("Margin ±1", "Where the SVM's output is ±1."),
    "best": Role("Best so far", "The boundary with the fewest mistakes up to this step."),
    "previous": Role("Before this update", "The boundary before the current update."),
    "pinned": Role("Pinned", "The boundary that you pinned."),
    "bayes": Role("True Bayes boundary", "The rule with the fewest errors on the true distribution.", False),
    "boundary": Role("Boundary", "Where the decision changes."),
    "new-split": Role("Newest split", "The split that this step adds, and the cell that it divides."),
    "member": Role("Newest tree", "The boundary of the tree that this step adds, on its own."),
    "error": Role("Misclassified", "Points that the model gets wrong."),
    "gap": Role("Shortest segment", "", switch="hull"),
    "arrow": Role("Direction of w", "The weight vector is at right angles to the boundary."),
    "mean": Role("Mean", "Each Gaussian's centre."),
    "free": Role(
        "Free support vector",
        "Rings grow with α. Free ones lie on the margin; bound ones, with α at its limit, inside it.",
        switch_title="Support vectors",
    ),
    "bound": Role("Bound support vector", "", switch="free"),
    "alpha": Role("Multiplier α", "The value of α beside each support vector, for the 30 largest.", False),
    "mistake": Role("Mistake being fixed", "The misclassified point behind the current update."),
    "pair": Role("Working pair", "The two points whose multipliers SMO has just changed."),
    "true": Role("True Gaussian (1σ)", "The distribution that the points are drawn from."),
    "guess": Role("Your line", "The boundary that you drew."),
    "hand-axis": Role("Your axis", "The axis that you are turning."),
    "cut": Role("Slice", "The line along which the model is plotted."),
    "link": Role("Matters most here", "The points with the most say at the probe."),
    "probe": Role("Probe", "The point whose score is taken apart."),
    "handle": Role("Handle", "Drag it."),
    "legend": Role("Legend", "What each mark on the canvas means."),
}
MOST_GROWTH = 3.5  # where marks resize the points, a mark of size 1 makes its point this many times as wide
COMMON = ("regions", "boundary", "error", "legend")  # every model has these, so their switches are in a menu
# These are drawn over the points, and the rest beneath.
ABOVE_POINTS = frozenset(list(ROLES)[list(ROLES).index("gap") :])
ORDER = {role: position for position, role in enumerate(ROLES)}
