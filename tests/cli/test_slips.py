"""What a newcomer gets wrong either works, or is told apart by its cause."""

from harness import ProgramTest

BALL = "sphere center 0 0 0 radius 1"
SMALL = " --size 48x32 --samples 4"


class Slips(ProgramTest):
    def test_a_scene_from_a_spreadsheet_gives_the_scenes_picture(self):
        scene = f'set a 1\n{BALL} color "#ff0000"\nsphere radius 1 center 3 0 0\n'
        self.write("clean.txt", scene)
        self.call("clean.txt" + SMALL)
        for name, separator in (("s.csv", ","), ("s.tsv", "\t"), ("s.txt", "\t")):
            self.write(name, scene.replace(" ", separator).replace('"', '"""'))
            self.call(name + SMALL)
            self.assert_same_files("clean.png", "s.png")
        self.write("s.csv", scene.replace(" ", ";"))
        self.refused("s.csv", 1, "semicolons")

    def test_a_table_keeps_its_first_row_or_is_refused(self):
        for table in ("image,size,x,y,z\na,1,0,0,0\nb,1,2,0,0\n", "sphere,0,0,0\nsphere,2,0,0\n",
                      "C,0,0,0,a,b,c,d\nC,2,0,0\n"):
            self.write("t.csv", table)
            self.assertIn(b"2 particles", self.call("--check t.csv").stdout, table)
        for first in ("1 2 3", "1;2;3", "nan,nan,nan", "1,2,3,a,b,c,d"):
            self.write("t.csv", first + "\n4,5,6\n7,8,9\n")
            self.refused("t.csv", 1, "t.csv:1:")

    def test_a_black_picture_gets_its_own_cause(self):
        for light in ("sun direction 1 1 1 angle 0", "point at 3 3 3 light 20"):
            for material in ("glass", "mirror"):
                self.write("s.txt", f"{BALL} material {material}\n{light}\n")
                self.assertIn("nothing to reflect", self.call("s.txt" + SMALL).stderr)
        self.write("s.txt", f"{BALL}\nplane point 0 -1 0 normal 0 1 0\nsun direction 0 -1 0\n")
        self.assertRegex(self.call("s.txt" + SMALL).stderr, "under the floor.*toward the sun")

    def test_an_output_without_its_option_is_refused_before_drawing(self):
        for name in ("out.png", "OUT.EXR", "out.mp4", "out/"):
            self.refused("ball.txt " + name, 2, "put -o before it")
        for name in ("a.mp4", "a.GIF"):
            self.refused("ball.txt -o " + name, 2, "| ffmpeg")

    def test_errors_point_to_the_cure(self):
        self.write("models/a.obj", "v 0 0 0\nv 1 0 0\nv 0 1 0\nf 1 2 3\n")
        self.write("t.csv", "x,y,z,chain\n1,2,3,A\n")
        for scene, cure in ((BALL + "\n  color red", "one statement a line"),
                            (BALL + "\n  light 5", "one statement a line"),
                            ("if (1)\nelse if (0)\nend", "'if' on the next line"),
                            ("if (0)\nelse if (0)\nend", "'if' on the next line"),
                            ("sphere 0 0 0 1", BALL),
                            (BALL + " glass", "'material glass'"),
                            (f"material wood color brown\n{BALL} wood", "'material wood'"),
                            (BALL + " red", "'color red'"),
                            ("for i in 1..3\nend", "for i 1 10"),
                            ("for i 1 to 3\nend", "for i 1 10"),
                            ('mesh file "models\\a.obj"', "with '/'"),
                            ('particles file "t.csv" filter "chain == A"', "single quotes: 'A'"),
                            ("sphere { <0,1,0>, 1 }", "switching.md"),
                            ("Begin_Scene", "switching.md")):
            with self.subTest(scene):
                self.write("s.txt", scene)
                self.refused("s.txt", 1, cure)
