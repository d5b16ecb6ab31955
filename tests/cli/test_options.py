"""Options, messages and what is printed where."""

import os
import pty
import re
import select

import numpy as np

from harness import BALL, CAMERA, SOURCE, ProgramTest, cpu_seconds, glow


class Options(ProgramTest):
    def test_a_script_hears_nothing_and_gets_the_scenes_name(self):
        self.write("deep/my.scene.txt", BALL)
        done = self.call("deep/my.scene.txt")
        self.assertEqual((done.stdout, done.stderr), (b"", ""))
        self.assertEqual(self.pixels("my.scene.png").shape, (40, 72, 3))

    def test_options_override_the_scene_and_the_last_wins(self):
        [record] = self.records("ball.txt --size 5x5 --size 010X12 --samples 3")
        self.assertEqual((record["width"], record["height"], record["samples"]), (10, 12, 3))

    def test_each_option_changes_the_picture(self):
        plain = self.call("ball.txt -o -").stdout
        for option in ("--seed 1", "--shading CLASSIC", "--shading path", "--depth 0", "--noise 0.02",
                       "--exposure -1", "--tonemap filmic", "--alpha", "--time 0.05"):
            with self.subTest(option):
                self.assertNotEqual(self.call(f"ball.txt -o - {option}").stdout, plain)

    def test_threads_change_nothing(self):
        self.assertEqual(len({self.call(f"ball.txt -o - --threads {n}").stdout for n in (1, 2, 33)}), 1)

    def test_the_default_threads_follow_the_affinity_whatever_openmp_is_told(self):
        self.write("sum.txt", "sphere center 0 0 0 radius (1 + 1)")  # its library loads OpenMP
        given = sorted(os.sched_getaffinity(0))
        for cores in (given[:1], given[:2]):
            process = self.start("sum.txt --time 1000", cores=cores, env={**os.environ,
                                 "OMP_PROC_BIND": "true"})
            self.wait_until(lambda: cpu_seconds(process) > 0.2, process)
            self.assertEqual(os.sched_getaffinity(process.pid), set(cores))
            # One more thread awaits signals.
            self.assertEqual(len(os.listdir(f"/proc/{process.pid}/task")), len(cores) + 1)
            process.kill()

    def test_every_listed_instruction_set_can_be_forced(self):
        for name in self.call("--version").stdout.decode().split("instruction sets:")[1].split():
            self.assertRegex(self.call(f"ball.txt --isa {name} --stats").stderr, f"instruction set +{name}\n")

    def test_wrong_values(self):
        for option in ("--size 0x5", "--size 5", "--size 5x5x5", "--size 60000x60000", "--samples -1",
                       "--samples 1.5", "--samples 1e99", "--threads 0", "--seed -1", "--seed 4294967296",
                       "--noise nan", "--time inf", "--time 0", "--exposure bright", "--frames 5:4",
                       "--frames 5", "--shard 0/2", "--shard 3/2", "--pass depth", "--pass colour=a.png",
                       "--isa z80", "-D x", "-D 1x=2", "--format gif", "--tonemap x", "--size"):
            with self.subTest(option):
                self.refused(f"ball.txt {option}", 2, option.split()[0])

    def test_wrong_usage(self):
        for command, words in (("", "no scene"),
                               ("ball.txt --sampels 4", "did you mean '--samples'"),
                               ("ball.txt --shading pth", "did you mean 'path'"),
                               ("ball.txt -o a.gif", "gif"),
                               ("ball.txt -o a.png --format jpg", "--format"),
                               ("ball.txt -o a.jpg --alpha", "JPEG"),
                               ("ball.txt --samples 4 --noise 0.1", "cannot go with"),
                               ("ball.txt -o - --json", "standard output"),
                               ("ball.txt --frames 0:2000000000", "limit"),
                               ("ball.txt -o a.part", "--shard"),
                               ("- - -o out/", "once"),
                               ("-", "-o")):
            with self.subTest(command):
                self.refused(command, 2, words)
        self.assertIn("empty", self.call("ball.txt -o", "", status=2).stderr)

    def test_help_and_the_manual_name_the_same_options(self):
        text = self.call("--help").stdout.decode()
        self.assertIn("Examples:", text)
        manual = (SOURCE / "docs/command-line.md").read_text()
        self.assertEqual(set(re.findall(r"--[a-z-]{2,}[a-z]", text)),
                         set(re.findall(r"--[a-z-]{2,}[a-z]", manual)))

    def test_exposure_is_in_stops(self):
        self.write("glow.txt", glow(0.125))
        self.call("glow.txt --exposure 2")
        self.assertAlmostEqual(self.pixels("glow.png").mean(), 188, delta=1)

    def test_passes(self):
        self.write("wall.txt", "image size 9 9 samples 1\ncamera from 0 0 5 at 0 0 0\nsky color 1 1 1\n"
                   "plane point 0 0 0 normal 0 0 1 color 0.1 0.2 0.3\n")
        self.call("wall.txt --pass depth=d.pfm --pass normal=n.pfm --pass albedo=a.pfm --pass id=i.pfm")
        for name, value in (("d", 5), ("n", (0, 0, 1)), ("a", (0.1, 0.2, 0.3)), ("i", 1)):
            self.assertTrue(np.allclose(self.pixels(name + ".pfm"), value, atol=1e-4), name)

    def test_denoising_smooths_a_merge_as_it_does_one_run_or_says_how_to_get_it(self):
        command = "ball.txt --shading path --samples 2"
        trial = self.start(command + " --denoise -o one.pfm")
        if trial.wait() != 0:
            self.refused(command + " --denoise", 1, "Open Image Denoise")
            self.skipTest("this build has no denoiser")
        self.call(command + " --denoise --shard 1/1 -o a.part")
        self.call("--merge a.part -o merged.pfm")
        self.assert_same_files("one.pfm", "merged.pfm")
        self.call(command + " -o noisy.pfm")
        self.call(command + " --samples 1024 -o true.pfm")
        one, noisy, true = (self.pixels(name + ".pfm") for name in ("one", "noisy", "true"))
        self.assertLess(np.square(one - true).mean(), np.square(noisy - true).mean())

    def test_odd_names_stay_text(self):
        for name in ('-x', 'a "b" \\ $(c)', "50%d{name}", "line\nbreak", "größe", "bad\udcff"):
            self.write(name + ".txt", BALL)
            [record] = self.records("-o out/ --frames 7:7", "--", name + ".txt")
            self.assertEqual(record["output"], f"out/{name}_0007.png".replace("\udcff", "\ufffd"))
            self.assertIn(f"{name}_0007.png", self.names("out"))

    def test_check_draws_nothing(self):
        self.assertIn(b"72x40, recursive shading, 4 samples, 2 spheres, 1 plane, 1 lamp",
                      self.call("--check ball.txt").stdout)
        self.assertEqual(self.records("--check ball.txt")[0]["counts"], {"spheres": 2, "planes": 1,
                         "lamps": 1})
        self.assertEqual(self.names(), ["ball.txt"])
        self.write("two.xyz", "2\n\nH 0 0 0\nH 0 0 1\n" * 3)
        self.assertIn(b"2 particles, 3 frames", self.call("--check two.xyz").stdout)
        self.write("bad.txt", "sphere center 0 0 0 raduis 1")
        self.refused("--check bad.txt", 1, "bad.txt:1:21: error:")

    def test_the_advice_for_a_dark_or_bright_picture_mends_it(self):
        scene = (f"image size 32 32 samples 4\n{CAMERA}sphere center 0 0 0 radius 30\n"
                 "sphere center 0 5 9 radius 1 light {}\n")
        for light, finding in ((0.01, "black"), (1e6, "white")):
            self.write("s.txt", scene.format(light))
            self.assertEqual(self.call("s.txt --quiet").stderr, "")
            self.assertEqual(self.call("s.txt --exposure auto").stderr, "")
            factor = re.search(f"nearly all {finding}.*`light` by about (\\S+),",
                               self.call("s.txt").stderr)[1]
            self.write("s.txt", scene.format(light * float(factor)))
            self.assertEqual(self.call("s.txt").stderr, "")

    def test_a_camera_that_misses_the_shapes_gets_advice(self):
        shapes = "image size 48 32\nsphere center 0 1 0 radius 1\nplane point 0 0 0 normal 0 1 0\n"
        for light in ("", "sky color 0.4 0.5 0.9", "sun direction 0 1 0\nbackdrop color white"):
            for camera, advice in (("from 0 2 6 at 0 20 10", "only the background"),
                                   ("from 0 -2 6 at 0 1 0", "under a plane"),
                                   ("direction 0 -1 1", "under a plane")):
                self.write("s.txt", f"{shapes}{light}\ncamera {camera}\n")
                self.assertIn(advice, self.call("s.txt").stderr, light)

    def test_unusual_views_get_no_advice(self):
        below = "camera from 0 -2 6 at 0 1 0\nsphere center 0 1 0 radius 1\nplane point 0 0 0 normal 0 1 0"
        for scene in ("", "sphere center 0 0 0 radius 1 color 0 0 0", "sphere center 0 0 0 radius 1 light 1",
                      "image depth 0\nsphere center 0 0 0 radius 1", below + " material glass",
                      below + "\nsphere center 0 -1 0 radius 0.5"):
            for background in ("", "backdrop color skyblue"):
                self.write("s.txt", f"image size 48 32\nsky color 0.4 0.5 0.9\n{background}\n{scene}\n")
                self.assertEqual(self.call("s.txt").stderr, "", scene)

    def test_a_terminal_gets_a_progress_bar_but_no_image(self):
        screen, terminal = pty.openpty()
        self.addCleanup(os.close, screen)
        self.addCleanup(os.close, terminal)
        self.refused("ball.txt -o -", 2, "terminal", stdout=terminal)
        process = self.start("ball.txt --time 1000", stderr=terminal)
        self.wait_until(lambda: select.select([screen], [], [], 0)[0], process)
        self.assertRegex(os.read(screen, 200), rb"\d+% \[[#-]+\] .* left")
