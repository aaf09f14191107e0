"""The yardstick: a Faust agent that does nothing. Arguments: broker, topic, records."""

import os
import sys
import time
from typing import Any

import faust
import uvloop


def main(broker: str, topic: str, total: int) -> None:
    app = faust.App(
        f"{topic}.empty",
        broker=f"kafka://{broker}",
        value_serializer="raw",
        web_enabled=False,
        worker_redirect_stdouts=False,
    )

    @app.agent(app.topic(topic))
    async def nothing(records: Any) -> None:
        seen, began = 0, 0.0
        async for _ in records:
            began, seen = began or time.perf_counter(), seen + 1
            if seen == total:
                print(total / (time.perf_counter() - began), flush=True)
                os._exit(0)

    async def run() -> None:
        await app.start()
        await app.wait_until_stopped()

    uvloop.run(run())  # Faust is at its fastest on uvloop.


if __name__ == "__main__":
    main(sys.argv[1], sys.argv[2], int(sys.argv[3]))
