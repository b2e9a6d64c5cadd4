"""A real Home Assistant, set up as an owner would: a user, the MQTT integration, and our card on a dashboard."""

import json
import re
import shutil
from contextlib import contextmanager, suppress
from urllib.parse import urlencode
from urllib.request import ProxyHandler, Request, build_opener

from tests.support import rigs
from tests.support.waiting import DEADLINE_S, wait_until

URL = "http://127.0.0.1:8123"  # always free, in a network of its own
START_S = 300
CONFIGURATION = """
homeassistant: {time_zone: UTC, country: GB}
frontend: {}
recorder: {}
automation: !include_dir_list automations
lovelace:
  resource_mode: yaml
  resources: [{url: /local/sudoku-edge-card.js, type: module}]
  dashboards:
    sudoku-edge: {mode: yaml, filename: cards.yaml, title: Sudoku, icon: "mdi:grid"}
"""


@contextmanager
def home_assistant(folder, broker, cards):
    _configure(folder, broker, cards)
    with rigs.running("home-assistant.sh", folder, log=folder / "output.log"):
        yield HomeAssistant(folder / "output.log")


def _configure(folder, broker, cards):
    for name in (".storage", "www", "automations"):
        (folder / name).mkdir(parents=True)
    shutil.copy(rigs.ROOT / "deploy/home-assistant/sudoku-edge-card.js", folder / "www")
    (folder / "configuration.yaml").write_text(CONFIGURATION)
    manual = (rigs.ROOT / "docs/integrations.md").read_text()
    for number, automation in enumerate(re.findall(r"^alias:[^`]*", manual, re.MULTILINE)):
        (folder / f"automations/{number}.yaml").write_text(automation)
    (folder / "cards.yaml").write_text(json.dumps({"views": [{"title": "Sudoku", "cards": cards}]}))
    connection = {"broker": "127.0.0.1", "port": broker.port, "protocol": "5"}
    mqtt = {"entry_id": "mqtt", "version": 1, "domain": "mqtt", "title": "Test", "source": "user", "options": {}}
    _store(folder, "core.config_entries", 1, {"entries": [mqtt | {"data": connection}]})
    # All but the user: the other steps of the welcome fetch weather and radio stations.
    _store(folder, "onboarding", 4, {"done": ["core_config", "analytics", "integration"]})


def _store(folder, key, version, data):
    (folder / ".storage" / key).write_text(json.dumps({"version": version, "key": key, "data": data}))


class HomeAssistant:
    def __init__(self, log):
        self._log, self.tokens = log, {}
        wait_until(self._welcomes, lambda: self.log, START_S)
        user = {"name": "Owner", "username": "owner", "password": "only-for-this-test", "language": "en"}
        code = json.loads(self.fetch("/api/onboarding/users", user | {"client_id": f"{URL}/"}))["auth_code"]
        grant = urlencode({"grant_type": "authorization_code", "code": code, "client_id": f"{URL}/"})
        self.tokens = json.loads(self.fetch("/auth/token", grant.encode()))
        wait_until(lambda: json.loads(self.fetch("/api/config"))["state"] == "RUNNING", lambda: self.log, START_S)

    @property
    def log(self):
        return self._log.read_text()

    def fetch(self, path, body=None):
        headers = {"Authorization": f"Bearer {self.tokens['access_token']}"} if self.tokens else {}
        request = Request(URL + path, json.dumps(body).encode() if isinstance(body, dict) else body, headers)
        with build_opener(ProxyHandler({})).open(request, timeout=DEADLINE_S) as response:
            return response.read()

    def states(self):
        return {state["entity_id"]: state for state in json.loads(self.fetch("/api/states"))}

    def wait(self, entity, state=None, **attributes):
        """The entity, once it has that state and those attributes."""

        def ready():
            found = self.states().get(entity)
            matches = found and state in (None, found["state"]) and attributes.items() <= found["attributes"].items()
            return found if matches else None

        return wait_until(ready, lambda: f"{entity}; it is {self.states().get(entity)}")

    def last_run(self, automation):
        return self.wait(f"automation.{automation}")["attributes"]["last_triggered"]

    def call(self, service, entity, **data):
        self.fetch(f"/api/services/{entity.partition('.')[0]}/{service}", {"entity_id": entity, **data})

    def open_cards(self, page):
        session = self.tokens | {"hassUrl": URL, "clientId": f"{URL}/", "expires": 2**50}
        page.add_init_script(f"localStorage.hassTokens = JSON.stringify({json.dumps(session)})")
        page.goto(f"{URL}/sudoku-edge")

    def _welcomes(self):
        with suppress(OSError):
            return self.fetch("/api/onboarding")
