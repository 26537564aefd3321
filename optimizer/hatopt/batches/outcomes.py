"""What became of a batch's jobs."""

from collections.abc import Mapping
from dataclasses import asdict, dataclass, replace
from fractions import Fraction
from typing import Any

from hatopt.batches.jobs import Job
from hatopt.results.kinds import BagsResult, DeductionResult, DialogueResult, Result, StrategyResult, jsonable
from hatopt.rules.numbers import Json
from hatopt.rules.prose import filled


@dataclass(frozen=True, kw_only=True)
class JobOutcome:
    """A row of `summary.csv`."""

    game: str
    title: str
    params: Mapping[str, Any]
    status: str
    """A strategy result's status, `solved` for any other answer, `error`, or `pending`."""
    value: Fraction | None = None
    bound: Fraction | None = None
    solution_count: int | None = None
    """Of a dialogue. Its `value` is whether its claim holds."""
    seconds: float | None = None
    file: str | None = None
    """The result file's name within the folder."""
    error: str | None = None
    reused: bool = False
    """The result was there already, and the job was not run."""


@dataclass(frozen=True, kw_only=True)
class BatchResult:
    jobs: tuple[JobOutcome, ...]
    summary: str | None
    """The path of `summary.csv`. None if the results were not kept."""
    rejected: int = 0
    """How many results came back from a cluster and failed verification."""
    interrupted: bool = False

    def to_json(self) -> Json:
        return jsonable(asdict(self))

    def rows(self) -> list[Json]:
        """A record for each job, with a column for each param. One whose name is taken is `params.NAME`."""
        rows = []
        for job in self.jobs:
            own = asdict(job)
            params = {f"params.{name}" if name in own else name: value for name, value in job.params.items()}
            del own["params"]
            rows.append({"game": job.game} | params | own)
        return rows


@dataclass(frozen=True, kw_only=True)
class SweepResult(BatchResult):
    varied: tuple[str, ...] = ()
    """The params that take more than one value."""
    formula: str | None = None
    """A conjecture: an expression in the one varied param that gives every value, or number of solutions."""
    condition: str | None = None
    """What `first` was asked for. Without it, the keys from here on are left out of the JSON."""
    first: Mapping[str, Any] | None = None
    """The varied params of the first job that meets the condition. `jobs` ends with that job."""
    earlier_ruled_out: bool | None = None
    """Whether checked results rule out every job before that one or, with no such job, every job."""
    undecided: tuple[Mapping[str, Any], ...] = ()
    """The varied params of the jobs for which the condition is still in doubt."""

    def to_json(self) -> Json:
        unasked = ("condition", "first", "earlier_ruled_out", "undecided") if self.condition is None else ()
        return {key: value for key, value in super().to_json().items() if key not in unasked}


def outcome(
    job: Job, result: Result | None = None, seconds: float | None = None, error: str | None = None, reused: bool = False
) -> JobOutcome:
    title = filled(job.keys.get("title", ""), job.params)
    status = "solved" if result else "error" if error else "pending"
    row = JobOutcome(game=job.game, title=title, params=job.params, status=status, file=job.file if result else None)
    match result:
        case StrategyResult():
            row = replace(row, status=result.status, value=result.value, bound=result.bound)
        case DeductionResult():
            row = replace(row, value=result.value)
        case DialogueResult(holds=holds):
            row = replace(row, value=None if holds is None else Fraction(holds), solution_count=result.solution_count)
        case BagsResult(max_total=int(total)):
            row = replace(row, value=Fraction(total))
    return replace(row, seconds=seconds, error=error, reused=reused)
