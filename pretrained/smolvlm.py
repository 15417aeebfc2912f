"""SmolVLM: a small vision-language model that reads text in photos and gives a second opinion."""

from collections.abc import Sequence

import torch
from PIL import Image

from pretrained import names
from pretrained.lazy_image import LazyImage
from pretrained.runtime.device import device
from pretrained.runtime.model import Pretrained, on_device
from pretrained.runtime.recent import Recent

SIDE = 512  # one tile; splitting a photo into more costs up to 17 times as much
PROMPT_TOKENS = 512
ANSWER_TOKENS = 32
PROPOSAL_TOKENS = 16

# The model's chat template, in the pieces that go around the image's features and the prompt.
USER, ASSISTANT = "<|im_start|>User:", "<end_of_utterance>\nAssistant:"
IMAGE_START, IMAGE_END = "<fake_token_around_image><global-img>", "<fake_token_around_image>"


class SmolVLM(Pretrained):
    architecture = "AutoModelForImageTextToText"
    activity = "Getting a second opinion"
    heavy_parts = ("model", "lm_head")

    def __init__(self, name: str = names.SMOLVLM, exact: bool = False) -> None:
        super().__init__(name, exact)
        self._images: Recent[torch.Tensor] = Recent(256)

    def answer(self, picture: LazyImage, prompt: str, most_tokens: int = PROPOSAL_TOKENS) -> tuple[str, float]:
        """The greedy reply, and its log-probability."""
        with self.running() as (network, processor):
            turn = self._turn(picture, prompt)[None]
            found = network.generate(
                inputs_embeds=turn,
                attention_mask=torch.ones(turn.shape[:2], dtype=torch.long, device=device()),
                max_new_tokens=most_tokens,
                do_sample=False,
                output_logits=True,
                return_dict_in_generate=True,
            )
            likelihood = torch.cat(found.logits).float().log_softmax(-1).amax(-1).sum().item()
            return processor.decode(found.sequences[0], skip_special_tokens=True).strip(), likelihood

    def likelihoods(self, picture: LazyImage | None, prompt: str, replies: Sequence[str]) -> list[list[float]]:
        """For each reply, the log-probability of each of its tokens.

        All go through the network in one row, behind one copy of the prompt, masked from each other.
        """
        with self.running() as (network, _):
            turn = self._turn(picture, prompt)
            targets = [self._tokens(f" {reply}")[:ANSWER_TOKENS] for reply in replies]
            lengths = [len(target) for target in targets]
            # Each branch starts with the prompt's last token, whose output predicts the reply's first.
            stem = len(turn) - 1
            row = torch.cat([turn[:stem], *(torch.cat([turn[stem:], self._embed(ids[:-1])]) for ids in targets)])
            branch = torch.tensor([0] * stem + [n for n, length in enumerate(lengths, 1) for _ in range(length)])
            positions = torch.cat([torch.arange(stem), *(stem + torch.arange(length) for length in lengths)])
            visible = ((branch[None] == 0) | (branch[None] == branch[:, None])).tril()  # (row, row)
            states = network.model.text_model(
                inputs_embeds=row[None],
                attention_mask=visible[None, None].to(device()),
                position_ids=positions[None].to(device()),
                use_cache=False,
            ).last_hidden_state[0, stem:]
            chosen = network.lm_head(states).float().log_softmax(-1).gather(-1, torch.cat(targets)[:, None])[:, 0]
            return [part.tolist() for part in chosen.split(lengths)]

    def yes(self, picture: LazyImage, question: str) -> float:
        """The probability of "yes" against "no"."""
        (yes,), (no,) = self.likelihoods(picture, f"{question}\nAnswer yes or no.", ["Yes", "No"])
        return torch.tensor(yes - no).sigmoid().item()

    def _turn(self, picture: LazyImage | None, prompt: str) -> torch.Tensor:
        """The embedded conversation up to the reply, (tokens, 960)."""
        opening = [self._markup(USER)]
        if picture:
            image = self._images.remember(picture.digest, lambda: self._encode(picture))
            opening = [self._markup(USER + IMAGE_START), image, self._markup(IMAGE_END)]
        return torch.cat([*opening, self._embed(self._tokens(prompt)[-PROMPT_TOKENS:]), self._markup(ASSISTANT)])

    def _encode(self, picture: LazyImage) -> torch.Tensor:
        square = picture.load().resize((SIDE, SIDE), Image.Resampling.LANCZOS)
        with self.running() as (network, processor):
            inputs = processor.image_processor([square], do_resize=False, do_image_splitting=False, return_tensors="pt")
            patches = network.model.vision_model(on_device(inputs)["pixel_values"][0]).last_hidden_state
            return network.model.connector(patches)[0]  # (64, 960)

    def _markup(self, text: str) -> torch.Tensor:
        return self._embed(self._tokens(text, markup=True))

    def _tokens(self, text: str, markup: bool = False) -> torch.Tensor:
        """Outside markup, a control token's name in a question or caption stays text."""
        with self.running() as (_, processor):
            ids = processor.tokenizer(text, add_special_tokens=False, split_special_tokens=not markup).input_ids
        return torch.tensor(ids, dtype=torch.long, device=device())

    def _embed(self, ids: torch.Tensor) -> torch.Tensor:
        with self.running() as (network, _):
            return network.get_input_embeddings()(ids)
