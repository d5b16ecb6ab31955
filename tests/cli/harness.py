"""Runs the program in a folder of its own. RAYTRACE names the binary."""

import io
import json
import os
import signal
import subprocess
import tempfile
import time
import unittest
from pathlib import Path

import numpy as np
from PIL import Image

SOURCE = Path(__file__).resolve().parents[2]
BINARY = str(Path(os.environ.get("RAYTRACE", SOURCE / "build/raytrace")).resolve())
PATIENCE = 120  # seconds; only a hang takes this long

STAGE = """image size 72 40 samples 4
plane point 0 0 0 normal 0 1 0
sphere center -3 6 3 radius 1 light 40
"""
CAMERA = "camera from 0 2 6 at 0 1 0\n"
BALL = STAGE + CAMERA + "sphere center 0 1 0 radius 1 color 0.8 0.2 0.1\n"
MOVING = STAGE + CAMERA + "sphere center (frame / 4) 1 0 radius 1\n"


def glow(value):
    """A scene in which every pixel has this radiance."""
    return f"image size 8 8 samples 1\n{CAMERA}sphere center 0 0 0 radius 50 color 1 1 1 light {value}\n"


def cpu_seconds(process):
    """Unlike the clock, it tells how far a process has come on a busy machine."""
    fields = Path(f"/proc/{process.pid}/stat").read_text().rpartition(")")[2].split()
    return (int(fields[11]) + int(fields[12])) / os.sysconf("SC_CLK_TCK")


def is_sanitized():
    return b"__asan_init" in Path(BINARY).read_bytes()


class ProgramTest(unittest.TestCase):
    def setUp(self):
        folder = tempfile.TemporaryDirectory()
        self.addCleanup(folder.cleanup)
        self.folder = Path(folder.name)
        self.write("ball.txt", BALL)

    def write(self, name, content):
        path = self.folder / name
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_bytes(content.encode() if isinstance(content, str) else content)
        return path

    def read(self, name):
        return (self.folder / name).read_bytes()

    def names(self, folder="."):
        return sorted(os.listdir(self.folder / folder))

    def pixels(self, name):
        """Floats from a PFM, and integers from anything else. The top row comes first."""
        data = self.read(name)
        if not name.endswith(".pfm"):
            return np.asarray(Image.open(io.BytesIO(data))).astype(int)
        _, size, _, body = data.split(b"\n", 3)
        width, height = map(int, size.split())
        return np.frombuffer(body, "<f4").reshape(height, width, -1)[::-1]

    def call(self, command, *more, status=0, **options):
        """`command` is split at spaces, and `more` is not."""
        options.setdefault("stdout", subprocess.PIPE)
        if "input" not in options:
            options.setdefault("stdin", subprocess.DEVNULL)
        done = subprocess.run([BINARY, *command.split(), *more], cwd=self.folder, stderr=subprocess.PIPE,
                              timeout=PATIENCE, check=False, **options)
        done.stderr = done.stderr.decode(errors="replace")
        self.assertEqual(done.returncode, status, f"raytrace {command}: {done.stderr}")
        return done

    def records(self, command, *more, status=0):
        lines = self.call(command + " --json", *more, status=status).stdout.splitlines()
        return [json.loads(line) for line in lines]

    def refused(self, command, status, words, **options):
        """The command fails with a message, and changes no file."""
        def contents():
            return {path: path.read_bytes() for path in self.folder.rglob("*") if path.is_file()}

        before = contents()
        self.assertIn(words, self.call(command, status=status, **options).stderr)
        self.assertEqual(contents(), before)

    def start(self, command, ignored=(), cores=None, **options):
        def prepare():
            if cores:
                os.sched_setaffinity(0, cores)
            # A test runner in the background ignores SIGINT, and so would its children.
            for number in (signal.SIGINT, signal.SIGTERM, signal.SIGHUP):
                signal.signal(number, signal.SIG_IGN if number in ignored else signal.SIG_DFL)

        options.setdefault("stderr", subprocess.PIPE)
        process = subprocess.Popen([BINARY, *command.split()], cwd=self.folder, preexec_fn=prepare, **options)
        self.addCleanup(process.__exit__, None, None, None)
        self.addCleanup(process.kill)
        return process

    def wait_until(self, condition, process):
        end = time.monotonic() + PATIENCE
        while not condition():
            self.assertIsNone(process.poll(), "the program ended too soon")
            self.assertLess(time.monotonic(), end)
            time.sleep(0.005)

    def assert_same_files(self, first, second):
        self.assertTrue(self.read(first) == self.read(second), f"{first} and {second} differ")
