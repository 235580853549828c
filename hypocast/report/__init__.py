"""The report: one offline page, with its tables and figures as files. It estimates nothing."""

from hypocast.report.cohort_page import render_report
from hypocast.report.context import Context

__all__ = ["Context", "render_report"]
