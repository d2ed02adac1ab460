"""Models whose posterior is a share of votes, and so can be exactly zero."""

from dataclasses import dataclass

import numpy as np

from .arrays import Array
from .explanation import Row
from .probabilistic import ProbabilisticClassifier

LOG_OF_NOTHING = -100.0  # stands for log 0, so that scores stay finite


@dataclass(kw_only=True, eq=False)
class VoteShareClassifier(ProbabilisticClassifier):
    """The evidence for a class is the log of its share of the votes, reweighed by the priors."""

    def _evidence_from(self, shares: Array) -> Array:
        """(K, ...) -> (K, ...)."""
        evidence = np.maximum(shares, np.exp(LOG_OF_NOTHING))
        np.log(evidence, out=evidence)
        if self.priors is not None:
            np.add(evidence.T, self._prior_shift, out=evidence.T)
        return np.asarray(evidence)

    def _share_terms(self, x: Array) -> list[Row]:
        shift = self._prior_shift * (self.priors is not None)
        terms = [("log share", self.evidence(x[None])[:, 0] - shift), ("Prior shift", shift)]
        return terms if shift.any() else terms[:1]
