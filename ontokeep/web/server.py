"""Puts the page and the routes together, and serves them."""

import contextlib
import socket
from collections.abc import Callable, Sequence
from importlib.metadata import version
from pathlib import Path

import uvicorn
from fastapi import FastAPI
from fastapi.responses import FileResponse
from fastapi.staticfiles import StaticFiles

from ontokeep.api import Ontokeep
from ontokeep.model.errors import InputError, UnavailableError
from ontokeep.web import changes, errors, queries, review, store
from ontokeep.web.access import Access, check_exposure

_STATIC = Path(__file__).with_name("static")
_ABOUT = """Where the server has a token, send `Authorization: Bearer TOKEN`. `X-Ontokeep-Actor`, percent-encoded,
names the person behind a request. Every error is `{"error": {"message", "cause", "remedy"}}`."""


def create_app(keep: Ontokeep, host_names: Sequence[str] = (), role: str | None = None) -> FastAPI:
    """Under a role it has only the query routes, so that nothing which reaches it can write."""
    # FastAPI's own pages of documentation load their scripts from other hosts.
    app = FastAPI(
        title="Ontokeep",
        version=version("ontokeep"),
        description=_ABOUT,
        docs_url=None,
        redoc_url=None,
        responses=errors.DESCRIBED,
    )
    app.middleware("http")(Access(_token(keep), host_names, keep.actor))
    errors.handle(app)
    app.include_router(queries.router(keep, role))
    if role is not None:
        return app
    for routes in (review, changes, store):
        app.include_router(routes.router(keep))
    app.mount("/static", StaticFiles(directory=_STATIC))

    @app.get("/", include_in_schema=False)
    def page() -> FileResponse:
        return FileResponse(_STATIC / "index.html")

    return app


def serve(
    keep: Ontokeep,
    host: str,
    port: int,
    host_names: Sequence[str],
    ready: Callable[[str], None],
    role: str | None = None,
) -> None:
    """Until interrupted. `ready` is given the address once it takes connections."""
    check_exposure([host, *host_names], _token(keep))
    keep.ontology()  # a missing store is an error now, and not one on every page
    keep.settings.query.of_role(role)
    app = create_app(keep, [host, *host_names], role)
    try:
        listener = socket.create_server((host, port), family=socket.AF_INET6 if ":" in host else socket.AF_INET)
    except socket.gaierror:
        raise InputError(f"'{host}' is no address of this computer") from None
    except OSError as error:
        cause = f"cannot listen on {host} port {port}: {str(error.strerror).partition(' (')[0]}"
        raise UnavailableError(cause, remedy="Choose another --port or --host.") from None
    with listener, contextlib.suppress(KeyboardInterrupt):
        ready(f"http://{f'[{host}]' if ':' in host else host}:{listener.getsockname()[1]}/")
        uvicorn.Server(uvicorn.Config(app, log_level="warning", server_header=False, ws="none")).run([listener])


def _token(keep: Ontokeep) -> str:
    return keep.settings.token.get_secret_value() if keep.settings.token else ""
