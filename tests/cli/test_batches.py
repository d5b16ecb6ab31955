"""Many scenes, animations, --watch and shards."""

import os
import random

import numpy as np

from harness import BALL, CAMERA, MOVING, STAGE, ProgramTest, cpu_seconds, glow
from samples import TRIANGLE, stripes

# With no camera, and a lamp that fades. Only the small ball's position and the light change.
DRIFTING = """image size 48 32 samples 2
sun direction 0 1 1 angle 0 light (0.01 / (1 + frame))
sphere center (frame / 50) 0 0 radius 0.5 color 0 0 0
sphere center 0 2 0 radius 1
"""


class Batches(ProgramTest):
    def test_a_bad_scene_spares_the_rest(self):
        self.write("bad.txt", "spere")
        self.write("last.txt", BALL)
        done = self.call("ball.txt bad.txt gone.txt last.txt -o out/new/", status=1)
        self.assertEqual(self.names("out/new"), ["ball.png", "last.png"])
        self.assertIn("bad.txt:1:1: error", done.stderr)
        self.assertIn("2 of 4 images failed", done.stderr.splitlines()[-1])

    def test_json_has_a_line_for_each_image_in_order(self):
        self.write("bad.txt", "spere")
        self.write("old.txt", BALL)
        self.write("old.png", "old")
        records = self.records("ball.txt bad.txt old.txt --skip-existing", status=1)
        self.assertEqual([(r["output"], r["status"]) for r in records],
                         [("ball.png", "written"), ("bad.png", "failed"), ("old.png", "skipped")])
        self.assertIn("bad.txt:1:1", records[1]["error"])
        self.assertEqual(self.read("old.png"), b"old")

    def test_skip_existing_redraws_an_empty_file_and_a_missing_pass(self):
        self.write("ball.png", "")
        for options in ("", "--pass depth=d.pfm"):
            statuses = [self.records(f"ball.txt --skip-existing {options}")[0]["status"] for _ in range(2)]
            self.assertEqual(statuses, ["written", "skipped"])

    def test_scenes_of_mixed_sizes_come_out_as_they_do_alone(self):
        sizes = ["8 8", "40 30", "1800 1000", "9 9", "16 8", "1300 1000", "5 70"]
        names = [f"s{i}" for i in range(len(sizes))]
        for name, size in zip(names, sizes):
            self.write(f"{name}.txt", BALL.replace("72 40 samples 4", size + " samples 1"))
        self.call("-o {name}.jpg --threads 3", *(name + ".txt" for name in names))
        for name in names:
            self.assertEqual(self.call(f"{name}.txt -o - --format jpg").stdout, self.read(name + ".jpg"))

    def test_definitions(self):
        self.write("glow.txt", "set level 1\n" + glow("(level)"))
        self.call("-D level=9 -Dlevel=0.25 glow.txt -o a.pfm")
        self.assertTrue(np.allclose(self.pixels("a.pfm"), 0.25))
        self.refused("glow.txt -D levl=2", 2, "levl")
        self.refused("glow.txt --frames 0:9 -D levl=2", 2, "levl")
        self.refused("ball.txt glow.txt -D level=2 -D levl=2", 2, "levl")
        self.call("ball.txt glow.txt -D level=0.5")


class Animations(ProgramTest):
    def test_frame_and_time(self):
        self.write("glow.txt", glow("(frame * 10 + time)"))
        self.call("glow.txt --frames 9:11 -o 100%%_%03d.pfm")
        for name, value in (("009", 90), ("010", 100.5), ("011", 111)):
            self.assertTrue(np.allclose(self.pixels(f"100%_{name}.pfm"), value))

    def test_a_fault_in_every_frame_is_shown_once(self):
        self.write("bad.txt", "spere")
        self.assertEqual(self.call("bad.txt --frames 0:99", status=1).stderr.count("error:"), 1)

    def test_framing_and_exposure_agree_between_a_still_a_film_and_its_shards(self):
        self.write("d.txt", DRIFTING)
        for options in ("", "--exposure auto"):
            self.call(f"d.txt -o still.png {options}")
            self.call(f"d.txt --frames 0:3 -o film%d.png {options}")
            self.call(f"d.txt --frames 0:3 -o shard%d.png --shard 2/2 {options}")
            self.call(f"d.txt --frames 3:3 -o one.png {options}")
            self.assert_same_files("still.png", "film0.png")
            self.assert_same_files("shard1.png", "film1.png")
            self.assert_same_files("one.png", "film3.png")
        self.assertGreater(self.pixels("film0.png").max(), 128)
        self.assertLess(self.pixels("film3.png").max(), 0.6 * self.pixels("film0.png").max())

    def test_framing_holds_still_while_the_subject_grows(self):
        self.write("d.txt", DRIFTING)
        self.call("d.txt --frames 0:1 -o f%d.pfm")
        self.assertTrue(np.allclose(self.pixels("f0.pfm"), 2 * self.pixels("f1.pfm"), atol=1e-6))
        self.assertGreater(self.pixels("f1.pfm").max(), 0)

    def test_a_framed_camera_can_circle(self):
        self.write("t.txt", "image size 33 33 samples 1\ncamera direction 0 0 (1 - 2 * frame)\n"
                   "sphere center 0 0 1 radius 1 color 1 0 0 light 1\n"
                   "sphere center 0 0 -1 radius 1 color 0 1 0 light 1\n")
        self.call("t.txt --frames 0:1 -o f%d.pfm")
        front, back = self.pixels("f0.pfm"), self.pixels("f1.pfm")
        self.assertEqual((list(front[16, 16]), list(back[16, 16])), ([1, 0, 0], [0, 1, 0]))
        self.assertEqual(front[..., 0].sum(), back[..., 1].sum())

    def test_a_long_subject_stays_inside_a_turntable(self):
        for lens in ("fov 40", "ortho"):
            self.write("t.txt", "image size 48 32 samples 1\nsky color 0 0 0\nset turn (tau * frame / 11)\n"
                       f"camera direction (sin(turn)) 0.3 (cos(turn)) {lens}\n"
                       "box center 5 0 0 size 1 1 6 light 1\n")
            self.call("t.txt --frames 0:10 -o f%d.pfm")
            for frame in range(11):
                picture = self.pixels(f"f{frame}.pfm")
                self.assertGreater(picture.max(), 0)
                self.assertEqual(picture[[0, -1]].max() + picture[:, [0, -1]].max(), 0)
            self.call("t.txt -o still.pfm")
            self.assert_same_files("still.pfm", "f0.pfm")

    def test_a_long_subject_that_spins_stays_in_the_picture(self):
        self.write("t.txt", "image size 48 32 samples 1\nsky color 0 0 0\n"
                   "box center 0 0 0 size 1 1 6 light 1 rotate 0 (30 * frame) 0\n")
        self.call("t.txt --frames 0:5 -o f%d.pfm")
        for frame in range(6):
            picture = self.pixels(f"f{frame}.pfm")
            self.assertEqual(picture[[0, -1]].max() + picture[:, [0, -1]].max(), 0)

    def test_colours_hold_still_over_a_file_for_each_frame(self):
        for step, heat in ((0, 10), (100, 5)):
            self.write(f"s{step}.csv", f"x,y,z,heat\n-1,1,0,0\n1,1,0,{heat}\n")
        scene = STAGE + CAMERA + 'set step (100 * frame)\nparticles file "s{step}.csv" color_by heat'
        self.write("auto.txt", scene)
        self.write("given.txt", scene + " range 0 10")
        self.call("auto.txt given.txt --frames 0:1")
        self.call("auto.txt --frames 1:1 -o alone.png")
        self.assert_same_files("auto_0001.png", "given_0001.png")
        self.assert_same_files("alone.png", "given_0001.png")
        self.write("s0.csv", "x,y,z,heat\n-1,1,0,0\n1,1,0,0\n")
        self.refused("auto.txt --frames 1:1", 1, "give 'range'")

    def test_frames_past_the_end_get_one_message(self):
        self.write("a.xyz", "1\n\nC 0 0 0\n" * 2)
        self.assertEqual(self.call("a.xyz --size 8x8 --frames 0:50", status=1).stderr.count("error:"), 1)

    def test_a_table_in_place_of_a_scene_gets_advice(self):
        self.write("points.txt", "0 0 0\n")
        self.refused("points.txt", 1, "particles file")

    def test_a_film_need_not_have_a_frame_0(self):
        self.write("s.txt", STAGE + "sphere center 0 1 0 radius (frame)\n")
        self.assertEqual([r["output"] for r in self.records("s.txt --frames 1:2")],
                         ["s_0001.png", "s_0002.png"])


class Watching(ProgramTest):
    def test_it_follows_includes_through_faults_and_drops_a_stale_render(self):
        self.write("s.txt", 'include "part.txt"\n')
        self.write("part.txt", glow(1))
        log = self.write("log", "")
        with open(log, "wb") as stream:
            process = self.start("s.txt --watch -o s.pfm", stderr=stream)

        def wait_for(level):
            self.wait_until(lambda: "s.pfm" in self.names() and self.pixels("s.pfm").mean() == level, process)

        wait_for(1)
        os.replace(self.write("new", "spere"), self.folder / "part.txt")
        self.wait_until(lambda: b"part.txt:1:1: error" in log.read_bytes(), process)
        self.write("part.txt", glow(0.5))
        wait_for(0.5)
        self.write("part.txt", BALL.replace("72 40 samples 4", "2000 2000 samples 1000000"))
        self.wait_until(lambda: cpu_seconds(process) > 0.5, process)
        self.write("part.txt", glow(0.25))
        wait_for(0.25)
        self.assertEqual(self.names(), ["ball.txt", "log", "part.txt", "s.pfm", "s.txt"])

    def test_it_sees_a_meshes_missing_files_appear_and_faulty_ones_mended(self):
        self.write("t.obj", "mtllib t.mtl\nusemtl wood\n" + TRIANGLE)
        log = self.write("log", "")
        with open(log, "wb") as stream:
            process = self.start("t.obj --watch --size 8x8 -o a.png", stderr=stream)

        def put(name, content, after):
            self.wait_until(lambda: after in log.read_bytes(), process)
            os.renames(self.write("new", content), self.folder / name)

        put("t.mtl", "newmtl steel\n", after=b"cannot read 't.mtl'")
        put("t.mtl", "newmtl wood\nmap_Kd C:\\work\\Maps\\OAK.png\n", after=b"defines the material 'wood'")
        put("maps/oak.png", "no picture", after=b"OAK.png': there is no such file")
        put("maps/oak.png", stripes(), after=b"maps/oak.png")
        self.call("t.obj --size 8x8 -o striped.png")
        first = self.read("striped.png")
        self.wait_until(lambda: self.read("a.png") == first, process)

        self.call("ball.txt -o ball.png")
        put("work/Maps/OAK.png", self.read("ball.png"), after=b"")  # a nearer match wins
        self.wait_until(lambda: self.read("a.png") != first, process)

    def test_it_does_not_overwrite_a_picture_that_becomes_an_input(self):
        self.write("ball.png", "old")
        log = self.write("log", "")
        with open(log, "wb") as stream:
            process = self.start("ball.txt --watch", stderr=stream)
        self.wait_until(lambda: self.read("ball.png") != b"old", process)
        picture = self.read("ball.png")
        os.replace(self.write("new", BALL + 'sky file "ball.png"'), self.folder / "ball.txt")
        self.wait_until(lambda: b"overwrite the input 'ball.png'" in log.read_bytes(), process)
        self.assertEqual(self.read("ball.png"), picture)


class Shards(ProgramTest):
    def parts(self, command, count, prefix="p"):
        names = [f"{prefix}{k}.part" for k in range(1, count + 1)]
        for k, name in enumerate(names, 1):
            self.call(f"{command} --shard {k}/{count} -o {name}")
        return names

    def test_shards_share_out_a_film(self):
        self.write("m.txt", MOVING)
        shares = [[r["frame"] for r in self.records(f"m.txt --frames 1:7 --shard {k}/3")] for k in (1, 2, 3)]
        self.assertEqual(shares, [[1, 4, 7], [2, 5], [3, 6]])
        self.assertEqual(self.records("m.txt --frames 0:1 --shard 3/3"), [])

    def test_merged_parts_equal_one_run(self):
        chance = random.Random(1)
        for options in ("", "--noise 0.02 --shading path", "--alpha --tonemap filmic --exposure auto",
                        "--shading classic --exposure 1"):
            command = f"ball.txt --size {chance.randint(1, 200)}x{chance.randint(1, 90)} {options}"
            names = self.parts(command + " --pass depth=unused.pfm", chance.randint(1, 5))
            chance.shuffle(names)
            for outputs in ("-o {0}.png", "-o {0}.exr --pass normal={0}-n.pfm --pass intensity={0}-i.pfm"):
                self.call(f"{command} {outputs.format('one')}")
                self.call(f"--merge {outputs.format('merged')}", *names)
            for ending in (".png", ".exr", "-n.pfm", "-i.pfm"):
                with self.subTest(command + ending):
                    self.assert_same_files("one" + ending, "merged" + ending)

    def test_a_part_holds_only_its_tiles_and_has_a_name_of_its_own(self):
        self.call("ball.txt --size 512x256 --shard 1/1 -o a.png")
        self.call("ball.txt --size 512x256 --shard 2/4 -o a.png")
        self.assertAlmostEqual(len(self.read("a.2-of-4.part")) / len(self.read("a.1-of-1.part")), 0.25,
                               delta=0.08)

    def test_parts_may_come_from_other_folders_and_pipes(self):
        self.write("elsewhere/copy.txt", BALL)
        self.call("ball.txt --shard 1/2 -o 1.part --threads 1")
        piped = self.call("elsewhere/copy.txt --shard 2/2 -o -").stdout
        self.assertEqual(self.call("--merge 1.part - -o -", input=piped).stdout,
                         self.call("ball.txt -o -").stdout)

    def test_missing_doubled_and_foreign_parts(self):
        self.write("s.txt", 'set r 1\ninclude "ball.txt"\n')
        self.parts("s.txt", 3)
        self.refused("--merge p1.part p3.part -o a.png", 1, "missing part 2 of 3")
        self.refused("--merge p1.part p2.part p3.part p2.part -o a.png", 1, "twice")
        self.refused("--merge p1.part ball.txt -o a.png", 1, "not a part")
        self.refused("--merge p1.part p2.part p3.part -o a.png --alpha", 1, "--alpha")
        self.refused("--merge p1.part p2.part p3.part -o a.png --pass depth=d.pfm", 1, "--pass")
        self.call("s.txt --shard 2/4 -o q.part")
        self.refused("--merge p1.part q.part p3.part -o a.png", 1, "one of 4")
        for options in ("--seed 1", "--samples 5", "--depth 3", "--shading path", "--size 72x41", "-D r=2",
                        "--frames 1:1", ""):
            if not options:
                self.write("ball.txt", BALL.replace("0.8 0.2", "0.2 0.8"))
            self.call(f"s.txt --shard 2/3 -o q.part {options}")
            self.refused("--merge p1.part q.part p3.part -o a.png", 1, "different scenes or options")

    def test_parts_that_differ_in_their_finish_need_the_merge_to_decide(self):
        self.call("ball.txt --shard 1/2 -o 1.part --tonemap filmic")
        self.call("ball.txt --shard 2/2 -o 2.part")
        self.call("ball.txt --shard 2/2 -o bright.part --tonemap filmic --exposure 1")
        self.call("ball.txt --tonemap neutral")
        for parts in ("1.part 2.part", "2.part 1.part"):
            self.refused(f"--merge {parts} -o a.png", 1, "differ in --tonemap")
            self.call(f"--merge {parts} -o a.png --tonemap neutral")
            self.assert_same_files("a.png", "ball.png")
        for parts in ("1.part bright.part", "bright.part 1.part"):
            self.refused(f"--merge {parts} -o a.png", 1, "exposures differ")

    def test_parts_that_differ_in_denoising_need_it_too(self):
        self.call("ball.txt --shard 1/2 -o 1.part --denoise")
        self.call("ball.txt --shard 2/2 -o 2.part --pass depth=unused.pfm")
        for parts in ("1.part 2.part", "2.part 1.part"):
            self.refused(f"--merge {parts} -o a.png", 1, "differ in --denoise")

    def test_any_damage_is_found(self):
        self.call("ball.txt --size 8x8 --shard 1/1 -o a.part")
        whole = self.read("a.part")
        places = [*range(80), *random.Random(2).sample(range(len(whole)), 10), len(whole) - 1]
        for damaged in ([whole[:at] + bytes([whole[at] ^ 0x41]) + whole[at + 1:] for at in places]
                        + [whole[:length] for length in (0, 20, 100, len(whole) - 1)] + [whole + b"\n"]):
            self.write("b.part", damaged)
            self.refused("--merge b.part -o a.png", 1, "'b.part'")
