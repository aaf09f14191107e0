"""Print each alert once: python consumer.py 127.0.0.1:9092 tocsin.alerts"""

import asyncio
import json
import sys

from aiokafka import AIOKafkaConsumer


async def main(broker: str, topic: str) -> None:
    seen = set()
    async with AIOKafkaConsumer(topic, bootstrap_servers=broker, auto_offset_reset="earliest") as c:
        async for record in c:
            alert, headers = json.loads(record.value), dict(record.headers)
            if (identity := (headers["ce_source"], headers["ce_id"])) not in seen:
                seen.add(identity)
                print("EXERCISE" if alert["exercise"] else "LIVE", alert["headline"], flush=True)


asyncio.run(main(*sys.argv[1:]))
