"""What goes into a job's fingerprint: the content of its data, models and files, and never their paths."""

from pathlib import Path

from msgspec.structs import asdict

from reparley import __version__
from reparley.dialogue.corpus import Corpus
from reparley.pipeline.identity import fingerprint, of_files, of_recipe
from reparley.tasks.plan import Plan
from reparley.training.card import FILE, describe
from reparley.training.settings import Settings


def job_name(word: str, *parts: object) -> str:
    return f"{word}-{fingerprint(__version__, *parts)}"


def of_corpus(corpus: Corpus) -> object:
    return describe(corpus).digest, repr(corpus.schema), repr(corpus.database)


def of_plan(plan: Plan) -> object:
    settings = asdict(plan.settings) | {"base": of_files(weights_of(plan.settings, plan.start))}
    return plan.task.name, plan.model, settings, plan.originals, plan.recipe and of_recipe(plan.recipe)


def weights_of(settings: Settings, start: Path | None = None) -> list[Path]:
    """The files of the model that training starts from. Any download is made here, and not by each worker."""
    from reparley.backends.checkpoints import files, locate

    def of(base: str) -> list[Path]:
        if ((folder := Path(base).expanduser()) / FILE).is_file():
            return sorted(file for file in folder.rglob("*") if file.is_file() and file.name != FILE)
        return files(locate(base))

    return [file for base in ([str(start)] if start else settings.bases()) for file in of(base)]
