"""Slack, ntfy, Telegram, mail and the rest, through Apprise."""

import asyncio
import logging
import re
from concurrent.futures import ThreadPoolExecutor
from datetime import UTC
from urllib.parse import quote

from apprise import Apprise, AppriseAsset, NotifyFormat, NotifyType

from detectors.alerts import Alert
from detectors.errors import InputError
from detectors.plain_text import one_line
from stream.sinks.sink import Undelivered
from stream.sinks.wording import facts, standing, web_link

POSTS_QUOTED = 2
LONGEST_LINE = 280

# Each service has markup of its own and no escape suits them all, so look-alikes stand in.
_LOOK_ALIKES = str.maketrans("@#<>&*_~`[]|\\", "＠＃‹›＆∗＿∼ˋ［］¦⧵")
_LINK = re.compile(r"(?:[a-z]{0,10}://|\bwww\.)\S*", re.IGNORECASE)

# Both libraries log addresses, and here an address is a password.
for _library in ("apprise", "urllib3"):
    logging.getLogger(_library).setLevel(logging.CRITICAL)


class ChatSink:
    def __init__(self, name: str, url: str) -> None:
        # With no image addresses, reading a message fetches nothing from a third party.
        asset = AppriseAsset(
            app_id="Tocsin", app_desc="Tocsin", image_url_mask="", image_url_logo=""
        )
        self._apprise = Apprise(asset=asset)
        if not self._apprise.add(url):
            raise InputError(f"Subscription {name}: Apprise cannot use its `notify` address.")
        # Apprise blocks. With a thread of its own, a dead service uses up nobody else's.
        self._thread = ThreadPoolExecutor(1, f"notify-{name}")

    def wants(self, alert: Alert) -> bool:
        """One more post that says the same is not worth a person's attention."""
        return alert.changes != ["evidence"]

    async def send(self, alert: Alert) -> None:
        if not await asyncio.get_running_loop().run_in_executor(self._thread, self._notify, alert):
            raise Undelivered("the service did not take the message")

    def _notify(self, alert: Alert) -> bool:
        title, body = compose(alert)
        grave = alert.kind == "source" or alert.severity in ("extreme", "severe")
        tone = NotifyType.WARNING if grave else NotifyType.INFO
        return bool(self._apprise.notify(body, title, tone, body_format=NotifyFormat.TEXT))

    async def close(self) -> None:
        self._thread.shutdown(wait=False, cancel_futures=True)


def compose(alert: Alert) -> tuple[str, str]:
    """The title and body of a message."""
    title = ("EXERCISE: " if alert.exercise else "") + inert(alert.headline)
    lines = [
        f"{standing(alert).capitalize()}, {alert.time.astimezone(UTC):%Y-%m-%d %H:%M} UTC",
        inert(" · ".join(facts(alert))),
        inert(alert.reason),
    ]
    for post in alert.evidence[:POSTS_QUOTED]:
        link = web_link(post.url)
        lines.append(f"“{inert(post.text)}”" if post.text else "")
        lines.append(quote(link, safe=":/?=%+") if link else "")
    return title, "\n".join(filter(None, lines))


def inert(text: str) -> str:
    """Other people's words, unable to ping anyone, format the message or plant a link."""
    cut = text if len(text) <= LONGEST_LINE else f"{text[:LONGEST_LINE]}…"
    return _LINK.sub("(link)", one_line(cut)).translate(_LOOK_ALIKES)
