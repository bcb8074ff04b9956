"""Runs one case inside Blender, and holds the stopwatch."""

import gc
import importlib
import sys
import time
import tracemalloc
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path

from ..inside import enable_addon
from . import CASES, ROW

Work = Callable[[], object]
MEGABYTE = 1e6


@dataclass(frozen=True)
class Bench:
    folder: Path
    repeat: int

    def seconds(self, *works: Work) -> list[float]:
        """The best time of each. They take turns, so that a busy spell slows them alike."""
        rounds = [[stopwatch(work) for work in works] for _ in range(self.repeat)]
        return [min(times) for times in zip(*rounds, strict=True)]

    def show_times(self, case: str, **works: Work) -> None:
        times = zip(works, self.seconds(*works.values()), strict=True)
        row(case, ", ".join(f"{name.replace('_', ' ')} {duration(t)}" for name, t in times))


def stopwatch(work: Work) -> float:
    gc.collect()
    start = time.perf_counter()
    work()
    return time.perf_counter() - start


def duration(seconds: float) -> str:
    return f"{seconds:.2f} s" if seconds >= 1 else f"{seconds * 1000:.3g} ms"


def allocated(work: Work) -> float:
    """The most megabytes that Python and numpy hold at once during the work."""
    tracemalloc.start()
    work()
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    return peak / MEGABYTE


def growth(work: Work) -> float:
    """Megabytes by which the work raises the process's peak. On Windows, Python's share only."""
    if sys.platform == "win32":
        return allocated(work)
    import resource

    before = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss
    work()
    unit = 1 if sys.platform == "darwin" else 1024
    return (resource.getrusage(resource.RUSAGE_SELF).ru_maxrss - before) * unit / MEGABYTE


def row(case: str, measured: str, target: str = "", met: bool | None = None) -> None:
    verdict = {True: "yes", False: "NO", None: ""}[met]
    print(f"{ROW}| {case} | {measured} | {target} | {verdict} |", flush=True)


def faster(case: str, ours: float, rival: str, theirs: float, target: float) -> None:
    measured = f"{theirs / ours:.1f}x as fast as {rival} ({duration(ours)}, {duration(theirs)})"
    row(case, measured, f"{target}x", theirs / ours >= target)


def ten_times(bench: Bench, case: str, build: Callable[[int], object], work: Work) -> None:
    costs = []
    for times in (1, 10):
        build(times)
        costs.append((bench.seconds(work)[0], allocated(work)))
    seconds, space = (large / small for small, large in zip(*costs, strict=True))
    measured = f"{seconds:.1f}x the time, {space:.1f}x the memory"
    row(f"10 times the {case}", measured, "12x", max(seconds, space) <= 12)


def main(arguments: list[str]) -> None:
    case, folder, repeat = arguments
    enable_addon()
    module = importlib.import_module(f"{__package__}.{CASES[case]}")
    getattr(module, case)(Bench(Path(folder), int(repeat)))
