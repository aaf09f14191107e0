"""The small words that say whether a name is a place, and whether something happened there.

They cover English, French, Spanish, Turkish, Arabic and Russian, and name no place.
"""

from detectors.places.spelling import fold


def words(text: str) -> frozenset[str]:
    return frozenset(map(fold, text.split()))


# Before a name.
IN = words(
    """in near outside inside around across throughout within downtown central à au aux en dans près
    cerca em في قرب داخل وسط в во у под возле біля"""
)
AT = IN | words("at hits hit strikes struck rocks rocked shakes")  # These fit a person too.
ON = words("""on into off over through along between attacked stormed raided sur sobre على на""")
FROM = words("from via depuis desde من из від")
RECALLING = words("since than like unlike remember")
TOWARDS = words("to for with against pour para por avec contra إلى")
AND = words("and et y ve и")
PREPOSITIONS = AT | ON | FROM | TOWARDS | AND
BRANCHED_GROUPS = words("qaeda qaida")  # "Al-Qaeda in ..." is a name.
OF = words("of de du d del des")
THE = words("the la le l el les los las")
COMPASS = words(
    """north south east west northern southern eastern western northeast northwest southeast
    southwest northeastern northwestern southeastern southwestern ne nw se sw nne ene ese sse ssw
    wsw wnw nnw outskirts suburb suburbs coast centre center heart nord sud est ouest norte oeste
    centro شمال جنوب شرق غرب شمالي جنوبي شرقي غربي"""
)
TITLES = words(
    """mr mrs ms miss dr sir lord lady prof professor president senator sen rep gov governor mayor
    minister judge justice general gen col colonel capt captain sgt sergeant lt officer deputy
    sheriff chief sheikh shaikh mullah imam father rev pope king queen prince princess agent named
    suspect spokesman spokeswoman commander leader hurricane typhoon cyclone monsieur madame señor
    señora"""
)
SYMPATHY = words(
    """pray prayers praying pray4 prayfor prayersfor thoughts solidarity stand standwith rip suis
    jesuis"""
)

# Before or after a name, they say what kind of place it is.
TOWN_WORDS = words(
    """city town village township neighborhood neighbourhood suburb settlement hamlet locality
    capital port resort barangay ville pueblo ciudad localidad aldea barrio quartier köyü kenti
    mahallesi مدينة قرية بلدة حي город городе селе поселке місті"""
)
DISTRICT_WORDS = words(
    """district county municipality subdistrict parish borough agency regency commune tehsil upazila
    taluk raion rayon territory lga arrondissement distrito municipio amphoe kabupaten kota ilçesi
    ilçesinde قضاء مديرية مركز район районе"""
)
PROVINCE_WORDS = words(
    """province state governorate region oblast department prefecture division krai kray republic
    emirate wilaya muhafazat provincia estado departamento département ili ilinde محافظة ولاية ريف
    область области області"""
)
AREA_WORDS = words(
    """area island islands valley peninsula camp border airport aéroport منطقة مطار"""
)
KIND_WORDS = TOWN_WORDS | DISTRICT_WORDS | PROVINCE_WORDS | AREA_WORDS

# After a name.
TURKISH_AT = words("da de ta te daki deki taki teki nda nde ndaki ndeki")
TURKISH_FROM = words("dan den tan ten ndan nden")
TURKISH_OF = words("ın in un ün nın nin nun nün")
SUFFIXES = TURKISH_AT | TURKISH_FROM | TURKISH_OF | {"s"}
ATTACKS = words("attack attacks terror terrorist massacre attentat atentado")
HAPPENINGS = ATTACKS | words(
    """blast blasts bomb bombs bombing bombings explosion explosions shooting shootings shooter
    gunman gunmen gunfire siege hostage hostages stabbing stabbings terrorattack underattack ambush
    raid airstrike airstrikes kidnapping killings lockdown riot riots protest protests clashes
    violence unrest tragedy crisis standoff rampage earthquake quake flood floods flooding fire
    fires wildfire tornado storm crash outbreak victims attentats attaque fusillade ataque tiroteo
    explosión saldırı saldırısı patlama patlaması انفجار تفجير هجوم теракт взрыв"""
)
VENUES = words(
    """school college university campus mosque church synagogue temple cathedral hospital hotel cafe
    restaurant bar nightclub club mall market supermarket store station metro subway train bus
    stadium marathon concert festival parade theater theatre museum park beach bridge square street
    prison base checkpoint highway home house apartment suburb cbd high elementary community"""
)
AUTHORITIES = words(
    """police pd sheriff mayor officials authorities cops officer officers residents"""
)
OUTLETS = words(
    """times post journal tribune herald globe telegraph gazette chronicle observer examiner
    inquirer today daily morning magazine star sun standard bureau"""
)
NOT_THERE = words(
    """based born native bound embassy consulate ambassador government president minister army
    troops forces military says said condemns claims warns blames style time airlines airways
    movement liberation brigade brigades front party league"""
)
MISSIONS = words("embassy consulate ambassador army troops forces military")
AGENCIES = words("reuters ap afp cnn upi dpa efe xinhua bloomberg ani pti aa")
FEATURES = words("bay river creek lake falls canyon hill hills heights springs ranch gardens")
STREETS = words("st street ave avenue rd road blvd boulevard dr drive lane hwy")

# Codes of states that are more often something else: times, titles, degrees, teams.
INITIALS = words(
    """ct mt nt md ms id pa sa al de co ne nb ab pe sk mb nl ns nu yt qc mo ma mi la act car ph
    fry"""
)
CALENDAR = words(
    """january february march april may june july august september october november december monday
    tuesday wednesday thursday friday saturday sunday christmas easter ramadan"""
)

_ADMINISTRATIVE = (
    DISTRICT_WORDS
    | PROVINCE_WORDS
    | words(
        """city autonomous metropolitan regional special federal qada markaz gobolka shahrestan"""
    )
)


def without_kind_words(key: str) -> str:
    """The bare name of an area: "province of kano" and "kano state" both give "kano"."""
    parts = key.split()
    while len(parts) > 1 and parts[-1] in _ADMINISTRATIVE:
        parts.pop()
    while len(parts) > 1 and parts[0] in _ADMINISTRATIVE:
        del parts[: 2 if len(parts) > 2 and parts[1] in OF else 1]
    return " ".join(parts)
