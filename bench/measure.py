"""Timing whole processes, and the options that all benchmarks take. Commands run in the work folder."""

import argparse
import os
import subprocess
import time
from collections.abc import Callable, Collection, Iterable
from dataclasses import dataclass
from pathlib import Path
from statistics import median

HERE = Path(__file__).resolve().parent

Command = list[object]


class Failure(Exception):
    """One row has no result. The others go on."""


@dataclass
class Cost:
    seconds: float
    megabytes: float


@dataclass
class Job:
    command: Command
    output: str  # a file name or a glob


def start(parser: argparse.ArgumentParser, known: Collection[str]) -> argparse.Namespace:
    """Adds the shared options, reads the command line, and enters the work folder."""
    parser.add_argument("raytrace", help="the program to time")
    parser.add_argument("names", nargs="*", default=list(known), help=f"any of {', '.join(known)} (all)")
    parser.add_argument("--isa", metavar="NAME", help="passed to raytrace alone")
    parser.add_argument("--rounds", metavar="N", type=int, default=3, help="runs to take the median of (3)")
    parser.add_argument("--work", metavar="FOLDER", type=Path, default=HERE.parent / "build/bench",
                        help="for inputs, pictures and OSPRay (build/bench)")
    options = parser.parse_intermixed_args()
    options.raytrace = os.path.abspath(options.raytrace)
    if not (os.path.isfile(options.raytrace) and os.access(options.raytrace, os.X_OK)):
        parser.error(f"{options.raytrace} is not a program")
    if unknown := [name for name in options.names if name not in known]:
        parser.error(f"there is no {', '.join(unknown)}; choose from {', '.join(known)}")
    if options.rounds < 1:
        parser.error("--rounds must be at least 1")
    options.work.mkdir(parents=True, exist_ok=True)
    mark = options.work / ".raytrace-bench"
    if not mark.exists() and any(options.work.iterdir()):
        parser.error(f"files in {options.work} could be overwritten; name a new or empty folder")
    mark.touch()
    os.chdir(options.work)
    return options


def raytrace(options: argparse.Namespace, output: str, *arguments: object) -> Job:
    isa = ["--isa", options.isa] if options.isa else []
    return Job([options.raytrace, *arguments, "-o", output, *isa], output.replace("%d", "*"))


def run(job: Job) -> float:
    """Wall-clock seconds. Earlier outputs go first: overwriting a file makes some disks flush."""
    for earlier in Path().glob(job.output):
        earlier.unlink()
    words = [str(word) for word in job.command]
    began = time.perf_counter()
    try:
        done = subprocess.run(words, capture_output=True, text=True, check=False)
    except OSError as problem:
        raise Failure(f"cannot run {words[0]}: {problem.strerror}") from problem
    seconds = time.perf_counter() - began
    if done.returncode:
        raise Failure(f"exit status {done.returncode}: {done.stderr.strip()[-300:]}")
    return seconds


def peak_megabytes(job: Job) -> float:
    # Through GNU time, because a child of this process would inherit its peak.
    run(Job(["time", "-f", "%M", "-o", "memory", *job.command], job.output))
    return int(Path("memory").read_text()) / 1024


def take_turns(jobs: dict[str, Job], rounds: int) -> dict[str, Cost]:
    """Median times. Taking turns spreads any other load on the machine over all the jobs."""
    memory = {name: peak_megabytes(job) for name, job in jobs.items()}  # also the warm-up
    runs = [{name: run(job) for name, job in jobs.items()} for _ in range(rounds)]
    return {name: Cost(median(turn[name] for turn in runs), memory[name]) for name in jobs}


def cached(name: str, sources: Iterable[Path], write: Callable[[Path], object]) -> Path:
    """Writes a file unless it is newer than all its sources."""
    path = Path(name).absolute()
    if not path.exists() or any(source.stat().st_mtime > path.stat().st_mtime for source in sources):
        try:
            write(path)
        except BaseException:  # Ctrl-C too: half a file must not pass for a whole one
            path.unlink(missing_ok=True)
            raise
    return path
