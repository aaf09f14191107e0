"""`tocsin rank`, `tocsin links` and `tocsin evaluate links`."""

from collections import Counter
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Literal

import typer

from detectors.errors import InputError
from tocsin.app import Encoding, EventFile, Plot, app, evaluate
from tocsin.output import on_terminal, tell, write_table

if TYPE_CHECKING:
    from batch.periods import Timeline
    from batch.rank.pagerank import CoMentionCounts
    from detectors.records import Post

From = Annotated[
    int | None, typer.Option("--from", metavar="YEAR", help="The network's first year.")
]
News = Annotated[
    Path | None, typer.Option(help="Posts or articles, whose co-mentions feed the method co.")
]
RankMethod = Annotated[
    Literal["default", "pagerank", "freq", "recy", "act", "rel", "co"],
    typer.Option(help="The default favours recent events. The others are the paper's."),
]
Relation = Annotated[
    Literal["country", "city", "target", "group"],
    typer.Option(help="What to link groups to. Between groups, it is similarity."),
]
LinkMethod = Annotated[
    Literal["learned", "paper", "cn", "jc", "aa", "ra"],
    typer.Option(help="The learned ranker, or a measure. paper: ra with --weights recy."),
]
Weights = Annotated[
    Literal["pagerank", "freq", "recy", "act", "rel", "co"] | None,
    typer.Option(help="Weigh a measure's common neighbours by this PageRank."),
]
Table = Annotated[
    Literal["links", "precision", "correlation", "similarity"],
    typer.Option(help="AUC and precision, AP@K in full, rank correlation, or similar groups."),
]


@app.command()
def rank(
    file: EventFile,
    method: RankMethod = "default",
    from_year: From = None,
    news: News = None,
    plot: Plot = None,
    encoding: Encoding = None,
) -> None:
    """Rank groups, places, targets and weapons by PageRank."""
    from batch.periods import Timeline
    from batch.rank import ranking, scored_nodes
    from tocsin.inputs import events_in

    _check_news(method, news)
    timeline = Timeline.of(events_in(file, encoding)).since(from_year)
    comentions = _comentions(news, timeline, encoding)
    ranks = ranking(scored_nodes(timeline.network, method, comentions))
    # A few types of attack and weapon touch nearly every event, and would fill the screen.
    write_table(ranks.group_by("kind", maintain_order=True).head(5) if on_terminal() else ranks)
    if plot:
        from batch.links.report import draw_ranks

        with _drawing(plot):
            draw_ranks(ranks, timeline, comentions, plot)


@app.command()
def links(
    file: EventFile,
    relation: Relation = "country",
    from_year: From = None,
    every: Annotated[bool, typer.Option("--all", help="List every pair worth a score.")] = False,
    top: Annotated[int, typer.Option(min=1, max=1_000_000, help="How many to list.")] = 200,
    new: Annotated[bool, typer.Option("--new", help="Only links never recorded.")] = False,
    group: Annotated[str | None, typer.Option(help="Only this group's links.")] = None,
    method: LinkMethod = "learned",
    weights: Weights = None,
    news: News = None,
    plot: Plot = None,
    encoding: Encoding = None,
) -> None:
    """Predict where and what each group attacks next, or list the groups that act alike."""
    from batch.links.methods import Method
    from batch.links.predict import Predictor
    from batch.links.report import as_listed, draw_links
    from batch.periods import USUAL_LENGTH, Timeline
    from tocsin.inputs import events_in

    if method == "paper":
        method, weights = "ra", weights or "recy"
    if method == "learned" and weights:
        raise InputError("--weights goes with --method cn, jc, aa or ra.")
    _check_news(weights, news)
    length = USUAL_LENGTH if method == "learned" else None
    timeline = Timeline.of(events_in(file, encoding), length).since(from_year)
    comentions = _comentions(news, timeline, encoding)
    predictor = Predictor(timeline, relation, Method(method, weights, comentions))
    found = predictor.every(new, group) if every else predictor.best(top, new, group)
    write_table(as_listed(found, relation))
    for remark in predictor.remarks(found):
        tell(remark)
    if plot:
        with _drawing(plot):
            draw_links(found, timeline, relation, comentions, plot)


@evaluate.command("links")
def evaluate_links(
    file: EventFile,
    table: Table = "links",
    from_year: From = None,
    until: Annotated[int | None, typer.Option(metavar="YEAR", help="Its last year.")] = None,
    years: Annotated[int | None, typer.Option(min=1, help="How many years to test on.")] = None,
    news: News = None,
    plot: Plot = None,
    encoding: Encoding = None,
) -> None:
    """Hide the last years, and compare the paper's methods, the default and a trivial rule."""
    from batch.links import report
    from batch.periods import trial
    from tocsin.inputs import events_in

    split = trial(events_in(file, encoding), from_year, until, years)
    tell(split.describe())
    comentions = _comentions(news, split.past, encoding, hide_later=True)
    if table == "correlation":
        measured = report.measure_ranks(split, comentions)
    elif table == "similarity":
        measured = report.most_similar(split.past, comentions)
    elif table == "precision":
        measured = report.precision_table(report.measure_links(split, comentions, tell, ["ra"]))
    else:
        measured = report.summary_table(report.measure_links(split, comentions, tell))
    # A terminal shows only a table's first rows, so there each relation gets its own.
    apart = on_terminal() and "relation" in measured
    for part in measured.partition_by("relation") if apart else [measured]:
        write_table(part)
    if plot:
        with _drawing(plot):
            report.draw_trial(split, comentions, plot)


def _check_news(method: str | None, news: Path | None) -> None:
    if method == "co" and not news:
        raise InputError("The personalization co needs --news FILE, with posts or articles.")
    if news and method != "co":
        raise InputError("Only co reads --news: add --method co to rank, or --weights co to links.")


def _comentions(
    news: Path | None, timeline: "Timeline", encoding: str | None, hide_later: bool = False
) -> "CoMentionCounts":
    if news is None:
        return []
    from detectors.comentions import CoMentions

    finder = CoMentions(timeline.network.nodes["name"].to_list())
    counts, undated = Counter[tuple[str, str]](), 0
    for posts in _texts_in(news, encoding):
        if hide_later:
            undated += sum(post.created_at is None for post in posts)
            posts = [p for p in posts if not (p.created_at and timeline.ends_before(p.created_at))]
        counts.update(finder.pairs([post.text for post in posts]))
    if undated:
        tell(f"{undated:,} texts have no date. If any is later than the network, co is flattered.")
    if not counts:
        tell(f"No usable text in {news} names two nodes of the network, so co has nothing to add.")
    return [(a, b, count) for (a, b), count in counts.items()]


def _texts_in(news: Path, encoding: str | None) -> Iterator[list["Post"]]:
    """Any file of posts, or a .txt file with one text a line."""
    from detectors.records import Post
    from tocsin.inputs import posts_in

    if news.suffix.lower() != ".txt":
        yield from posts_in(news, encoding)
        return
    try:
        with news.open(encoding=encoding or "utf-8-sig") as lines:
            yield from ([Post("", line)] for line in lines if line.strip())
    except UnicodeError as error:
        raise InputError(f"Cannot read {news}; name its --encoding. {error}") from error


@contextmanager
def _drawing(folder: Path) -> Iterator[None]:
    """The paper's figures need years to test on; the others are drawn first, and stay."""
    from batch.outcome import TooLittleHistory

    try:
        yield
    except TooLittleHistory as error:
        tell(f"Not every figure could be drawn. {error}")
    tell(f"The figures are in {folder}.")
