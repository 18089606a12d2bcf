"""Serves the page, and hands its questions to the workers."""

import contextlib
import json
import mimetypes
import secrets
import socket
from collections.abc import Callable
from pathlib import Path
from types import FrameType

import uvicorn
from starlette.applications import Starlette
from starlette.concurrency import run_in_threadpool
from starlette.requests import Request
from starlette.responses import HTMLResponse, PlainTextResponse, Response
from starlette.routing import Mount, Route
from starlette.staticfiles import StaticFiles

from sprague.core.errors import InputError
from sprague.explorer.guard import Guard
from sprague.explorer.subject import Subject, Watcher, catalogue_json, source_json
from sprague.explorer.workers import LANES, LEAVE, Workers

_PAGE = Path(__file__).parent / "page"
_LONGEST_REQUEST = 4 * 10**6


def _json(record: object) -> Response:
    """In ASCII, as a file's name or a rule's error may hold a lone surrogate."""
    return Response(json.dumps(record), media_type="application/json")


def _application(subject: Subject, workers: Workers, token: str) -> Starlette:
    watcher = Watcher(subject.path)

    async def page(request: Request) -> Response:
        return HTMLResponse((_PAGE / "index.html").read_text("utf-8").replace("TOKEN", token))

    async def version(request: Request) -> Response:
        if watcher.has_changed():
            workers.renew()
        stall = workers.stall_of(request.query_params.get("tab", ""))
        fault = stall and {"error": stall.text, "line": stall.line}
        return _json({"version": watcher.version, "stall": fault})

    async def opening(request: Request) -> Response:
        await version(request)
        record = {"version": watcher.version, "hasGame": subject.spec is not None}
        return _json(record | {"source": source_json(subject), "catalogue": catalogue_json()})

    async def ask(request: Request) -> Response:
        question, length = (
            request.path_params["question"],
            request.headers.get("content-length", ""),
        )
        if question not in (*LANES, LEAVE):
            return PlainTextResponse("There is no such question.", status_code=404)
        if not length.isdigit() or int(length) > _LONGEST_REQUEST:
            return PlainTextResponse("The request is too long.", status_code=413)
        details = None
        with contextlib.suppress(ValueError, RecursionError):
            details = await request.json()
        if not isinstance(details, dict):
            return PlainTextResponse("A request is one JSON object.", status_code=400)
        reply = await run_in_threadpool(workers.ask, question, details)
        if isinstance(reply, bytes):
            return Response(reply, media_type="application/octet-stream")
        return _json(reply)

    # The Windows registry may call JavaScript plain text, which a browser will not import.
    mimetypes.add_type("text/javascript", ".js")
    return Starlette(
        routes=[
            Route("/", page),
            Route("/api/version", version),
            Route("/api/opening", opening),
            Route("/api/{question}", ask, methods=["POST"]),
            Mount(f"/{token}", StaticFiles(directory=_PAGE)),
        ]
    )


class _Server(uvicorn.Server):
    def __init__(self, config: uvicorn.Config, workers: Workers) -> None:
        super().__init__(config)
        self._workers = workers

    def handle_exit(self, sig: int, frame: FrameType | None) -> None:
        """Uvicorn waits for the open requests, which end as soon as their workers do."""
        self._workers.close()
        super().handle_exit(sig, frame)


def serve(subject: Subject, port: int, announce: Callable[[str], None]) -> None:
    """Runs until it is interrupted. `announce` gets the page's address. Port 0 is any free one."""
    try:
        listener = socket.create_server(("127.0.0.1", port))
    except OSError as error:
        raise InputError(f"cannot listen on port {port}: {error.strerror}") from None
    with listener, contextlib.closing(Workers(subject)) as workers:
        port, token = listener.getsockname()[1], secrets.token_hex(16)
        guarded = Guard(_application(subject, workers, token), port, token)
        config = uvicorn.Config(
            guarded,
            log_level="error",
            lifespan="off",
            ws="none",
            proxy_headers=False,
            timeout_graceful_shutdown=2,
        )
        announce(f"http://127.0.0.1:{port}/?token={token}")
        _Server(config, workers).run([listener])
