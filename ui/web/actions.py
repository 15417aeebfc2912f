"""What the page's controls do to a chat."""

from datetime import date

from pydantic import BaseModel, Field, FiniteFloat

from albums import overview
from albums.file_transfer import copy_out
from albums.library import Library
from albums.photo import at_moments
from assistant.assistant import Assistant
from assistant.plan import Among, Output, Plan
from assistant.suggestions import suggestions
from assistant.wording import plural, reading_of, some_of
from pretrained.errors import LookbackError
from ui.web.chat import Chat, Exchange
from ui.web.folders import typed_folder
from ui.web.maps import photos_in


class Action(BaseModel):
    tab: str = Field(max_length=64)
    chat: str  # the name of the action
    id: int = Field(0, ge=0, lt=2**62)  # of a photo or an exchange
    ids: list[int] = []  # of events
    number: int = Field(0, ge=0)  # of a page, or of a plan's part
    second: FiniteFloat | None = None
    area: tuple[FiniteFloat, FiniteFloat, FiniteFloat, FiniteFloat] | None = None
    text: str = ""


def perform(action: Action, chat: Chat, assistant: Assistant, is_local: bool) -> None:
    library, exchange, text = assistant.library, chat.numbered(action.id), action.text.strip()
    photos = at_moments(library.photos([action.id]), {action.id: action.second} if action.second else {})
    match action.chat:
        case "say" if text:
            chat.send(text, lambda talk: talk.say(text))
        case "reject":
            chat.reject()
        case "suggestion" if plan := suggestions(library, date.today()).get(text):
            chat.ask(text, plan)
        case "without" if (
            exchange and exchange.answer and (plan := exchange.answer.plan) and action.number < plan.removable
        ):
            chat.ask(f"The same, without “{reading_of(plan)[action.number]}”", plan.without(action.number))
        case "photo" if photos:
            chat.send("About this photo", lambda talk: talk.turn_to(photos, "What would you like to know?"))
        case "similar" if photos:
            said = "These look like it, the closest first."
            chat.send("More like this", lambda talk: talk.turn_to(assistant.similar(photos[0]), said, is_ordered=True))
        case "drop" if photos:
            chat.send("Not this one", lambda talk: talk.drop(*photos))
        case "events":
            ids = tuple(id for event in action.ids for id in library.event_photos(event))
            chat.ask(
                f"About {text}", Plan(Output.RECAP if action.ids[1:] else Output.SHOW, (Among(ids, f"from “{text}”"),))
            )
        case "area" if action.area:
            chat.ask("What did I photograph here?", Plan(Output.SHOW, (photos_in(library, action.area),)))
        case "undated":
            undated = library.lazily(overview.without_event(library))
            chat.send("Photos without a day", lambda talk: talk.turn_to(undated, "I can't tell their day."))
        case "page" if exchange:
            chat.turn_page(exchange, action.number)
        case "map" if exchange:
            exchange.has_map = not exchange.has_map
        case "copy" if exchange and is_local:
            _copy(library, exchange, text)
        case "stop":
            chat.stop()
        case "afresh":
            chat.start_afresh()


def _copy(library: Library, exchange: Exchange, typed: str) -> None:
    """After a fault the form stays open, with what was typed."""
    photos = exchange.answer.photos if exchange.answer else ()
    try:
        copied, faults = copy_out(library, photos, folder := typed_folder(typed))
    except LookbackError as error:
        exchange.note, exchange.copy_to = str(error), typed
        return
    failed = f" Not copied: {some_of(faults, '; ', 10)}." if faults else ""
    exchange.note = f"Copied {copied:,} of {plural(len(photos), 'photo')} to {folder}.{failed}"
    exchange.copy_to = typed if faults else ""
