"""A real Node-RED running our flow, with only the broker's address changed."""

import json
from contextlib import contextmanager

from tests.support import rigs
from tests.support.waiting import free_port, wait_until

START_S = 180


@contextmanager
def node_red(folder, broker):
    """Gives the address of the flow's page. The log is FOLDER/output.log."""
    flow = json.loads((rigs.ROOT / "deploy/node-red/flow.json").read_text())
    next(node for node in flow if node["type"] == "mqtt-broker").update(broker="127.0.0.1", port=broker.port)
    folder.mkdir()
    (folder / "flows.json").write_text(json.dumps(flow))
    port, log = free_port(), folder / "output.log"
    with rigs.running("node-red.sh", folder, port, log=log):
        wait_until(lambda: "Connected to broker" in log.read_text(), log.read_text, START_S)
        yield f"http://127.0.0.1:{port}/dashboard/sudoku"
