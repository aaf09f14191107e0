import csv
import io

import pytest
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

from detectors.errors import InputError
from stream.readers import files as file_reading
from stream.readers.tables import read_table
from tests.stream.readers.samples import lines, workbook

ROWS = [{"id": "1", "label": "a, b", "note": None}, {"id": "2", "label": None, "note": "x"}]


@pytest.mark.parametrize(
    "content",
    [
        'id,label,note\n1,"a, b",\n2,,x\n',
        ' ID ;Label;NOTE\r\n1;a, b;""\r\n;;\r\n\r\n2; ;x',
        "A title\nMade on\t1 May\n\nid\tlabel\tnote\t\n1\ta, b\t\t\n2\t\tx\t\n",
        "sep=|\nid|label|note\n1|a, b|\nid|label|note\n2||x\n",
        'id, label, note\n1, "a, b", \n2, , x\n',
        lines({"ID": 1, "label": "a, b"}, {"ID": 2, "label": "", "note": "x"}),
        workbook(
            [["Notes"]], [[], ["Title"], ["ID", "label", "note"], [1, "a, b"], [2, None, "x"]]
        ),
    ],
    ids=range(7),
)
@pytest.mark.parametrize("expect", [(), ("id", "label")])
def test_every_form_gives_the_same_table(files, content, expect):
    assert read_table(files.save(content), expect=expect).to_dicts() == ROWS


def test_one_column_and_repeated_names(files):
    assert read_table(files.save("risk\n1\n\n2\n"))["risk"].to_list() == ["1", "2"]
    assert read_table(files.save(",risk\n0,5\n"))["risk"].to_list() == ["5"]
    assert read_table(files.save(",a,A\n1,2,3\n")).columns == ["column_1", "a", "a_3"]


def test_a_broken_row_is_an_error(files):
    with pytest.raises(InputError, match="line 3: the row has 1 cells, but the header has 2"):
        read_table(files.save("a,b\n1,2\n3\n"))


def test_a_workbook_with_one_far_cell_is_refused_before_it_fills_memory(files):
    far = '<row r="1048576"><c r="XFD1048576"><v>1</v></c></row>'
    with pytest.raises(InputError, match="cells, blank ones included"):
        read_table(files.save(workbook([["a"], [1]], more_xml=far)))


def test_rows_are_numbered_by_line_whatever_breaks_them(files, any_chunks):
    content = (
        "id,text\n"
        '1,"Two\nlines"\n'
        "2,too,many\n"
        '3,A 5" shell\n'
        '4,"never closed\n'
        "5,Not swallowed\n"
        '6,"Quoted, and\nlong"\n'
        '7,"So" they said\n'
        "8,\n"
        '9,"cut sh'
    )
    texts = {post.id: post.text for post in files.posts(content)}
    assert texts == {
        "1": "Two\nlines",
        "3": 'A 5" shell',
        "5": "Not swallowed",
        "6": "Quoted, and\nlong",
        "7": '"So" they said',
    }
    assert files.bad_lines == [4, 6, 11, 12]


def test_an_overlong_row_is_skipped(files):
    assert len(files.posts("id,text,other\n1,a," + "x" * 3_000_000 + "\n2,b,\n")) == 1
    assert (files.bad_lines, files.bad[0].reason) == ([2], "the row is longer than 800,000 bytes")


def test_a_bad_value_below_a_long_row_has_the_right_line(files, any_chunks):
    files.posts("id,text\n" + '1,"Two\nlines"\n' * 20 + "2,\n")
    assert files.bad_lines == [42]


@settings(suppress_health_check=[HealthCheck.function_scoped_fixture])
@given(
    st.lists(st.text('ab,;\t|"\n é', max_size=30).map("<{}>".format), min_size=1, max_size=8),
    st.sampled_from(",;\t|"),
    st.integers(16, 200),
)
def test_any_text_survives_csv(files, monkeypatch, texts, separator, chunk_bytes):
    monkeypatch.setattr(file_reading, "CHUNK_BYTES", chunk_bytes)
    content = io.StringIO()
    csv.writer(content, delimiter=separator).writerows([("id", "text"), *enumerate(texts)])
    assert [post.text for post in files.posts(content.getvalue())] == texts
