"""Checkpoints and parts that earlier releases wrote still open.

stored/N holds files in version N of the format, and stored/1 their scene. Never write them again,
and never edit the scene: a failure here means that users would lose their stored work.
"""

import shutil
import struct

import numpy as np

from harness import SOURCE, ProgramTest, cpu_seconds

PARTS = "scene.txt --size 66x6 --samples 64 --alpha --tonemap filmic --exposure 1 --pass depth=depth.pfm"
ADAPTIVE = "scene.txt --size 34x33 --shading path --exposure auto -D shade=0.5"
COUNTED = "scene.txt --size 40x6 --samples 8192 --seed 7 --frames 3:3"
FILTERED = "scene.txt --size 66x6"
VERSION = slice(12, 16)  # after the twelve letters that name the format


class StoredTest(ProgramTest):
    version = 1

    def setUp(self):
        super().setUp()
        for version in {1, self.version}:  # the first has the scene
            shutil.copytree(SOURCE / f"tests/cli/stored/{version}", self.folder, dirs_exist_ok=True)

    def assert_alike(self, first, second, noise):
        """Within noise, since releases sample differently."""
        difference = self.pixels(first) - self.pixels(second)
        self.assertLess(np.abs(difference).mean(), noise)
        self.assertLess(abs(difference.mean()), noise / 2)


class Version2(StoredTest):
    version = 2

    def test_a_part_still_has_what_the_filter_needs(self):
        self.call("--merge filtered.part -o merged.png")
        self.call(FILTERED + " --samples 4096 -o truth.png")
        self.assert_alike("merged.png", "truth.png", 1)


class Version1(StoredTest):
    def test_an_adaptive_part_merges_with_a_new_one_in_either_order(self):
        self.call(FILTERED + " --shard 2/2 -o new.part")
        self.call("--merge adaptive-1.part new.part -o first.png")
        self.call("--merge new.part adaptive-1.part -o second.png")
        self.assertEqual(self.read("first.png"), self.read("second.png"))
        self.call(FILTERED + " -o fresh.png")
        self.assert_alike("first.png", "fresh.png", 2)

    def test_parts_merge_with_their_settings_and_passes(self):
        self.call("--merge 2.part 1.part -o merged.png --pass depth=merged.pfm")
        self.call(PARTS + " -o fresh.png")
        self.assert_alike("merged.png", "fresh.png", 2)
        self.assert_alike("merged.pfm", "depth.pfm", 1e-3)

    def test_a_missing_part_can_be_drawn_now(self):
        self.call(PARTS + " --shard 2/2 -o new.part")
        self.call("--merge 1.part new.part -o merged.png")
        self.call(PARTS + " -o fresh.png")
        self.assert_alike("merged.png", "fresh.png", 2)

    def assert_goes_on(self, command, output, noise):
        fresh = "fresh" + output[-4:]
        [whole] = self.records(f"{command} -o {fresh}")
        done = self.call(f"{command} -o {output} --stats")
        self.assertNotIn("warning", done.stderr)
        self.assertLess(float(done.stderr.split("mean samples")[1].split()[0]), 0.9 * whole["samples"])
        self.assert_alike(output, fresh, noise)
        self.assertNotIn(output + ".checkpoint", self.names())

    def test_an_adaptive_render_with_automatic_exposure_goes_on(self):
        self.assert_goes_on(ADAPTIVE, "adaptive.png", 3)

    def test_a_frame_with_a_count_of_samples_goes_on(self):
        self.assert_goes_on(COUNTED, "counted.pfm", 0.005)

    def test_a_meter_that_reads_a_little_differently_loses_no_work(self):
        """A checkpoint holds its exposure, which another release would not measure to the last digit."""
        [stored] = struct.unpack_from("<f", self.read("adaptive.png.checkpoint"), 56)
        for offset, is_kept in ((0.05, True), (1, False)):
            command = f"{ADAPTIVE} --time 1000 --threads 1 -o {offset}.png"
            for exposure, expected in ((stored + offset, False), ("auto", not is_kept)):
                process = self.start(f"{command} --exposure {exposure}")
                self.wait_until(lambda: cpu_seconds(process) > 0.35, process)
                process.terminate()
                self.assertEqual(b"afresh" in process.stderr.read(), expected)

    def test_new_files_carry_a_version_that_is_stored_here(self):
        self.call("ball.txt --shard 1/1 -o a.part")
        version = int.from_bytes(self.read("a.part")[VERSION], "little")
        self.assertTrue((SOURCE / f"tests/cli/stored/{version}").is_dir())

    def test_a_later_version_is_refused_as_such(self):
        part = bytearray(self.read("1.part"))
        part[VERSION] = (1000).to_bytes(4, "little")
        self.write("1.part", part)
        self.refused("--merge 1.part 2.part -o a.png", 1, "later release")
