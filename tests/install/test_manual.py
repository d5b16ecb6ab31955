"""The installed man page, docs and completions. bash and zsh get real keystrokes on a terminal."""

import os
import pty
import re
import select
import shutil
import subprocess
import unittest
from pathlib import Path

from installed import PATIENCE, InstalledTest

BASH_COMPLETION = Path("/usr/share/bash-completion/bash_completion")
SHELLS = {
    "bash": (["bash", "--norc", "--noprofile", "-i"], f". {BASH_COMPLETION}"),
    "zsh": (["zsh", "-f", "-i"],
            "bindkey -e; fpath+=($XDG_DATA_DIRS/zsh/site-functions); autoload compinit; compinit -uD"),
}

# What is typed before the tab key, and the last word afterwards.
CASES = {
    "--skip": "--skip-existing",
    "--alpha --den": "--denoise",
    "--shading cl": "classic",
    "--shading=pa": "--shading=path",
    "--tonemap f": "filmic",
    "--format e": "exr",
    "--format j": "jpg",
    "--exposure a": "auto",
    "--isa sc": "scalar",
    "--pass dep": "depth=",
    "--pass depth=old": "depth=older.exr",
    "--pass=normal=old": "--pass=normal=older.exr",
    "-o old": "older.exr",
    "--output=old": "--output=older.exr",
    "my": "my scene.txt",
    "--alpha older.exr my": "my scene.txt",
    "--samples old": "old",
}


class Terminal:
    def __init__(self, command, **options):
        self.keys, far_end = pty.openpty()
        self.shell = subprocess.Popen(["setsid", "--ctty", *command], stdin=far_end, stdout=far_end,
                                      stderr=far_end, **options)
        os.close(far_end)

    def close(self):
        self.shell.kill()
        self.shell.wait()
        os.close(self.keys)

    def type(self, keys, answer):
        """Waits until the screen shows the pattern `answer`."""
        os.write(self.keys, keys.encode())
        screen = ""
        while not (found := re.search(answer, screen)):
            if not select.select([self.keys], [], [], PATIENCE)[0]:
                raise AssertionError(f"the shell is silent after {screen!r}")
            screen += os.read(self.keys, 4096).decode(errors="replace")
        return found


class Completion(InstalledTest):
    def setUp(self):
        for name in ("my scene.txt", "older.exr"):
            (self.work / name).touch()
        self.environment = {**self.environment, "XDG_DATA_DIRS": str(self.prefix / "share"), "TERM": "dumb"}

    def check_keystrokes(self, shell):
        command, setup = SHELLS[shell]
        terminal = Terminal(command, cwd=self.work, env=self.environment)
        self.addCleanup(terminal.close)
        terminal.type(setup + "; show() { printf '<%s>' \"$@\"; echo; }; PS1=ready'> '\n", "ready> ")
        cases = {**CASES, **{name[:-1]: name for name in self.options_in_help()}}
        for typed, expected in cases.items():
            with self.subTest(typed):
                # Control-A goes to the start of the line, to print its words rather than run it.
                found = terminal.type(f"raytrace {typed}\t\x01show \n", r"(?s)<([^<>]*)>\r\n.*ready> ")
                self.assertIn(found.group(1), (expected, expected + "="))  # zsh joins values with "="

    @unittest.skipUnless(BASH_COMPLETION.exists(), "needs bash-completion")
    def test_bash(self):
        self.check_keystrokes("bash")

    @unittest.skipUnless(shutil.which("zsh"), "needs zsh")
    def test_zsh(self):
        self.check_keystrokes("zsh")

    @unittest.skipUnless(shutil.which("fish"), "needs fish")
    def test_fish(self):
        def offers(typed):
            lines = self.call("fish", "-c", "complete -C $argv[1]", "raytrace " + typed).splitlines()
            return {line.split("\t")[0] for line in lines}

        self.assertEqual(offers("--"), self.options_in_help())
        for typed, expected in CASES.items():
            with self.subTest(typed):
                self.assertEqual(offers(typed), set() if typed.endswith(expected) else {expected})


class Pages(InstalledTest):
    def test_the_man_page_is_clean_and_has_every_option(self):
        page = self.prefix / "share/man/man1/raytrace.1"
        self.assertEqual(self.call("mandoc", "-T", "lint", "-W", "warning", page), "")
        text = re.sub(".\b", "", self.call("mandoc", "-T", "ascii", page))
        listed = re.findall(r"^ {7}(?:-\w, )?(--[a-z-]+)", text, re.M)
        self.assertEqual(set(listed), self.options_in_help())
        for title in ("NAME", "SYNOPSIS", "OPTIONS", "EXAMPLES", "EXIT STATUS"):
            self.assertIn(title, text.splitlines())
        for name in ("docs", "scenes"):  # where they were installed, before the move
            self.assertIn(f"{self.folder}/first/share/doc/raytrace/{name}", text)
            self.assertTrue((self.prefix / "share/doc/raytrace" / name).is_dir())
        (self.work / "man.txt").write_text(re.search(r"^ +camera .*\n.*\n.*", text, re.M)[0])
        self.assertIn("1 sphere", self.call("raytrace", "--check", "man.txt"))

    def test_an_installed_scene_draws_from_anywhere(self):
        self.call("raytrace", self.prefix / "share/doc/raytrace/scenes/lamps.txt", "--size", "64x36")
        self.assertEqual((self.work / "lamps.png").read_bytes()[:4], b"\x89PNG")
