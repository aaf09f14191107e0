"""JSON Schemas of the topics, generated from the types. `make schemas` rewrites docs/schemas."""

import sys
from pathlib import Path

import msgspec

from stream.topics import PUBLIC, Topic


def schema_files() -> dict[str, bytes]:
    return {f"{topic.name}.v{_version(topic)}.json": _schema(topic) for topic in PUBLIC}


def _version(topic: Topic) -> int:
    fields = msgspec.structs.fields(topic.carries)
    return int(next(field.default for field in fields if field.name == "version"))


def _schema(topic: Topic) -> bytes:
    dialect = {"$schema": "https://json-schema.org/draft/2020-12/schema"}
    schema = msgspec.json.encode(dialect | msgspec.json.schema(topic.carries))
    return msgspec.json.format(schema) + b"\n"


if __name__ == "__main__":
    for name, content in schema_files().items():
        Path(sys.argv[1], name).write_bytes(content)
