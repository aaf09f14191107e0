"""Find the places in posts."""

from collections.abc import Callable, Iterable, Iterator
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
Output = Callable[[Located], None]


@app.command()
def locate(file: PostFile, encoding: Encoding = None, config: Config = None) -> None:
    """Find the places that each post names, and the one where it happened."""
    from stream.settings import load_settings
    from tocsin.inputs import posts_in

    settings = load_settings(config).geocoder
    batches = posts_in(file, encoding)
    if not on_terminal():
        _locate_all(batches, settings, _write)
        return
    posts = (post for batch in batches for post in batch)
    _locate_all([list(islice(posts, ROWS_ON_A_TERMINAL))], settings, _show)
    if next(posts, None):
        tell(f"The first {ROWS_ON_A_TERMINAL} posts. Pipe it for all, as JSON Lines.")


def _locate_all(batches: Iterable[list["Post"]], settings: "GeocoderSettings", out: Output) -> None:
    from detectors.places import Locator

    locator = Locator.load()
    located = (_located(posts, locator) for posts in batches)
    if settings.service:
        import asyncio

        asyncio.run(_with_fallback(located, locator, settings, out))
    for batch in located:
        out(batch)


def _located(posts: list["Post"], locator: "Locator") -> Located:
    return list(zip(posts, locator.locate_all([post.text for post in posts]), strict=True))


async def _with_fallback(
    located: Iterator[Located], locator: "Locator", settings: "GeocoderSettings", out: Output
) -> None:
    """Stops at the service's first failure, and leaves the remaining batches unread."""
    from stream.geocoder import Geocoder
    from stream.geocoding_service import ServiceFailed
    from stream.store import Store

    with closing(Store(":memory:")) as store:
        async with Geocoder(locator, settings, store) as geocoder:
            pause = settings.seconds_between_requests
            tell(f"Names that the index lacks go to {settings.service}, one every {pause:g} s.")
            for batch in located:
                try:
                    await geocoder.place_patiently([location for _, location in batch])
                except ServiceFailed as failure:
                    tell(f"The online geocoder failed ({failure}). The rest is placed offline.")
                    return
                finally:
                    out(batch)


def _write(batch: Located) -> None:
    write_json_lines([_line(*pair) for pair in batch])


def _show(batch: Located) -> None:
    show_rows(("id", "where it happened", "names", "text"), [_row(*pair) for pair in batch])


def _line(post: "Post", location: "Location") -> dict[str, object]:
    places = [_mention(mention) for mention in location.mentions]
    return {"id": post.id, "places": places, "place": location.place}


def _mention(mention: "Mention") -> dict[str, object]:
    from msgspec.structs import asdict

    return asdict(mention.place) | {
        "start": mention.start,
        "end": mention.end,
        "scene": mention.scene,
    }


def _row(post: "Post", location: "Location") -> tuple[str, str, str, str]:
    place = location.place
    where = f"{place.name} {place.country} ({place.precision})" if place else ""
    names = ", ".join(post.text[mention.start : mention.end] for mention in location.mentions)
    return post.id, where, names, post.text[:200]
