"""The settings of an agent and its companions. Those without a stage's name in front are the agent's own."""

from typing import Annotated, ClassVar, Literal

from msgspec import Meta

from reparley.training.settings import Count, Fraction, Positive, Whole
from reparley.training.staged import StagedSettings

Weight = Annotated[float, Meta(ge=0, le=100)]


class AgentSettings(StagedSettings, frozen=True, kw_only=True):
    """An epoch is as many examples as the user has turns."""

    order: ClassVar[tuple[str, ...]] = ("user", "agent", "sentence", "session", "reinforce")
    of_running: ClassVar[tuple[str, ...]] = (
        *StagedSettings.of_running,
        "stages",
        "new_tokens",
        "turns",
        "tries",
        "judged",
    )

    base: str = "google-t5/t5-small"
    epochs: Positive = 5.0
    min_steps: Count = 200
    rate: Positive = 1e-3
    checks: Count = 3
    dropout: Fraction = 0.0
    encoder_layers: Count = 6
    decoder_layers: Count = 3
    """The most that are kept of the base's."""
    frozen: Whole = 3
    window: Count = 2
    """The utterances that are read, back from the user's latest."""
    tokens: Count = 256
    new_tokens: Count = 96
    decoders: Literal[1, 2] = 1
    """With two, one writes the state, and the other the act and the response."""
    span_loss: Weight = 0.0
    """The weight of tagging the values in the user's turn."""

    user_epochs: Positive = 3.0
    user_window: Count = 1
    user_encoder_layers: Count = 3
    user_decoder_layers: Count = 2
    user_frozen: Whole = 0
    writes_values: bool = False
    """The simulator reads its goal's values and copies them, rather than writing placeholders."""
    turns: Count = 20
    """The most that a simulated user takes."""
    tries: Count = 3
    """After this many turns without progress, a simulated user gives up what they are at."""

    sentence_base: str = "openai-community/gpt2"
    sentence_epochs: Positive = 2.0
    sentence_batch: Count = 32
    sentence_rate: Positive = 1e-4
    session_base: str = "google-bert/bert-base-uncased"
    session_epochs: Positive = 4.0
    session_batch: Count = 32
    session_rate: Positive = 1e-4
    judged: Whole = 1000
    """The simulated dialogues that get a sentence and a session score."""

    reinforce_steps: Count = 100
    reinforce_batch: Count = 8
    """Goals."""
    reinforce_rate: Positive = 1e-4
    reward: Literal["success", "sentence", "session"] = "success"
    rules: Literal["lenient", "strict"] = "lenient"
    """By which a dialogue is a success, for its reward."""
    bonus: Weight = 0.1
    discount: Fraction = 0.99
    samples: Count = 1
    """Dialogues for each goal. Of several, the acts are drawn at random, and only the better ones are learnt."""
    joint: bool = False
    """A copy of the simulator learns too."""
