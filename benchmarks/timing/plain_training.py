"""The baseline of the tasks: their pretrained base in plain Transformers and fp32, with no head or optimiser."""

from collections.abc import Iterable, Sequence

import torch
from transformers import AutoConfig, AutoModel, AutoModelForSeq2SeqLM, AutoTokenizer

from benchmarks.timing.clock import call
from reparley.backends.batching import chunks
from reparley.backends.checkpoints import locate

BATCH = 16


class Plain:
    """It is given what to read, each with what to write if the base is an encoder-decoder."""

    def __init__(self, base: str, new_tokens: int) -> None:
        folder, self._new_tokens = locate(base), new_tokens
        self._writes = AutoConfig.from_pretrained(folder).is_encoder_decoder
        self._tokenizer = AutoTokenizer.from_pretrained(folder)
        auto = AutoModelForSeq2SeqLM if self._writes else AutoModel
        self._network = auto.from_pretrained(folder, dtype=torch.float32)

    def seconds(self, step: str, pairs: Iterable[tuple[str, str]], most: int | None) -> float:
        """The time to `train` on or `predict` all pairs, in batches of like length.

        With `most`, so many batches are timed, spread evenly over all lengths, and the time is scaled up.
        """
        pairs = sorted(pairs, key=lambda pair: len(pair[0]))
        batches, run = list(chunks(pairs, BATCH)), {"train": self._train, "predict": self._predict}[step]
        if most and len(batches) > most:
            batches = [batches[int((at + 0.5) * len(batches) / most)] for at in range(most)]
        timing = call(lambda: [run(*zip(*some, strict=True)) for some in batches], lambda: run(["Hi."], ["Hi."]))
        return timing.seconds * len(pairs) / sum(map(len, batches))

    def _train(self, sources: Sequence[str], targets: Sequence[str]) -> None:
        self._network.train().zero_grad()
        if self._writes:
            loss = self._network(**self._tokens(sources), labels=self._tokens(targets)["input_ids"]).loss
        else:
            loss = self._network(**self._tokens(sources)).last_hidden_state.square().mean()
        loss.backward()

    @torch.inference_mode()
    def _predict(self, sources: Sequence[str], targets: Sequence[str]) -> None:
        if self._writes:
            self._network.generate(**self._tokens(sources), max_new_tokens=self._new_tokens)
        else:
            self._network(**self._tokens(sources))

    def _tokens(self, texts: Sequence[str]) -> dict[str, torch.Tensor]:
        return self._tokenizer(list(texts), padding=True, truncation=True, return_tensors="pt")
