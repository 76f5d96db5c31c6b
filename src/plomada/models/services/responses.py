"""Interprets a server's HTTP response: its error, the kind of fault, and how long it asks us to wait."""

import json
import math
from collections.abc import Mapping
from dataclasses import dataclass
from datetime import UTC, datetime
from email.utils import parsedate_to_datetime
from functools import cached_property
from typing import Any, Literal

# `rejected` is a request that the server understood and won't take, so repeating it is no use.
Fault = Literal["key", "quota", "busy", "failing", "moved", "rejected"]


@dataclass(frozen=True)
class Answer:
    status: int
    headers: Mapping[str, str]
    content: bytes

    @cached_property
    def json(self) -> Any:
        """None if it isn't JSON."""
        try:
            return json.loads(self.content)
        except (ValueError, RecursionError):
            return None

    @property
    def error(self) -> Mapping[str, Any]:
        """The fields of its error, wherever this server puts them."""
        # Gemini wraps it in a list.
        given = self.json[0] if isinstance(self.json, list) and self.json else self.json
        body = given if isinstance(given, dict) else {}
        inner = body.get("error") or body.get("detail")
        return inner if isinstance(inner, dict) else {"message": inner} if inner else body

    @property
    def message(self) -> str:
        said = self.error.get("message") or self.content[:2000].decode(errors="replace")
        return " ".join(str(said).split())

    def mentions(self, *phrases: str) -> bool:
        said = f"{self.message} {self.error}".lower()
        return any(phrase in said for phrase in phrases)

    @property
    def fault(self) -> Fault | None:
        """By HTTP's own conventions. A service may have others."""
        if self.status < 400:
            return "moved" if self.status >= 300 else None
        if self.status >= 500 or self.status in (408, 409):
            return "busy" if self.status == 529 else "failing"
        known: dict[int, Fault] = {401: "key", 402: "quota", 403: "key", 429: "busy"}
        return known.get(self.status, "rejected")

    @property
    def wait(self) -> float | None:
        """The seconds that it asks us to wait, if it says."""
        for header, per_second in (("retry-after-ms", 1000), ("retry-after", 1)):
            try:
                if math.isfinite(seconds := float(self.headers.get(header, "")) / per_second):
                    return max(seconds, 0)
            except ValueError:
                continue
        try:
            date = parsedate_to_datetime(self.headers.get("retry-after", ""))
        except (ValueError, OverflowError):
            return None
        return max((date.replace(tzinfo=date.tzinfo or UTC) - datetime.now(UTC)).total_seconds(), 0)
