"""The scene graph's edges: the network proposes predicates, and the pixels choose among the likeliest."""

import json
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path

import numpy as np
import torch
from safetensors import safe_open
from safetensors.torch import load_file

from pretrained.detector import overlaps
from pretrained.lazy_image import LazyImage, around, part_of
from pretrained.minilm import MiniLM
from pretrained.runtime.recent import Recent
from pretrained.siglip import Siglip
from scene_graph.objects import Thing
from scene_graph.predicates import PHRASES, possible_phrases
from scene_graph.relation_network import RelationNetwork, all_pairs
from scene_graph.vocabulary import KINDS, is_person

WEIGHTS = Path(__file__).parent / "weights" / "relations.safetensors"
MOST_RELATIONS = 10
CLOSE_LOOKS = 2
RELATED = 0.3  # the probability that a pair needs, of all the phrases that can hold for it
CLEAR, LIKELY, POSSIBLE = 0.75, 0.5, 0.03  # a phrase's share of that


@dataclass(frozen=True)
class Relation:
    subject: int  # positions among the things
    phrase: str
    target: int


@dataclass(frozen=True)
class _Proposal:
    subject: int
    target: int
    related: float
    phrases: dict[str, float]  # the likeliest, best first, with their shares


class RelationFinder:
    def __init__(self, siglip: Siglip, minilm: MiniLM, weights: Path = WEIGHTS) -> None:
        self._siglip = siglip
        self._minilm = minilm
        self._weights = weights
        self._meanings: Recent[np.ndarray] = Recent(2048)

    def relations(self, picture: LazyImage, things: Sequence[Thing]) -> list[Relation]:
        if len(things) < 2:
            return []
        relations, looks = [], 0
        for proposal in _most_telling(self._proposals(things), things):
            phrase, share = next(iter(proposal.phrases.items()))
            if share < CLEAR and looks < CLOSE_LOOKS:
                looks += 1
                phrase = self._seen(picture, things[proposal.subject], proposal.phrases, things[proposal.target])
            elif share < LIKELY:
                continue
            relations.append(Relation(proposal.subject, phrase, proposal.target))
        return relations

    @torch.no_grad()
    def _proposals(self, things: Sequence[Thing]) -> list[_Proposal]:
        network, predicates = self._trained
        labels = ["person" if is_person(thing.name) else thing.name for thing in things]  # VRD's word for everybody
        meanings = torch.from_numpy(np.stack(self._meanings.remember_all(labels, self._minilm.embed_texts)))
        pairs = all_pairs(len(things))
        rows = network(meanings.float(), torch.tensor([thing.box for thing in things]), pairs).softmax(1)
        proposals = []
        for (subject, target), row in zip(pairs.tolist(), rows[:, :-1].tolist(), strict=True):
            chances = dict(zip(predicates, row, strict=True))
            pooled = {phrase: sum(chances.get(each, 0) for each in meant) for phrase, meant in PHRASES.items()}
            allowed = {phrase: pooled[phrase] for phrase in possible_phrases(things[subject], things[target])}
            if "holding" in allowed and _in_reach(things[subject], things[target]):
                allowed["holding"] = max(allowed["holding"], RELATED)
            if (related := sum(allowed.values())) >= RELATED:
                best = sorted(allowed, key=allowed.__getitem__, reverse=True)[:3]
                shares = {phrase: allowed[phrase] / related for phrase in best if allowed[phrase] >= POSSIBLE * related}
                proposals.append(_Proposal(subject, target, related, shares))
        return proposals

    def _seen(self, picture: LazyImage, subject: Thing, phrases: dict[str, float], target: Thing) -> str:
        vector = self._siglip.embed_picture(part_of(picture, around([subject.box, target.box]), 0.1))
        captions = self._siglip.embed_texts([f"a {subject.name} {phrase} a {target.name}." for phrase in phrases])
        return list(phrases)[np.argmax(np.log(list(phrases.values())) + self._siglip.logits(captions @ vector))]

    @cached_property
    def _trained(self) -> tuple[RelationNetwork, list[str]]:
        with safe_open(self._weights, "pt") as file:
            predicates = json.loads(file.metadata()["predicates"])
        network = RelationNetwork(len(predicates))
        network.load_state_dict(load_file(self._weights))
        return network.eval(), predicates


def _most_telling(proposals: Sequence[_Proposal], things: Sequence[Thing]) -> list[_Proposal]:
    """One relation for a pair of things and for a pair of names, and one wearer or holder for a thing."""

    def weight(proposal: _Proposal) -> float:
        return proposal.related * (things[proposal.subject].score * things[proposal.target].score) ** 0.5

    kept = []
    said: set[object] = set()
    for proposal in sorted(proposals, key=weight, reverse=True):
        subject, target = things[proposal.subject], things[proposal.target]
        claims: set[object] = {frozenset({(subject.name, subject.colour), (target.name, target.colour)})}
        if next(iter(proposal.phrases)) in ("wearing", "holding"):
            claims.add(proposal.target)
        if subject.name != target.name and not claims & said:
            kept.append(proposal)
            said |= claims
    return kept[:MOST_RELATIONS]


def _in_reach(person: Thing, thing: Thing) -> bool:
    """VRD's people hold few kinds of things, so the pixels are asked about any that lies across a person."""
    _, inside = overlaps(np.array([thing.box]), np.array([person.box]))
    return KINDS.get(thing.name) == "portable" and inside.item() > 1 / 3
