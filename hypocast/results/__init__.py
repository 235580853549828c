"""One cohort's results, and the folder of plain files that carries them between studies."""

from hypocast.results.contents import FILES, Results
from hypocast.results.design import Design, FrozenRule

__all__ = ["FILES", "Design", "FrozenRule", "Results"]
