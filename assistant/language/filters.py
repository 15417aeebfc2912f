"""From a message's marked words to filters. Only what resolves becomes a limit; the rest is evidence to look for."""

import re
from collections.abc import Sequence
from dataclasses import dataclass, replace

from albums.library import Library
from albums.photo import Condition, Limits
from albums.places.locations import place_behind
from assistant.language.file_facts import FILE_NAME, names_equipment, read_file_fact
from assistant.language.periods import Calendar
from assistant.language.ranks import TRAVEL, read_unit
from assistant.language.tags import Role, Span, Tagged
from assistant.language.times import HEDGE, read_time
from assistant.plan import (
    LOOKING,
    PLACE_UNITS,
    AnyOf,
    At,
    During,
    Filter,
    Has,
    Occasion,
    Output,
    Perhaps,
    Says,
    Shows,
    UnclearError,
    Whereabouts,
    With,
)
from assistant.search.names import Names
from pretrained.text.english import head_noun, is_noun, may_be_noun, words_of
from pretrained.text.words import fold

RECOLLECTION_WORDS = 14  # a longer message tells a story, whose details may be off
_DETERMINERS = re.compile(r"^((an?|the|that|this|those|these|my|our|any|some|all|of|his|her|their)( |$))+", re.I)
_LOOSE_END = re.compile(r"( (with|at|of|in|by|to|behind|and|from|the|an?))+$", re.IGNORECASE)
_NO_THING = re.compile(
    r"(photo(graph)?|pic(ture)?|shot|snap|image|thing|one|something|memory|day|time)s?", re.IGNORECASE
)
_WHEREABOUTS = {
    r"(at |back |my |our |the )?(home|house|home ?town)": Whereabouts("home"),
    r"abroad|foreign|overseas|international|out of the country": Whereabouts("abroad"),
    r"away( from home)?": Whereabouts("away"),
}
_PLAIN_TRIP = re.compile(
    rf"((two|three|both|separate|different|family|little|big|short|long|whole|road) )?({TRAVEL})s?"
)
_AMOUNT = re.compile(r"count|total|number|share|proportion|length|distance|fotos", re.IGNORECASE)
_SEEING = re.compile(
    r"\b(s(aw|ee|een|eeing)|watch\w*|spott?\w*|photograph\w*|(photos?|pictures?|shots?) of)( an?| the| some)?$"
)
_COMPANY = re.compile(r"\b(alone|solo|(own|sel(f|ves))$)")


def bare(text: str) -> str:
    """Without its determiners, or a preposition that leads nowhere."""
    return _LOOSE_END.sub("", _DETERMINERS.sub("", text))


@dataclass(frozen=True)
class FilterReader:
    library: Library
    calendar: Calendar

    def read(self, tagged: Tagged, is_denied: bool = False) -> list[Filter]:
        """Those of one part of a message. Under a "not", any of them is enough."""
        marked = [(span, filters) for span in tagged.spans if (filters := self._of(span, tagged))]
        groups: list[list[Filter]] = []
        for at, (span, filters) in enumerate(marked):
            if at and len(filters) == 1 and self._is_alternative(tagged, marked[at - 1], span, filters[0], is_denied):
                groups[-1] += filters
            else:
                groups += [[each] for each in filters]
        frame = tagged.frame().split()
        link = "both" if "both" in frame else "or" if is_denied or {"or", "either", "nor"} & set(frame) else "and"
        filters = [group[0] if len(group) == 1 else AnyOf(tuple(group), link) for group in groups]  # type: ignore[arg-type]
        if any(isinstance(each, At) for each in filters):  # "what did I bring home from Peru?"
            filters = [each for each in filters if each != Whereabouts("home") or link == "or"]
        return _as_recollection(filters, tagged)

    def _is_alternative(
        self, tagged: Tagged, earlier: tuple[Span, list[Filter]], span: Span, new: Filter, is_denied: bool
    ) -> bool:
        link, old = tagged.before(span).split(), earlier[1][-1]
        if _sort(old) != _sort(new):
            return "or" in link and isinstance(old, Shows | Occasion) and isinstance(new, Shows | Occasion)
        if "or" in link or "nor" in link or is_denied:
            return True
        if isinstance(new, Shows | Occasion):
            is_short = max(len(each.words) for each in (earlier[0], span)) <= 3
            return "and" in link and len(link) <= 3 and is_short and earlier[0].role is span.role is not Role.EXTRA
        if isinstance(new, At):  # not "Paris, Texas"
            is_list = link == [","] and re.search(r"\b(and|or)\b", tagged.frame())
            return bool(is_list or {"and", "plus", "to"} & set(link))
        if isinstance(new, During) and isinstance(old, During):  # not "in summer, in 2019"
            return not any(a.first <= b.last and b.first <= a.last for a in old.periods for b in new.periods)
        return isinstance(new, Has) and new.condition.test == "among"

    def _of(self, span: Span, tagged: Tagged) -> list[Filter]:
        text = bare(span.text)
        if not text:
            return []
        match span.role:
            case Role.TIME:
                return self._time(span, tagged)
            case Role.PLACE:
                return [self._place(span, tagged)]
            case Role.PERSON if span.lower in ("us", "we"):
                return []  # whoever was there
            case Role.PERSON if Names(self.library).is_unnamed_pet(span.text):
                return [Shows(text.removesuffix("'s"))]
            case Role.PERSON if Names(self.library).birthday_in(_with_next(span, tagged)):
                return []  # it names the day, and they need not be in the photo
            case Role.UNIT if read_unit(text) in PLACE_UNITS and (lead := text.rpartition(" ")[0]):  # "US states"
                limit = self._place(replace(span, words=tuple(lead.split())), tagged)
                return (
                    [limit] if isinstance(limit, Whereabouts) or (isinstance(limit, At) and lead[0].isupper()) else []
                )
            case Role.PERSON:
                alone = any(_COMPANY.search(each.lower) for each in tagged.having(Role.FILE))
                return [With(name, alone) for name in Names(self.library).meant_by(span.text)]
            case Role.TEXT:
                return [Says(span.text)]
            case Role.FILE:
                return self.file_fact(span.text)
            case Role.BY if not read_unit(text) and not _AMOUNT.search(text):  # "the most videos", "more sunsets"
                return self.file_fact(text)
            case Role.EVENT | Role.NAME:
                return self._event(span, tagged)
            case Role.SEE if FILE_NAME.fullmatch(text) or names_equipment(text, self.library):
                return self.file_fact(text)
            case Role.SEE if text.lower() in ("screenshot", "screenshots", "panoramas", "videos"):
                return self.file_fact(text)
            case Role.SEE:
                return (
                    [titled] if (titled := self._titled(span.text, ("trip_name", "event_name"))) else self._seen(text)
                )
        return []

    def _seen(self, text: str) -> list[Filter]:
        """In "the moon over Arches", the name is a limit: no model knows a place by sight."""
        if either := re.fullmatch(r"(\w+) or (?:an? |the )?(\w+)", text):
            return [AnyOf(tuple(map(Shows, either.groups())))]
        located = re.fullmatch(r"(.+) (?:in|at|over|near|above|outside) (?:the )?([A-Z].+)", text)
        if located and Names(self.library).at(located[2]):
            return [Shows(located[1]), At(located[2])]
        return [] if _NO_THING.fullmatch(text) else [Shows(text, is_recalled=bool(re.search(r" [A-Z]", text)))]

    def file_fact(self, text: str) -> list[Filter]:
        if _COMPANY.search(text.lower()) or "together" in text.lower():
            return []  # it goes with the people
        if fact := read_file_fact(text, self.library):
            return [fact]
        if re.search(r"\d|flash|hdr|edited|live|slo|lapse|burst", text.lower()):
            raise UnclearError(f"I can't search by “{text}”: I don't keep that about your files.")
        return [Shows(bare(text))]

    def _time(self, span: Span, tagged: Tagged) -> list[Filter]:
        lead = re.search(r"\b(before|after|since|until) (the )?$|$", f"{tagged.before(span)} ")  # left outside the mark
        words = f"{lead[0] if lead else ''}{span.text}"
        filters = read_time(words, self.calendar, lambda days: bool(self.library.select(Limits(days.periods))))
        if filters is None:  # "Diwali", "Anna's birthday"
            is_empty = re.fullmatch(r"at|on|in|just|right|calendar \w+", span.lower)
            return [] if is_empty else self._event(span, tagged)
        is_hedged = HEDGE.search(" ".join(tagged.words).lower())
        return [Perhaps(each) if is_hedged and not isinstance(each, Perhaps) else each for each in filters]

    def _place(self, span: Span, tagged: Tagged) -> Filter:
        for pattern, whereabouts in _WHEREABOUTS.items():
            if re.fullmatch(pattern, span.lower):
                return whereabouts
        names, place = Names(self.library), place_behind(bare(span.text))
        if names.is_place(place) or names.at(place):
            return At(place)
        return self._titled(span.text) or Shows(place)  # a landmark may still be seen

    def _event(self, span: Span, tagged: Tagged) -> list[Filter]:
        text = bare(span.text)
        owner = tagged.spans[max(0, tagged.place_of(span) - 1)]
        owned = f"{owner.text} {text}" if owner.role is Role.PERSON else span.text
        if titled := self._titled(span.text) or self._titled(text):
            return [titled]
        if day := Names(self.library).birthday_in(owned):
            return [Has(Condition("day_of_year", "among", (day[-5:],)), f"on {owned}")]
        if re.fullmatch(r"([12]?\d|3[01])(st|nd|rd|th)", owned):
            raise UnclearError(f"I didn't catch the date in “{text}”. Give it with its month.")
        if text.lower() in ("back", "earlier", "later"):
            return []
        if _PLAIN_TRIP.fullmatch(text.lower()):
            return [] if tagged.having(Role.PLACE) else [Whereabouts("away")]
        is_guess = tagged.having(Role.REF) and HEDGE.search(" ".join(tagged.words).lower())
        return [Perhaps(Occasion(text)) if is_guess else Occasion(text)]

    def _titled(self, text: str, facets: Sequence[str] = ("trip_name", "event_name", "album")) -> Filter | None:
        known = {facet: self.library.distinct(facet) for facet in facets}
        names = {facet: tuple(name for name in known[facet] if fold(name) == fold(text)) for facet in facets}
        is_a_name = (
            " " in text or names["event_name"] or names["trip_name"]
        )  # one album called "Wedding" must not hide other weddings
        label = f"from “{text}”"
        found = tuple(Has(Condition(facet, "among", names[facet]), label) for facet in facets if names[facet])
        return None if not found or not is_a_name else found[0] if len(found) == 1 else AnyOf(found)


def _with_next(span: Span, tagged: Tagged) -> str:
    return " ".join(each.text for each in tagged.spans[tagged.place_of(span) :][:2])


def _sort(each: Filter) -> object:
    each = each.filter if isinstance(each, Perhaps) else each
    return each.condition.facet if isinstance(each, Has) else type(each)


def _as_recollection(filters: list[Filter], tagged: Tagged) -> list[Filter]:
    """Of several things seen, the one asked about is required, and the others speak for it."""
    seen = [each for each in filters if isinstance(each, Shows)]
    extras = [text for span in tagged.having(Role.EXTRA) if (text := bare(span.text))]
    if not seen and not any(isinstance(each, AnyOf) and isinstance(each.options[0], Shows) for each in filters):
        seen, extras = [Shows(text) for text in extras[:1]], extras[1:]
    elif seen and extras and not _is_a_thing(seen[0].phrase):  # "a really sharp shot of the moon"
        seen.append(Shows(extras.pop(0)))
    if not seen:
        return filters
    sighted = [bare(span.text) for span in tagged.having(Role.SEE, Role.EXTRA) if _SEEING.search(tagged.before(span))]
    if is_story(tagged) and tagged.intent not in LOOKING:  # "we stopped by a river and watched hippos"
        seen += [Shows(extras.pop(extras.index(text))) for text in sighted if text in extras]
    asked_about = [bare(span.text) for span in beside_asking(tagged) if span.role is Role.SEE]
    marked = [bare(span.text) for span in tagged.having(Role.SEE)]
    if tagged.intent is Output.WHETHER and is_story(tagged):  # "I know about the lion, but was there a leopard?"
        seen.reverse()
    preferred = (asked_about, [each.phrase for each in seen if _is_a_thing(each.phrase)], sighted, marked)
    main = min(seen, key=lambda each: [each.phrase not in phrases for phrases in preferred])
    extras = [phrase for phrase in (*(each.phrase for each in seen), *extras) if phrase != main.phrase]
    others = [each for each in filters if not isinstance(each, Shows)]
    if extras or is_story(tagged) or tagged.intent in LOOKING:
        main = replace(main, told=Span(tuple(tagged.words)).text)
    if not is_story(tagged):
        if tagged.intent in (
            *LOOKING,
            Output.WHEN,
            Output.WHERE,
        ):  # "the ship at night" goes by the dark, not the clock
            others = [Perhaps(each) if _is_part_of_day(each) else each for each in others]
        is_nickname = (
            main.phrase not in marked and " " in main.phrase and tagged.intent in LOOKING
        )  # "the wet day photo"
        return [replace(main, extras=tuple(extras), is_recalled=main.is_recalled or is_nickname), *others]
    main = replace(main, extras=tuple(extras), is_recalled=tagged.intent is not Output.WHETHER)
    # Whoever asks when, or where, is not sure of the date or place that they mentioned earlier.
    role, kind = (Role.TIME, During) if tagged.intent is Output.WHEN else (Role.PLACE, At)
    is_open = tagged.intent in (Output.WHEN, Output.WHERE) and not _last_sentence(tagged).having(role)
    in_doubt = kind if is_open else Occasion
    return [
        main,
        *(Perhaps(each) if _is_incidental(each) or isinstance(each, (in_doubt, Occasion)) else each for each in others),
    ]


def _is_a_thing(phrase: str) -> bool:
    return any(map(is_noun, words_of(phrase))) or (may_be_noun(head_noun(phrase)) and " " in phrase)


def _last_sentence(tagged: Tagged) -> Tagged:
    ends = [at for at, span in enumerate(tagged.spans[:-1]) if span.words[-1] in ".!?"]
    return replace(tagged, spans=tagged.spans[ends[-1] + 1 if ends else 0 :])


def is_story(tagged: Tagged) -> bool:
    return len(tagged.words) > RECOLLECTION_WORDS


def _is_part_of_day(each: Filter) -> bool:
    each = each.options[0] if isinstance(each, AnyOf) else each
    return isinstance(each, Has) and each.condition.facet == "clock" and not re.search(r"\d", each.label)


def _is_incidental(each: Filter) -> bool:
    """ "One evening" and "in winter" colour a story, and are often off."""
    if isinstance(each, AnyOf):
        return all(map(_is_incidental, each.options))
    is_yearly = isinstance(each, During) and not re.search(r"\d|last|this|ago|day", each.label)
    return is_yearly or (isinstance(each, Has) and each.condition.facet in ("clock", "weekday"))


def beside_asking(tagged: Tagged) -> list[Span]:
    """The spans that are part of the question to the picture: its asking words, and what stands among them."""
    kept: list[Span] = []
    asks = [at for at, span in enumerate(tagged.spans) if span.role is Role.ASK]
    for at, span in enumerate(tagged.spans):
        is_named = span.role in (Role.SEE, Role.PERSON, Role.UNIT, Role.REF, Role.EXTRA)
        follows = bool(kept) and (tagged.spans[at - 1] is kept[-1] or tagged.before(span) in ("the", "a", "and", "of"))
        if at in asks or (is_named and follows and (kept[-1].role is Role.ASK or span.role is not Role.EXTRA)):
            kept.append(span)
    return kept
