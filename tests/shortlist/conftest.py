from tests.support.in_process import without_workers  # noqa: F401
