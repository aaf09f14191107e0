import gzip
import json

from tests.stream.readers.samples import lines, post
from tests.tocsin.running import tocsin
from tocsin.inputs import BAD_ROWS_SHOWN, events_in, posts_in


def piped(*words, stdin):
    return tocsin(*words, input=stdin, encoding=None, check=False)


def test_deletions_are_left_out_and_a_flood_of_bad_rows_is_counted(tmp_path, capsys):
    path = tmp_path / "posts.jsonl"
    path.write_bytes(lines(post(1), post(2, deleted=True)) + b"oops\n" * 50)
    assert [post.id for batch in posts_in(path, None) for post in batch] == ["1"]
    said = capsys.readouterr().err.splitlines()
    assert len(said) == BAD_ROWS_SHOWN + 1
    assert "line 3: skipped: it is not valid JSON" in said[0]
    assert "50 bad records" in said[-1]


def test_a_bad_value_cannot_drive_the_terminal(tmp_path, capsys):
    path = tmp_path / "events.csv"
    path.write_text("eventid,nkill\n1,2\n2,\x1b[2J\n")
    assert events_in(path, None)["id"].to_list() == ["1"]
    said = capsys.readouterr().err
    assert "line 3" in said
    assert "\x1b" not in said


def test_a_command_reads_compressed_standard_input():
    done = piped("classify", "-", stdin=gzip.compress(lines(post(1)) + b"{\n" + lines(post(2))))
    assert [json.loads(line)["id"] for line in done.stdout.splitlines()] == ["1", "2"]
    assert b"Standard input, line 2" in done.stderr


def test_a_command_names_the_option_that_a_file_needs():
    done = piped("grade", "-", stdin="eventid,city\n1,Bogotá\n".encode("cp1252"))
    assert (done.returncode, done.stdout) == (1, b"")
    assert b"--encoding cp1252" in done.stderr
    assert b"Traceback" not in done.stderr
