"""The report: one offline page, with its tables and figures as files. It estimates nothing."""

from hypocast.report.context import Context
from hypocast.report.pages import render_report

__all__ = ["Context", "render_report"]
