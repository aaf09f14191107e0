"""Classify posts; train and measure the classifier."""

from collections.abc import Iterator
from itertools import islice
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from tocsin.app import Config, Encoding, Plot, PostFile, app, evaluate
from tocsin.output import ROWS_ON_A_TERMINAL, on_terminal, show_rows, tell, write_json_lines

if TYPE_CHECKING:
    from detectors.classify.training.example import Example
    from detectors.records import Label, Post, Reading
    from stream.settings import DetectorSettings

_METHODS = "svm or knn on the default features; paper-svm or paper-knn on the three weights."

Lexicon = Annotated[Path | None, typer.Option(help="Your keywords, laid over the shipped ones.")]
ModelFile = Annotated[Path | None, typer.Option(help="A model from `tocsin train`.")]
Labelled = Annotated[
    Path, typer.Argument(metavar="FILE", help="Posts with the columns text and label.")
]
Alone = Annotated[bool, typer.Option("--alone", help="Leave out the bundled training text.")]


@app.command()
def classify(
    file: PostFile,
    method: Annotated[str, typer.Option(help=_METHODS)] = "svm",
    model: ModelFile = None,
    lexicon: Lexicon = None,
    encoding: Encoding = None,
    config: Config = None,
) -> None:
    """Label each post normal, attack or severe, and read its tolls."""
    from detectors.classify import Classifier
    from tocsin.inputs import posts_in

    chosen = _detector(config, model, lexicon)
    classifier = Classifier.load(chosen.model, chosen.lexicon, method)
    batches = (
        zip(posts, classifier.read([post.text for post in posts]), strict=True)
        for posts in posts_in(file, encoding)
    )
    if on_terminal():
        _show(pair for batch in batches for pair in batch)
        return
    for batch in batches:
        write_json_lines([_line(post, reading) for post, reading in batch])


@app.command()
def train(
    file: Labelled,
    out: Annotated[Path, typer.Option(help="Where to write the model.")] = Path("model.npz"),
    alone: Alone = False,
    lexicon: Lexicon = None,
    encoding: Encoding = None,
    config: Config = None,
) -> None:
    """Fit the post classifiers on your own labelled posts."""
    from detectors.classify.lexicon import read_lexicon
    from detectors.classify.matching import Matcher
    from detectors.classify.training.fitting import fit
    from detectors.errors import InputError
    from tocsin.labelled_posts import labelled_posts

    if out.is_dir() or not out.parent.is_dir() or out.resolve() == file.resolve():
        raise InputError(f"Cannot write the model to {out}. Give --out a file of its own.")
    matcher = Matcher(read_lexicon(_detector(config, None, lexicon).lexicon))
    examples = labelled_posts(file, encoding)
    reports = matcher.passages([example.text for example in examples if example.label != "normal"])
    if stopped := len(reports) - int(reports.pass_gate.sum()):
        tell(f"{stopped:,} attack posts hold no keyword, so no model can flag them. See --lexicon.")
    fit([*examples, *_bundled(alone)], matcher).save(out)
    tell(f"Fitted on {len(examples):,} posts. Use it with --model {out}, or as detector.model.")


@evaluate.command("posts")
def evaluate_posts(
    file: Labelled,
    method: Annotated[list[str] | None, typer.Option(help=f"{_METHODS} Default: all.")] = None,
    refit: Annotated[
        bool, typer.Option(help="Cross-validate on the file, or measure a model as it is.")
    ] = True,
    folds: Annotated[int, typer.Option(min=2, max=20)] = 5,
    alone: Alone = False,
    model: ModelFile = None,
    lexicon: Lexicon = None,
    plot: Plot = None,
    encoding: Encoding = None,
    config: Config = None,
) -> None:
    """Compare KNN and SVM, on the paper's three weights and on the default features."""
    from detectors.classify.lexicon import read_lexicon
    from detectors.classify.matching import Matcher
    from detectors.classify.methods import METHODS, checked
    from detectors.classify.model import Model
    from detectors.classify.training.fitting import graded
    from detectors.classify.training.measuring import cross_validate, read_by_each
    from tocsin.labelled_posts import labelled_posts

    methods = list(map(checked, method or METHODS))
    chosen = _detector(config, model, lexicon)
    matcher = Matcher(read_lexicon(chosen.lexicon))
    examples = labelled_posts(file, encoding)
    texts = [example.text for example in examples]
    if refit and not model:
        readings = cross_validate(examples, _bundled(alone), matcher, methods, folds)
    else:
        readings = read_by_each(Model.load(chosen.model), matcher, texts, methods)
    truth = graded(examples, matcher.passages(texts))
    _report(truth, readings)
    if plot:
        _draw(plot, texts, truth, readings)


def _detector(config: Path | None, model: Path | None, lexicon: Path | None) -> "DetectorSettings":
    from stream.settings import load_settings

    return load_settings(config, detector={"model": model, "lexicon": lexicon}).detector


def _bundled(alone: bool) -> list["Example"]:
    from detectors.classify.training.invented import invented_examples

    return [] if alone else list(invented_examples())


def _line(post: "Post", reading: "Reading") -> dict[str, object]:
    return {
        "id": post.id,
        "label": reading.label,
        "score": reading.score,
        "weights": reading.weights,
        "killed": reading.killed,
        "wounded": reading.wounded,
        "keywords": reading.keywords,
    }


def _show(pairs: Iterator[tuple["Post", "Reading"]]) -> None:
    rows = [
        (post.id, reading.label, reading.score, reading.killed, reading.wounded, post.text[:200])
        for post, reading in islice(pairs, ROWS_ON_A_TERMINAL)
    ]
    show_rows(("id", "label", "score", "killed", "wounded", "text"), rows)
    if next(pairs, None):
        tell(f"The first {ROWS_ON_A_TERMINAL} posts. Pipe it for all, as JSON Lines.")


def _report(truth: list["Label"], readings: dict[str, list["Reading"]]) -> None:
    import polars as pl

    from detectors.classify.methods import LABELS
    from detectors.classify.training.measuring import confusion, figures
    from tocsin.output import write_table

    table = pl.DataFrame([{"method": m, **figures(truth, found)} for m, found in readings.items()])
    matrices = {method: confusion(truth, found) for method, found in readings.items()}
    if on_terminal():
        write_table(table)
        for method, matrix in matrices.items():
            rows = [(label, *row) for label, row in zip(LABELS, matrix.tolist(), strict=True)]
            show_rows(("actual \\ given", *LABELS), rows, method)
        return
    names = [f"{actual}_as_{given}" for actual in LABELS for given in LABELS]
    cells = [matrix.ravel().tolist() for matrix in matrices.values()]
    write_table(table.hstack(pl.DataFrame(cells, names, orient="row")))


def _draw(
    folder: Path, texts: list[str], truth: list["Label"], readings: dict[str, list["Reading"]]
) -> None:
    from importlib.resources import files

    from detectors.classify.training.plots import draw
    from detectors.places import Locator

    locator = Locator.load()
    places = {n: place for n, text in enumerate(texts) if (place := locator.locate(text).place)}
    borders = files("stream.web") / "static/vendor/countries-50m.json"
    draw(folder, truth, readings, places, borders.read_bytes())
    tell(f"Drew confusion.png, scatter.png, pie.png and map.png in {folder}.")
