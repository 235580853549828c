"""One cohort's results, and the folder of plain files that carries them between studies."""

from hypocast.results.contents import FILES, Results
from hypocast.results.design import Design, FrozenRule
from hypocast.results.reading import read_results
from hypocast.results.writing import write_results

__all__ = ["FILES", "Design", "FrozenRule", "Results", "read_results", "write_results"]
