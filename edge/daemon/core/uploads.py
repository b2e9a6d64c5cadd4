"""Notes on the card which uploads are waiting to be read, so that their senders get word even after a power cut."""

from contextlib import suppress

import msgspec

from edge.contract.messages import Refusal
from edge.daemon.core.effects import Effects, ReadUpload, SaveSetting, refusal_of
from edge.mqtt.commands import Command

UPLOADS = "uploads"
INTERRUPTED = Refusal("interrupted", "The device stopped before it had read all of this upload. Send it again")


class Uploads:
    def __init__(self) -> None:
        self._waiting: list[str | None] = []  # Their request ids.
        self._interrupted: list[str | None] = []
        self._stored: list[str | None] | None = None  # It is None until the store has opened.
        self._is_saving = False

    def load(self, stored: str | None) -> None:
        if self._stored is None:
            with suppress(msgspec.DecodeError):
                self._interrupted = msgspec.json.decode(stored or "[]", type=list[str | None])
            self._stored = list(self._interrupted)

    def connected(self) -> Effects:
        interrupted, self._interrupted = self._interrupted, []
        for request in interrupted:
            yield refusal_of(Command("scan", request), INTERRUPTED)
        yield from self._save()

    def ask(self, command: Command) -> Effects:
        self._waiting.append(command.request)
        yield from self._save()
        yield ReadUpload(command)

    def finish(self, command: Command) -> Effects:
        """Its results are ahead of this on their way to the card, or it has been refused."""
        if command.name == "scan" and command.request in self._waiting:
            self._waiting.remove(command.request)
            yield from self._save()

    def saved(self) -> Effects:
        self._is_saving = False
        yield from self._save()

    def _save(self) -> Effects:
        """One at a time, so that a batch shares its writes."""
        requests = [*self._interrupted, *self._waiting]
        if requests != self._stored and not self._is_saving:
            self._stored = requests
            self._is_saving = True
            yield SaveSetting(UPLOADS, msgspec.json.encode(requests).decode())
