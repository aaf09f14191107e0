"""Read an answer whose size another party decides."""

import aiohttp

from stream.readers.limits import MB
from stream.sources.source import SourceError

MAX_BODY_BYTES = 10 * MB


async def body_of(response: aiohttp.ClientResponse) -> bytes:
    body = bytearray()
    async for piece in response.content.iter_any():
        body += piece
        if len(body) > MAX_BODY_BYTES:
            raise SourceError(f"its answer is larger than {MAX_BODY_BYTES // MB} MB")
    return bytes(body)
