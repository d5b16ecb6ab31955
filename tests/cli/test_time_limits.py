"""What `--time` gives when it is too short, and when it is more than enough."""

import numpy as np

from harness import CAMERA, ProgramTest

NO_TIME = "--time 0.001"


class TimeLimits(ProgramTest):
    def test_it_waits_for_no_first_round(self):
        for options in ("", "--samples 64", "--noise 0.01"):
            [record] = self.records(f"ball.txt --size 1600x1000 --threads 1 {NO_TIME} {options}")
            self.assertLess(record["samples"], 1)

    def test_the_picture_is_whole_all_the_same(self):
        self.write("s.txt", f"{CAMERA}sphere center 0 0 0 radius 50 color 1 1 1 light 0.5\n")
        for size in ("1x1", "33x35", "101x67"):
            self.call(f"s.txt --size {size} {NO_TIME} --noise 0.01 -o a.pfm --pass depth=d.pfm")
            np.testing.assert_allclose(self.pixels("a.pfm"), 0.5, rtol=1e-5)
            self.assertGreater(self.pixels("d.pfm").min(), 0)

    def test_a_sketch_looks_like_the_picture_and_may_be_drawn_in_parts(self):
        command = "ball.txt --size 650x410"
        self.call(f"{command} -o whole.png")
        self.call(f"{command} {NO_TIME} -o sketch.png")
        for shard in (1, 2):
            self.call(f"{command} {NO_TIME} --shard {shard}/2 -o {shard}.part")
        self.call("--merge 1.part 2.part -o merged.png")
        for name in ("sketch.png", "merged.png"):
            self.assertLess(np.abs(self.pixels(name) - self.pixels("whole.png")).mean(), 8)

    def test_a_limit_that_is_not_reached_leaves_no_trace(self):
        for options in ("--samples 1", "--samples 100", "--noise 0.02"):
            self.call(f"ball.txt {options} -o a.pfm --pass normal=an.pfm")
            self.call(f"ball.txt {options} -o b.pfm --pass normal=bn.pfm --time 100000")
            self.assert_same_files("a.pfm", "b.pfm")
            self.assert_same_files("an.pfm", "bn.pfm")
