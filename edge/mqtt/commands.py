"""Turns inbound messages into commands, and refuses those past the stated limits before any work is done."""

import binascii
import re
from contextlib import suppress
from dataclasses import dataclass, replace
from typing import TypeVar

import msgspec

from edge.contract.commands import COMMANDS, Terms
from edge.contract.messages import (
    MAX_REASON_CHARS,
    MAX_REQUEST_CHARS,
    ErrorMessage,
    Refusal,
)

T = TypeVar("T")

BASE64_START = re.compile(rb'\s*"?(?:data:[^,]{0,200};base64,|(?=[A-Za-z0-9+/\r\n]{32}))')


@dataclass(frozen=True)
class Command:
    name: str
    request: str | None = None
    payload: bytes = b""

    @classmethod
    def parse(cls, topic_name: str, payload: bytes) -> "Command":
        """From a topic below the device: cmd/NAME, cmd/NAME/REQUEST-ID or SETTING/set."""
        first, _, rest = topic_name.partition("/")
        if first != "cmd":
            return cls(topic_name, None, payload)
        name, _, request = rest.partition("/")
        return cls(name, request or None, payload)

    @property
    def text(self) -> str:
        return self.payload.decode("utf-8-sig", errors="replace").strip()

    @property
    def word(self) -> str:
        """The payload as one word, in whatever case and quotes it was typed."""
        return self.text.strip('"').lower()

    def with_file_decoded(self) -> "Command":
        """An upload may be a file in base64, bare or as a data: URL. Raises Refusal."""
        start = BASE64_START.match(self.payload) if self.name in COMMANDS and COMMANDS[self.name].takes_file else None
        if start is None:
            return self
        text = memoryview(self.payload)[start.end() :]  # A slice of the bytes would be a copy.
        try:
            with suppress(binascii.Error):
                return replace(self, payload=binascii.a2b_base64(text))
            # Some encoders leave the padding out, and more of it does no harm.
            return replace(self, payload=binascii.a2b_base64(b"".join((text, b"=="))))
        except binascii.Error as error:
            raise Refusal("not_an_image", f"The payload is text, but not a whole file in base64: {error}") from None

    def decode(self, kind: type[T]) -> T:
        """Raises Refusal."""
        try:
            return msgspec.json.decode(self.text or "{}", type=kind)
        except (ValueError, msgspec.DecodeError, RecursionError) as error:
            raise Refusal("bad_payload", f"The payload is not what {self.name} takes: {error}") from None

    def refused(self, refusal: Refusal) -> ErrorMessage:
        return ErrorMessage(
            command=self.name[:MAX_REQUEST_CHARS],
            request=self.request and self.request[:MAX_REQUEST_CHARS],
            reason_code=refusal.code,
            reason=str(refusal)[:MAX_REASON_CHARS],
        )


class TokenBucket:
    """Times are monotonic seconds."""

    def __init__(self, limit: Terms) -> None:
        self._limit = limit
        self._tokens = float(limit.burst)
        self._filled_at = 0.0

    def take(self, now: float) -> bool:
        earned = (now - self._filled_at) * self._limit.per_second
        self._tokens = min(self._limit.burst, self._tokens + earned)
        self._filled_at = now
        if self._tokens < 1:
            return False
        self._tokens -= 1
        return True


class RateLimiter:
    """Each command has its own allowance, so a flood of one does not shut out the others."""

    def __init__(self) -> None:
        self._buckets = {name: TokenBucket(limit) for name, limit in COMMANDS.items()}

    def admit(self, command: Command, now: float) -> None:
        """Raises Refusal."""
        limit = COMMANDS.get(command.name)
        if limit is None:
            known = ", ".join(name for name in COMMANDS if "/" not in name)
            raise Refusal("unknown_command", f"There is no such command. Use one of: {known}")
        if len(command.request or "") > MAX_REQUEST_CHARS:
            raise Refusal(
                "bad_request_id",
                f"The request id is too long. Use at most {MAX_REQUEST_CHARS} characters",
            )
        if len(command.payload) > limit.max_bytes:
            raise Refusal("too_large", f"The payload is too large. Send at most {limit.size_in_words}")
        if not self._buckets[command.name].take(now):
            raise Refusal("rate_limited", f"Too many at once. Send at most {limit.per_second:g} a second")
