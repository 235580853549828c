import pytest

from hypocast.report import render_report
from hypocast.statistics.analyses import compute_statistics
from tests.support.full_results import full_results, with_design


@pytest.fixture(scope="session")
def whole():
    """A cohort of the demo's shape, with mishaps: its results, statistics and report."""
    results = with_design(full_results(12, mishaps=0.03), simulated=True)
    estimates = compute_statistics(results)
    return results, estimates, render_report(results, estimates)
