import asyncio
import email
import email.policy
import logging

import pytest
from apprise.plugins.slack import NotifySlack
from apprise.plugins.telegram import NotifyTelegram
from hypothesis import given
from hypothesis import strategies as st

from detectors.errors import InputError
from stream.sinks.chat import compose, inert
from stream.sinks.outbox import saved_progress
from tests.stream.sinks.invented import delivering, incident, post, until, update

LOUD = "<!channel> @everyone <b>now</b> *run* [here](https://invented.example/x)"


@pytest.fixture(params=["slack", "ntfy", "telegram"])
def address(request, receiver, monkeypatch):
    """Slack's and Telegram's hosts are fixed in Apprise, so they are pointed at the receiver."""
    monkeypatch.setattr(NotifySlack, "webhook_url", receiver.url)
    monkeypatch.setattr(NotifyTelegram, "notify_url", f"{receiver.url}/bot")
    return {
        "slack": "slack://T1HIDDEN/B2HIDDEN/C3HIDDEN",
        "ntfy": receiver.url.replace("http", "ntfy") + "/HIDDEN?mode=private",
        "telegram": "tgram://123456789:HIDDEN_abcdefg/12345",
    }[request.param]


async def test_a_message_arrives_inert_after_a_dropped_connection(store, receiver, address, caplog):
    caplog.set_level(logging.DEBUG)
    receiver.faults = ["drop"]
    async with delivering(store, {"notify": address}):
        store.add_alerts([incident(1, evidence=[post(text=LOUD)])])
        await until(lambda: saved_progress(store, "desk").cursor == 1)
    [(_, body)] = receiver.accepted
    assert len(receiver.attempts) == 2
    assert b"Explosion" in body and b"everyone" in body
    for live in (b"<!channel>", b"@everyone", b"<b>now", b"*run*", b"invented.example"):
        assert live not in body
    own = [
        record for record in caplog.records if record.name != "aiohttp.access"
    ]  # The receiver's.
    assert not any("HIDDEN" in record.getMessage() for record in own)


async def test_mail_arrives_after_a_dropped_connection(store):
    connections, letters = [], []

    async def smtp(reader, writer):
        connections.append(writer)
        writer.write(b"220 ready\r\n")
        while len(connections) > 1 and (command := (await reader.readline()).upper()):
            if command.startswith(b"DATA"):
                writer.write(b"354 go on\r\n")
                letters.append(await reader.readuntil(b"\r\n.\r\n"))
            writer.write(b"221 bye\r\n" if command.startswith(b"QUIT") else b"250 ok\r\n")
        writer.close()

    async with await asyncio.start_server(smtp, "127.0.0.1", 0) as server:
        port = server.sockets[0].getsockname()[1]
        address = f"mailto://127.0.0.1:{port}?smtp=127.0.0.1&from=t@a.example&to=desk@a.example"
        async with delivering(store, {"notify": address, "exercise": "include"}):
            store.add_alerts([incident(1, exercise=True, headline="Blast\r\nBcc: x")])
            await until(lambda: saved_progress(store, "desk").cursor == 1)
    [letter] = [email.message_from_bytes(raw, policy=email.policy.default) for raw in letters]
    assert (letter["Subject"], letter["Bcc"]) == ("EXERCISE: Blast Bcc: x", None)
    assert len(connections) == 2


async def test_more_evidence_alone_sends_no_message(store, receiver):
    async with delivering(store, {"notify": receiver.url.replace("http", "json")}):
        store.add_alerts(
            [
                update(2, changes=["evidence"]),
                update(3, changes=["evidence"], status="closed", withdrawn=["p9"]),
                update(4, changes=["toll", "evidence"], killed=7),
            ]
        )
        await until(lambda: saved_progress(store, "desk").cursor == 3)
    [(_, body)] = receiver.accepted
    assert b"7 killed" in body


async def test_a_bad_address_is_refused_without_being_shown(store):
    with pytest.raises(InputError, match="Subscription desk") as refusal:
        async with delivering(store, {"notify": "nonsense://HIDDEN"}):
            pass
    assert "HIDDEN" not in str(refusal.value)


def test_a_post_is_linked_only_by_a_plain_web_address():
    def body(url):
        return compose(incident(evidence=[post(text=None, url=url)]))[1]

    assert body("https://a.example/@someone/1").endswith("\nhttps://a.example/%40someone/1")
    assert "<" not in body("https://a.example/|x> <!channel>")
    assert "script" not in body("javascript:alert(1)")


@given(st.text() | st.text("@<>&*_~`[]|#\\\n:/ahtps "))
def test_no_markup_survives(text):
    assert not set(inert(text)) & set("@<>&*_~`[]|#\\\n")
    assert "://" not in inert(text)
