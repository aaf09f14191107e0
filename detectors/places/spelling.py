"""How words are cut from a text, and the forms under which names are filed."""

import re
import unicodedata

# `\w` leaves out combining marks, without which Arabic and Indic words fall apart. It does hold
# the ASCII ones, but a regex finds those sooner when they are spelt out.
_LETTERS = r"a-zA-Z0-9\w\u0300-\u036f\u064b-\u065f\u0670\u0900-\u0963\u0970-\u0dff\u0e31-\u0e4e"
_WORD = re.compile(f"[{_LETTERS}]+")
# Splitting on this gives gap, token, gap, ... Links and handles stay whole, to be passed over.
TOKEN = re.compile(rf"([{_LETTERS}#@][{_LETTERS}]*+(?:://\S*|))")

_MARKS = re.compile("[\u0300-\u036f\u064b-\u065f\u0670\u0640ʻʼʽʾʿʹ]")
_PLAIN = str.maketrans(
    {"ı": "i", "ł": "l", "ø": "o", "đ": "d", "ð": "d", "ħ": "h", "ə": "a", "æ": "ae", "œ": "oe"}
    | {"þ": "th", "ة": "ه", "ى": "ي", "ی": "ي", "ک": "ك", "ہ": "ه"}
)
_SHORT_FORMS = {"saint": "st", "sainte": "ste", "mount": "mt", "fort": "ft"}

ARTICLES = frozenset("al el ad ar as ash at az an adh ath ed es ech er ez ul".split())  # noqa: SIM905
_SOUNDS = {
    "tch": "s",
    "sch": "s",
    "sh": "s",
    "ch": "s",
    "x": "s",
    "z": "s",
    "ts": "s",
    "dzh": "j",
    "dj": "j",
    "zh": "j",
    "g": "k",
    "gh": "k",
    "kh": "k",
    "q": "k",
    "c": "k",
    "ph": "f",
    "th": "t",
    "dh": "d",
    "v": "",
    "w": "",
    "h": "",
    "y": "",
    " ": "",
    **dict.fromkeys("aeiou", ""),
}
_SOUND = re.compile("|".join(sorted(_SOUNDS, key=len, reverse=True)))
_DOUBLED = re.compile(r"(.)\1+")


def fold(word: str) -> str:
    """One word without its case, accents or vowel marks."""
    if word.isascii():
        plain = word.lower()
    else:
        plain = _MARKS.sub("", unicodedata.normalize("NFKD", word).casefold()).translate(_PLAIN)
    return _SHORT_FORMS.get(plain, plain)


def key_of(name: str) -> str:
    """A name's folded words, with single spaces between them."""
    return " ".join(filter(None, map(fold, _WORD.findall(name))))


def without_articles(key: str) -> str:
    """Arabic articles come and go in transliteration: Ar Raqqah, al-Raqqa, Raqqa."""
    return " ".join(word for word in key.split() if word not in ARTICLES) or key


def skeleton(key: str) -> str:
    """The consonants that transliterations agree on: Baqubah and Bakouba both give "bkb"."""
    bare = without_articles(key)
    sounds = _DOUBLED.sub(r"\1", _SOUND.sub(lambda found: _SOUNDS[found[0]], bare))
    return "a" + sounds if bare.startswith(tuple("aeiou")) else sounds
