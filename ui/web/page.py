"""The page's Gradio parts: the chat and its composer. static/page.js fills in the other views."""

from collections.abc import Iterator
from pathlib import Path

import gradio as gr

from assistant.assistant import Assistant
from assistant.conversation import Conversation
from assistant.language.understanding import MAX_MESSAGE_CHARACTERS
from pretrained.recent import Recent
from ui.web.actions import Action, perform
from ui.web.background import BackgroundWork
from ui.web.chat import Chat, Exchange
from ui.web.markup import render, transcript_html

STATIC = Path(__file__).parent / "static"
THEME = gr.themes.Base(primary_hue="teal", neutral_hue="stone", font=["system-ui", "sans-serif"], font_mono="monospace")
WRONG = "That's wrong"
AT_ONCE = 32
TABS_REMEMBERED = 100
_PASS_ON_ACTIONS = "document.addEventListener('chat-action', event => trigger('submit', event.detail));"


def head() -> str:
    """Gradio would rewrite the selectors of a style sheet that it is given as one."""
    style, script = ((STATIC / name).read_text(encoding="utf-8") for name in ("style.css", "page.js"))
    return f"<style>{style}</style><script>{script}</script>"


def build_page(assistant: Assistant, background: BackgroundWork, is_local: bool) -> gr.Blocks:
    # Not gradio.State: that holds a connection open for each tab, and a browser allows only six.
    chats: Recent[Chat] = Recent(TABS_REMEMBERED)

    def chat_of(request: gr.Request) -> Chat:
        return chats.remember(request.session_hash, lambda: Chat(assistant, background))

    def follow(chat: Chat, exchange: Exchange | None) -> Iterator[str]:
        """The transcript now, and again at each step until the answer is there."""
        while exchange and exchange.is_waiting:
            yield transcript_html(chat.current(), is_local)
            exchange.changed.wait(1)
            exchange.changed.clear()
        yield transcript_html(chat.current(), is_local)

    def ask(message: str, request: gr.Request) -> Iterator[str]:
        chat, message = chat_of(request), message.strip()
        yield from follow(chat, chat.send(message, lambda talk: talk.say(message)) if message else None)

    def reject(request: gr.Request) -> Iterator[str]:
        chat = chat_of(request)
        yield from follow(chat, chat.send(WRONG, Conversation.reject))

    def act(event: gr.EventData, request: gr.Request) -> Iterator[str]:
        chat = chat_of(request)
        action = Action(**{name: getattr(event, name) for name in Action.model_fields if hasattr(event, name)})
        yield from follow(chat, perform(action, chat, assistant, is_local))

    with gr.Blocks(title="Lookback", analytics_enabled=False, fill_height=True) as page:
        top = gr.HTML(render("top.html"), elem_id="top", apply_default_css=False, js_on_load=_PASS_ON_ACTIONS)
        gr.HTML(render("views.html"), elem_id="views", apply_default_css=False, js_on_load=None)
        transcript = gr.HTML(
            transcript_html([], is_local), elem_id="transcript", apply_default_css=False, js_on_load=None
        )
        with gr.Row(elem_id="composer"):
            box = gr.Textbox(
                label="Your question",
                placeholder="Ask about your photos",
                container=False,
                autofocus=True,
                max_lines=1,
                max_length=MAX_MESSAGE_CHARACTERS,
                scale=1,
                min_width=120,
            )
            send = gr.Button("Ask", variant="primary", scale=0, min_width=56)
            wrong = gr.Button(WRONG, scale=0, min_width=120, elem_id="wrong")

        quietly = {"show_progress": "hidden", "api_visibility": "private"}
        answering = {"concurrency_limit": AT_ONCE, "concurrency_id": "answers", "trigger_mode": "multiple", **quietly}
        top.submit(act, None, transcript, **answering)
        gr.on([box.submit, send.click], ask, box, transcript, **answering)
        gr.on([box.submit, send.click], None, None, box, js="() => new Promise(done => setTimeout(done, 0, ''))")
        wrong.click(reject, None, transcript, **answering)
    return page
