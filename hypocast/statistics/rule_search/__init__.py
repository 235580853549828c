"""The search over selection rules, and an honest figure for the rule that wins it."""

from hypocast.statistics.rule_search.reporting import estimates

__all__ = ["estimates"]
