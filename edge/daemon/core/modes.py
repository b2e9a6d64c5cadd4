"""The reveal mode and the auto switch, which survive a restart."""

from collections import Counter

from edge.config.settings import RevealSettings
from edge.contract.messages import Refusal
from edge.contract.reveal import REVEALS, Reveal
from edge.contract.topics import AUTO_STATE, OFF, ON, REVEAL_STATE
from edge.daemon.core.effects import Effects, Publish, SaveSetting, refusal_of
from edge.daemon.core.events import SettingSaved
from edge.mqtt.commands import Command
from edge.storage.store import Setting

REVEAL = "reveal"
AUTO = "auto"
NOT_KEPT = Refusal("not_kept", "The mode holds for now, but the store cannot be written, so a restart may lose it")


class Modes:
    def __init__(self, settings: RevealSettings) -> None:
        self.reveal: Reveal = settings.mode
        self.auto = True
        self._settings = settings
        # These were set since the start, so nothing stored overrules them.
        self._chosen: set[str] = set()
        self._unkept: set[str] = set()  # The card may hold another value for these.
        self._saving: Counter[str] = Counter()

    @property
    def is_saving(self) -> bool:
        return self._saving.total() > 0

    def load(self, stored: dict[str, Setting]) -> Effects:
        """When in doubt, show less: the owner may have chosen a mode that the card could not keep."""
        was_in_doubt = REVEAL in self._unkept
        self._unkept = {key for key in (REVEAL, AUTO) if not stored[key].certain}
        if AUTO not in self._chosen:
            self.auto = stored[AUTO].value != OFF
        if REVEAL in self._chosen or self._settings.locked:
            return
        value, is_certain = stored[REVEAL]
        self.reveal = value if value in REVEALS else self._settings.mode
        if self.reveal == "solution" and (was_in_doubt or not is_certain or value not in (None, "solution")):
            self.reveal = "check"
            if is_certain:  # The card is back. Otherwise the next start would find no reason to doubt it.
                yield from self._save(REVEAL, self.reveal)

    def set_reveal(self, word: str) -> Effects:
        """Raises Refusal."""
        if word not in REVEALS:
            raise Refusal("bad_payload", f"The reveal mode is one of: {', '.join(REVEALS)}")
        if self._settings.locked and word != self.reveal:
            raise Refusal(
                "locked",
                f"The reveal mode is locked at {self.reveal}. See [reveal] in the device's config",
            )
        if word != self.reveal or (REVEAL in self._unkept and not self._settings.locked):
            self.reveal = word
            yield from self._save(REVEAL, word)

    def set_auto(self, word: str) -> Effects:
        """Raises Refusal."""
        state = word.upper()
        if state not in (ON, OFF):
            raise Refusal("bad_payload", f"Auto is {ON} or {OFF}")
        if self.auto != (state == ON) or AUTO in self._unkept:
            self.auto = state == ON
            yield from self._save(AUTO, state)
        else:
            yield from self.confirm(AUTO)

    def saved(self, event: SettingSaved) -> Effects:
        self._saving[event.key] -= 1
        self._unkept.discard(event.key)
        if not event.kept:
            self._unkept.add(event.key)
            yield refusal_of(Command(f"{event.key}/set"), NOT_KEPT)
        if event.key == AUTO:
            yield from self.confirm(AUTO)

    def confirm(self, key: str) -> Effects:
        """Publish a mode, unless it is still on its way to the card."""
        if self._saving[key]:
            return
        if key == REVEAL:
            yield Publish(REVEAL_STATE, self.reveal, retain=True)
        else:
            yield Publish(AUTO_STATE, ON if self.auto else OFF, retain=True)

    def _save(self, key: str, value: str) -> Effects:
        self._chosen.add(key)
        self._saving[key] += 1
        yield SaveSetting(key, value)
