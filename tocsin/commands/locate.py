"""Find the places in posts."""

from collections.abc import Iterator
from contextlib import closing
from itertools import islice
from typing import TYPE_CHECKING

from tocsin.app import Config, Encoding, PostFile, app
from tocsin.output import ROWS_ON_A_TERMINAL, on_terminal, show_rows, tell, write_json_lines

if TYPE_CHECKING:
    from detectors.places import Locator
    from detectors.records import Location, Mention, Post
    from stream.settings import GeocoderSettings

Located = list[tuple["Post", "Location"]]


@app.command()
def locate(file: PostFile, encoding: Encoding = None, config: Config = None) -> None:
    """Find the places that each post names, and the one where it happened."""
    from stream.settings import load_settings
    from tocsin.inputs import posts_in

    settings = load_settings(config).geocoder
    batches = posts_in(file, encoding)
    if not on_terminal():
        for batch in _located(batches, settings):
            write_json_lines([_line(post, location) for post, location in batch])
        return
    posts = (post for batch in batches for post in batch)
    for batch in _located(iter([list(islice(posts, ROWS_ON_A_TERMINAL))]), settings):
        show_rows(("id", "where it happened", "names", "text"), [_row(*pair) for pair in batch])
    if next(posts, None):
        tell(f"The first {ROWS_ON_A_TERMINAL} posts. Pipe it for all, as JSON Lines.")


def _located(batches: Iterator[list["Post"]], settings: "GeocoderSettings") -> Iterator[Located]:
    from detectors.places import Locator

    locator = Locator.load()
    offline = ([(post, locator.locate(post.text)) for post in posts] for posts in batches)
    if settings.service:
        yield from _with_fallback(offline, locator, settings)
    yield from offline


def _with_fallback(
    batches: Iterator[Located], locator: "Locator", settings: "GeocoderSettings"
) -> Iterator[Located]:
    """Stops at the service's first failure, and leaves the remaining batches unread."""
    import asyncio

    from stream.geocoder import Geocoder
    from stream.geocoding_service import ServiceFailed
    from stream.store import Store

    with closing(Store(":memory:")) as store, asyncio.Runner() as loop:
        geocoder = loop.run(Geocoder(locator, settings, store).__aenter__())
        try:
            for batch in batches:
                loop.run(geocoder.place_patiently([location for _, location in batch]))
                yield batch
        except ServiceFailed as failure:
            tell(f"The online geocoder failed ({failure}). The rest is placed offline.")
            yield batch
        finally:
            loop.run(geocoder.__aexit__())


def _line(post: "Post", location: "Location") -> dict[str, object]:
    places = [_mention(mention) for mention in location.mentions]
    return {"id": post.id, "places": places, "place": location.place}


def _mention(mention: "Mention") -> dict[str, object]:
    place = mention.place
    fields = {name: getattr(place, name) for name in place.__struct_fields__}
    return fields | {"start": mention.start, "end": mention.end, "scene": mention.scene}


def _row(post: "Post", location: "Location") -> tuple[str, str, str, str]:
    place = location.place
    where = f"{place.name} {place.country} ({place.precision})" if place else ""
    names = ", ".join(post.text[mention.start : mention.end] for mention in location.mentions)
    return post.id, where, names, post.text[:200]
