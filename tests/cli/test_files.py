"""Where images go, and what must never be lost on the way."""

import os
import subprocess
import unittest

from harness import BALL, MOVING, ProgramTest

ENDLESS = "--time 1000"  # a command that starts rendering with this hangs the test


class Files(ProgramTest):
    def test_an_unwritable_output_is_found_before_rendering(self):
        os.symlink("loop.png", self.folder / "loop.png")
        for name in ("missing/a.png", "ball.txt/a.png", "ball.txt/a/", "loop.png", "/dev/fd/77"):
            with self.subTest(name):
                self.refused(f"ball.txt {ENDLESS} -o {name}", 1, name)
        self.refused(f"ball.txt {ENDLESS} --pass depth=missing/d.pfm", 1, "missing/d.pfm")
        self.assertIn("too long", self.call(f"ball.txt {ENDLESS} -o {'a' * 300}.png", status=1).stderr)

    def test_an_ending_that_is_no_format_stays_in_the_name(self):
        dump = "ITEM: NUMBER OF ATOMS\n1\nITEM: ATOMS x y z\n0 0 0\n"
        files = {"T0.5": BALL, "T0.7": BALL, "dump.100": dump, "dump.melt": dump, "dump.lammpstrj": dump}
        for name, text in files.items():
            self.write(name, text)
        self.call("--size 8x8 -o out/", *files)
        self.assertEqual(self.names("out"),
                         ["T0.5.png", "T0.7.png", "dump.100.png", "dump.melt.png", "dump.png"])

    def test_a_folder_for_each_scene(self):
        self.write("b.txt", BALL)
        self.call("ball.txt b.txt --frames 0:0 -o out/{name}/")
        self.assertEqual(self.names("out"), ["b", "ball"])
        self.assertEqual(self.names("out/b"), ["b_0000.png"])

    def test_names_in_square_brackets_are_no_lists(self):
        self.write("[a]", BALL)
        self.write("[b,c]", BALL)
        self.call("[a] --size 8x8 [b,c] -o [out]/")
        self.assertEqual(self.names("[out]"), ["[a].png", "[b,c].png"])

    def test_the_longest_name(self):
        self.call(f"ball.txt -o {'a' * 251}.png")
        self.assertEqual(self.names(), ["a" * 251 + ".png", "ball.txt"])

    @unittest.skipIf(os.geteuid() == 0, "root may write anything")
    def test_a_read_only_file_is_kept(self):
        self.write("ball.png", "old").chmod(0o444)
        self.refused("ball.txt", 1, "ball.png")

    def test_links_and_permissions_are_kept(self):
        self.write("real/old.png", "old").chmod(0o640)
        os.symlink("real/old.png", self.folder / "old.png")
        os.symlink("real/new.png", self.folder / "new.png")
        for name, mode in (("old.png", 0o640), ("new.png", 0o664)):
            self.call(f"ball.txt -o {name}", umask=0o002)
            self.assertTrue((self.folder / name).is_symlink())
            self.assertEqual(self.pixels("real/" + name).shape, (40, 72, 3))
            self.assertEqual((self.folder / name).stat().st_mode & 0o777, mode)
        self.assertEqual(self.names("real"), ["new.png", "old.png"])

    def test_no_input_is_overwritten(self):
        self.call("ball.txt -o wood.png")
        self.write("wood.txt", 'sky file "wood.png"\nsphere center 0 0 0 radius 1\n')
        self.write("outer.txt", 'include "inner"\n')
        self.write("inner", BALL)
        os.link(self.folder / "ball.txt", self.folder / "twin.png")
        self.write("other/wood.txt", BALL)
        self.write("user.txt", 'include "wood.txt"\n')
        for command in ("wood.txt", "outer.txt -o inner", "inner -o ./inner", "ball.txt -o twin.png",
                        "wood.txt -o a.png --pass depth=wood.png", "other/wood.txt user.txt"):
            with self.subTest(command):
                self.refused(f"{command} {ENDLESS}", 2, "would overwrite")

    def test_a_file_that_only_a_later_frame_reads_is_kept_too(self):
        for number in (0, 5, 10):
            self.call(f"ball.txt -o wood{number}.png")
        self.write("series.txt", BALL + 'set last (10 - 5 * frame)\nsky file "wood{last}.png"\n')
        self.write("later.txt", BALL + 'if (time == 1)\nsky file "wood0.png"\nend\n')
        for command in ("series.txt --frames 0:2 --shard 1/3", "later.txt --frames 0:2"):
            self.refused(f"{command} -o wood%d.png {ENDLESS}", 2, "would overwrite the input 'wood0.png'")

    def test_looking_ahead_leaves_particles_in_a_pipe_unread(self):
        self.write("s.txt", BALL + 'particles file "/dev/stdin" format xyz filter "x < 9 + frame"\n')
        for _ in range(2):
            self.call("s.txt --frames 0:1", input=b"1\n\nC 0 0 0\n" * 2)

    def test_outputs_that_collide(self):
        self.write("other/ball.txt", BALL)
        os.symlink("a.png", self.folder / "link.png")
        for command in ("ball.txt other/ball.txt", "ball.txt other/ball.txt -o a.png",
                        "ball.txt --frames 0:1 -o a.png", "ball.txt -o a.png --pass depth=other/../a.png",
                        "ball.txt -o a.png --pass depth=link.png", "ball.txt -o - --pass depth=/dev/stdout"):
            with self.subTest(command):
                self.refused(f"{command} {ENDLESS}", 2, "go to")


class Pipes(ProgramTest):
    def frames(self, last):
        self.write("m.txt", MOVING)
        self.call(f"m.txt --frames 0:{last} -o f/")
        return b"".join(self.read("f/" + name) for name in self.names("f"))

    def test_from_pipe_to_pipe(self):
        self.call("ball.txt")
        for scene in ("-", "/dev/stdin"):
            self.assertEqual(self.call(f"{scene} -o -", input=BALL.encode()).stdout, self.read("ball.png"))
        self.refused("- -o a.png", 1, "<stdin>:1:1: error", input=b"spere")

    def test_a_stream_takes_any_format(self):
        for name, start in (("jpg", b"\xff\xd8"), ("PFM", b"PF\n"), ("exr", b"\x76\x2f\x31\x01"),
                            ("hdr", b"#?")):
            self.assertTrue(self.call(f"ball.txt -o - --format {name}").stdout.startswith(start), name)

    def test_frames_stream_in_order(self):
        expected = self.frames(40)
        self.assertEqual(self.call("- --frames 0:40 -o - --threads 5", input=MOVING.encode()).stdout,
                         expected)

    def test_a_named_pipe_stays_open_for_all_frames(self):
        expected = self.frames(5)
        os.mkfifo(self.folder / "pipe")
        process = self.start("m.txt --frames 0:5 -o pipe")
        self.assertEqual(self.read("pipe"), expected)
        self.assertEqual(process.wait(), 0)
        self.assertTrue((self.folder / "pipe").is_fifo())

    def test_a_redirection_is_written_through(self):
        self.call("ball.txt")
        with open(self.write("log", "before"), "ab") as log:
            self.call("ball.txt -o /dev/stdout", stdout=log)
        self.assertEqual(self.read("log"), b"before" + self.read("ball.png"))

    def test_a_closed_pipe_ends_the_film(self):
        process = self.start("ball.txt --frames 0:9999 -o -", stdout=subprocess.PIPE)
        process.stdout.close()
        self.assertRegex(process.stderr.read().decode(),
                         r"Broken pipe\n.* 1 of 10000 images failed.*not drawn\n$")
        self.assertEqual(process.wait(), 1)
