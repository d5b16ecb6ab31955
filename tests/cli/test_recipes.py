"""Runs the recipes of docs/recipes.md as they are printed, at a smaller size."""

import os
import re
import subprocess

from harness import BINARY, PATIENCE, SOURCE, ProgramTest

PAGE = (SOURCE / "docs/recipes.md").read_text()
SECTIONS = dict(re.findall(r"^## ([^\n]+)\n(.*?)(?=^## |\Z)", PAGE, re.S | re.M))


def blocks(title, language):
    return re.findall(f"^```{language}\n(.*?)^```", SECTIONS[title], re.S | re.M)


class Recipes(ProgramTest):
    def setUp(self):
        super().setUp()
        self.write("ball.txt", blocks("The scene", "scene")[0])
        self.write("bin/raytrace",
                   '#!/bin/sh\ncase " $* " in *" --merge "*) ;; *) set -- --size 96x64 "$@" ;; esac\n'
                   'exec "$RAYTRACE" "$@"\n').chmod(0o755)

    def shell(self, script):
        environment = {**os.environ, "PATH": f"{self.folder}/bin:{os.environ['PATH']}", "RAYTRACE": BINARY,
                       "PARALLEL_HOME": str(self.folder / "bin"), "MAKEFLAGS": ""}
        done = subprocess.run(["bash", "-euo", "pipefail", "-c", script], cwd=self.folder, env=environment,
                              stdin=subprocess.DEVNULL, capture_output=True, text=True, timeout=PATIENCE)
        self.assertEqual(done.returncode, 0, done.stderr)
        return done.stdout

    def follow(self, title):
        return self.shell("".join(blocks(title, "sh")))

    def assert_all_differ(self, folder, count):
        self.assertEqual(len({self.read(f"{folder}/{name}") for name in self.names(folder)}), count)

    def test_every_recipe_has_a_test(self):
        for title in SECTIONS.keys() - {"The scene"}:
            self.assertTrue(hasattr(self, "test_" + re.sub(r"\W+", "_", title.lower())), title)

    def test_a_parameter_sweep(self):
        self.follow("A parameter sweep")
        self.assert_all_differ("sweep", 4)

    def test_scenes_from_a_script(self):
        self.follow("Scenes from a script")
        self.assertGreater(self.pixels("spiral.png").std(), 5)

    def test_a_turntable_video(self):
        self.follow("A turntable video")
        hashes = self.shell("ffmpeg -v error -i turntable.mp4 -f framemd5 - | grep -v '^#' | cut -d, -f6")
        self.assertEqual((len(hashes.split()), len(set(hashes.split()))), (60, 60))

    def test_a_batch_that_can_be_run_again(self):
        self.write("scenes/good.txt", self.read("ball.txt"))
        self.write("scenes/bad.txt", "spere")
        self.assertEqual(self.follow("A batch that can be run again"), "scenes/bad.txt\n")
        self.assertEqual(self.names("out"), ["good.png"])

    def test_a_makefile_rule(self):
        self.write("Makefile", blocks("A Makefile rule", "make")[0])
        self.write("other.txt", self.read("ball.txt"))
        self.assertEqual(self.shell("make").count("raytrace"), 2)
        os.utime(self.folder / "out/other.png", (0, 0))
        self.assertEqual(re.findall(r"raytrace (\S+)", self.shell("make")), ["other.txt"])

    def test_a_farm_with_gnu_parallel(self):
        self.follow("A farm with GNU parallel")
        self.assert_all_differ("frames", 60)
        self.assertEqual(self.shell("raytrace ball.txt --shading path -o - | cmp - poster.png"), "")

    def test_a_farm_with_slurm(self):
        """scripts/test-slurm.sh runs it on a real Slurm. Here each task of a job runs at once, in turn."""
        self.write("bin/sbatch", """#!/bin/bash
            last=1
            for word; do case $word in --array=1-*) last=${word#*1-} ;; --wrap=*) job=${word#*=} ;; esac; done
            for task in $(seq "$last"); do SLURM_ARRAY_TASK_ID=$task sh -c "$job" || exit; done
            echo 7""").chmod(0o755)
        self.follow("A farm with Slurm")
        self.assertEqual(self.shell("raytrace ball.txt --shading path -o - | cmp - poster.png"), "")
