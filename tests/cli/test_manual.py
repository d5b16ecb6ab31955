"""Runs every example of the README and of docs/ as it is printed, at a small size.

A page's examples run in order in one folder, which starts with the files of samples.py and a copy of scenes/.
Each must succeed without a warning. What is not run is listed here, with the reason.
"""

import json
import os
import re
import shutil
import subprocess
import sys

from harness import BINARY, PATIENCE, SOURCE, ProgramTest
from manual import PAGES, examples_in, is_command
from samples import sample_files

PAGES_NOT_RUN = {
    "installing.md": "it installs packages",
    "library.md": "it is tested with the installed library",
}
COMMANDS_NOT_RUN = {  # each does nothing here, and the rest of its block runs
    "cmake": "it builds the program",
    "sudo": "it installs",
    "scripts/setup.sh": "it builds the program",
    "scripts/test.sh": "it runs these tests",
    "scripts/install-denoiser.sh": "it installs",
    "bench/run.sh": "it takes minutes, and needs other renderers",
}
LANGUAGES_NOT_RUN = {
    "text": "a synopsis, a formula, a message or another program's input",
    "json": "output",
    "mermaid": "a chart",
}

# Of a repeated option the last wins. The picture has four tiles, so that shards have something to share.
SMALL_RAYTRACE = """#!/bin/sh
case " $* " in
  *" --merge "*) ;;
  *" --noise "*) set -- "$@" --size 36x34 --noise 0.1 ;;
  *) set -- "$@" --size 36x34 --samples 1 ;;
esac
exec "$RAYTRACE" "$@"
"""
# scripts/test-slurm.sh uses a real Slurm. Here each task of a job runs at once, in turn.
SBATCH = """#!/bin/bash
last=1
for word; do case $word in --array=1-*) last=${word#*1-} ;; --wrap=*) job=${word#*=} ;; esac; done
for task in $(seq "$last"); do SLURM_ARRAY_TASK_ID=$task sh -c "$job" || exit; done
echo 7
"""


def identifier(words):
    return re.sub(r"\W+", "_", words.lower())


class Reader(ProgramTest):
    """Follows a page. Around an example it calls any `before_PAGE_HEADING` and `after_PAGE_HEADING`."""

    def setUp(self):
        super().setUp()
        os.remove(self.folder / "ball.txt")
        shutil.copytree(SOURCE / "scenes", self.folder / "scenes")
        for name, content in sample_files().items():
            self.write(name, content)
        programs = {"bin/raytrace": SMALL_RAYTRACE, "build/raytrace": SMALL_RAYTRACE, "bin/sbatch": SBATCH}
        for name in COMMANDS_NOT_RUN:
            self.assertTrue("/" not in name or (SOURCE / name).exists(), name)
            programs[name if "/" in name else f"bin/{name}"] = "#!/bin/sh\n"
        for name, content in programs.items():
            self.write(name, content).chmod(0o755)

    def execute(self, *command, given=""):
        environment = {**os.environ, "PATH": f"{self.folder}/bin:{os.environ['PATH']}", "RAYTRACE": BINARY,
                       "PARALLEL_HOME": str(self.folder / "bin"), "MAKEFLAGS": ""}
        done = subprocess.run(command, cwd=self.folder, env=environment, input=given, capture_output=True,
                              text=True, timeout=PATIENCE)
        self.assertEqual(done.returncode, 0, done.stderr)
        self.assertNotIn("warning:", done.stderr)
        return done.stdout

    def run_sh(self, script):
        return self.execute("bash", "-euo", "pipefail", "-c", script)

    def run_python(self, script):
        return self.execute(sys.executable, "-c", script)

    def run_make(self, rules):
        self.write("Makefile", rules)
        return self.execute("make")

    def run_scene(self, scene):
        self.execute("raytrace", "-", "-o", "example.png", given=scene)
        self.assertGreater(self.pixels("example.png").std(axis=(0, 1)).max(), 3, "the picture is blank")
        return ""

    def save_first_scene(self, examples):
        """Under each name that the page's commands give to a scene that does not exist."""
        scenes = [example.text for example in examples if example.language == "scene"]
        commands = "\n".join(example.text for example in examples if example.language == "sh")
        for name in re.findall(r"raytrace ([\w-]+\.txt)", commands):
            if scenes and not (self.folder / name).exists():
                self.write(name, scenes[0])

    def run_example(self, example):
        if example.language in LANGUAGES_NOT_RUN:
            self.assertFalse(is_command(example.text), "a command belongs in a block marked sh")
            return example.text
        runner = getattr(self, "run_" + example.language, None)
        self.assertTrue(runner, f"no test runs a block marked '{example.language}'")
        return runner(example.text)

    def follow(self, page):
        examples = list(examples_in(page))
        self.save_first_scene(examples)
        unused = {name for name in dir(self) if re.match(f"(before|after)_{identifier(page.stem)}_", name)}
        for example in examples:
            place = identifier(f"{page.stem} {example.heading}")
            unused -= {"before_" + place, "after_" + place}
            with self.subTest(f"{page.name}:{example.line}"):
                getattr(self, "before_" + place, lambda _: None)(example)
                output = self.run_example(example)
                getattr(self, "after_" + place, lambda *_: None)(example, output)
        self.assertFalse(unused, "no example has that heading")


class Manual(Reader):
    """What the text around some examples promises."""

    def images(self):
        return {str(path.relative_to(self.folder)) for path in self.folder.rglob("*")
                if path.suffix in (".png", ".jpg", ".exr")}

    def assert_all_differ(self, folder, count):
        self.assertEqual(len({self.read(f"{folder}/{name}") for name in self.names(folder)}), count)

    def assert_poster_equals_one_run(self):
        self.run_sh("raytrace ball.txt --shading path -o - | cmp - poster.png && rm poster*")

    def before_command_line_names(self, example):
        for name in self.images():
            os.remove(self.folder / name)

    def after_command_line_names(self, example, output):
        row = (SOURCE / "docs/command-line.md").read_text().splitlines()[example.line - 1]
        self.assertEqual(self.images(), set(re.findall("`(.*?)`", row.split("|")[2])))

    def after_command_line_json(self, example, output):
        self.assertEqual(list(json.loads(example.text)), list(self.records("a.txt")[0]))

    def after_switching_a_scene_in_both(self, example, output):
        if example.language == "scene":
            red, green, _ = self.pixels("example.png")[17, 18]
            self.assertGreater(red, 2 * green)

    def after_recipes_a_parameter_sweep(self, example, output):
        self.assert_all_differ("sweep", 4)

    def after_recipes_scenes_from_a_script(self, example, output):
        self.assertGreater(self.pixels("spiral.png").std(), 5)

    def after_recipes_a_turntable_video(self, example, output):
        hashes = self.run_sh("ffmpeg -v error -i turntable.mp4 -f framemd5 - | grep -v '^#' | cut -d, -f6")
        self.assertEqual((len(hashes.split()), len(set(hashes.split()))), (60, 60))

    def before_recipes_a_batch_that_can_be_run_again(self, example):
        shutil.rmtree(self.folder / "scenes")
        self.write("scenes/good.txt", self.read("ball.txt"))
        self.write("scenes/bad.txt", "spere")

    def after_recipes_a_batch_that_can_be_run_again(self, example, output):
        self.assertEqual((output, self.names("out")), ("scenes/bad.txt\n", ["good.png"]))

    def after_recipes_a_makefile_rule(self, example, output):
        self.assertIn("raytrace ball.txt", output)
        os.utime(self.folder / "out/a.png", (0, 0))
        self.assertEqual(re.findall(r"raytrace (\S+)", self.run_sh("make")), ["a.txt"])

    def after_recipes_a_farm_with_gnu_parallel(self, example, output):
        if "--merge" in example.text:
            self.assert_poster_equals_one_run()
        else:
            self.assert_all_differ("frames", 60)

    def after_recipes_a_farm_with_slurm(self, example, output):
        self.assert_poster_equals_one_run()


for each in PAGES:
    if each.name not in PAGES_NOT_RUN:
        setattr(Manual, "test_" + identifier(each.stem), lambda self, page=each: self.follow(page))
