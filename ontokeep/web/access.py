"""Who may reach the server: the address, the Host and Origin of a request, and the token."""

import hmac
import ipaddress
import re
from collections.abc import Awaitable, Callable, Sequence
from urllib.parse import unquote

from fastapi import Request, Response

from ontokeep.model.errors import InputError
from ontokeep.web.errors import failure

_SHORTEST_TOKEN, _LONGEST_ACTOR = 16, 100
_LARGEST_BODY = 16 << 20
_HOST = re.compile(r"(?:\[(?P<bracketed>[0-9a-f:.]+)\]|(?P<name>[a-z0-9._-]+))(?::[0-9]+)?")
_HEADERS = {
    "Content-Security-Policy": (
        "default-src 'none'; script-src 'self'; style-src 'self'; img-src 'self'; connect-src 'self'; base-uri 'none'; "
        "form-action 'none'; frame-ancestors 'none'; require-trusted-types-for 'script'"
    ),
    "X-Content-Type-Options": "nosniff",
    "Cross-Origin-Resource-Policy": "same-origin",
    "Referrer-Policy": "same-origin",
    "Cache-Control": "no-store",
}


def check_exposure(hosts: Sequence[str], token: str) -> None:
    """No name is looked up, so only `localhost` and loopback addresses count as this computer."""
    remedy = f"Set ONTOKEEP_TOKEN to a secret of {_SHORTEST_TOKEN} or more ASCII letters, digits or signs."
    if token and not re.fullmatch(rf"[!-~]{{{_SHORTEST_TOKEN},}}", token):
        raise InputError("the token is too short, or cannot go in a header", remedy=remedy)
    for host in hosts:
        if not (token or _is_loopback(host)):
            raise InputError(f"'{host}' is not loopback, so anyone who reaches it could decide", remedy=remedy)


def _address(host: str) -> ipaddress.IPv4Address | ipaddress.IPv6Address | None:
    try:
        return ipaddress.ip_address(host)
    except ValueError:
        return None


def _is_loopback(host: str) -> bool:
    return host.lower() == "localhost" or bool((address := _address(host)) and address.is_loopback)


class Access:
    """Middleware. It sets `request.state.actor` on the requests that it lets through."""

    def __init__(self, token: str, host_names: Sequence[str], default_actor: str) -> None:
        self._token = token
        self._names = {name.lower() for name in host_names}
        self._default_actor = default_actor

    async def __call__(self, request: Request, proceed: Callable[[Request], Awaitable[Response]]) -> Response:
        named = "".join(filter(str.isprintable, unquote(request.headers.get("x-ontokeep-actor", ""))))
        request.state.actor = named.strip()[:_LONGEST_ACTOR] or self._default_actor
        response = self._refusal(request) or await proceed(request)
        response.headers.update(_HEADERS)
        return response

    def _refusal(self, request: Request) -> Response | None:
        host, origin = request.headers.get("host", "").lower(), request.headers.get("origin")
        if not self._is_ours(host):
            return failure(403, "this server does not go by that Host", "Start it with --allow-host NAME.")
        if origin is not None and origin.lower() not in (f"http://{host}", f"https://{host}"):
            return failure(403, "a page of another Origin may not use this server")
        path = request.scope["path"]
        if self._token and path != "/" and not path.startswith("/static/"):  # the page itself holds no data
            scheme, _, given = request.headers.get("authorization", "").partition(" ")
            if scheme.lower() != "bearer" or not hmac.compare_digest(given.encode(), self._token.encode()):
                refusal = failure(401, "the token is missing or wrong", "Send `Authorization: Bearer TOKEN`.")
                refusal.headers["WWW-Authenticate"] = "Bearer"
                return refusal
        if "transfer-encoding" in request.headers:
            return failure(411, "a request's body needs a Content-Length")
        if int(request.headers.get("content-length", 0)) > _LARGEST_BODY:
            return failure(413, f"the request is larger than {_LARGEST_BODY >> 20} MiB")
        return None

    def _is_ours(self, host: str) -> bool:
        """Another site can point its own name at this computer, but cannot make a browser send a bare address."""
        if not (found := _HOST.fullmatch(host)):
            return False
        name = found["bracketed"] or found["name"]
        return _is_loopback(name) or name in self._names or bool(self._token and _address(name))
