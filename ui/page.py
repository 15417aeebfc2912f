"""The chat page."""

import threading
from collections.abc import Callable, Iterator
from dataclasses import dataclass, field
from pathlib import Path

import gradio as gr

from assistant.answer import Answer
from assistant.assistant import Assistant
from assistant.conversation import Conversation
from assistant.understanding import MAX_MESSAGE_CHARACTERS
from models.cache import Recent
from ui.housekeeper import Housekeeper
from ui.markup import Exchange, status_html, transcript_html
from ui.replies import surely

STYLE = Path(__file__).parent / "style.css"
THEME = gr.themes.Base(primary_hue="teal", neutral_hue="stone", font=["system-ui", "sans-serif"], font_mono="monospace")
WRONG = "That's wrong"
AT_ONCE = 8
TABS_REMEMBERED = 100
_SCROLL_TO_LAST = "() => setTimeout(() => document.querySelector('.exchange:last-child')?.scrollIntoView(), 50)"


@dataclass
class Chat:
    """One browser tab's conversation."""

    conversation: Conversation
    exchanges: list[Exchange] = field(default_factory=list)
    turn: threading.Lock = field(default_factory=threading.Lock)


def build_page(assistant: Assistant, housekeeper: Housekeeper) -> gr.Blocks:
    # Not gradio.State: that holds a connection open for each tab, and a browser allows only six.
    chats: Recent[Chat] = Recent(TABS_REMEMBERED)

    def chat_of(request: gr.Request) -> Chat:
        return chats.remember(request.session_hash, lambda: Chat(assistant.conversation()))

    def exchange(chat: Chat, message: str, reply: Callable[[], Answer]) -> Iterator[str]:
        """Shows the message at once, and then its answer."""
        waiting = Exchange(message)
        chat.exchanges.append(waiting)
        yield transcript_html(chat.exchanges)
        with chat.turn, housekeeper.making_way():
            waiting.answer = surely(reply)
        yield transcript_html(chat.exchanges)

    def ask(message: str, request: gr.Request) -> Iterator[str]:
        chat = chat_of(request)
        if message := message.strip():
            yield from exchange(chat, message, lambda: chat.conversation.say(message))
        else:
            yield transcript_html(chat.exchanges)

    def reject(request: gr.Request) -> Iterator[str]:
        chat = chat_of(request)
        yield from exchange(chat, WRONG, chat.conversation.reject)

    def start_afresh(request: gr.Request) -> str:
        chat = chat_of(request)
        chat.conversation, chat.exchanges = assistant.conversation(), []
        return transcript_html([])

    def status() -> str:
        return status_html(assistant.library, housekeeper)

    with gr.Blocks(title="Lookback", analytics_enabled=False, fill_height=True) as page:
        with gr.Row(elem_id="top"):
            header = gr.HTML(elem_id="status", scale=1)
            afresh = gr.Button("New conversation", size="sm", scale=0, min_width=150)
        transcript = gr.HTML(transcript_html([]), elem_id="transcript")
        with gr.Row(elem_id="composer"):
            box = gr.Textbox(
                label="Your question",
                placeholder="Ask about your photos",
                container=False,
                autofocus=True,
                max_lines=1,
                max_length=MAX_MESSAGE_CHARACTERS,
                scale=1,
                min_width=300,
            )
            send = gr.Button("Ask", variant="primary", scale=0, min_width=80)
            wrong = gr.Button(WRONG, scale=0, min_width=140)

        quietly = {"show_progress": "hidden", "api_visibility": "private"}
        answering = {"concurrency_limit": AT_ONCE, "concurrency_id": "answers", "trigger_mode": "multiple", **quietly}
        gr.on([box.submit, send.click], ask, box, transcript, **answering)
        gr.on([box.submit, send.click], None, None, box, js="() => new Promise(done => setTimeout(done, 0, ''))")
        wrong.click(reject, None, transcript, **answering)
        afresh.click(start_afresh, None, transcript, **quietly)
        transcript.change(None, js=_SCROLL_TO_LAST)
        gr.on([page.load, gr.Timer(1).tick], status, None, header, queue=False, **quietly)
    return page
