"""Groups faces by average linkage among near neighbours. Precision comes first, and old groups only grow."""

import heapq
from collections import defaultdict
from collections.abc import Hashable, Mapping, Sequence
from dataclasses import dataclass, field

import numpy as np
import scipy

from albums.store.vectors import nearest
from pretrained.faces import Likeness

NEIGHBOURS = 10
ROUNDS = 3
SAME_EVENT = 0.5  # of the way from the bar for merging to the bar for joining
LEAD = 0.25  # a face joins a group only so far ahead of the next, in the same units
ENOUGH_PAIRS, STRANGERS = 200, 0.99
APART = "apart"  # the label of a face that joins no group


@dataclass(frozen=True)
class Crowd:
    """Faces by row."""

    vectors: np.ndarray
    is_clear: np.ndarray
    frames: Sequence[Hashable]  # two faces in one are two people
    events: Sequence[int | None]
    labels: Mapping[int, Hashable] = field(default_factory=dict)  # what the user or a file calls some of them
    denied: Mapping[int, set] = field(default_factory=dict)  # and what the user says that they are not


@dataclass
class _Group:
    rows: list[int]
    frames: set
    events: set
    label: Hashable
    denied: set

    def admits(self, other: "_Group") -> bool:
        labels = {self.label, other.label} - {None}
        is_free = len(labels) < 2 and APART not in labels and not labels & (self.denied | other.denied)
        return is_free and self.frames.isdisjoint(other.frames)


def grouped(crowd: Crowd, clusters: np.ndarray, likeness: Likeness) -> np.ndarray:
    """`clusters` has a number for each face, or -1 for a new one. In the result it is the group's first row."""
    clusters = _without_conflicts(crowd, clusters)
    is_new = clusters < 0
    _, numbers = np.unique(np.where(is_new, -1 - np.arange(len(clusters)), clusters), return_inverse=True)
    merger = _Merger(crowd, numbers, _for_this_library(crowd, likeness) if is_new.any() else likeness)
    changed = active = set(numbers[is_new].tolist())
    for _ in range(ROUNDS):
        active = merger.merge_around(active)
    merger.let_strays_join(changed)
    owners = np.array([merger.owner(number) for number in range(numbers.max() + 1)])[numbers]
    _, firsts, places = np.unique(owners, return_index=True, return_inverse=True)
    return firsts[places]


class _Merger:
    """Only clear faces count in a group's mean. The product of two means is the mean cosine between their faces."""

    def __init__(self, crowd: Crowd, numbers: np.ndarray, likeness: Likeness) -> None:
        self._crowd, self._likeness = crowd, likeness
        self._members = scipy.sparse.csr_array((np.ones(len(numbers), np.float32), (numbers, np.arange(len(numbers)))))
        weights = np.where(crowd.is_clear, 1, 1e-4).astype(np.float32)
        self._sizes = self._members @ weights
        self._means = (self._members * weights) @ crowd.vectors / self._sizes[:, None]
        self._owners = list(range(len(self._sizes)))
        self._groups: dict[int, _Group] = {}

    def owner(self, number: int) -> int:
        while self._owners[number] != number:
            self._owners[number] = number = self._owners[self._owners[number]]
        return number

    def merge_around(self, active: set[int]) -> set[int]:
        """The likest pair merges first. Returns the groups that grew."""
        clear = [number for number in active if self._sizes[number] >= 1]
        edges = [(-like, one, other) for one, near in self._near(clear) for like, other in near]
        heapq.heapify(edges)
        grown = set()
        while edges:
            was, one, other = heapq.heappop(edges)
            one, other = self.owner(one), self.owner(other)
            if one == other or (now := float(self._means[one] @ self._means[other])) < self._likeness.join:
                continue
            if now < -was - 1e-3:
                heapq.heappush(edges, (-now, one, other))
            elif now >= self._bar(one, other) and self._group(one).admits(self._group(other)):
                grown.add(self._unite(one, other))
        return set(map(self.owner, grown))

    def let_strays_join(self, changed: set[int]) -> None:
        """Lone faces, if they or the group near them are new."""
        changed = set(map(self.owner, changed))
        around = {other for _, near in self._near(list(changed), least_size=0) for _, other in near}
        strays = [number for number in changed | around if len(self._group(number).rows) == 1]
        lead = LEAD * (self._likeness.merge - self._likeness.join)
        for stray, near in list(self._near(strays)):
            open_to_it = [(like, other) for like, other in near if self._is_established(other)]
            (like, other), (next_like, _), *_ = [*open_to_it, (0, 0), (0, 0)]
            if (
                like - next_like > lead
                and self.owner(stray) == stray
                and self._group(self.owner(other)).admits(self._group(stray))
            ):
                self._unite(self.owner(other), stray)

    def _is_established(self, number: int) -> bool:
        return self._sizes[number] >= 2 or self._group(self.owner(number)).label is not None

    def _near(self, numbers: list[int], least_size: float = 1) -> list[tuple[int, list[tuple[float, int]]]]:
        """For each, the groups that it could join, the likest first."""
        keys = np.flatnonzero((self._sizes >= least_size) & (np.array(self._owners) == np.arange(len(self._owners))))
        if not numbers or not len(keys):
            return []
        found = []
        for number, others in zip(
            numbers, keys[nearest(self._means[numbers], self._means[keys], NEIGHBOURS)], strict=True
        ):
            pairs = zip((self._means[others] @ self._means[number]).tolist(), others.tolist(), strict=True)
            near = {(like, other) for like, other in pairs if like >= self._likeness.join and other != number}
            found.append((number, sorted(near, reverse=True)))
        return found

    def _bar(self, one: int, other: int) -> float:
        """One event keeps its people."""
        merge, join, _ = self._likeness
        return merge - SAME_EVENT * (merge - join) * (not self._group(one).events.isdisjoint(self._group(other).events))

    def _unite(self, one: int, other: int) -> int:
        one, other = sorted((one, other), key=lambda number: -len(self._group(number).rows))
        kept, leaving, sizes = self._groups[one], self._groups.pop(other), self._sizes[[one, other]]
        kept.rows += leaving.rows
        kept.frames |= leaving.frames
        kept.events |= leaving.events
        kept.denied |= leaving.denied
        kept.label = kept.label or leaving.label
        self._means[one], self._sizes[one] = sizes @ self._means[[one, other]] / sizes.sum(), sizes.sum()
        self._owners[other] = one
        return one

    def _group(self, number: int) -> _Group:
        if number not in self._groups:
            start, end = self._members.indptr[number : number + 2]
            crowd, rows = self._crowd, self._members.indices[start:end].tolist()
            self._groups[number] = _Group(
                rows,
                {crowd.frames[row] for row in rows},
                {crowd.events[row] for row in rows} - {None},
                next((crowd.labels[row] for row in rows if row in crowd.labels), None),
                {label for row in rows for label in crowd.denied.get(row, ())},
            )
        return self._groups[number]


def _without_conflicts(crowd: Crowd, clusters: np.ndarray) -> np.ndarray:
    """A group keeps its commonest label. Faces with another leave it, and so do those that are more like them."""
    clusters = clusters.copy()
    labelled: dict[int, dict[Hashable, list[int]]] = defaultdict(lambda: defaultdict(list))
    for row, label in crowd.labels.items():
        clusters[row] = -1 if label == APART else clusters[row]
        labelled[clusters[row]][label].append(row)
    for cluster, by_label in labelled.items():
        _, *others = sorted(by_label, key=lambda label: -len(by_label[label]))
        for label in others if cluster >= 0 else ():
            clusters[leaving := by_label.pop(label)] = -1
            rows = np.flatnonzero(clusters == cluster)
            own, theirs = crowd.vectors[rows].mean(axis=0), crowd.vectors[leaving].mean(axis=0)
            clusters[[row for row in rows[crowd.vectors[rows] @ (theirs - own) > 0] if row not in crowd.labels]] = -1
    for row, denied in crowd.denied.items():
        clusters[row] = -1 if denied.intersection(labelled.get(clusters[row], ())) else clusters[row]
    return clusters


def _for_this_library(crowd: Crowd, likeness: Likeness) -> Likeness:
    """Faces that share a photo show how alike its different people can be: a family's are, and children's more so."""
    last: dict[Hashable, int] = {}
    pairs = []
    for row in np.flatnonzero(crowd.is_clear).tolist():
        pairs += [(last[frame], row)] if (frame := crowd.frames[row]) in last else []
        last[frame] = row
    if len(pairs) < ENOUGH_PAIRS:
        return likeness
    alike = np.quantile(crowd.vectors[np.array(pairs[-5000:])].prod(axis=1).sum(axis=1), STRANGERS)
    rise = float(
        np.clip(alike - likeness.join, 0, likeness.merge - likeness.suggest)
    )  # mirrors and collages are no strangers
    return Likeness(likeness.merge + rise, likeness.join + rise, likeness.suggest)
