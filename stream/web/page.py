"""The dashboard's files."""

from pathlib import Path

from aiohttp import web

STATIC = Path(__file__).with_name("static")

# Named here because some systems' own tables are wrong, and a browser then refuses the script.
TYPES = {
    ".css": "text/css; charset=utf-8",
    ".html": "text/html; charset=utf-8",
    ".js": "text/javascript; charset=utf-8",
    ".json": "application/json",
    ".svg": "image/svg+xml",
    ".txt": "text/plain; charset=utf-8",
    ".woff2": "font/woff2",
}
FILES = {
    path.relative_to(STATIC).as_posix(): path for path in STATIC.rglob("*") if path.suffix in TYPES
}

routes = web.RouteTableDef()


@routes.get("/")
@routes.get("/static/{name:.+}")
async def static_file(request: web.Request) -> web.FileResponse:
    path = FILES.get(request.match_info.get("name", "index.html"))
    if path is None:
        raise web.HTTPNotFound
    # With no-cache a browser keeps the file but asks whether it changed, so upgrades show at once.
    headers = {"Content-Type": TYPES[path.suffix], "Cache-Control": "no-cache"}
    return web.FileResponse(path, headers=headers)
