import pytest

from detectors.errors import InputError
from stream.settings import load_settings


def test_a_flag_beats_the_environment_which_beats_the_file(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "tocsin.toml").write_text('port = 1\n[kafka]\nprefix = "file"\npartitions = 7')
    monkeypatch.setenv("TOCSIN_PORT", "2")
    monkeypatch.setenv("TOCSIN_KAFKA__PREFIX", "env")
    settings = load_settings(port=3, broker=None)
    assert (settings.port, settings.kafka.prefix, settings.kafka.partitions) == (3, "env", 7)
    assert load_settings().port == 2


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ('[kafka]\npasword = "hunter2"', r"kafka\.pasword"),
        ('port = "hunter2"', "port"),
        ("[kafka]\nretention_days = {post = 2}", "posts"),
        ("port = ", "Cannot read"),
    ],
)
def test_a_fault_is_named_and_no_value_is_echoed(tmp_path, text, cause):
    (tmp_path / "bad.toml").write_text(text)
    with pytest.raises(InputError, match=cause) as refusal:
        load_settings(tmp_path / "bad.toml")
    assert "hunter2" not in str(refusal.value)


def test_a_named_file_must_exist(tmp_path):
    with pytest.raises(InputError, match=r"missing\.toml"):
        load_settings(tmp_path / "missing.toml")
