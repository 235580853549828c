"""People score a blind sample of hypotheses, and figures are corrected for the judges' errors."""

from hypocast.statistics.audit.reporting import estimates
from hypocast.statistics.audit.sample import AuditSample, audit_rows, draw_sample
from hypocast.statistics.audit.sheet import read_audit_sheet, write_audit_sheet

__all__ = [
    "AuditSample",
    "audit_rows",
    "draw_sample",
    "estimates",
    "read_audit_sheet",
    "write_audit_sheet",
]
