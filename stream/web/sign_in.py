"""The token: programs send it as a bearer header, and browsers trade it for a cookie."""

import base64
import hashlib
import hmac
import time
from pathlib import Path
from string import Template
from urllib.parse import parse_qsl

from aiohttp import web
from pydantic import SecretStr

from stream.web.context import SERVICES
from stream.web.replies import refusal

PATH = "/sign-in"
COOKIE = "tocsin_session"
SESSION_SECONDS = 30 * 24 * 3600
LARGEST_FORM = 4096

routes = web.RouteTableDef()


def admits(request: web.Request, token: SecretStr) -> bool:
    scheme, _, offered = request.headers.get("Authorization", "").partition(" ")
    if scheme.lower() == "bearer":
        return _same(offered.strip(), token.get_secret_value())
    session = request.cookies.get(COOKIE, "")
    expiry = session.partition(".")[0]
    return _same(session, _session(token, expiry)) and int(expiry) > time.time()


def challenge(request: web.Request) -> web.Response:
    if (request.method, request.path) == ("GET", "/"):
        response = _form("")
    else:
        response = refusal(401, "Send the daemon's token, as `Authorization: Bearer TOKEN`.")
    response.headers["WWW-Authenticate"] = 'Bearer realm="Tocsin"'
    return response


@routes.post(PATH)
async def sign_in(request: web.Request) -> web.Response:
    token = request.app[SERVICES].settings.token
    response = web.Response(status=303, headers={"Location": "./"})
    if not token:
        return response
    body = await request.clone(client_max_size=LARGEST_FORM).read()
    form = dict(parse_qsl(body.decode(errors="replace")))
    if not _same(form.get("token", "").strip(), token.get_secret_value()):
        return _form("That is not the token.")
    response.set_cookie(
        COOKIE,
        _session(token, str(int(time.time()) + SESSION_SECONDS)),
        max_age=SESSION_SECONDS,
        httponly=True,
        samesite="Lax",
        secure=request.headers.get("Origin", "").startswith("https:"),  # Behind a TLS proxy.
    )
    return response


def _session(token: SecretStr, expiry: str) -> str:
    """The cookie proves that the token was once given, without holding it."""
    signature = hmac.new(_bytes(token.get_secret_value()), _bytes(expiry), "sha256")
    return f"{expiry}.{signature.hexdigest()}"


def _same(offered: str, expected: str) -> bool:
    return hmac.compare_digest(_bytes(offered), _bytes(expected))


def _bytes(text: str) -> bytes:
    return text.encode(errors="replace")


def _form(complaint: str) -> web.Response:
    """The page carries its own style, since every other file needs the token."""
    page = Template(Path(__file__).with_name("sign_in.html").read_text("utf-8"))
    style = page.template.partition("<style>")[2].partition("</style>")[0]
    digest = base64.b64encode(hashlib.sha256(style.encode()).digest()).decode()
    policy = (
        f"default-src 'none'; style-src 'sha256-{digest}'; form-action 'self'; "
        "base-uri 'none'; frame-ancestors 'none'"
    )
    return web.Response(
        text=page.substitute(complaint=complaint),
        status=401,
        content_type="text/html",
        headers={"Content-Security-Policy": policy},
    )
