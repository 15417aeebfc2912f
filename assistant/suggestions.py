"""Questions to start with, made from the library's own places, events and people."""

from collections import Counter

from albums import overview
from albums.library import Library


def example_questions(library: Library) -> list[str]:
    events = overview.events(library)
    largest = sorted(events, key=lambda event: -event.size)
    towns = [town for town, _ in Counter(event.place for event in events if event.place).most_common(1)]
    elsewhere = [event for event in largest if event.place and event.place not in towns]
    kinds = [
        [f"When was I last in {town}?" for town in towns],
        [f"Show me {event.name}" for event in largest if event.name],
        [f"When was I last with {person}?" for person in library.people()],
        [f"Where were we in {event.days.first:%B %Y}?" for event in elsewhere],
        [f"Show me photos from {event.place}" for event in elsewhere[1:]],
        ["Which countries have I been to?"] * (len({event.country for event in events} - {""}) > 1),
        [f"Show me photos from {event.days.first.year}" for event in events if not towns],
    ]
    return [questions[0] for questions in kinds if questions]
