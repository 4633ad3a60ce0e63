"""`study`: a grid of experiments from a file, into a table and plots."""

from collections.abc import Iterator, Sequence
from os import PathLike
from pathlib import Path

from reparley.backends.extras import require
from reparley.backends.progress import Progress
from reparley.errors import ReparleyError
from reparley.metrics.tally import sense
from reparley.report.results import MEAN, Row, Scores, Study
from reparley.studies.design import Design
from reparley.studies.groups import Library
from reparley.studies.publishing import ResultFolder
from reparley.studies.rows import mean_scores, rows_of
from reparley.studies.runner import runner_for
from reparley.studies.study_file import BUILT_IN, StudyFile
from reparley.studies.verdict import ONE_DRAW


def study(
    file: str | PathLike[str],
    output: str | PathLike[str],
    *,
    profile: str | None = None,
    data: str | PathLike[str] | None = None,
    workers: int | None = None,
    scheduler: str | None = None,
    force: bool = False,
    progress: Progress | None = None,
) -> Study:
    """Run every cell of a study, and write `results.json`, `table.csv` and a report in the folder `output`.

    Args:
        file: A YAML file, or the name of a built-in study, such as `paper-tracking`.
        profile: One of the file's profiles, whose keys replace the file's own.
        data: The folder that the corpora are named from. Left out, it is the file's.
        workers: Models to train at once. Left out, one for each core.
        scheduler: The address of a Dask scheduler, whose workers are to train instead.

    Finished trials and base models stay in a folder beside `output`. A later run, whether this one was interrupted
    or the file has changed, does only what is missing there.
    """
    source = StudyFile(file, profile)
    if data is None and source.is_built_in:
        raise ReparleyError(f"{file} needs --data: the folder of {BUILT_IN[str(file)]}")
    require("train", "study")

    from reparley.report.study_page import write_study_page  # these need the extra
    from reparley.studies.grid import Grid, check_arms

    check_arms(source)
    design, library = source.design, Library(source.design, source.path.parent if data is None else Path(data))
    folder = ResultFolder(Path(output), [source.path, *library.inputs], force, main="results.json")
    with runner_for(folder.path, workers, progress, scheduler) as runner:
        (grid := Grid(source, library, runner)).run()
    arms = tuple(variant for arm in design.arms for variant in design.variants(arm))
    rows, empty = tuple(rows_of(grid, arms[0])), {group.name: group.exam.empty().scores for group in grid.groups}
    if len(empty) > 1:
        empty[MEAN] = mean_scores(list(empty.values()))
    metric = grid.groups[0].exam.scorer.metric
    result = Study(
        title=design.title or source.path.stem,
        description=design.description,
        profile=profile or "",
        task=design.task,
        metric=metric,
        draws=design.draws,
        groups=tuple(group.name for group in grid.groups),
        arms=arms,
        empty=empty,
        rows=rows,
        quoted=design.quoted,
        notes=(
            *library.notes,
            *(f"{g.name}: {note}" for g in grid.groups for note in g.notes),
            *_notes(design, rows, empty, metric),
        ),
    )
    with folder.writing(result) as stage:
        write_study_page(result, stage)
    return result


def _notes(design: Design, rows: Sequence[Row], empty: dict[str, Scores], metric: str) -> Iterator[str]:
    if design.draws == 1:
        yield ONE_DRAW
    elif once := [str(shots) for shots in design.shots if shots in design.drawn_once]:
        yield f"Only one draw is run at these shots: {', '.join(once)}. {ONE_DRAW}"
    copying = {variant for name, arm in design.arms.items() if arm.recipe for variant in design.variants(name)}
    if idle := [row for row in rows if row.arm in copying and row.dialogues and not row.result.copied]:
        yield f"These arms made no copies in some cells: {', '.join(dict.fromkeys(row.arm for row in idle))}."
    for group, scores in empty.items():
        gains = (sense(metric) * (row.result.score - scores[metric]) for row in rows if row.group == group)
        if group != MEAN and all(gain <= 0 for gain in gains):
            yield f"{group}: no arm beats predicting nothing."
