"""Starts the app: for this machine alone, or for a workshop."""

import os
import socket
import sys
import threading
import webbrowser
from collections.abc import Callable
from contextlib import suppress
from ipaddress import ip_address

import psutil
import scipy.optimize  # noqa: F401 (no edit should wait for it, and its BLAS must be there to be limited)
import uvicorn
from threadpoolctl import threadpool_limits

from plomada.api.user_session import Workspace
from plomada.api.workshop import Workshop
from plomada.core import limits
from plomada.core.errors import PlomadaError
from plomada.core.machine import cores, is_loopback
from plomada.core.progress import watched_by
from plomada.web.app import create_app
from plomada.web.disconnects import CancelOnDisconnect

_USUAL_PORT = 8765
# The address holds the lists.
_LONGEST_REQUEST_HEAD = 2**20


def serve(
    folder: str | None,
    host: str,
    port: int | None,
    browse: bool,
    announce: Callable[[str, Workshop | None], None],
    hosting: bool,
    code: str | None,
    memory: float | None,
) -> None:
    """Serve until interrupted. `code` and `memory`, in gigabytes, are for `hosting` a workshop."""
    if not (is_loopback(host) or hosting):
        raise PlomadaError("host-not-loopback", host=host)
    limits.check_settings()
    workspace = Workspace(folder)
    with listen(host, port) as listener:
        workshop = Workshop(workspace, _bytes_for_models(memory), code) if hosting else None
        if workshop:
            _put_pages_first()
        server = server_for(workspace, workshop)
        address = _name_on_the_network() if host in ("0.0.0.0", "::", "") else host
        url = f"http://{f'[{address}]' if ':' in address else address}:{listener.getsockname()[1]}/"
        announce(url, workshop)
        if browse:
            first = f"{url}join?key={workshop.host_key}" if workshop else url
            # The socket already queues connections, and some browsers don't return until they are closed.
            threading.Thread(target=webbrowser.open, args=[first], daemon=True).start()
        # What people do in their pages is not for the terminal that started the server.
        with suppress(KeyboardInterrupt), watched_by(lambda step: None):
            server.run([listener])


def _bytes_for_models(gigabytes: float | None) -> int:
    if gigabytes is None:
        return int(psutil.virtual_memory().total) // 2
    if not 0 < gigabytes < 10**6:
        raise PlomadaError("option-invalid", option="memory", value=repr(gigabytes))
    return int(gigabytes * 10**9)


def _put_pages_first() -> None:
    # A page gives up the interpreter at each query, and waits this long to get it back from a busy job.
    sys.setswitchinterval(0.0001)
    # torch reads this when it is first imported. One core is left for pages.
    os.environ.setdefault("OMP_NUM_THREADS", str(max(1, cores() - 1)))
    # The room's requests already use every core, and idle BLAS threads spin.
    threadpool_limits(1, "blas")


def _name_on_the_network() -> str:
    """An address that others in the room can type."""
    up = {name for name, state in psutil.net_if_stats().items() if state.isup}
    addresses = [
        each.address
        for name, own in psutil.net_if_addrs().items()
        for each in own
        if name in up and each.family == socket.AF_INET and not ip_address(each.address).is_link_local
    ]
    return str(min(addresses, key=is_loopback, default="127.0.0.1"))


def server_for(workspace: Workspace, workshop: Workshop | None = None) -> uvicorn.Server:
    config = uvicorn.Config(
        CancelOnDisconnect(create_app(workspace, workshop)),
        log_level="warning",
        http="h11",
        proxy_headers=False,
        server_header=False,
        h11_max_incomplete_event_size=_LONGEST_REQUEST_HEAD,
        timeout_graceful_shutdown=3,
    )
    return uvicorn.Server(config)


def listen(host: str, port: int | None) -> socket.socket:
    family = socket.AF_INET6 if ":" in host else socket.AF_INET
    if port is None:
        with suppress(OSError):
            return socket.create_server((host, _USUAL_PORT), family=family)
    try:
        return socket.create_server((host, port or 0), family=family)
    except (OSError, OverflowError) as error:
        raise PlomadaError("port-unusable", host=host, port=str(port or 0)) from error
