"""Other people's data, which lives beside the repository and is never committed."""

from pathlib import Path

import pytest

SHARED_DATA = Path(__file__).resolve().parents[3] / "shared" / "data"

needs_shared_data = pytest.mark.skipif(
    not SHARED_DATA.is_dir(), reason="the third-party test data in ../shared/data is absent"
)
