"""A small HTTP server that records requests, and lets a test delay, replace or lose any reply."""

import json
import socket
import sys
import threading
import time
from dataclasses import dataclass, field
from functools import cached_property
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from urllib.parse import parse_qsl, unquote, urlsplit


@dataclass
class Request:
    method: str
    path: str
    query: dict
    headers: dict
    body: bytes
    reply: "Reply | None" = None
    points: int = 0

    @cached_property
    def json(self):
        return json.loads(self.body) if self.body else {}


@dataclass
class Reply:
    status: int = 200
    body: object = None  # a string is sent as it is, anything else as JSON
    headers: dict = field(default_factory=dict)


LOST_REQUEST = "the connection drops before the server acts"
LOST_REPLY = "the server acts, and then the connection drops"


class StandIn:
    """`intercept(request)` may return a Reply, LOST_REQUEST, LOST_REPLY, or None to go on as usual."""

    def __init__(self, port=0):
        self.requests = []
        self.intercept = lambda request: None
        self.delay = 0.0
        self._lock = threading.RLock()
        self._server = _Server(("127.0.0.1", port), _Handler)
        self._server.stand_in = self
        self.url = f"http://127.0.0.1:{self._server.server_port}"
        threading.Thread(target=self._server.serve_forever, args=(0.01,), daemon=True).start()

    def answer(self, request):
        raise NotImplementedError

    def serve(self, request):
        due = time.monotonic() + self.delay
        self.requests.append(request)
        fault = self.intercept(request)
        if fault in (None, LOST_REPLY):
            with self._lock:
                request.reply = self.answer(request)
        time.sleep(max(0, due - time.monotonic()))
        return None if fault in (LOST_REQUEST, LOST_REPLY) else fault or request.reply

    def close(self):
        self._server.shutdown()
        self._server.server_close()


class _Server(ThreadingHTTPServer):
    request_queue_size = 64

    def handle_error(self, request, client_address):
        if not isinstance(sys.exception(), ConnectionError):  # a client that was killed
            super().handle_error(request, client_address)


class _Handler(BaseHTTPRequestHandler):
    protocol_version = "HTTP/1.1"
    disable_nagle_algorithm = True

    def _handle(self):
        url = urlsplit(self.path)
        body = self.rfile.read(int(self.headers.get("content-length", 0)))
        headers = {name.lower(): value for name, value in self.headers.items()}
        request = Request(self.command, unquote(url.path), dict(parse_qsl(url.query)), headers, body)
        reply = self.server.stand_in.serve(request)
        if reply is None:
            self.close_connection = True
            self.connection.shutdown(socket.SHUT_RDWR)
            return
        plain = isinstance(reply.body, str)
        data = (reply.body if plain else json.dumps(reply.body)).encode()
        self.send_response_only(reply.status)
        kind = "text/html" if plain else "application/json"
        for name, value in ({"content-type": kind, "content-length": len(data)} | reply.headers).items():
            self.send_header(name, str(value))
        self.end_headers()
        self.wfile.write(data)

    do_GET = do_POST = do_PATCH = do_PUT = do_DELETE = _handle

    def log_message(self, *arguments):
        pass
