import json

from tests.stream.sinks.invented import incident, post
from tocsin import alert_view


def test_a_pipe_gets_a_json_line_for_each_alert(capfd):
    alert_view.show_alerts([incident(1), incident(2)])
    assert [json.loads(line)["id"] for line in capfd.readouterr().out.splitlines()] == ["a1", "a2"]


def test_a_terminal_gets_readable_inert_lines(capsys, monkeypatch):
    monkeypatch.setattr(alert_view, "on_terminal", lambda: True)
    monkeypatch.setenv("COLUMNS", "200")
    quoted = [post(text="\x1b]0;title\x07[red]:bomb:\u202e")]
    alert_view.show_alerts([incident(exercise=True, evidence=quoted)])
    shown = capsys.readouterr().out
    assert "EXERCISE" in shown and "3 witnesses" in shown and "Explosion reported" in shown
    assert "[red]:bomb:" in shown
    assert not any(control in shown for control in ("\x1b]", "\x07", "\u202e"))
