"""``graphprops build``: plan which chapters are stale, run them, and publish the site."""

import json
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable, Sequence
from concurrent.futures import FIRST_EXCEPTION, ThreadPoolExecutor, wait
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

import joblib
import jupytext
import nbformat
from nbformat import NotebookNode

from graphprops._kernels.cache import fingerprint, write_atomically
from graphprops.book.chapter import BUILDING, SCHEDULER, read_data
from graphprops.book.claims import VERDICTS, Claim, findings
from graphprops.book.memo import digest, engine_key
from graphprops.book.pages import claims_of, records
from graphprops.book.publishing import check_output, publish, read_scorecard, refusal
from graphprops.book.running import BuildError, code_cells, run_notebook, stop_notebooks
from graphprops.book.site import make_site

_HERE = Path(__file__).parent


def book_sources() -> Path:
    """Return the folder that holds ``_config.yml``: the wheel's copy, or else the checkout."""
    return _HERE / "sources" if (_HERE / "sources").is_dir() else _HERE.parents[2]


def build_book(
    names: Sequence[str],
    output: Path,
    *,
    profile: str = "quick",
    seed: int = 0,
    scheduler: str | None = None,
    sources: Path | None = None,
) -> None:
    """Write ``html/`` and ``scorecard.json`` into `output`, or fail and leave both as they were.

    With `names`, only those chapters run. The site then has them and any other chapter whose
    kept run is up to date.
    """
    started, sources, output = time.monotonic(), sources or book_sources(), output.resolve()

    def say(line: str) -> None:
        minutes, seconds = divmod(int(time.monotonic() - started), 60)
        print(f"{minutes:3}:{seconds:02}  {line}", file=sys.stderr, flush=True)

    names = [Path(name).name.removesuffix(".md") for name in names]
    plan = _plan(names, sources, output, {"profile": profile, "seed": seed})
    check_output(output)
    say(f"profile {profile}, seed {seed}: {len(plan.stale)} to run, {len(plan.runs)} up to date")
    _run(plan, scheduler, say)

    say("writing the site")
    previous = read_scorecard(output)
    with tempfile.TemporaryDirectory() as work:
        site, claims = make_site(sources, Path(work), plan.notebooks, plan.runs, names)
        publish(site, claims, output)
    _summarize(claims, previous, say)
    say(f"done: {output / 'html' / 'index.html'}")


@dataclass
class _Plan:
    """A build's chapters by name: their text, their runs, and the keys of those still to run."""

    parameters: dict[str, Any]
    executed: Path
    notebooks: dict[str, NotebookNode] = field(default_factory=dict)
    runs: dict[str, NotebookNode] = field(default_factory=dict)
    stale: dict[str, str] = field(default_factory=dict)


def _plan(names: Sequence[str], sources: Path, output: Path, parameters: dict[str, Any]) -> _Plan:
    files = {file.stem: file for file in sorted((sources / "notebooks").glob("*.md"))}
    for name in names:
        if name not in files and not (sources / "book" / f"{name}.md").is_file():
            raise BuildError(f"there is no chapter {name!r}; the chapters are {', '.join(files)}")
    plan, sections = _Plan(parameters, output / "executed"), read_data("chapters")
    shared = [engine_key(), fingerprint("graphprops"), read_data("published"), parameters]
    for name in (name for name in {**sections, **files} if name in files):
        kept = _read_run(plan.executed / f"{name}.ipynb")
        if names and name not in names and kept is None:
            continue
        plan.notebooks[name] = _read_chapter(files[name])
        code = [
            (cell.source, "parameters" in cell.metadata.get("tags", ()))
            for cell in code_cells(plan.notebooks[name])
        ]
        key = digest([shared, code, sections.get(name)])
        if kept is not None and kept.metadata.graphprops.get("key") == key:
            plan.runs[name] = kept
        elif not names or name in names:
            plan.stale[name] = key
    return plan


def _run(plan: _Plan, scheduler: str | None, say: Callable[[str], None]) -> None:
    """Run the stale chapters side by side, and keep each one's run as it ends."""
    # Chapters share the cores, and a sum split over threads rounds differently on each machine.
    environment = {f"{pool}_NUM_THREADS": "1" for pool in ("OMP", "OPENBLAS", "MKL")}
    environment |= {BUILDING: "1", "PYTHONHASHSEED": "0"}
    if scheduler is not None and plan.stale:
        _check_cluster(scheduler)
        environment[SCHEDULER] = scheduler
    status: dict[str, str] = {}

    def run(name: str) -> None:
        status[name], since = "starting", time.monotonic()
        executed = run_notebook(
            name,
            plan.notebooks[name],
            plan.parameters,
            environment=environment,
            report=lambda text: status.update({name: text}),
        )
        _check_finished(name, executed)
        facts = {"key": plan.stale[name], "seconds": time.monotonic() - since}
        executed.metadata.graphprops = facts | plan.parameters
        plan.executed.mkdir(exist_ok=True)
        write_atomically(plan.executed / f"{name}.ipynb", json.dumps(executed).encode())
        plan.runs[name] = nbformat.from_dict(executed)
        del status[name]
        say(f"{name} ran in {facts['seconds']:.0f} s")

    # Each chapter holds a few hundred MB, and spreads its samples over all the cores itself.
    with ThreadPoolExecutor(min(joblib.cpu_count(), 4)) as pool:
        jobs = [pool.submit(_compile)] if len(plan.stale) > 1 else []
        jobs += [pool.submit(run, name) for name in plan.stale]
        try:
            while jobs:
                done, pending = wait(jobs, timeout=15, return_when=FIRST_EXCEPTION)
                for job in done:
                    job.result()
                if jobs := list(pending):
                    doing = "; ".join(f"{name}: {text}" for name, text in status.copy().items())
                    say(doing or "compiling the kernels")
        finally:
            pool.shutdown(wait=False, cancel_futures=True)
            while any(job.running() for job in jobs):
                stop_notebooks()
                time.sleep(0.05)


def _check_finished(name: str, run: NotebookNode) -> None:
    if not any("answer" in record for record in records(run)):
        raise BuildError(f"{name}: the chapter never calls chapter.finish")
    made = [claim.source for claim in claims_of(run)]
    for source, owed in read_data("chapters").get(name, {}).get("claims", {}).items():
        if (count := owed - made.count(source)) > 0:
            raise BuildError(f"{name}: chapters.toml expects {count} more claims about {source}")
    if others := {claim.chapter for claim in claims_of(run)} - {name}:
        raise BuildError(f"{name}: the chapter calls itself {others.pop()!r}")


def _read_chapter(file: Path) -> NotebookNode:
    try:
        notebook = jupytext.read(file, fmt="md:myst")
    except Exception as error:
        raise BuildError(f"{file.stem}: not a MyST notebook: {error}") from error
    notebook.metadata.pop("jupytext", None)
    return notebook


def _read_run(file: Path) -> NotebookNode | None:
    """Return a kept run, unless it is missing or damaged. Refuse a notebook that is not a run."""
    try:
        run = nbformat.from_dict(json.loads(file.read_bytes()))
        if "graphprops" not in run.metadata:
            raise refusal(file)
        return run if run.metadata.graphprops.key and claims_of(run) is not None else None
    except (OSError, ValueError, AttributeError, TypeError):
        return None


def _summarize(
    claims: Sequence[Claim], previous: Sequence[Claim] | None, say: Callable[[str], None]
) -> None:
    def tally(counted: Sequence[Claim], what: str) -> str:
        counts = (f"{sum(x.verdict == verdict for x in counted)} {verdict}" for verdict in VERDICTS)
        return f"{len(counted)} {what}: {', '.join(counts)}"

    say(tally([claim for claim in claims if not claim.calibration], "claims"))
    say(tally([group[0] for group in findings(claims).values()], "findings"))
    say(tally([claim for claim in claims if claim.calibration], "entries for calibration"))
    if previous is not None:
        now, before = ({claim.id: claim.verdict for claim in x} for x in (claims, previous))
        changed = [id for id in now if before.get(id, now[id]) != now[id]]
        news = f"{len(now.keys() - before)} claims new, {len(before.keys() - now)} gone"
        say(f"since the previous scorecard: {len(changed)} verdicts changed, {news}")
        for id in changed:
            say(f"  {id}: {before[id]} -> {now[id]}")


def _compile() -> None:
    """Compile once for all chapters. A fault is left for one of them to report, with its trace."""
    code = "import graphprops as gp; gp.sample(gp.ErdosRenyi(30, 0.2), 2, seed=0)"
    subprocess.run([sys.executable, "-c", code], capture_output=True, check=False)


def _check_cluster(address: str) -> None:
    from distributed import Client

    try:
        with Client(address, timeout=10) as client:
            client.wait_for_workers(1, timeout=60)
            theirs = client.run(engine_key)
    except Exception as error:
        raise BuildError(f"cannot use the Dask scheduler at {address}: {error}") from error
    if others := [worker for worker, key in theirs.items() if key != engine_key()]:
        raise BuildError(f"the Dask worker {others[0]} has another version of the package")
