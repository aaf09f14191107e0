from datetime import UTC, datetime

import pytest

from detectors.incidents.cues import ACCIDENT, DENIAL, OLD_NEWS, SOLIDARITY, cues_in
from detectors.incidents.wording import words_of

STANCES = ACCIDENT | DENIAL | OLD_NEWS | SOLIDARITY


@pytest.mark.parametrize(
    ("stance", "text"),
    [
        (OLD_NEWS, "Yesterday’s shooting"),
        (OLD_NEWS, "Hommage aux victimes de l'attentat"),
        (OLD_NEWS, "El atentado de AYER"),
        (OLD_NEWS, "تشييع ضحايا الهجوم"),
        (OLD_NEWS, "Dünkü saldırı"),
        (DENIAL, "Police: there was NO shooting"),
        (DENIAL, "Fausse alerte, pas d’attentat"),
        (DENIAL, "La policía desmiente el tiroteo"),
        (DENIAL, "لا صحّة لخبر الانفجار"),
        (DENIAL, "PATLAMA HABERİ ASILSIZ"),
        (SOLIDARITY, "#PrayForLyon"),
        (SOLIDARITY, "Toutes nos pensées"),
        (SOLIDARITY, "Nuestras condolencias"),
        (SOLIDARITY, "تعازينا لأسر الضحايا"),
        (SOLIDARITY, "Başımız sağolsun"),
        (ACCIDENT, "Blast at a chemical plant"),
        (ACCIDENT, "Explosion due à une fuite de gaz"),
        (ACCIDENT, "Explosión por fuga de gas"),
        (ACCIDENT, "انفجار اسطوانه غاز"),
        (ACCIDENT, "Doğalgaz patlaması"),
        (0, "This is not a hoax, there is a gunman"),
        (0, "Gunmen attack a factory"),
        (0, "Industrious eggplant sprayed"),
        (0, "Shooting now https://example.org/yesterday @hoax"),
        (0, "Bomber kills 20 at a funeral"),
        (0, "Breaking: gunfire interrupts vigil"),
        (0, "Van crashes into crowd"),
        (0, ""),
    ],
)
def test_stances(stance, text):
    assert cues_in(words_of(text)) & STANCES == stance


@pytest.mark.parametrize(
    ("day", "old"),
    [
        ("Tuesday", False),
        ("mardi", False),
        ("Monday", False),
        ("Sunday", True),
        ("el sábado", True),
    ],
)
def test_a_weekday_is_old_news_once_it_is_over_everywhere(day, old):
    tuesday_morning = datetime(2031, 3, 4, 6, tzinfo=UTC)
    assert bool(cues_in(words_of(f"Shooting {day}"), tuesday_morning) & OLD_NEWS) == old
