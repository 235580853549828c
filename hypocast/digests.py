"""Stable hashes. Ids, fingerprints and seeded choices all derive from content through these."""

import hashlib
import json
import random

from pydantic_core import to_jsonable_python


def canonical_json(value: object) -> str:
    """One spelling for equal values, whatever the order of their keys."""
    return json.dumps(value, sort_keys=True, separators=(",", ":"), default=to_jsonable_python)


def digest(*parts: object) -> str:
    """SHA-256 of the parts, in hexadecimal."""
    return hashlib.sha256(canonical_json(parts).encode()).hexdigest()


def content_id(prefix: str, *parts: object) -> str:
    """A short id that changes when the content does."""
    return f"{prefix}-{digest(*parts)[:16]}"


def seeded(*parts: object) -> random.Random:
    """A generator of its own for each subject, so that no draw depends on the order of work."""
    return random.Random(digest(*parts))
