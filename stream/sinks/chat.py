"""Slack, ntfy, Telegram, mail and the rest, through Apprise."""

import asyncio
import logging
import re
from concurrent.futures import ThreadPoolExecutor
from datetime import UTC
from textwrap import shorten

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
_LINK = re.compile(r"(?:\b[a-z]{2,10}://|\bwww\.)\S*", re.IGNORECASE)
_PLAIN_ADDRESS = re.compile(r"[A-Za-z0-9:/._?=%+-]{1,300}")

# Both libraries log addresses, and here an address is a password.
for _library in ("apprise", "urllib3"):
    logging.getLogger(_library).propagate = False


class ChatSink:
    def __init__(self, name: str, url: str) -> None:
        self._apprise = Apprise(asset=AppriseAsset(app_id="Tocsin", app_desc="Tocsin"))
        if not self._apprise.add(url):
            raise InputError(f"Subscription {name}: Apprise cannot use its `notify` address.")
        # Apprise blocks. With a thread of its own, a dead service uses up nobody else's.
        self._thread = ThreadPoolExecutor(1, f"notify-{name}")

    def wants(self, alert: Alert) -> bool:
        """One more post that says the same is not worth a person's attention."""
        return alert.status != "updated" or alert.changes != ["evidence"]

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
        lines.append(link if link and _PLAIN_ADDRESS.fullmatch(link) else "")
    return title, "\n".join(filter(None, lines))


def inert(text: str) -> str:
    """Other people's words, unable to ping anyone, format the message or plant a link."""
    return shorten(_LINK.sub("(link)", one_line(text)), LONGEST_LINE).translate(_LOOK_ALIKES)
