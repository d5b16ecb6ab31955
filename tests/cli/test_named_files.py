"""No file that an input names is replaced, whether or not it is read."""

import gzip

from harness import BALL, ProgramTest
from samples import FACES, TRIANGLE, ply, stripes

STEEL = 'mesh file "t.obj" material steel\n'


class NamedFiles(ProgramTest):
    def setUp(self):
        super().setUp()
        self.write("t.png", stripes())
        self.write("t.obj", "mtllib t.mtl\nusemtl wood\n" + TRIANGLE)
        self.write("t.mtl", "newmtl wood\nmap_Kd t.png\n")

    def assert_kept(self, command, name="t.png", **options):
        self.refused(command + " --size 8x8", 2, f"would overwrite the input '{name}'", **options)

    def test_the_files_that_a_named_material_skips(self):
        self.assertIn("would overwrite", self.call("t.obj -D", "style=material steel", status=2).stderr)
        self.assertEqual(self.read("t.png"), stripes())
        self.write("s.txt", STEEL)
        self.assert_kept("s.txt -o a.png --pass depth=t.png")
        self.assert_kept("- -o t.png", input=STEEL.encode())
        self.write("model", gzip.compress(b"mtllib gone.mtl library\n" + TRIANGLE.encode()))
        self.write("library", "Kd nonsense\nmap_Kd -s\nmap_Kd t.png\n")
        self.write("s.txt", 'set name "mod"\nmesh file "{name}el" format obj material steel\n')
        self.assert_kept("s.txt -o library", "library")
        self.assert_kept("s.txt -o t.png")

    def test_maps_that_are_unused_or_ignored(self):
        for lines in ("newmtl other\nmap_Kd t.png", "map_Ks -s 2 2 t.png", "MAP_D C:\\maps\\T.PNG",
                      "disp t.png", "refl -type sphere t.png", "decal t.png", "map_Pr t.png",
                      "map_Kd t.png\nnewmtl wood"):
            with self.subTest(lines):
                self.write("t.mtl", f"newmtl wood\n{lines}\n")
                self.assert_kept("t.obj")

    def test_a_library_that_no_face_uses(self):
        self.write("t.obj", "mtllib t.mtl\n" + TRIANGLE)
        self.assert_kept("t.obj")

    def test_the_texture_of_a_ply_without_uvs_or_faces(self):
        for faces in (FACES, []):
            self.write("t.ply", ply(faces).replace("element", "comment TextureFile t.png\nelement", 1))
            self.assert_kept("t.ply")

    def test_what_a_scene_names_but_does_not_use(self):
        self.write("dir/inner", 'include "inner"\nmesh file "../t.obj"\n')
        for lines in ('texture unused file "t.png"', 'if (0)\n  SKY,file,"""t.png"""\nend',
                      f"if (0)\n{STEEL}end", 'set spare "t.png"'):
            with self.subTest(lines):
                self.write("t.txt", f"{BALL}{lines}\n")
                self.assert_kept("t.txt")
        self.write("t.txt", BALL + 'if (0)\ninclude "dir/inner"\nend\n')
        self.assert_kept("t.txt", "dir/../t.png")

    def test_what_another_scene_of_the_batch_names_though_it_is_faulty(self):
        self.write("other/t.txt", BALL)
        self.write("bad.obj", "mtllib t.mtl\nf nonsense\n")
        self.assert_kept("other/t.txt bad.obj")

    def test_a_file_with_the_name_of_the_preview(self):
        self.write("t.png.partial.png", stripes())
        self.write("t.txt", BALL + 'sky file "t.png.partial.png"\n')
        self.assert_kept("t.txt", "t.png.partial.png")

    def test_other_files_are_replaced_as_ever(self):
        self.write("t.mtl", "newmtl wood\n# map_Kd t.png\nmap_Ks gone.png\n")
        self.write("t.txt", '# sky file "t.png"\nmesh file "t.obj" # "t.png"\n')
        self.call("t.txt --size 8x8")
        self.assertEqual(self.pixels("t.png").shape, (8, 8, 3))

    def test_files_that_are_not_read_are_no_part_of_a_render(self):
        self.write("s.txt", STEEL)
        self.call("s.txt --size 40x8 --shard 1/2 -o 1.part")
        self.write("t.mtl", "newmtl wood\nmap_Kd far/away/t.png\n")
        self.call("s.txt --size 40x8 --shard 2/2 -o 2.part")
        self.call("--merge 1.part 2.part -o a.png")
        self.assertEqual(self.records("t.obj --check")[0]["files"], ["t.obj", "t.mtl", "t.png"])
