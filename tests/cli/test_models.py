"""Model files, against the values that their formats' specifications give."""

import ctypes
import ctypes.util
import io
import math
import struct
import unittest
import zipfile
from pathlib import Path

import numpy as np
from gltf import SQUARE, Gltf, image_bytes, unlit
from harness import ProgramTest
from PIL import Image

SAMPLES = Path("/usr/share/assimp/models")
# Each pixel is one unit wide, and the picture runs from -4 to 4.
HEAD_ON = "image size 8 8 samples 64\ncamera from 0 0 9 at 0 0 0 ortho 8\nsky color 0 0 0\n"
RED, GREEN, BLUE, WHITE = (255, 0, 0), (0, 255, 0), (0, 0, 255), (255, 255, 255)
TRIANGLE = "v 0 0 0\nv 1 0 0\nv 0 1 0\nvt 0 0\nvt 1 0\nvt 0 1\nusemtl m\nf 1/1 2/2 3/3\n"


def three_mf(resources, build, attributes=""):
    file = io.BytesIO()
    with zipfile.ZipFile(file, "w", zipfile.ZIP_DEFLATED) as archive:
        archive.writestr("_rels/.rels", '<R><Relationship Target="/3D/a.model" Type="x/3dmodel"/></R>')
        archive.writestr("3D/a.model", f"<model {attributes}><resources>{resources}</resources>"
                                       f"<build>{build}</build></model>")
    return file.getvalue()


class Drawn(ProgramTest):
    def draw(self, lines):
        self.write("scene.txt", HEAD_ON + lines + "\n")
        self.call("scene.txt -q -o out.pfm")
        return self.pixels("out.pfm")

    def model(self, gltf, values="", lines=""):
        self.write("a.glb", gltf.glb())
        return self.draw(f'mesh file "a.glb" {values}\n{lines}')

    def near(self, got, expected, tolerance=0.01):
        np.testing.assert_allclose(got, expected, atol=tolerance)

    def covered(self, picture):
        """The lowest and highest x, and then y, of what is lit."""
        rows, columns = np.nonzero(picture.max(axis=2) > 0.1)
        return [columns.min() - 4, columns.max() - 3, 3 - rows.max(), 4 - rows.min()]


class GltfFiles(Drawn):
    def test_nodes_scale_then_rotate_then_translate_within_their_parents(self):
        gltf = Gltf()
        quarter_turn = [0, 0, math.sqrt(0.5), math.sqrt(0.5)]
        child = gltf.add("nodes", mesh=gltf.square(), scale=[2, 1, 1], rotation=quarter_turn,
                         translation=[1, 0, 0])
        gltf.add("nodes", children=[child], matrix=[1, 0, 0, 0, 0, 1, 0, 0, 0, 0, 1, 0, 1, 1, 0, 1])
        self.assertEqual(self.covered(self.model(gltf)), [1, 3, -1, 3])
        self.assertEqual(self.covered(self.model(gltf, "fit 4 centered grounded")), [-1, 1, 0, 4])

    def test_textures_start_at_the_top_left_and_follow_their_transform_set_and_wrap(self):
        def corners(info, **sampler):
            gltf = Gltf()
            info["index"] = gltf.texture([[RED, GREEN], [BLUE, WHITE]], **sampler)
            mirrored = gltf.accessor([(1, 1), (0, 1), (1, 0), (0, 0)])
            gltf.add("nodes", mesh=gltf.square(unlit(texture=info), TEXCOORD_1=mirrored))
            return self.model(gltf)[3:5, 3:5].reshape(4, 3) * 255

        def moved(**transform):
            return {"extensions": {"KHR_texture_transform": transform}}

        self.near(corners({}), [RED, GREEN, BLUE, WHITE], 2)
        self.near(corners({"texCoord": 1}), [GREEN, RED, WHITE, BLUE], 2)
        self.near(corners(moved(offset=[0, 0.5])), [BLUE, WHITE, RED, GREEN], 2)
        self.near(corners(moved(offset=[0, 0.5]), wrapT=33071), [BLUE, WHITE, BLUE, WHITE], 2)
        self.near(corners(moved(offset=[1, 0]), wrapS=33648), [GREEN, RED, WHITE, BLUE], 2)
        self.near(corners(moved(rotation=math.pi / 2)), [BLUE, RED, WHITE, GREEN], 2)

    def test_alpha_modes(self):
        for mode, alpha, shown in [("OPAQUE", 0.25, 1), ("BLEND", 0.25, 0.25), ("MASK", 0.25, 0),
                                   ("MASK", 0.75, 1)]:
            gltf = Gltf()
            gltf.add("nodes", mesh=gltf.square(unlit((1, 1, 1, alpha), alphaMode=mode)))
            self.near(self.model(gltf)[3, 3], shown, 0.02)

    def test_quantised_vertex_colours_blend(self):
        gltf = Gltf()
        colors = gltf.accessor([(0, 0, 0, 255), (255, 0, 0, 255)] * 2, "u1", normalized=True)
        gltf.add("nodes", mesh=gltf.square(COLOR_0=colors))
        self.near(self.model(gltf)[3, 3:5], [(0.25, 0, 0), (0.75, 0, 0)])

    def test_a_sparse_accessor_replaces_elements(self):
        gltf = Gltf()
        sparse = {"count": 2, "indices": {"bufferView": gltf.view(bytes([1, 3])), "componentType": 5121},
                  "values": {"bufferView": gltf.view(struct.pack("<6f", 3, -1, 0, 3, 1, 0))}}
        gltf.add("nodes", mesh=gltf.square(POSITION=gltf.accessor(SQUARE, sparse=sparse)))
        self.assertEqual(self.covered(self.model(gltf)), [-1, 3, -1, 1])

    def test_meshopt(self):
        library = ctypes.CDLL(ctypes.util.find_library("meshoptimizer"))
        packed = ctypes.create_string_buffer(1000)
        size = library.meshopt_encodeVertexBuffer(packed, 1000, (np.array(SQUARE, "f4") * 2).tobytes(), 4, 12)
        gltf = Gltf()
        gltf.add("nodes", mesh=gltf.square())
        source = gltf.json["bufferViews"][gltf.view(packed.raw[:size])]
        gltf.json["bufferViews"][0]["extensions"] = {
            "EXT_meshopt_compression": {**source, "count": 4, "byteStride": 12, "mode": "ATTRIBUTES"}}
        self.assertEqual(self.covered(self.model(gltf)), [-2, 2, -2, 2])

    def test_animations_move_nodes_morphs_and_skins(self):
        keys = [(0, 0, 0), (4, 0, 0)]
        tangents = [(0, 0, 0), (0, 0, 0), (4, 0, 0), (0, 0, 0), (0, 0, 0), (0, 0, 0)]
        for interpolation, values, shift in [("LINEAR", keys, 2), ("STEP", keys, 0),
                                             ("CUBICSPLINE", tangents, 1)]:
            gltf = Gltf()
            gltf.animate(gltf.add("nodes", mesh=gltf.square()), "translation", [0, 2], values, interpolation)
            self.assertEqual(self.covered(self.model(gltf, "time 0.5")), [shift - 1, shift + 1, -1, 1])
        gltf = Gltf()
        mesh = gltf.square(targets=[{"POSITION": gltf.accessor(SQUARE)}])
        gltf.animate(gltf.add("nodes", mesh=mesh), "weights", [0, 1], [0, 2])
        self.assertEqual(self.covered(self.model(gltf, "time 0.5")), [-2, 2, -2, 2])
        gltf = Gltf()
        joints = [gltf.add("nodes"), gltf.add("nodes", translation=[0, 4, 0])]
        mesh = gltf.square(JOINTS_0=gltf.accessor([(0, 1, 0, 0)] * 4, "u1"),
                           WEIGHTS_0=gltf.accessor([(1, 0, 0, 0)] * 2 + [(0.5, 0.5, 0, 0)] * 2))
        gltf.add("nodes", mesh=mesh, skin=gltf.add("skins", joints=joints), translation=[2, 0, 0])
        self.assertEqual(self.covered(self.model(gltf)), [-1, 1, -1, 3])

    def test_a_white_face_under_pi_lux_shows_one(self):
        gltf = Gltf()
        matte = {"pbrMetallicRoughness": {"metallicFactor": 0},
                 "extensions": {"KHR_materials_specular": {"specularFactor": 0}}}
        gltf.json["extensions"] = {
            "KHR_lights_punctual": {"lights": [{"type": "directional", "intensity": math.pi}]}}
        gltf.add("nodes", mesh=gltf.square(matte))
        gltf.add("nodes", extensions={"KHR_lights_punctual": {"light": 0}})
        self.near(self.model(gltf, "lights")[3, 3], 1)

    def test_glass_without_a_volume_is_a_pane(self):
        gltf = Gltf()
        glass = {"pbrMetallicRoughness": {"metallicFactor": 0, "roughnessFactor": 0},
                 "extensions": {"KHR_materials_transmission": {"transmissionFactor": 1}}}
        gltf.add("nodes", mesh=gltf.square(glass))
        lamp = "plane point 0 0 -1 normal 0 0 1 color 1 1 1 light 1"
        self.near(self.model(gltf, lines=lamp)[3, 3], 0.96 / 1.04)

    def test_faults_are_named_and_spare_the_batch(self):
        def broken(change):
            gltf = Gltf()
            gltf.add("nodes", mesh=gltf.square())
            change(gltf.json)
            return gltf.glb()

        files = {
            "EXT_other": broken(lambda json: json.update(extensionsRequired=["EXT_other"])),
            "reaches past": broken(lambda json: json["accessors"][0].update(count=5)),
            "the limit": broken(lambda json: json["accessors"][0].update(count=10**12)),
            "nothing is downloaded": broken(lambda json: json.update(buffers=[{"uri": "x://y/z.bin"}])),
            "within itself": broken(lambda json: json.update(nodes=[{"children": [0]}],
                                                             scenes=[{"nodes": [0]}])),
            "cut off": broken(lambda json: None)[:-9],
            "nests deeper": b'{"a":' * 1000,
            ":2:3: error": b'{\n  oops}',
        }
        for index, content in enumerate(files.values()):
            self.write(f"{index}.glb", content)
        records = self.records(" ".join(f"{i}.glb" for i in range(len(files))) + " ball.txt", status=1)
        for words, record in zip(files, records):
            self.assertIn(words, record["error"])
        self.assertEqual(records[-1]["status"], "written")


class OtherFormats(Drawn):
    CORNER = ('<mesh><vertices><vertex x="0" y="0" z="0"/><vertex x="0.4" y="0" z="0"/>'
              '<vertex x="0" y="0.4" z="0"/></vertices><triangles><triangle v1="0" v2="1" v3="2"/>'
              '</triangles></mesh>')

    def test_3mf_has_units_colours_and_components(self):
        self.write("a.3mf", three_mf(
            '<m:colorgroup id="1"><m:color color="#FF8000"/></m:colorgroup>'
            f'<object id="2" pid="1" pindex="0">{self.CORNER}</object><object id="3"><components>'
            '<component objectid="2" transform="1 0 0 0 1 0 0 0 1 -0.1 0 0"/></components></object>',
            '<item objectid="3"/>', 'unit="centimeter"'))
        picture = self.draw('mesh file "a.3mf" light 1')
        self.assertEqual(self.covered(picture), [-1, 3, 0, 4])
        self.near(picture[3, 3], (1, 0.216, 0))

    def test_3mf_that_holds_itself_or_unpacks_too_far_is_refused(self):
        self.write("a.3mf", three_mf('<object id="1"><components><component objectid="1"/></components>'
                                     '</object>', '<item objectid="1"/>'))
        self.refused("a.3mf", 1, "nest deeper")
        self.write("a.3mf", three_mf(" " * 180_000_000, ""))
        self.refused("a.3mf", 1, "unpacks to more")

    def test_off_is_read_and_an_overstated_count_refused(self):
        self.write("a.off", "OFF\n4 1 0\n0 0 0\n2 0 0\n2 1 0\n0 1 0\n4 0 1 2 3\n")
        self.assertEqual(self.covered(self.draw('mesh file "a.off" light 1')), [0, 2, 0, 1])
        self.write("a.off", "OFF\n353535235358 6 0\n0 0 0\n")
        self.refused("a.off", 1, "damaged")

    def test_a_known_format_is_named(self):
        self.write("a.blend", b"BLENDER\0\0\1")
        self.refused("a.blend", 1, "a Blender file, which cannot be drawn; the model formats are glTF")

    def test_stl_colours_of_both_kinds(self):
        facet = struct.pack("<I12f", 1, 0, 0, 1, -9, -9, 0, 9, -9, 0, 0, 9, 0)
        for title, bits, color in [(b"", 0xFC00, (1, 0, 0)), (b"COLOR=\0\xff\0\xff", 0x7C00, (0, 0, 1)),
                                   (b"COLOR=\0\xff\0\xff", 0x8000, (0, 1, 0))]:
            self.write("a.stl", title.ljust(80) + facet + struct.pack("<H", bits))
            self.near(self.draw('mesh file "a.stl" light 1')[4, 4], color)

    @unittest.skipUnless(SAMPLES.exists(), "needs the package assimp-testmodels")
    def test_one_model_looks_the_same_in_two_encodings(self):
        for pair in [("glTF2/draco/2CylinderEngine.gltf",
                      "glTF2/2CylinderEngine-glTF-Binary/2CylinderEngine.glb"),
                     ("Collada/cube_UTF16LE.dae", "Collada/cube_UTF8BOM.dae"),
                     ("OFF/Wuson.off", "OBJ/WusonOBJ.obj")]:
            first, second = (self.draw(f'mesh file "{SAMPLES / name}" fit 7 centered material matte light 1')
                             for name in pair)
            self.assertGreater(first.mean(), 0.02)
            self.near(first, second, 0.03)


class Previews(Drawn):
    def test_a_missing_side_file_is_a_warning_but_in_a_scene_an_error(self):
        self.write("a.obj", "mtllib gone.mtl\n" + TRIANGLE)
        self.assertIn("gone.mtl", self.records("a.obj --size 8x8")[0]["warnings"][0])
        self.write("scene.txt", 'mesh file "a.obj"\n')
        self.refused("scene.txt", 1, "gone.mtl")

    def test_stl_stands_on_z_and_options_turn_the_view(self):
        self.write("a.stl", "solid\nfacet\nouter loop\nvertex -1 0 0\nvertex 1 0 0\nvertex 1 0 2\n"
                            "endloop\nendfacet\nendsolid\n")

        def empty_corner(options):
            self.call(f"a.stl -q --size 8x8 --samples 1 --ortho --pass id=id.pfm {options}")
            drawn = self.pixels("id.pfm")[[2, 2, 5, 5], [2, 5, 2, 5], 0] == 1
            return "top left" if drawn[3] and not drawn[0] else "top right" if drawn[2] else "bottom"

        self.assertEqual(empty_corner("--view front"), "top left")
        self.assertEqual(empty_corner("--view back"), "top right")

    def test_a_model_casts_a_shadow_on_white(self):
        self.write("a.obj", "v -1 0 0\nv 1 0 0\nv 0 2 0\nv 0 0 -1\nf 1 2 3\nf 2 4 3\nf 4 1 3\n")
        self.call("a.obj --size 32x32 --alpha --pass id=id.pfm")
        picture = self.pixels("a.png")
        self.assertLess(picture[0, 0, 3], 8)
        self.assertGreater(picture[..., 3][self.pixels("id.pfm")[..., 0] == 2].max(), 60)

    def test_lines_and_points_are_drawn(self):
        self.write("a.obj", "v 0 0 0\nv 1 0 0\nv 1 1 0\nl 1 2 -1\n")
        self.write("b.obj", "v 0 0 0\nv 1 0 0\nv 1 1 0\n")
        lines, points = self.records("a.obj b.obj --check")
        self.assertEqual((lines["counts"]["cylinders"], points["counts"]["spheres"]), (2, 3))

    def test_statements_follow_the_scene_and_a_turntable_goes_to_the_right(self):
        self.write("a.txt", HEAD_ON)
        self.call("a.txt -q --turntable 4 -o %d.pfm -e", "box min -1 -1 1 max 1 1 3 light 1")
        self.assertEqual([self.covered(self.pixels(f"{i}.pfm"))[0] for i in range(4)], [-1, -3, -1, 1])
        self.assertIn("<-e>:2:1: error", self.call("a.txt -e", "seed 1", "-e", "oops", status=1).stderr)

    def test_framing_holds_a_subject_that_travels(self):
        self.write("a.txt", "image size 32 18 samples 4\nsphere center (frame * 4) 0 0 radius 1 light 1\n")
        self.call("a.txt -q --frames 0:3 -o %d.pfm")
        for frame in range(4):
            picture = self.pixels(f"{frame}.pfm")
            self.assertGreater(picture.max(), 0.7)
            self.assertEqual(picture[:, [0, -1]].max(), 0)


class Maps(Drawn):
    PANE = "quad corner -1 -1 0 u 2 0 0 v 0 2 0"

    def test_alpha_cuts_a_decal_out_of_the_wall_that_it_lies_on(self):
        self.write("logo.png", image_bytes([[(*RED, 255)] * 32 + [(0, 0, 0, 0)] * 32]))
        wall = 'texture t file "logo.png"\nbox min -3 -3 -1 max 3 3 0 color 0 0 1\nsun direction 0 0 1\n'
        self.near(self.draw(f"{wall}{self.PANE} texture t")[3, 3:5], [(1, 0, 0), (0, 0, 1)], 0.05)

    def test_a_half_opaque_lamp_gives_half_the_light_in_each_layer(self):
        floor = "plane point 0 0 0 normal 0 0 1 color 1 1 1\nsphere center 0.5 0.5 20 radius 2 light 100 "
        self.near(self.draw(floor + "color 1 1 1 opacity 0.5")[3, 4], 0.75, 0.02)

    def test_a_glow_adds_to_what_is_reflected_and_lights_its_surroundings(self):
        lit = self.draw(f"sun direction 0 0 1\n{self.PANE} color 0.5 0 0 glow 0 0 0.3")
        self.near(lit[3, 3], (0.5, 0, 0.3))
        room = "plane point 0 0 10 normal 0 0 1 color 0 0 0 glow 0.6 0.6 0.6\n"
        self.near(self.draw(f"{room}{self.PANE} color 0.5 0.5 0.5")[3, 3], 0.3)

    def test_a_ramp_of_16_bits_tilts_the_surface_by_its_slope(self):
        Image.fromarray(np.arange(0, 256, dtype="u2")[None, :] + 30000).save(self.folder / "ramp.tif")
        height = 65535 / 256 * 8  # over the eight units of the quad, for a slope of one
        picture = self.draw('texture t file "ramp.tif"\nsun direction -1 0 1 angle 0\n'
                            f"quad corner -4 -4 0 u 8 0 0 v 0 8 0 color 1 1 1 bump_texture t bump {height}")
        self.near(picture[3, 3], 1, 0.03)

    def test_a_photograph_stands_upright_by_its_exif_tag(self):
        exif = Image.Exif()
        exif[0x112] = 6  # the stored top is on the right
        rows = [[RED] * 32] * 32 + [[BLUE] * 32] * 32
        for name, form in [("a.jpg", "JPEG"), ("a.png", "PNG"), ("a.tif", "TIFF")]:
            self.write(name, image_bytes(rows, form, exif=exif))
            picture = self.draw(f'texture t file "{name}"\n{self.PANE} texture t light 1')
            self.near(picture[3, 3:5], [(0, 0, 1), (1, 0, 0)], 0.12)

    def test_webp(self):
        self.write("a.webp", image_bytes([[(255, 188, 0)]], "WEBP", lossless=True))
        self.near(self.draw(f'texture t file "a.webp"\n{self.PANE} texture t light 1')[3, 3], (1, 0.503, 0))
