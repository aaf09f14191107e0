"""A user's file of labelled posts, for `train` and `evaluate posts`."""

from pathlib import Path

from detectors.classify.training.example import Example
from detectors.errors import InputError
from detectors.records import Label
from stream.readers.tables import read_table
from tocsin.output import tell

_SPELLINGS: dict[Label, str] = {
    "normal": "normal,normal data,0,0.0,false,no,ordinary,figurative,other_crisis",
    "attack": "attack,terror attack,1,1.0,true,yes",
    "severe": "severe,severe attack,severe terror attack,2,2.0",
}
_LABELS = {word: label for label, words in _SPELLINGS.items() for word in words.split(",")}


def labelled_posts(path: Path, encoding: str | None) -> list[Example]:
    table = read_table(path, encoding=encoding, expect=("text", "label", "group"))
    column = "label" if "label" in table.columns else "group"
    if "text" not in table.columns or column not in table.columns:
        raise InputError(
            f"{path} needs the columns text and label; it has {', '.join(table.columns) or 'none'}."
        )
    recordings = table["recording"] if "recording" in table.columns else [None] * table.height
    examples = []
    for text, written, recording in zip(table["text"], table[column], recordings, strict=True):
        if text and written:
            if written.lower() not in _LABELS:
                raise InputError(f"{path} has the label {written!r}. Use normal, attack or severe.")
            examples.append(Example(text, _LABELS[written.lower()], recording or text))
    if not examples:
        raise InputError(f"{path} has no post with both a text and a label.")
    if len(examples) < table.height:
        tell(f"{path}: skipped {table.height - len(examples):,} rows with no text or no label.")
    return examples
