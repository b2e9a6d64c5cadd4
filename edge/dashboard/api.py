"""The routes that the page talks to: a WebSocket of news, and a POST for each command."""

import asyncio
import re
from contextlib import suppress

import msgspec
from aiohttp import WSCloseCode, WSMsgType, web

from edge.contract.classroom import MarkedPage, csv_table
from edge.contract.commands import COMMANDS, Terms
from edge.contract.messages import MAX_COMMAND_BYTES
from edge.contract.topics import Topics
from edge.dashboard.page import Page
from edge.dashboard.relay import Relay
from edge.mqtt.connection import TooLarge

MAX_PAGES = 64
HEARTBEAT_S = 20.0
UPLOAD_S = 120.0  # A stalled upload gives up its turn after this.
MAX_TABLE_BYTES = 8 * 2**20  # It holds thousands of empty sheets.
REQUEST_ID = r"[A-Za-z0-9_-]{1,64}"


class Api:
    def __init__(self, relay: Relay) -> None:
        self._relay = relay
        self._sockets: set[web.WebSocketResponse] = set()
        self._uploading = asyncio.Lock()  # One photo is in memory at a time.

    def routes(self) -> list[web.RouteDef]:
        return [
            web.get("/api/events", self._events),
            web.get("/api/devices", self._devices),
            web.post("/api/table", _table),
            web.post(f"/api/devices/{{device}}/{{name:{'|'.join(COMMANDS)}}}", self._command),
        ]

    async def close(self, _app: web.Application) -> None:
        await asyncio.gather(*(socket.close(code=WSCloseCode.GOING_AWAY) for socket in self._sockets))

    async def _devices(self, _request: web.Request) -> web.Response:
        fleet = self._relay.fleet
        body = msgspec.json.encode({"broker": fleet.broker, "devices": list(fleet.devices.values())})
        return web.Response(body=body, content_type="application/json")

    async def _events(self, request: web.Request) -> web.WebSocketResponse:
        if len(self._sockets) >= MAX_PAGES:
            raise web.HTTPServiceUnavailable(text=f"{MAX_PAGES} pages are open already: close one.")
        socket = web.WebSocketResponse(timeout=1, heartbeat=HEARTBEAT_S, compress=False, max_msg_size=MAX_COMMAND_BYTES)
        await socket.prepare(request)
        self._sockets.add(socket)
        try:
            await self._converse(socket)
        finally:
            self._sockets.remove(socket)
        return socket

    async def _converse(self, socket: web.WebSocketResponse) -> None:
        """All that a page ever says is the ids of the devices that it watches, between spaces."""
        with self._relay.open_page() as page:
            sending = asyncio.create_task(_send(page, socket))
            try:
                async for message in socket:
                    if message.type is WSMsgType.TEXT:
                        self._relay.watch(page, message.data.split())
            finally:
                sending.cancel()

    async def _command(self, request: web.Request) -> web.Response:
        name = request.match_info["name"]
        topic = self._topic(request.match_info["device"], name, request.query.get("request"))
        terms = COMMANDS[name]
        async with self._uploading if terms.takes_file else asyncio.Lock():
            await self._publish(topic, await _body(request, terms))
        return web.Response(status=202)

    async def _publish(self, topic: str, body: bytes) -> None:
        try:
            is_sent = await self._relay.link.publish(topic, body)
        except TooLarge as error:
            raise web.HTTPRequestEntityTooLarge(0, 0, text=f"{error}, and this has {len(body):,}.") from None
        if not is_sent:
            raise web.HTTPServiceUnavailable(text="The broker did not take the command.")

    def _topic(self, device: str, name: str, request_id: str | None) -> str:
        fleet = self._relay.fleet
        if request_id is not None and not re.fullmatch(REQUEST_ID, request_id):
            raise web.HTTPBadRequest(text="A request id is up to 64 letters, digits, - and _.")
        if not fleet.broker:
            raise web.HTTPServiceUnavailable(text="The broker is away.")
        if device not in fleet.devices:
            raise web.HTTPNotFound(text="There is no such device on the broker.")
        if not fleet.devices[device].online:
            raise web.HTTPServiceUnavailable(text="The device is offline.")
        names = Topics(self._relay.prefix, device)
        return names.of(name) if name.endswith("/set") else names.command(name, request_id)


async def _table(request: web.Request) -> web.Response:
    """The CSV of a class's pile, from each marked page with the name of its file."""
    body = await request.clone(client_max_size=MAX_TABLE_BYTES).read()
    try:
        pages = msgspec.json.decode(body, type=list[tuple[str, MarkedPage]])
    except (msgspec.DecodeError, ValueError, RecursionError) as error:
        raise web.HTTPBadRequest(text=f"These are not marked pages: {error}") from None
    return web.Response(text=csv_table(pages), content_type="text/csv")


async def _send(page: Page, socket: web.WebSocketResponse) -> None:
    with suppress(ConnectionError):
        async for message in page.messages():
            await socket.send_str(message.decode())


async def _body(request: web.Request, terms: Terms) -> bytes:
    why = f"That is too large: a device takes up to {terms.size_in_words}."
    too_large = web.HTTPRequestEntityTooLarge(terms.max_bytes, 0, text=why)
    if (request.content_length or 0) > terms.max_bytes:
        raise too_large
    try:
        return await asyncio.wait_for(request.clone(client_max_size=terms.max_bytes + 1).read(), UPLOAD_S)
    except web.HTTPRequestEntityTooLarge:
        raise too_large from None
    except (TimeoutError, ConnectionError):
        raise web.HTTPRequestTimeout(text="The upload stalled. Try again.") from None
