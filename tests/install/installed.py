"""Installs the build that BUILD names into a temporary prefix."""

import os
import re
import subprocess
import tempfile
import unittest
from pathlib import Path

SOURCE = Path(__file__).resolve().parents[2]
BUILD = Path(os.environ.get("BUILD", SOURCE / "build")).resolve()
CMAKE = Path(os.environ.get("CMAKE", "/usr/bin/cmake"))
PATIENCE = 120  # seconds; only a hang takes this long


def run(*command, **options):
    """The standard output of a command that must succeed."""
    done = subprocess.run(command, capture_output=True, text=True, timeout=PATIENCE, check=False, **options)
    if done.returncode != 0:
        raise AssertionError(f"{command} gave {done.returncode}:\n{done.stdout}{done.stderr}")
    return done.stdout


def setting(name):
    """A value in the build's CMake cache, or an empty string."""
    found = re.search(f"^{name}:[A-Z]+=(.*)", (BUILD / "CMakeCache.txt").read_text(), re.M)
    return found.group(1) if found else ""


class FolderTest(unittest.TestCase):
    """Has a temporary `folder`, and leaves the record of the user's own installation as it was."""

    @classmethod
    def setUpClass(cls):
        folder = tempfile.TemporaryDirectory()
        cls.addClassCleanup(folder.cleanup)
        cls.folder = Path(folder.name)
        manifest = BUILD / "install_manifest.txt"
        if manifest.exists():
            cls.addClassCleanup(manifest.rename(BUILD / "install_manifest.kept").replace, manifest)
        else:
            cls.addClassCleanup(manifest.unlink, missing_ok=True)


class InstalledTest(FolderTest):
    @classmethod
    def setUpClass(cls):
        super().setUpClass()
        # The move shows up any path that was written into the files.
        run(CMAKE, "--install", BUILD, "--prefix", cls.folder / "first")
        cls.prefix = (cls.folder / "first").rename(cls.folder / "prefix")
        cls.work = cls.folder / "work"
        cls.work.mkdir()
        cls.environment = {**os.environ, "HOME": str(cls.folder),
                           "PATH": f"{cls.prefix}/bin:{CMAKE.parent}:{os.environ['PATH']}"}

    def call(self, *command, **environment):
        return run(*command, cwd=self.work, env={**self.environment, **environment})

    def options_in_help(self):
        listed = re.findall(r"^ +(?:-\w, ?)? *(--[a-z-]+)", self.call("raytrace", "--help"), re.M)
        self.assertGreater(len(listed), 20)
        return set(listed)
