import asyncio
import socket

import pytest

from stream.lifetime import run_service


def test_a_write_to_a_lost_connection_is_a_connection_error():
    """aiokafka's background tasks survive only that kind, and a broker's death brings one."""

    async def write_too_late():
        near, far = socket.socketpair()
        with far:
            _, writer = await asyncio.open_connection(sock=near)
            writer.transport.abort()
            await writer.wait_closed()
            writer.write(b"late")
            await writer.drain()

    with pytest.raises(ConnectionError):
        run_service(write_too_late())
