"""Says that nothing matches, and offers the near miss."""

from collections.abc import Iterator

from assistant.answer import Answer
from assistant.answers.people import HOW_TO_NAME, NO_NAMES
from assistant.plan import (
    Among,
    At,
    Beside,
    During,
    Filter,
    Has,
    Occasion,
    Output,
    Perhaps,
    Plan,
    Says,
    Shows,
    Unit,
    With,
)
from assistant.search.finder import PhotoFinder
from assistant.search.found import Found
from assistant.wording import say_filters, say_photo

NOTHING = "nothing"
MOST_NEAR = 6
EMPTY_VALUES = {Output.WHETHER: "no", Output.COUNT: "0"}


def nothing(found: Found, finder: PhotoFinder) -> Answer:
    """`found` is from before the picks."""
    plan, value = found.plan, EMPTY_VALUES.get(found.plan.output)
    text = f"I found no photos{say_filters(plan.filters)}"
    if found.ids:
        wanted = " of the ".join(pick.label for pick in reversed(plan.picks))
        text = f"Nothing among the photos{say_filters(plan.filters)} fits “{wanted}”."
        if any(pick.unit is Unit.PERSON for pick in plan.picks) and not found.groups(Unit.PERSON):
            text = NO_NAMES + HOW_TO_NAME
        return Answer(text, near=found.photos(found.best_first()[:MOST_NEAR]), claim=NOTHING)
    if plan.has(Says) and found.grouping.library.unread(1):
        text += " among those whose text I have read so far"
    for at, looser in enumerate(_loosened(plan)):
        if (close := finder.find(Plan(Output.WHEN, looser))).ids:
            near = close.photos(close.best_first()[:MOST_NEAR])
            if not near[0].taken and at == 0 and plan.has(During):
                text = f"I found a photo{say_filters(looser)}, but it has no date, so I can't tell."
                return Answer(text, near=near, claim=NOTHING)
            details = say_photo(near[0]) or "without a date or place"
            text += f", but there {'are some' if len(near) > 1 else 'is one'} taken {details}."
            return Answer(text, value, near=near, claim=NOTHING)
    return Answer(f"{text}." + " I could not check every photo." * found.is_estimate, value, claim=NOTHING)


def _loosened(plan: Plan) -> Iterator[tuple[Filter, ...]]:
    """The same thing at another time, then in another place."""
    timeless = tuple(each for each in plan.filters if not isinstance(each, During | Beside | Among | Has | Perhaps))
    sought = Shows if plan.has(Shows) else Occasion
    anywhere = tuple(each for each in timeless if isinstance(each, sought | With))
    for looser in dict.fromkeys((timeless, anywhere)):
        if looser != plan.filters and any(isinstance(each, Shows | Occasion | At | With) for each in looser):
            yield looser
