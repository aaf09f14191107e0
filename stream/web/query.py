"""Read the query string that the alert routes share."""

from aiohttp import web

from detectors.errors import InputError
from stream.sinks.filter import parse_filter, parse_since
from stream.sinks.log import FilteredLog
from stream.web.context import SERVICES


def filtered_log(request: web.Request, *own_parameters: str, **fixed: str) -> FilteredLog:
    """Any parameter but `since` and the route's own is a filter, so a misspelt one is refused."""
    query = request.query
    conditions = {
        name: ",".join(query.getall(name))
        for name in set(query.keys()) - {"since", *own_parameters}
    }
    since = parse_since(query["since"]) if query.get("since") else None
    return FilteredLog(request.app[SERVICES].store, parse_filter(conditions | fixed), since)


def limit(request: web.Request, default: int, most: int) -> int:
    return whole_number(request.query.get("limit", str(default)), "limit", 1, most)


def whole_number(text: str, name: str, least: int = 0, most: int = 10**18) -> int:
    if not (text.isdecimal() and len(text) < 20 and least <= int(text) <= most):
        raise InputError(f"`{name}` must be a whole number from {least} to {most:,}.")
    return int(text)
