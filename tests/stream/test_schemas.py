from pathlib import Path

from stream.schemas import schema_files


def test_the_published_schemas_match_the_types():
    folder = Path(__file__).parents[2] / "docs" / "schemas"
    published = {file.name: file.read_bytes() for file in folder.iterdir()}
    assert published == schema_files(), "run `make schemas`"
