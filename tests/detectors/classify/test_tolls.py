import pytest
from hypothesis import given
from hypothesis import strategies as st

from detectors.classify.tolls import read_tolls


def toll(matcher, text):
    [toll] = read_tolls(matcher.passages([text]))
    return toll.killed, toll.wounded


@pytest.mark.parametrize(
    ("text", "killed", "wounded"),
    [
        ("3 killed 5 injured in blast", 3, 5),
        ("Militants kill 3 injure 5", 3, 5),
        ("A bomb went off, killing at least twenty-two people and wounding 1,200", 22, 1200),
        ("One hundred and six people were killed", 106, None),
        ("Two dozen soldiers killed", 24, None),
        ("A dozen people were wounded", None, 12),
        ("Two guards and a driver were killed", 3, None),
        ("Nine people, including two children, were killed", 9, None),
        ("Two gunmen killed five people", 5, None),
        ("Two men shot dead Arlo Venn at his home", 1, None),
        ("Four guards were killed. Three attackers were also killed.", 7, None),
        ("3 dead in shooting: three people were killed at a bar", 3, None),
        ("Death toll from the market bombing rises to 47", 47, None),
        ("Officer killed, 4 injured", 1, 4),
        ("No one was hurt", None, 0),
        ("Man, 23, killed in shooting", 1, None),
        ("An 8-year-old boy was killed at 9:30 pm", 1, None),
        ("The bombing in 2015 killed many", None, None),
        ("Shooting at Terminal 3 injured travellers", None, None),
        ("On 14 July people were killed", None, None),
        ("Two cars destroyed and several people injured", None, None),
        ("Dozens killed", None, None),
        ("Deux morts et vingt et un blessés", 2, 21),
        ("Quatre-vingt-dix personnes ont été tuées", 90, None),
        ("Un homme de 45 ans a été tué vers 22h", 1, None),
        ("Le bilan passe à 130 morts et 350 blessés", 130, 350),
        ("Murieron treinta y dos personas y otras 40 resultaron heridas", 32, 40),
        ("Un muerto y once heridos el 5 de mayo", 1, 11),
        ("La cifra de muertos sube a 21", 21, None),
        ("Saldırıda otuz dokuz kişi hayatını kaybetti", 39, None),
        ("2'si polis 5 kişi öldü, on iki kişi yaralandı", 5, 12),
        ("Ölü sayısı 37'ye yükseldi", 37, None),
        ("مقتل ١٢ شخصاً وإصابة ٣٠ آخرين", 12, 30),
        ("مقتل جنديين وإصابة ثلاثة", 2, 3),
        ("خمسة وعشرون قتيلا", 25, None),
        ("قتيلان و7 جرحى", 2, 7),
        ("Drei Tote und acht Verletzte", 3, 8),
        ("Погибли 14 человек, 50 ранены", 14, 50),
    ],
)
def test_tolls(matcher, text, killed, wounded):
    assert toll(matcher, text) == (killed, wounded)


FORMS = [
    "{} dead and {} injured",
    "killing {} people and wounding {}",
    "{} morts et {} blessés",
    "{} muertos y {} heridos",
    "{} ölü, {} yaralı",
    "مقتل {} وإصابة {}",
]


@given(st.sampled_from(FORMS), st.integers(1, 999), st.integers(1, 999), st.integers(1950, 2030))
def test_digits_are_read_beside_a_time_and_a_year(matcher, form, killed, wounded, year):
    assert toll(matcher, f"10:45, {year}. {form.format(killed, wounded)}") == (killed, wounded)


WORDS = (
    "killed dead wounded toll a no one two hundred and , . 5 ٣ ² 9999999999 were man et un morts"
)


@given(st.lists(st.sampled_from(WORDS.split()), max_size=12))
def test_any_run_of_words_gives_a_count_or_none(matcher, words):
    assert all(count is None or count >= 0 for count in toll(matcher, " ".join(words)))
