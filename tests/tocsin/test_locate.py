import asyncio
import json
import sys
from asyncio.subprocess import PIPE

import pytest

from tests.stream.mock_nominatim import mock_nominatim

RAID = "Gunmen raided Zorvaki village in Borno state"


async def locate(folder, *texts):
    posts = "".join(json.dumps({"id": str(n), "text": t}) + "\n" for n, t in enumerate(texts))
    command = await asyncio.create_subprocess_exec(
        sys.executable,
        "-m",
        "tocsin",
        "locate",
        "-",
        stdin=PIPE,
        stdout=PIPE,
        stderr=PIPE,
        cwd=folder,
    )
    out, err = await command.communicate(posts.encode())
    assert command.returncode == 0, err
    return [json.loads(line) for line in out.splitlines()], err.decode()


async def test_a_line_a_post(tmp_path):
    (found, empty), said = await locate(tmp_path, "Pray for Oslo, from Dublin", "Nice day")
    spans = [(place["name"], place["start"], place["end"]) for place in found["places"]]
    assert spans == [("Oslo", 9, 13), ("Dublin", 20, 26)]
    assert found["place"].items() >= {"name": "Oslo", "country": "NO", "geonameid": 3143244}.items()
    assert empty == {"id": "1", "places": [], "place": None}
    assert said == ""


@pytest.mark.parametrize(("status", "name"), [(200, "Zorvaki"), (503, "Borno State")])
async def test_the_fallback_leaves_no_state(tmp_path, status, name):
    async with mock_nominatim() as service:
        service.status = status
        options = "".join(f'options.{key} = "{value}"\n' for key, value in service.options.items())
        (tmp_path / "tocsin.toml").write_text(f'[geocoder]\nservice = "nominatim"\n{options}')
        lines, said = await locate(tmp_path, RAID, RAID)
    assert [line["place"]["name"] for line in lines] == [name, name]
    assert service.queries == ["Zorvaki, Borno State, Nigeria"]
    assert ("failed" in said) == (status != 200)
    assert [path.name for path in tmp_path.iterdir()] == ["tocsin.toml"]
