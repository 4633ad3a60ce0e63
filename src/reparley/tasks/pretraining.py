"""`pretrain`: text in, and a base that is used to it out."""

from collections.abc import Mapping
from os import PathLike
from pathlib import Path

from reparley.backends.extras import require
from reparley.backends.progress import Progress
from reparley.dialogue.corpus import Corpus
from reparley.errors import ReparleyError, unknown
from reparley.formats.unlabelled import read_unlabelled
from reparley.pipeline.augment import check_seed
from reparley.pipeline.inputs import CorpusLike, as_corpus
from reparley.training.card import FILE, Card, read_card
from reparley.training.pretraining.objectives import OBJECTIVES
from reparley.training.settings import ENCODER


def pretrain(
    corpus: CorpusLike,
    output: str | PathLike[str],
    *,
    domain: CorpusLike | None = None,
    objective: str = "span",
    settings: Mapping[str, object] | None = None,
    seed: int = 0,
    force: bool = False,
    progress: Progress | None = None,
) -> Card:
    """Go on with a BERT's or T5's pre-training, and save it in the folder `output`, which can be a `base` setting.

    Args:
        corpus: The task's training text: a corpus, Topical-Chat, or a `.txt` file with one utterance a line.
            System prompts and the dialogues that a corpus holds out are left out.
        domain: Open-domain text of any of those kinds, which is trained on first.
        objective: What is hidden and restored: `span` or `token`.
        settings: Changes to the settings, such as `{"base": "google-t5/t5-small"}`.
        progress: Called with the number of updates done and their total, over all stages.

    An interrupted run leaves checkpoints beside `output`, and the same call goes on from there.
    """
    if objective not in OBJECTIVES:
        raise ReparleyError(unknown("objective", str(objective), OBJECTIVES))
    seed = check_seed(seed)
    require("train", "pretrain")
    text, general = _training_text(corpus), None if domain is None else _training_text(domain)

    from reparley.training.destination import Destination  # these need the extra
    from reparley.training.hardware import seeded
    from reparley.training.pretraining.restorer import PretrainSettings, Restorer
    from reparley.training.pretraining.stages import plan_stages, run_stages

    chosen = PretrainSettings(base=ENCODER).changed(settings or {})
    inputs = (*text.inputs, *(general.inputs if general else ()), *chosen.folders())
    destination = Destination(Path(output), inputs, force)
    start = next((read_card(base) for base in chosen.folders() if (base / FILE).is_file()), None)
    with seeded(seed):
        learner = Restorer(chosen, objective)
    stages = plan_stages(learner, text, general)
    return run_stages(learner, stages, destination, seed=seed, start=start, progress=progress)


def _training_text(source: CorpusLike) -> Corpus:
    corpus = read_unlabelled(Path(source)) if isinstance(source, str | PathLike) else as_corpus(source)
    return corpus.where(lambda dialogue: not dialogue.held_out)
