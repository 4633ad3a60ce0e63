"""Turn a few labelled task-oriented dialogues into many whose labels are still right.

    corpus = reparley.augment("dialogues/", copies=4)
    reparley.write(corpus, "augmented/")

Names are imported when first used, so that the command line starts quickly.
"""

from importlib import import_module
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from reparley.demo.run import run_demo as run_demo
    from reparley.dialogue.corpus import Corpus as Corpus
    from reparley.dialogue.corpus import Service as Service
    from reparley.dialogue.corpus import Slot as Slot
    from reparley.dialogue.edit import Edit as Edit
    from reparley.dialogue.evidence import Wording as Wording
    from reparley.dialogue.model import Act as Act
    from reparley.dialogue.model import Call as Call
    from reparley.dialogue.model import Citation as Citation
    from reparley.dialogue.model import Dialogue as Dialogue
    from reparley.dialogue.model import Goal as Goal
    from reparley.dialogue.model import Origin as Origin
    from reparley.dialogue.model import Span as Span
    from reparley.dialogue.model import State as State
    from reparley.dialogue.model import Target as Target
    from reparley.dialogue.model import Turn as Turn
    from reparley.dialogue.revision import Revision as Revision
    from reparley.dialogue.source import Source as Source
    from reparley.errors import InputError as InputError
    from reparley.errors import ReparleyError as ReparleyError
    from reparley.formats import Written as Written
    from reparley.formats import convert as convert
    from reparley.formats import read as read
    from reparley.formats import write as write
    from reparley.methods import list_methods as list_methods
    from reparley.methods.base import Context as Context
    from reparley.methods.base import Method as Method
    from reparley.methods.base import Stage as Stage
    from reparley.methods.base import WordMethod as WordMethod
    from reparley.pipeline.augment import Augmented as Augmented
    from reparley.pipeline.augment import augment as augment
    from reparley.pipeline.check import Finding as Finding
    from reparley.pipeline.check import Findings as Findings
    from reparley.pipeline.check import Fixed as Fixed
    from reparley.pipeline.check import check as check
    from reparley.pipeline.check import fix as fix
    from reparley.pipeline.fetch import fetch as fetch
    from reparley.pipeline.holdout import split as split
    from reparley.pipeline.inputs import to_dicts as to_dicts
    from reparley.pipeline.summary import Summary as Summary
    from reparley.report.results import Lift as Lift
    from reparley.report.results import Study as Study
    from reparley.report.results import Tuning as Tuning
    from reparley.report.saving import Saved as Saved
    from reparley.report.saving import save as save
    from reparley.report.show import show as show
    from reparley.studies.lift import lift as lift
    from reparley.studies.study import study as study
    from reparley.studies.tune import tune as tune
    from reparley.tasks.agent.simulating import Simulation as Simulation
    from reparley.tasks.agent.simulating import simulate as simulate
    from reparley.tasks.chatting import Chat as Chat
    from reparley.tasks.chatting import Reply as Reply
    from reparley.tasks.chatting import chat as chat
    from reparley.tasks.predicting import predict as predict
    from reparley.tasks.pretraining import pretrain as pretrain
    from reparley.tasks.quality.ranking import Ranking as Ranking
    from reparley.tasks.quality.ranking import rank as rank
    from reparley.tasks.scoring import score as score
    from reparley.tasks.trained import Trained as Trained
    from reparley.tasks.trained import load as load
    from reparley.tasks.training import train as train
else:
    _EXPORTS = {
        "demo.run": "run_demo",
        "dialogue.corpus": "Corpus Service Slot",
        "dialogue.edit": "Edit",
        "dialogue.evidence": "Wording",
        "dialogue.model": "Act Call Citation Dialogue Goal Origin Span State Target Turn",
        "dialogue.revision": "Revision",
        "dialogue.source": "Source",
        "errors": "InputError ReparleyError",
        "formats": "Written convert read write",
        "methods": "list_methods",
        "methods.base": "Context Method Stage WordMethod",
        "pipeline.augment": "Augmented augment",
        "pipeline.check": "Finding Findings Fixed check fix",
        "pipeline.fetch": "fetch",
        "pipeline.holdout": "split",
        "pipeline.inputs": "to_dicts",
        "pipeline.summary": "Summary",
        "report.results": "Lift Study Tuning",
        "report.saving": "Saved save",
        "report.show": "show",
        "studies.lift": "lift",
        "studies.study": "study",
        "studies.tune": "tune",
        "tasks.agent.simulating": "Simulation simulate",
        "tasks.chatting": "Chat Reply chat",
        "tasks.predicting": "predict",
        "tasks.pretraining": "pretrain",
        "tasks.quality.ranking": "Ranking rank",
        "tasks.scoring": "score",
        "tasks.trained": "Trained load",
        "tasks.training": "train",
    }
    _HOMES = {name: module for module, names in _EXPORTS.items() for name in names.split()}
    __all__ = sorted(_HOMES)

    def __getattr__(name):
        if name not in _HOMES:
            raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
        return getattr(import_module(f"{__name__}.{_HOMES[name]}"), name)

    def __dir__():
        return [*globals(), *_HOMES]


__version__ = "0.3.0"
