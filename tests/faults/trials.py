"""Trials of faults: a warm process forks a victim for each, and then examines what it left.

Usage: python -m tests.faults.trials FOLDER SEED KILLS FULL_DISKS VANISHINGS [inline|isolated]
"""

import faulthandler
import json
import os
import random
import shutil
import signal
import sys
import traceback
from collections import Counter
from itertools import cycle
from pathlib import Path

from findsight import Library, NotFoundError, StorageError
from findsight.media.isolation import calling
from tests.faults import tripwires
from tests.faults.stories import Scene

_PATIENCE = 120  # seconds
_KINDS = "write", "commit", "file"
_LARGEST_FILE = 150_000  # bytes, which few logs here exceed


class Story:
    """The facts after each step, and the count of each kind of event, when nothing goes wrong."""

    def __init__(self, scene, steps, folder):
        self._scene, self._steps, self._folder = scene, steps, folder
        self._path = folder / "library"
        with Library(self._fresh()) as library:
            self._facts = [scene.facts(library)]
            for step in steps:
                step.do(library)
                self._facts.append(scene.facts(library))
                assert self._facts[-1] != self._facts[-2], "a step that changes nothing"
        status, said = self._run_victim(None, None, None)
        assert status == 0, "\n".join(said)
        self._counts = json.loads(said[-1])

    def kill(self, chance):
        """Each of these returns the outcome, or None if the victim got away."""
        size = chance.randrange(_LARGEST_FILE)
        strike = chance.choice([tripwires.kill] * 3 + [lambda: tripwires.kill_inside_a_write(size)])
        status, said = self._run_victim(*self._point(chance), strike, dies=True)
        if status == 0:
            return None
        assert status in (-signal.SIGKILL, -signal.SIGXFSZ), (status, said)
        return self._examine(said.count("done"))

    def fill_disk(self, chance):
        size = chance.choice([0, chance.randrange(_LARGEST_FILE)])
        status, said = self._run_victim(*self._point(chance), lambda: tripwires.fill_disk(size))
        assert status == 0, (status, said)
        outcome = self._examine(said.count("done"))
        return outcome if "refused" in said else None

    def unplug(self, chance):
        photos, leaves_mount_point = self._scene.photos, chance.random() < 0.5
        away = photos.with_name("away")

        def vanish():
            photos.rename(away)
            if leaves_mount_point:
                photos.mkdir()

        status, said = self._run_victim(*self._point(chance), vanish)
        if not away.exists():
            return None
        try:
            assert (status, said[0]) == (0, "done"), (status, said)
            with Library(self._path) as library:
                library.add()
                self._require_kept(self._scene.facts(library), 0)
        finally:
            away.replace(photos)
        return self._examine(0)

    def _point(self, chance):
        kind = chance.choice(_KINDS)
        return kind, chance.randint(1, self._counts[kind])

    def _fresh(self):
        shutil.rmtree(self._path, ignore_errors=True)
        return shutil.copytree(self._scene.library, self._path)

    def _run_victim(self, kind, number, strike, *, dies=False):
        """Returns its exit status and its lines, among them a "done" for each acknowledged step."""
        self._fresh()
        heard, told = os.pipe()
        if pid := os.fork():
            os.close(told)
            with open(heard) as lines:
                said = lines.read().splitlines()
            return os.waitstatus_to_exitcode(os.waitpid(pid, 0)[1]), said
        try:
            faulthandler.dump_traceback_later(_PATIENCE, file=told, exit=True)  # a hang fails too
            signal.signal(signal.SIGXFSZ, signal.SIG_DFL if dies else signal.SIG_IGN)
            wire = tripwires.Tripwire(self._folder, kind, number, strike)
            wire.install()
            try:
                with Library(self._path) as library:
                    for step in self._steps:
                        step.do(library)
                        os.write(told, b"done\n")
            except (StorageError, NotFoundError):
                os.write(told, b"refused\n")
            os.write(told, json.dumps(wire.counts).encode())
            os._exit(0)
        except BaseException:
            os.write(told, traceback.format_exc().encode())
        finally:
            os._exit(1)

    def _examine(self, done):
        """The library works at once, `check` finds no problem, and the story can be finished."""
        with Library(self._path) as library:
            found = self._scene.facts(library)
            self._require_kept(found, done)
            report = library.check()
            assert not report.problems, report.problems
            if done < len(self._steps) and self._steps[done].is_atomic:
                before, after = self._facts[done : done + 2]
                assert found in (before, after), f"half a step: {found ^ before}"
                done += found == after
            for step in self._steps[done:]:
                step.do(library)
            wrong = self._scene.facts(library) ^ self._facts[-1]
            assert not wrong, f"it ends differently: {wrong}"
        return "repaired" if report.repaired else "sound"

    def _require_kept(self, found, done):
        lost = set.intersection(*self._facts[done : done + 2]) - found
        assert not lost, f"lost: {lost}"


def run(folder, seed, kills, full_disks, vanishings):
    """Counts each fault's outcomes by story. A failure names the seed of its trial."""
    scene = Scene(folder)
    stories = {name: Story(scene, steps, folder) for name, steps in scene.stories().items()}
    plans = [
        ("kill", kills, stories),
        ("fill_disk", full_disks, stories),
        ("unplug", vanishings, ["ingest"]),
    ]
    outcomes, failures = {}, []
    for fault, count, names in plans:
        outcomes[fault] = Counter()
        for number, name in zip(range(count), cycle(names)):
            for attempt in range(100):
                trial = f"{seed} {fault} {name} {number} {attempt}"
                try:
                    outcome = getattr(stories[name], fault)(random.Random(trial))
                except Exception:
                    outcome = "failed"
                    failures.append(f"{trial}: {traceback.format_exc()}")
                if outcome:
                    outcomes[fault][f"{name} {outcome}"] += 1
                    break
    return {"outcomes": outcomes, "failures": failures}


if __name__ == "__main__":
    if "isolated" not in sys.argv:  # starting decoders would take most of a victim's time
        calling.is_decoder = lambda: True
    print(json.dumps(run(Path(sys.argv[1]).resolve(), *map(int, sys.argv[2:6]))))
