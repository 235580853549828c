"""People score a blind sample of hypotheses, and figures are corrected for the judges' errors."""

from hypocast.statistics.audit.recording import draw_audit, read_audit, rewrite_audit, with_audit
from hypocast.statistics.audit.reporting import estimates

__all__ = ["draw_audit", "estimates", "read_audit", "rewrite_audit", "with_audit"]
