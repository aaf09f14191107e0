"""`tocsin label events`, `tocsin label relations` and `tocsin evaluate labels`."""

from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Literal

import typer

from tocsin.app import Encoding, evaluate, label
from tocsin.output import tell, write_table

if TYPE_CHECKING:
    from batch.labels.markov import Training
    from batch.labels.task import Task

File = Annotated[Path, typer.Argument(metavar="FILE", help="A table; - is standard input.")]
Links = Annotated[
    Path | None, typer.Option(help="Links between events: source, target, kind (loc or loc+org).")
]
EventMethod = Annotated[
    Literal["default", "flat", "loc", "loc+org"],
    typer.Option(help="The default, or one of the paper's models."),
]
RelationMethod = Annotated[
    Literal["default", "flat", "dyad", "triad"],
    typer.Option(help="The default, or one of the paper's models."),
]
MultiLabel = Annotated[
    bool,
    typer.Option("--multi-label", help="Allow several labels a relation. A cell a;b implies it."),
]
EveryClass = Annotated[
    bool, typer.Option("--all", help="Give the probability of every label, not just the guess.")
]
Shrinkage = Annotated[
    float, typer.Option(min=0.001, max=1e6, help="The strength of the paper's Gaussian prior.")
]
Objective = Annotated[
    Literal["pseudo-likelihood", "likelihood"],
    typer.Option(help="What the paper's models maximise when they learn."),
]


@label.command()
def events(
    file: File,
    links: Links = None,
    method: EventMethod = "default",
    every_class: EveryClass = False,
    shrinkage: Shrinkage = 10,
    objective: Objective = "pseudo-likelihood",
    encoding: Encoding = None,
) -> None:
    """Infer the blank labels of a feature table, or the missing attack types of event records."""
    from batch.labels.markov import Training
    from tocsin.label_inputs import events_to_label

    task = events_to_label(file, links, encoding)
    _answer(task, method, Training(shrinkage, objective), every_class)


@label.command()
def relations(
    file: File,
    method: RelationMethod = "default",
    multi_label: MultiLabel = False,
    every_class: EveryClass = False,
    shrinkage: Shrinkage = 10,
    objective: Objective = "pseudo-likelihood",
    encoding: Encoding = None,
) -> None:
    """Infer the blank labels of a network: id, source, target, label and any features."""
    from batch.labels.markov import Training
    from tocsin.label_inputs import relations_to_label

    task = relations_to_label(file, multi_label, encoding)
    _answer(task, method, Training(shrinkage, objective), every_class)


@evaluate.command()
def labels(
    file: File,
    links: Links = None,
    folds: Annotated[
        int | None, typer.Option(min=2, max=20, help="Default: 3 for events, 2 for relations.")
    ] = None,
    seed: Annotated[int, typer.Option(min=0, help="Another seed gives other folds.")] = 0,
    shrinkage: Shrinkage = 10,
    objective: Objective = "pseudo-likelihood",
    encoding: Encoding = None,
) -> None:
    """Cross-validate every labelling method on events, or on relations (source and target)."""
    from batch.labels.evaluate import compare, split
    from batch.labels.markov import Training
    from tocsin.label_inputs import either_to_label

    task = either_to_label(file, links, encoding)
    of_relations = task.network.actors is not None
    hidden, links_inside = split(task.network, folds or (2 if of_relations else 3), seed)
    for number, (fold, inside) in enumerate(zip(hidden, links_inside, strict=True), 1):
        tell(f"Fold {number}: {fold.sum():,} labelled rows, with {inside:,} links among them.")
    write_table(compare(task, hidden, Training(shrinkage, objective)))


def _answer(task: "Task", method: str, training: "Training", every_class: bool) -> None:
    from batch.labels.methods import infer

    beliefs = infer(task.network, method, training)
    if beliefs.converged:
        tell(f"Belief propagation converged in {beliefs.rounds} rounds.")
    elif beliefs.converged is not None:
        tell(f"Belief propagation did not converge in {beliefs.rounds} rounds; trust it less.")
    write_table(task.answers(beliefs, every_class))
