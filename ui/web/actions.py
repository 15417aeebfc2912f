"""What the controls outside the composer do to a chat."""

from pydantic import BaseModel

from albums import overview
from albums.file_transfer import copy_out
from assistant.assistant import Assistant
from assistant.wording import plural, say_days
from pretrained.errors import LookbackError
from ui.web.chat import Chat, Exchange
from ui.web.folders import typed_folder


class Action(BaseModel):
    chat: str  # the name of the action
    id: int = 0  # of a photo, an event or an exchange
    page: int = 0
    text: str = ""


def perform(action: Action, chat: Chat, assistant: Assistant, is_local: bool) -> Exchange | None:
    """Returns the exchange that it started, if any."""
    library, exchange = assistant.library, chat.numbered(action.id)
    photo = next(iter(library.photos([action.id])), None)
    match action.chat:
        case "say":
            return chat.send(action.text, lambda talk: talk.say(action.text))
        case "photo" if photo:
            return chat.send("About this photo", lambda talk: talk.turn_to([photo], "What would you like to know?"))
        case "similar" if photo:
            text = "These look most like it."
            return chat.send("More like this", lambda talk: talk.turn_to(assistant.similar(photo), text, True))
        case "drop" if photo:
            return chat.send("Not this one", lambda talk: talk.drop(photo))
        case "event" if event := next((each for each in overview.events(library) if each.id == action.id), None):
            photos = library.lazily(library.event_photos(event.id))
            said = f"{plural(len(photos), 'photo')}, taken {say_days(event.days)}. What would you like to know?"
            return chat.send(f"About {event.title or 'that day'}", lambda talk: talk.turn_to(photos, said))
        case "undated":
            undated = library.lazily(overview.without_event(library))
            return chat.send("Photos without a day", lambda talk: talk.turn_to(undated, "I can't tell their day."))
        case "page" if exchange:
            chat.turn_page(exchange, max(0, action.page))
        case "copy" if exchange and exchange.answer and is_local:
            try:
                copied = copy_out(library, exchange.answer.photos, folder := typed_folder(action.text))
                exchange.note = f"Copied {copied:,} of {plural(len(exchange.answer.photos), 'photo')} to {folder}."
            except LookbackError as error:
                exchange.note = str(error)
        case "stop":
            chat.stop()
        case "afresh":
            chat.start_afresh()
    return None
