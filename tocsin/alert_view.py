"""Alerts on standard output: JSON Lines when piped, readable lines on a terminal."""

from collections.abc import Sequence
from datetime import UTC

from rich.console import Console
from rich.padding import Padding
from rich.text import Text

from detectors.alerts import Alert
from detectors.plain_text import one_line
from stream.sinks.wording import standing, support
from tocsin.output import on_terminal, write_json_lines

COLOURS = {
    "extreme": "bold magenta",
    "severe": "bold red",
    "serious": "bold yellow",
    "moderate": "cyan",
    "minor": "green",
}


def show_alerts(alerts: Sequence[Alert]) -> None:
    if not on_terminal():
        write_json_lines(alerts)
        return
    console = Console()
    for alert in alerts:
        console.print(_heading(alert))
        for line in _particulars(alert):
            console.print(Padding(line, (0, 0, 0, 4), expand=False))


# Text objects are never read as markup, and one_line removes what would drive the terminal.
def _heading(alert: Alert) -> Text:
    return Text.assemble(
        (f"{alert.time.astimezone(UTC):%Y-%m-%d %H:%M} UTC ", "dim"),
        Text.assemble(("EXERCISE", "reverse"), " ") if alert.exercise else "",
        (standing(alert), COLOURS.get(alert.severity or "", "blue")),
        *((f" · {fact}", "dim") for fact in support(alert)),
    )


def _particulars(alert: Alert) -> list[Text]:
    """An update gets its headline alone; anything else also says why, and quotes a post."""
    lines = [Text(one_line(alert.headline), "" if alert.status == "updated" else "bold")]
    if alert.status != "updated":
        lines.append(Text(one_line(alert.reason), "dim"))
    if alert.status == "opened":
        quotes = [post.text for post in alert.evidence if post.text]
        lines += [Text(f"“{one_line(quote)}”", "dim italic") for quote in quotes[:1]]
    return [line for line in lines if line]
