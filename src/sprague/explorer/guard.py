"""Lets only the page that the command opened reach the server.

Any site may make a browser call 127.0.0.1, or point its own name there. It cannot know the token,
and cannot forge the Host and Origin headers.
"""

import secrets

from starlette.datastructures import MutableHeaders
from starlette.requests import HTTPConnection
from starlette.responses import PlainTextResponse
from starlette.types import ASGIApp, Message, Receive, Scope, Send

_HEADERS = {
    "Content-Security-Policy": "default-src 'self'; img-src 'self' data:; base-uri 'none'; "
    "form-action 'none'; frame-ancestors 'none'",
    "X-Content-Type-Options": "nosniff",
    "Referrer-Policy": "same-origin",
    "Cache-Control": "no-store",
}


class Guard:
    def __init__(self, app: ASGIApp, port: int, token: str) -> None:
        self._app, self._token = app, token
        self._hosts = {f"127.0.0.1:{port}", f"localhost:{port}"}

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        async def send_with_headers(message: Message) -> None:
            if message["type"] == "http.response.start":
                MutableHeaders(scope=message).update(_HEADERS)
            await send(message)

        refusal = self._refusal(HTTPConnection(scope))
        app = PlainTextResponse(refusal, status_code=403) if refusal else self._app
        await app(scope, receive, send_with_headers)

    def _refusal(self, request: HTTPConnection) -> str | None:
        host = request.headers.get("host")
        if host not in self._hosts:
            return "This server answers only at 127.0.0.1."
        if request.headers.get("origin", f"http://{host}") != f"http://{host}":
            return "This server answers only its own page."
        # The page's modules import each other by relative paths, so their folder is the token.
        offered = request.query_params.get("token") or request.scope["path"].split("/")[1]
        if not secrets.compare_digest(offered.encode(errors="replace"), self._token.encode()):
            return "Open the whole address that `sprague explore` printed, with its token."
        return None
