"""The scale that events and incidents share. It is set by convention, and never refitted."""

import math

GRADES = range(1, 6)

# Harm is counted in wounded victims, and a death counts as three.
HARM_OF_A_DEATH = 3
# An unknown toll is not a toll of none, but it must not outrank the smallest known one.
HARM_IF_UNKNOWN = 1

# Grades 1 to 4 start at 50 dead, 10 dead, 3 dead and one wounded.
LEAST_HARM = (50 * HARM_OF_A_DEATH, 10 * HARM_OF_A_DEATH, 3 * HARM_OF_A_DEATH, 1)

# A score is log2(1 + harm) plus points for context, so one point is a doubling of the toll.
SCORE_DECIMALS = 4
LEAST_SCORE = tuple(round(math.log2(1 + harm), SCORE_DECIMALS) for harm in LEAST_HARM)


def grade_toll(killed: int | None, wounded: int | None) -> int:
    """Grade an attack of which only the victims are known. None means unknown."""
    harm = HARM_OF_A_DEATH * (killed or 0) + (wounded or 0)
    if killed is None or wounded is None:
        harm = max(harm, HARM_IF_UNKNOWN)
    return 1 + sum(harm < least for least in LEAST_HARM)
