import json
import threading
import time
from contextlib import suppress
from dataclasses import dataclass, field
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from typing import Any


@dataclass
class Request:
    method: str
    path: str
    headers: Any
    content: bytes
    when: float = field(default_factory=time.monotonic)
    status: int | None = None

    @property
    def json(self):
        return json.loads(self.content)


@dataclass
class Response:
    """A `body` that isn't bytes is sent as JSON."""

    status: int = 200
    body: Any = b""
    headers: dict = field(default_factory=dict)


class Fake:
    """Subclass `answer`, or pass one. `before(request, number)` may answer first, to plant a failure."""

    prefix = ""

    def __init__(self, answer=None, before=None):
        self.answer = answer or self.answer
        self.before = before or (lambda request, number: None)
        self.requests = []
        self.most_at_once = self._at_once = 0
        self._lock = threading.Lock()

    @property
    def answered(self):
        return [request for request in self.requests if request.status == 200]

    def __enter__(self):
        fake = self

        class Handler(BaseHTTPRequestHandler):
            protocol_version = "HTTP/1.1"
            disable_nagle_algorithm = True

            def handle(self):
                with suppress(ConnectionError):
                    super().handle()

            def do_POST(self):
                content = self.rfile.read(int(self.headers.get("content-length", 0)))
                response = fake._respond(Request(self.command, self.path, self.headers, content))
                body = (
                    response.body if isinstance(response.body, bytes) else json.dumps(response.body).encode()
                )
                self.send_response(response.status)
                for name, value in {"Content-Length": len(body), **response.headers}.items():
                    self.send_header(name, str(value))
                self.end_headers()
                self.wfile.write(body)

            do_GET = do_PUT = do_HEAD = do_POST

            def log_message(self, *_):
                pass

        self._server = ThreadingHTTPServer(("127.0.0.1", 0), Handler)
        self.url = f"http://127.0.0.1:{self._server.server_port}{self.prefix}"
        threading.Thread(target=self._server.serve_forever, args=[0.01], daemon=True).start()
        return self

    def __exit__(self, *_):
        self._server.shutdown()
        self._server.server_close()

    def _respond(self, request):
        with self._lock:
            number = len(self.requests)
            self.requests.append(request)
            self._at_once += 1
            self.most_at_once = max(self.most_at_once, self._at_once)
        try:
            response = self.before(request, number) or self.answer(request)
            request.status = response.status
            return response
        finally:
            with self._lock:
                self._at_once -= 1
