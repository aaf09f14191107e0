"""A few hours of invented posts: four attacks, a hoax, and everyday talk."""

import random
import tomllib
from datetime import datetime, timedelta
from importlib.resources import files
from itertools import product

from detectors.records import Post, derive_id

MINUTES = 180
MARKER = "[invented]"

# A post's minute, its text, and the index of the line that it reposts.
Line = tuple[float, str, int | None]


def recording(now: datetime) -> list[Post]:
    """The posts of the three hours that end at `now`, oldest first."""
    script = tomllib.loads(files(__package__).joinpath("posts.toml").read_text("utf-8"))
    chance = random.Random(0)
    lines: list[Line] = [
        (minute, text, None) for story in script["stories"].values() for minute, text in story
    ]
    lines += _reposts(lines, chance)
    chatter = list(script["chatter"])
    for talk in script["small_talk"].values():
        chatter += [line.format(city) for line, city in product(talk["lines"], talk["cities"])]
    chance.shuffle(chatter)
    lines += [(MINUTES * n / (len(chatter) - 1), text, None) for n, text in enumerate(chatter)]
    start = now - timedelta(minutes=MINUTES)
    ids = [f"invented-{now:%Y%m%d%H%M%S}-{number}" for number in range(len(lines))]
    posts = [
        Post(
            id=post_id,
            text=f"{text} {MARKER}",
            created_at=start + timedelta(seconds=round(60 * minute)),
            author=derive_id("author", post_id),
            source="invented",
            repost_of=None if original is None else ids[original],
        )
        for post_id, (minute, text, original) in zip(ids, lines, strict=True)
    ]
    return sorted(posts, key=lambda post: post.created_at or now)


def _reposts(lines: list[Line], chance: random.Random) -> list[Line]:
    return [
        (min(MINUTES, minute + chance.uniform(0.2, 5)), f"RT @invented{index}: {text}", index)
        for index, (minute, text, _) in enumerate(lines)
        for _ in range(chance.choice((0, 0, 1, 1, 3)))
    ]
