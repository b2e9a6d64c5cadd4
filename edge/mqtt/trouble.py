"""Why a connection failed or ended, as two sentences: what happened, and what to do."""

import socket
import ssl

from edge.config.broker import BrokerAddress
from edge.mqtt.connection import Connection, WebsocketConnectionError

CHECK_LOGIN = "Check [mqtt] username and password"
# These are by the reason's name in the MQTT 5 standard. paho gives the older codes the same names.
REMEDIES = {
    "Bad user name or password": CHECK_LOGIN,
    "Not authorized": f"{CHECK_LOGIN}, and the broker's access list",
    "Retain not supported": "Results are retained messages, so allow those (Mosquitto: retain_available true)",
    "QoS not supported": "Results need QoS 1, so allow that (Mosquitto: max_qos 1)",
    "Client identifier not valid": "Allow client ids that begin with sudoku-edge- and have up to 85 characters",
    "Packet too large": "Raise its limit on message size",
    "Quota exceeded": "Raise its limits on connections and messages",
    "Server shutting down": "Wait for it to start again",
}
ANY_OTHER_REMEDY = "The broker's own log may say why"


def unreachable(address: BrokerAddress, error: OSError) -> str:
    return f"Cannot reach the broker at {address}: {_explain(error)}"


def ended(address: BrokerAddress, connection: Connection) -> str:
    answer = connection.answer
    if answer is None and address.tls:
        remedy = "It may want a client certificate that it trusts (cert_file), or the port is for another protocol"
        return f"The broker at {address} hung up after TLS was set up. {remedy}"
    if answer is None:
        return f"The broker at {address} hung up. Check the port, and whether it needs mqtts://, ws:// or wss://"
    if answer.is_failure:
        return f"The broker at {address} refused us: {_with_remedy(str(answer))}"
    if connection.farewell is not None and connection.farewell.is_failure:
        return f"The broker at {address} sent us away: {_with_remedy(str(connection.farewell))}"
    return f"Lost the broker at {address}"


def denial(topic: str, reason: str) -> str:
    remedy = "Let this user write that topic in the broker's access list"
    return f"The broker refused a message on {topic}: {reason}. " + (
        remedy if reason == "Not authorized" else REMEDIES.get(reason, ANY_OTHER_REMEDY)
    )


def _with_remedy(reason: str) -> str:
    return f"{reason}. {REMEDIES.get(reason, ANY_OTHER_REMEDY)}"


def _explain(error: OSError) -> str:
    if isinstance(error, ssl.SSLCertVerificationError):
        return f"its certificate is not trusted ({error.verify_message}). Check ca_file, the host name and the clock"
    if isinstance(error, ssl.SSLError):
        return f"TLS failed ({error.reason}). Check that the port speaks TLS, and whether it wants cert_file"
    if isinstance(error, WebsocketConnectionError):
        return "it took no websocket there. Check the port and the path, and ws:// against mqtt://"
    if isinstance(error, socket.gaierror):
        return f"its name was not found ({error.strerror}). Check the name, and that the network is up"
    if isinstance(error, ConnectionResetError):
        return "it hung up. Check the port, and which of mqtt://, mqtts://, ws:// and wss:// it speaks"
    return f"{error.strerror or error}. Check that it is running and that the address is right"
