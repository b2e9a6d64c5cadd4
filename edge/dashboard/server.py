"""Puts the dashboard together and serves it."""

import asyncio
import logging
import os
import socket
from collections.abc import AsyncIterator, Sequence
from contextlib import AsyncExitStack, asynccontextmanager
from pathlib import Path
from string import Template
from typing import Protocol

from aiohttp import web
from aiohttp.http import HttpProcessingError
from aiohttp.typedefs import Handler

from edge.config.broker import MqttSettings
from edge.contract.messages import MAX_COMMAND_BYTES
from edge.dashboard import guard, sessions
from edge.dashboard.api import Api
from edge.dashboard.login import Login, back_to_index
from edge.dashboard.relay import Relay

log = logging.getLogger(__name__)
# aiohttp quotes a request that it cannot parse, password and all.
log.addFilter(lambda record: not (record.exc_info and isinstance(record.exc_info[1], HttpProcessingError)))

STATIC = Path(__file__).parent / "static"
EVERY_ADDRESS = "0.0.0.0", "::"


class DashboardError(Exception):
    """The dashboard cannot start. The message says why, and what to do."""


class ListenError(DashboardError):
    """The port is taken or the address is not up, either of which may pass by itself."""


class Settings(Protocol):
    """The [dashboard] section of the configuration."""

    @property
    def host(self) -> str: ...
    @property
    def port(self) -> int: ...
    @property
    def password(self) -> str: ...
    @property
    def allowed_hosts(self) -> Sequence[str]: ...


@asynccontextmanager
async def running(mqtt: MqttSettings, settings: Settings) -> AsyncIterator[str]:
    """Serve until the block ends, and give the page's address. Raises DashboardError."""
    if not settings.password and not guard.is_loopback(settings.host):
        raise DashboardError(
            f"listening on {settings.host} needs a password: set password under [dashboard] in the configuration, "
            "or listen on 127.0.0.1"
        )
    relay = _relay(mqtt)
    runner = web.AppRunner(_application(relay, settings), access_log=None, logger=log, shutdown_timeout=2)
    async with AsyncExitStack() as stack:
        await runner.setup()
        stack.push_async_callback(relay.link.stop)
        stack.push_async_callback(runner.cleanup)
        await _listen(runner, settings)
        relay.link.start()
        stack.callback(asyncio.create_task(relay.notice_silence()).cancel)
        yield _address(settings.host, runner.addresses[0][1])


def _relay(mqtt: MqttSettings) -> Relay:
    try:
        return Relay(mqtt)
    except ValueError as error:
        raise DashboardError(str(error)) from None


def _application(relay: Relay, settings: Settings) -> web.Application:
    names = [*settings.allowed_hosts, *([] if settings.host in EVERY_ADDRESS else [settings.host])]
    app = web.Application(middlewares=[guard.guard(names)], client_max_size=MAX_COMMAND_BYTES)
    if settings.password:
        login = Login(settings.password, STATIC / "login.html", sessions.default_file())
        app.middlewares.append(login.require)
        app.add_routes(login.invitation.routes())
    api = Api(relay)
    app.add_routes(api.routes())
    app.router.add_get("/", _index(can_sign_out=bool(settings.password)))
    app.router.add_get("/login", _go_to_index)
    app.router.add_static("/static", STATIC, name="static")
    app.on_response_prepare.append(guard.add_headers)
    app.on_shutdown.append(api.close)
    return app


def _index(can_sign_out: bool) -> Handler:
    template = Template((STATIC / "index.html").read_text(encoding="utf-8"))
    page = template.substitute(sign_out="" if can_sign_out else "hidden")

    async def serve(_request: web.Request) -> web.Response:
        return web.Response(text=page, content_type="text/html")

    return serve


async def _go_to_index(_request: web.Request) -> web.Response:
    """Whoever gets this far is signed in, or needs no password."""
    return back_to_index()


async def _listen(runner: web.AppRunner, settings: Settings) -> None:
    try:
        await web.TCPSite(runner, settings.host, settings.port).start()
    except (OSError, UnicodeError) as error:
        number = getattr(error, "errno", None) or 0
        why = os.strerror(number) if number > 0 else "not an address of this computer"
        raise (ListenError if isinstance(error, OSError) else DashboardError)(
            f"cannot listen on {settings.host} port {settings.port} ({why}): choose another with --host or --port"
        ) from None


def _address(host: str, port: int) -> str:
    if host in EVERY_ADDRESS:
        host = f"{socket.gethostname().partition('.')[0]}.local"
    return f"http://[{host}]:{port}/" if ":" in host else f"http://{host}:{port}/"
