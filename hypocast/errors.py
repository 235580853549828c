"""Errors that a user can act on. The command line prints them without a traceback."""


class HypocastError(Exception):
    """Names a cause and, where there is one, the fix."""


class InputError(HypocastError):
    """A setting, file or argument is wrong."""


class Unfinished(HypocastError):
    """Work stopped for a reason that says nothing about its result; a later run goes on."""


class Outage(Unfinished):
    """A service kept failing after its retries."""


class BudgetReached(Unfinished):
    """The next call could take spending past a cap."""


class VendorStopped(Unfinished):
    """A vendor will serve no more calls until a person acts: a bad key, spent credit."""
