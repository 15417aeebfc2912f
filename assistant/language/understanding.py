"""From a message to what it means: the tagger marks the words, and the calendar and the library resolve them."""

import re
from collections.abc import Callable, Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from datetime import date

from albums.library import Library
from assistant.language.file_facts import is_bare_fact
from assistant.language.filters import FilterReader
from assistant.language.follow_up import edited
from assistant.language.periods import Calendar
from assistant.language.planner import TO_SEE, Planner
from assistant.language.references import WHICH_PHOTO, Turn
from assistant.language.statements import Statements
from assistant.language.tagging import Tagging
from assistant.language.tags import Act, Part, Role, Span, Tagged, split_words
from assistant.message import Ask, Chat, Feedback, Meaning
from assistant.plan import LOOKING, AnyOf, At, Filter, Occasion, Output, Plan, Says, Shows, UnclearError

MAX_MESSAGE_CHARACTERS = 500
WORTH_A_SECOND_LOOK = 0.03  # the chance of the parser's next reading
UNDERSTOOD = 0.5  # the least chance of a question's two best readings
SMALL_TALK = 0.7  # the least chance of a lone word's being no search
_RIVALLED = {Output.READ, Output.LOOK, Output.LENGTH, Output.GAP}  # a page may know better than a look or a date
_FROM_FILES = {Output.WHEN, Output.WHERE, Output.WHO, Output.DETAIL, Output.SHOW, Output.THINGS}
_MAY_BE_WRITTEN = {*_RIVALLED, *_FROM_FILES, Output.TALLY, Act.UNKNOWABLE}
_FINDING = (Role.SEE, Role.EXTRA, Role.EVENT, Role.TIME, Role.PLACE, Role.PERSON, Role.TEXT, Role.FILE, Role.NAME)
_POINTS_BACK = re.compile(r"\b((from|of|in) (there|then|them|it|that)|there \?)")
_RECOLLECTING = re.compile(r"(?:i|we) (?:was|were) (\w+ing\b[^,;]*)", re.IGNORECASE)
_OF_A_SIGHTING = re.compile(r"(?i)\b(when|where) (did|have) (i|we) (\w+ )?(seen?|spot|photograph|take a)")
_OF_A_SCHEDULE = re.compile(r"(?i)\bwhen('s| is| are| does| do| will)\b")
_EVERYTHING = re.compile(r"\b(all|every\w*|(my|our) (photos|pictures|pics|library))\b", re.IGNORECASE)
_CAN = "I can tell when, where, who, what and how many, rank and compare, recap a trip, or show you photos."
_REPLIES = {
    Act.GREETING: "Hello! Ask me about your photos, such as “when were we last at the beach?” or “show me 2019”.",
    Act.THANKS: "Glad to help.",
    Act.HELP: f"{_CAN} Say “that's wrong” for a second look, or tell me things: “this is Anna”, “it was in Lisbon”.",
    Act.REMARK: "I've changed nothing. Ask me more, or to correct a photo, say for example “it was in Lisbon”.",
    Act.UNKNOWABLE: f"Your photos can't tell me that. {_CAN}",
    Act.COMMAND: "I only read your photos: I never change, delete or send them. The page can copy them to a folder.",
    Act.FOREIGN: "I understand questions only in English. A single word in another language works as a search.",
}
_SMALL_TALK = (Act.GREETING, Act.THANKS, Act.REMARK, Act.FOREIGN, Act.UNKNOWABLE, Act.REJECT, Act.YES, Act.NO)


@dataclass(frozen=True)
class Understanding:
    tagging: Tagging
    library: Library
    find: Callable[[Plan], Sequence[int]]
    today: Callable[[], date] = date.today

    def read(self, message: str, last: Turn | None = None) -> Meaning:
        if len(message) > MAX_MESSAGE_CHARACTERS:
            raise UnclearError(f"That message is too long: keep it under {MAX_MESSAGE_CHARACTERS} characters.")
        if not any(character.isalnum() for character in message):
            return Chat(_REPLIES[Act.HELP])
        tagged = self._tagged(message, last)
        planner = Planner(FilterReader(self.library, self._calendar(tagged)), self.tagging.tagger.frame_words, last)
        statements, intent = Statements(planner, self.find), tagged.intent
        if renaming := statements.renaming(message):
            return renaming
        if isinstance(intent, Output):
            also = " ".join(tagged.only(Part.ALSO).words)
            return Ask(self._plan(planner, tagged, intent, message), also, self._next_reading(planner, tagged, message))
        if intent in _REPLIES:
            return Chat(_REPLIES[intent])
        if intent in (Act.INSTEAD, Act.NARROW) and last:
            return Ask(edited(tagged, last, planner))
        if intent is Act.FACT:
            return statements.fact(tagged)
        if intent is Act.RECALL:
            return statements.recall(tagged)
        if intent is Act.CORRECT:
            return statements.correction(tagged) or Feedback(Act.REJECT)
        pointed = [photo for span in tagged.having(Role.REF) if last for photo in last.pointed_at(span.text) or ()]
        number = re.search(r"\d{1,9}", message)
        return Feedback(intent, pointed if intent is Act.DROP else (), int(number[0]) if number else None)

    def as_written(self, message: str, answered: Plan | None) -> Plan | None:
        """The same question put to the text in the photos, unless the plan that `answered` it is beyond doubt.

        "When is the concert?" wants the ticket's date, and not the photo's; "how long was the hike?" may be on a sign.
        """
        is_open = not answered or _OF_A_SCHEDULE.search(message) or (answered.subject and answered.output in _RIVALLED)
        if _OF_A_SIGHTING.search(message) or not is_open:
            return None
        if len(message) > MAX_MESSAGE_CHARACTERS or not any(map(str.isalnum, message)):
            return None
        tagged = self.tagging.tag(message)
        is_search = tagged.intent is Output.SHOW and (TO_SEE.search(tagged.frame()) or len(tagged.words) < 5)
        if (
            tagged.intent not in _MAY_BE_WRITTEN
            or is_search
            or {span.part for span in tagged.spans} & {Part.NOT, Part.A}
        ):
            return None
        reader = FilterReader(self.library, self._calendar(tagged))
        limits = reader.read(replace(tagged, spans=tuple(tagged.having(Role.TIME, Role.PLACE, Role.FILE))))
        filters = [Says(span.text.removesuffix("'s")) for span in tagged.having(Role.PERSON, Role.TEXT)]
        about = " ".join(span.text for span in tagged.having(Role.SEE, Role.EVENT)[:1])
        kept = (_or_written(each) for each in limits if not isinstance(each, Shows | Occasion))
        return Plan(Output.READ, (*kept, *filters), asked=message, said=message, thing=about)

    def _tagged(self, message: str, last: Turn | None) -> Tagged:
        tagged = _as_meant(self.tagging.tag(message), message, last)
        if not isinstance(tagged.intent, Output):
            return tagged
        if (
            tagged.having(Role.ASIDE)
            and not tagged.having(*_FINDING)
            and _POINTS_BACK.search(tagged.frame())
            and not last
        ):
            tagged = replace(
                self.tagging.tag(message, has_asides=False), intent=tagged.intent
            )  # it points at the aside
            return replace(tagged, spans=tuple(span for span in tagged.spans if span.role is not Role.PERSON))
        rival, chance = tagged.runner_up or (None, 0)
        if tagged.chance + chance * isinstance(rival, Output) < UNDERSTOOD:
            raise UnclearError(f"I'm not sure what you are asking. {_CAN}")
        return tagged

    def _plan(self, planner: Planner, tagged: Tagged, output: Output, message: str) -> Plan:
        plan = planner.plan(tagged, output)
        if not (plan.filters or plan.picks or plan.sides or plan.many):
            if output is Output.SHOW and not _EVERYTHING.search(message):
                raise UnclearError("I didn't catch what to look for. Name a thing, a place, a time or a person.")
            if output in LOOKING | {Output.WHEN, Output.GAP, Output.LENGTH, Output.WHETHER}:
                raise UnclearError(WHICH_PHOTO)
        return plan

    def _next_reading(self, planner: Planner, tagged: Tagged, message: str) -> Plan | None:
        intent, chance = tagged.runner_up or (None, 0)
        if isinstance(intent, Output) and chance >= WORTH_A_SECOND_LOOK:
            with suppress(UnclearError):
                if (plan := self._plan(planner, tagged, intent, message)).asked.strip("?") or intent not in LOOKING:
                    return plan
        return None

    def _calendar(self, tagged: Tagged) -> Calendar:
        calendar = Calendar(self.today(), self.library.years())
        stated = [days.periods[-1].last for span in tagged.having(Role.TODAY) if (days := calendar.read(span.text))]
        return replace(calendar, today=stated[0]) if stated else calendar


def _as_meant(tagged: Tagged, message: str, last: Turn | None) -> Tagged:
    """What the tagger cannot know: what the files hold, and whether there is an answer to go on from."""
    intent, words = tagged.intent, split_words(message.strip(" ?!."))
    if intent not in (Act.INSTEAD, Act.NARROW) and is_bare_fact(message.strip(" ?!.")):
        return Tagged(Output.SHOW, (Span(tuple(words), Role.FILE),))
    if intent is Act.FACT and message.rstrip().endswith("?"):
        return replace(tagged, intent=Act.RECALL)
    if intent is Act.CORRECT and message.rstrip().endswith("?"):
        that = () if tagged.having(Role.REF, Role.SEE) else (Span(("that",), Role.REF),)
        return replace(tagged, intent=Output.WHETHER, spans=(*that, *tagged.spans))
    if intent in (Act.INSTEAD, Act.NARROW) and not last:
        return replace(tagged, intent=Output.SHOW)
    is_unsure = tagged.chance < SMALL_TALK or intent is Act.FOREIGN
    is_unread = intent in _SMALL_TALK or not (message.isascii() or tagged.having(*_FINDING))
    if is_unread and len(words) == 1 and is_unsure and (len(words[0]) > 3 or not words[0].isascii()):
        return Tagged(Output.SHOW, (Span(tuple(words), Role.SEE),))
    if intent is Act.REMARK and not last and tagged.having(Role.SEE, Role.EXTRA, Role.EVENT):  # it remarks on nothing
        return replace(tagged, intent=Output.SHOW)
    if intent is Act.REMARK and not last and (doing := _RECOLLECTING.match(message)):
        return Tagged(Output.SHOW, (Span(tuple(split_words(doing[1].strip(" .…"))), Role.SEE),))
    stated = [span for span in tagged.having(Role.TIME) if tagged.before(span).endswith(("today is", "today is the"))]
    return replace(
        tagged, spans=tuple(replace(span, role=Role.TODAY) if span in stated else span for span in tagged.spans)
    )


def _or_written(limit: Filter) -> Filter:
    """A ticket to Lisbon was photographed elsewhere."""
    if isinstance(limit, AnyOf):
        return replace(limit, options=tuple(map(_or_written, limit.options)), link="or")
    return AnyOf((limit, Says(limit.place))) if isinstance(limit, At) else limit
