"""Who may ask: the checks that every request passes, and the headers on every answer."""

from urllib.parse import urlsplit

from aiohttp import web
from aiohttp.typedefs import Handler

from detectors.errors import InputError
from stream.web import sign_in
from stream.web.address import is_loopback
from stream.web.context import SERVICES
from stream.web.replies import refusal

LARGEST_REQUEST = 32 * 1024 * 1024
OPEN_PATHS = ("/healthz", "/readyz", sign_in.PATH)

POLICY = (
    "default-src 'none'; script-src 'self'; style-src 'self'; img-src 'self'; font-src 'self'; "
    "connect-src 'self'; form-action 'self'; base-uri 'none'; frame-ancestors 'none'; "
    "require-trusted-types-for 'script'"
)
HEADERS = {
    "Content-Security-Policy": POLICY,
    "Cross-Origin-Opener-Policy": "same-origin",
    "Cross-Origin-Resource-Policy": "same-origin",
    "Referrer-Policy": "same-origin",
    "X-Content-Type-Options": "nosniff",
    "Cache-Control": "no-store",
}


@web.middleware
async def guard(request: web.Request, handler: Handler) -> web.StreamResponse:
    token = request.app[SERVICES].settings.token
    # A site that points its own name at 127.0.0.1 (DNS rebinding) still sends that name here.
    # With a token any name will do, since that site has neither the token nor the cookie.
    if not token and not is_loopback(_host_name(request)):
        return refusal(403, "Without a token, Tocsin answers only to localhost or 127.0.0.1.")
    if _from_another_site(request) and not _opens_the_dashboard(request):
        return refusal(403, "Other sites may not use this server.")
    if token and request.path not in OPEN_PATHS and not sign_in.admits(request, token):
        return sign_in.challenge(request)
    too_large = f"A request may hold {LARGEST_REQUEST >> 20} MB at most. Send it in parts."
    if (request.content_length or 0) > LARGEST_REQUEST:
        return refusal(413, too_large)
    try:
        return await handler(request)
    except web.HTTPRequestEntityTooLarge:
        return refusal(413, too_large)
    except InputError as error:
        return refusal(400, str(error))


async def add_headers(request: web.Request, response: web.StreamResponse) -> None:
    for name, value in HEADERS.items():
        response.headers.setdefault(name, value)


def _host_name(request: web.Request) -> str:
    try:
        return urlsplit(f"//{request.host}").hostname or ""
    except ValueError:
        return ""


def _from_another_site(request: web.Request) -> bool:
    """Browsers set these headers and pages cannot. Other programs send neither."""
    if site := request.headers.get("Sec-Fetch-Site"):
        return site not in ("same-origin", "none")
    origin = request.headers.get("Origin")
    return origin is not None and origin.partition("://")[2] != request.host


def _opens_the_dashboard(request: web.Request) -> bool:
    """Following a link to the page is harmless: the linking site sees nothing of it."""
    destination = request.headers.get("Sec-Fetch-Dest")
    return (request.method, request.path, destination) == ("GET", "/", "document")
