"""Token merging (Bolya et al., 2023): patches that look alike, such as those of the sky, go on as one."""

from typing import NamedTuple

import torch
from torch import Tensor


class Patches(NamedTuple):
    states: Tensor  # (images, tokens, width)
    sizes: Tensor  # (images, tokens), how many patches each token stands for
    owners: Tensor  # (images, patches), the token that each patch is part of

    @classmethod
    def apart(cls, states: Tensor) -> "Patches":
        images, patches, _ = states.shape
        owners = torch.arange(patches, device=states.device).expand(images, -1)
        return cls(states, states.new_ones(images, patches), owners)

    @property
    def attention_bias(self) -> Tensor:
        """A token draws as much attention as its patches would have."""
        return self.sizes.log()

    def plus(self, change: Tensor) -> "Patches":
        return self._replace(states=self.states + change)

    def spread(self) -> Tensor:
        """A state for each patch again, (images, patches, width)."""
        return self.states.take_along_dim(self.owners[..., None], dim=1)

    def merged(self, count: int, keys: Tensor) -> "Patches":
        """Each even token picks the odd one whose attention key is most like its own. The `count` closest merge."""
        images, tokens, width = self.states.shape
        directions = torch.nn.functional.normalize(keys.float(), dim=-1)
        likeness, partners = (directions[:, ::2] @ directions[:, 1::2].mT).max(dim=-1)  # (images, even tokens)
        leaving = likeness.topk(count).indices
        stays = torch.ones_like(self.sizes, dtype=torch.long).scatter_(1, 2 * leaving, 0)
        places = stays.cumsum(dim=1) - 1  # (images, tokens), where each token goes
        places.scatter_(1, 2 * leaving, places.gather(1, 2 * partners.gather(1, leaving) + 1))
        sizes = self.sizes.new_zeros(images, tokens - count).scatter_add_(1, places, self.sizes)
        shares = self.states * (self.sizes / sizes.gather(1, places))[..., None]
        states = shares.new_zeros(images, tokens - count, width)
        states.scatter_add_(1, places[..., None].expand_as(shares), shares)
        return Patches(states, sizes, places.gather(1, self.owners))
