"""Paraphrase: a sequence-to-sequence model says each sentence in other words."""

from reparley.methods.rewriting.seq2seq import Model, Reword, Seq2SeqMethod


class Paraphrase(Seq2SeqMethod, frozen=True, kw_only=True):
    """Say each sentence in other words, with Pegasus or any sequence-to-sequence model."""

    name = "paraphrase"

    model: Model = "tuner007/pegasus_paraphrase"
    """A hub id or folder."""
    prompt: str | None = None
    """What goes before each sentence. Left out, it is "Paraphrase: " for T5 and nothing for other models."""

    def rewording(self) -> Reword:
        model = self.load(self.model)
        prompt = self.prompt if self.prompt is not None else "Paraphrase: " if model.instructed else ""
        return lambda texts: model.generate([prompt + text for text in texts], self.beams)
