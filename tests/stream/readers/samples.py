"""Invented records, and ways to save and read them."""

import io
import json
import zipfile
from xml.sax.saxutils import escape

from stream.readers.events import read_event_table, read_events
from stream.readers.posts import read_posts

TIME = "2021-03-14T09:26:53Z"


def post(number=1, **fields):
    return {"id": str(number), "created_at": TIME, "text": f"Post {number}"} | fields


def encoded(record):
    return json.dumps(record, ensure_ascii=False).encode()


def lines(*records):
    return b"".join(encoded(record) + b"\n" for record in records)


class Files:
    """Saves content, reads it back, and keeps what was rejected in `bad`."""

    def __init__(self, folder):
        self.folder, self.bad = folder, []

    def save(self, content):
        path = self.folder / "input"
        path.write_bytes(content.encode() if isinstance(content, str) else content)
        return path

    def posts(self, content, **options):
        batches = read_posts(self.save(content), self.bad.append, **options)
        return [post for batch in batches for post in batch]

    def events(self, content, **options):
        batches = read_events(self.save(content), self.bad.append, **options)
        return [event for batch in batches for event in batch]

    def table(self, content, **options):
        return read_event_table(self.save(content), self.bad.append, **options)

    @property
    def bad_lines(self):
        return sorted(rejected.where for rejected in self.bad)


def zipped(**members):
    content = io.BytesIO()
    with zipfile.ZipFile(content, "w", zipfile.ZIP_DEFLATED) as archive:
        for name, text in members.items():
            archive.writestr(name, text)
    return content.getvalue()


def _cell(place, value):
    if isinstance(value, str):
        return f'<c r="{place}" t="inlineStr"><is><t>{escape(value)}</t></is></c>'
    return "" if value is None else f'<c r="{place}"><v>{value}</v></c>'


def workbook(*sheets, more_xml=""):
    """The least that makes an xlsx file. Each sheet is a list of rows."""
    schemas = "http://schemas.openxmlformats.org"
    related = f"{schemas}/officeDocument/2006/relationships"
    main = f'xmlns="{schemas}/spreadsheetml/2006/main" xmlns:r="{related}"'
    numbers = range(1, len(sheets) + 1)

    def links(*targets):
        each = (
            f'<Relationship Id="r{n}" Type="{related}/{kind}" Target="{target}"/>'
            for n, (kind, target) in enumerate(targets, 1)
        )
        space = f"{schemas}/package/2006/relationships"
        return f'<Relationships xmlns="{space}">{"".join(each)}</Relationships>'

    listed = "".join(f'<sheet name="Sheet{n}" sheetId="{n}" r:id="r{n}"/>' for n in numbers)
    members = {
        "[Content_Types].xml": f'<Types xmlns="{schemas}/package/2006/content-types"/>',
        "_rels/.rels": links(("officeDocument", "xl/workbook.xml")),
        "xl/workbook.xml": f"<workbook {main}><sheets>{listed}</sheets></workbook>",
        "xl/_rels/workbook.xml.rels": links(
            *(("worksheet", f"worksheets/sheet{n}.xml") for n in numbers)
        ),
    }
    for n, rows in zip(numbers, sheets, strict=True):
        data = "".join(
            f'<row r="{line}">'
            + "".join(_cell(f"{chr(65 + column)}{line}", value) for column, value in enumerate(row))
            + "</row>"
            for line, row in enumerate(rows, 1)
        )
        members[f"xl/worksheets/sheet{n}.xml"] = (
            f"<worksheet {main}><sheetData>{data}{more_xml}</sheetData></worksheet>"
        )
    return zipped(**members)
