"""Hashes values, to give them names that are stable."""

import hashlib
import json
from typing import Any


def digest(*parts: Any) -> str:
    """A short hash of JSON values that is the same on every machine."""
    return hashlib.sha256(json.dumps(parts, sort_keys=True).encode()).hexdigest()[:32]
