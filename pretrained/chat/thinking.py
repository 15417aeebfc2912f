"""Some chat models think aloud before they answer."""

import re

BRIEF_TOKENS, THINKING_TOKENS = 64, 4096
_ENDED = re.compile(r".*(</think(ing)?>|\[/THINK\]|◁/think▷)", re.DOTALL)  # the template may have opened it
_BEGUN = re.compile(r"\s*(<think(ing)?>|\[THINK\]|◁think▷)")


def after_thought(reply: str) -> str:
    """The answer alone. It is empty if the thought never ended."""
    answer = reply[ended.end() :] if (ended := _ENDED.match(reply)) else reply
    return "" if _BEGUN.match(answer) else re.sub(r"</?answer>", "", answer).strip()
