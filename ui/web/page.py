"""The page's Gradio parts: the chat and its composer. The scripts in static/ do the rest."""

from collections.abc import Iterator
from pathlib import Path

import gradio as gr

from assistant.assistant import Assistant
from assistant.language.understanding import MAX_MESSAGE_CHARACTERS
from pretrained.runtime.recent import Recent
from ui.web.actions import Action, perform
from ui.web.background import BackgroundWork
from ui.web.chat import WRONG, Chat
from ui.web.markup import render, transcript_html

STATIC = Path(__file__).parent / "static"
THEME = gr.themes.Base(primary_hue="teal", neutral_hue="stone", font=["system-ui", "sans-serif"], font_mono="monospace")
SCRIPTS = ("server.js", "views.js", "chat.js", "viewer.js", "map.js", "adding.js", "controls.js")
AT_ONCE = 32
TABS_REMEMBERED = 100
_PASS_ON_ACTIONS = """document.addEventListener('chat-action', event => trigger('submit', event.detail));
document.body.dataset.listening = true;"""


def head() -> str:
    """Gradio would rewrite the selectors of a style sheet that it is given as one. The scripts share one scope."""
    style, *scripts = ((STATIC / name).read_text(encoding="utf-8") for name in ("style.css", *SCRIPTS))
    return f"<style>{style}</style><script>(() => {{{''.join(scripts)}}})();</script>"


def build_page(assistant: Assistant, background: BackgroundWork, is_local: bool) -> gr.Blocks:
    # By an id that the browser keeps through a reload, which Gradio's own session does not outlast.
    chats: Recent[Chat] = Recent(TABS_REMEMBERED)

    def act(event: gr.EventData) -> Iterator[str]:
        """The transcript now, and again at each step until every answer is there."""
        action = Action(**{name: getattr(event, name) for name in Action.model_fields if hasattr(event, name)})
        chat = chats.remember(action.tab, lambda: Chat(assistant, background))
        perform(action, chat, assistant, is_local)
        while exchange := chat.awaited:
            yield transcript_html(chat.current(), assistant.library, is_local)
            exchange.changed.wait(1)
            exchange.changed.clear()
        yield transcript_html(chat.current(), assistant.library, is_local)

    with gr.Blocks(title="Lookback", analytics_enabled=False, fill_height=True) as page:
        top = gr.HTML(render("top.html"), elem_id="top", apply_default_css=False, js_on_load=_PASS_ON_ACTIONS)
        gr.HTML(render("views.html"), elem_id="views", apply_default_css=False, js_on_load=None)
        transcript = gr.HTML(
            transcript_html([], assistant.library, is_local),
            elem_id="transcript",
            apply_default_css=False,
            js_on_load=None,
        )
        with gr.Row(elem_id="composer"):
            gr.Textbox(
                label="Your question",
                placeholder="Ask about your photos",
                container=False,
                autofocus=True,
                max_lines=1,
                max_length=MAX_MESSAGE_CHARACTERS,
                scale=1,
                min_width=120,
            )
            gr.Button("Ask", variant="primary", scale=0, min_width=56, elem_id="ask")
            gr.Button(WRONG, scale=0, min_width=120, elem_id="wrong")

        top.submit(
            act,
            None,
            transcript,
            show_progress="hidden",
            api_visibility="private",
            trigger_mode="multiple",
            concurrency_limit=AT_ONCE,
        )
    return page
