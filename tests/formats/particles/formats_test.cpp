#include <fmt/core.h>

#include <random>

#include "base/srgb.hpp"
#include "drawn.hpp"
#include "support/gzip.hpp"

using namespace raytrace;
using namespace raytrace::testing;

namespace {

// Van der Waals radii after Bondi, and Mantina and others.
constexpr double hydrogen = 1.20;
constexpr double carbon = 1.70;
constexpr double oxygen = 1.52;
constexpr double calcium = 2.31;

std::string dump(const std::string& box, const std::string& columns, const std::string& row) {
  return fmt::format("ITEM: TIMESTEP\n0\nITEM: NUMBER OF ATOMS\n1\nITEM: BOX BOUNDS {}\nITEM: ATOMS {}\n{}\n",
                     box, columns, row);
}

std::string pdb_atom(const char* record, const char* name, const char* residue, double x,
                     const char* element = "") {
  return fmt::format("{:6}    1 {:4} {:3} A   1    {:8.3f}-100.000   3.000  1.00 20.00          {:>2}\n",
                     record, name, residue, x, element);
}

constexpr const char* cif_header = R"(data_test
_struct.title
;A text field, in which
_atom_site.Cartn_x 'means nothing
;
_cell.length_a 10.0(2)
_cell.length_b 20
_cell.length_c 30
_cell.angle_alpha 90
_cell.angle_beta 90
_cell.angle_gamma 90
loop_
_atom_site.group_PDB
_atom_site.type_symbol
_atom_site.label_atom_id
_atom_site.label_comp_id
_atom_site.Cartn_x
_atom_site.Cartn_y
_atom_site.Cartn_z
_atom_site.occupancy
_atom_site.pdbx_PDB_model_num
)";

}  // namespace

TEST_CASE("XYZ names elements by symbol, label or atomic number") {
  const std::string rows = GENERATE("O 0 0 0\nH 1 0 0\n", "o\t0\t0\t0\r\n\r\n  h 1.0D0 +0 0",
                                    "OW 0 0 0\nHW1 1 0 0\n\n\n", "8 0 0 0 0.4\n1 1 0 0\n");
  const Scene scene = draw("water.xyz", " 2\n\n" + rows);
  REQUIRE(scene.world.spheres.size() == 2);
  CHECK(scene.world.spheres[0].radius == Approx(oxygen));
  CHECK(scene.world.spheres[1].radius == Approx(hydrogen));
  CHECK(is_at(scene, 1, {1, 0, 0}));
  CHECK(color_of(scene, 0).r > 10 * color_of(scene, 0).g);
}

TEST_CASE("particles that are not atoms in ångströms just touch") {
  const std::string rows = GENERATE("1 0 0 0\n2 0.8 0 0\n", "A 0 0 0\nB 0.8 0 0\n", "Ar 0 0 0\nAr 0.8 0 0\n");
  CHECK(draw("pair.xyz", "2\n\n" + rows).world.spheres[1].radius == Approx(0.4));
}

TEST_CASE("extended XYZ gives columns and a cell") {
  const std::string lattice = GENERATE("\"2 0 0 1 3 0 0 0 4\"", "[[2, 0, 0], [1, 3, 0], [0, 0, 4]]");
  ParticleStyle style = plain_style();
  style.cell = true;
  const Scene scene = draw("a.extxyz",
                           "1\nnote=\"Lattice=1\" flag Lattice = " + lattice +
                               " Properties=Z:I:1:radius:R:1:pos:R:3:fixed:L:1\n6 0.25 1 2 3 T\n",
                           style);
  CHECK(is_at(scene, 0, {1, 2, 3}));
  CHECK(scene.world.spheres[0].radius == 0.25);
  REQUIRE(scene.world.shapes.size() == 12);
  CHECK(scene.world.shapes[1].placement[2] == glm::dvec3(1, 3, 0));
}

TEST_CASE("faults in XYZ name their line") {
  CHECK_STARTS(error_of("a.xyz", "2\n\nC 0 0 0\nC 1 oops 0\n"), "4:5: expected a number for 'y'");
  CHECK_STARTS(error_of("a.xyz", "2\n\nC 0 0 0\nC 1 nan 0\n"), "4:5: a coordinate");
  CHECK_STARTS(error_of("a.xyz", "2\n\nC 0 0 0\nC 1 0"), "4:6: the row ends");
  CHECK_STARTS(error_of("a.xyz", "3\n\nC 0 0 0\nC 1 0 0\n"),
               "4:1: line 1 announces 3 atoms, but the file ends");
  CHECK_STARTS(error_of("a.xyz", "1\n\nC 0 0 0\nC 1 0 0\n"), "4:1: line 1 announces 1 atoms");
  CHECK_STARTS(error_of("a.xyz", "2\n\nC 0 0 0\n1\n\nC 1 0 0\n"), "4:1: line 1 announces 2 atoms");
  CHECK_STARTS(error_of("a.xyz", "999999999\n\nC 0 0 0\n"), "3:1: line 1 announces");
  CHECK_STARTS(error_of("a.xyz", "1e15\n\nC 0 0 0\n"), "1:1: a frame can have");
  CHECK_STARTS(error_of("a.xyz", "1\nProperties=pos:R:99999999\n0 0 0\n"), "2:18: expected a count");
}

TEST_CASE("LAMMPS coordinates of each kind") {
  const std::string upright = "pp pp pp\n-1 9\n0 20\n5 6";
  CHECK(is_at(draw("a.lammpstrj", dump(upright, "id z y x", "1 3 2 1")), 0, {1, 2, 3}));
  CHECK(is_at(draw("a.dump", dump(upright, "xu yu zu", "31 2 3")), 0, {31, 2, 3}));
  CHECK(is_at(draw("dump.melt", dump(upright, "type xs ys zs", "1 0.5 0.25 1")), 0, {4, 5, 6}));
  CHECK(is_at(draw("a.txt", dump(upright, "xsu ysu zsu", "1.5 -1 0")), 0, {14, -20, 5}));
  CHECK(is_at(draw("a.dump", dump(upright, "xu yu zu x y z c_pe", "11 2 5 1 2 5 -nan")), 0, {1, 2, 5}));

  // Both have the edges (10, 0, 0), (2, 10, 0) and (-3, 1, 10), from the origin (1, 2, 3).
  const std::string tilted = GENERATE("xy xz yz pp pp pp\n-2 13 2\n2 13 -3\n3 13 1",
                                      "abc origin pp pp pp\n10 0 0 1\n2 10 0 2\n-3 1 10 3");
  CHECK(is_at(draw("a.dump", dump(tilted, "xs ys zs", "0.5 1 1")), 0, {5, 13, 13}));
}

TEST_CASE("faults in a dump name their line") {
  const std::string box = "pp pp pp\n0 1\n0 1\n0 1";
  CHECK_STARTS(error_of("a.dump", dump(box, "x y z vx", "0 0 0 fast")), "10:7: expected a number for 'vx'");
  CHECK_STARTS(error_of("a.dump", dump(box, "x y z", "0 0 0 0")), "10:7: the row has more values");
  CHECK_STARTS(error_of("a.dump", dump(box, "id vx", "1 0")), "9:1: found no coordinates");
  const std::string cut = dump(box, "x y z", "0 0 0") + "ITEM: TIMESTEP\n100\n";
  CHECK(error_of("a.dump", cut) == "no error");
  CHECK_STARTS(error_of("a.dump", cut, plain_style(), 1), "12:1: the file ends");
}

TEST_CASE("PDB elements come from their column, or from the name") {
  const Scene scene = draw(
      "a.pdb", "REMARK\n" + pdb_atom("ATOM", " CA", "ALA", -100) + pdb_atom("ATOM", "CA", "ALA", 2) +
                   pdb_atom("HETATM", "CA", " CA", 4) + pdb_atom("ATOM", "HG11", "VAL", 6) +
                   pdb_atom("ATOM", "1HB", "ALA", 8) + pdb_atom("HETATM", "CA", "LIG", 10, "O") + "END\n");
  const std::vector radii{carbon, carbon, calcium, hydrogen, hydrogen, oxygen};
  REQUIRE(scene.world.spheres.size() == radii.size());
  for (std::size_t i = 0; i < radii.size(); ++i) CHECK(scene.world.spheres[i].radius == Approx(radii[i]));
  CHECK(is_at(scene, 0, {-100, -100, 3}));
}

TEST_CASE("PDB models are frames, and share the header's cell") {
  const std::string end = GENERATE("ENDMDL\n", "END\n");
  const std::string start = end == "END\n" ? "" : "MODEL        1\n";
  const std::string cut = "CRYST1   10.000   20.000   30.000  90.00  90.00 120.00 P 1\n" + start +
                          pdb_atom("ATOM", " N", "ALA", 1) + end + start + pdb_atom("ATOM", " N", "ALA", 2);
  ParticleStyle style = plain_style();
  style.cell = true;
  const Scene scene = draw("a.pdb", cut + end + "CONECT    1\nEND\n", style, 1);
  CHECK(is_at(scene, 0, {2, -100, 3}));
  CHECK(glm::distance(scene.world.shapes.at(1).placement[2], glm::dvec3(-10, std::sqrt(300.0), 0)) < 1e-9);
  CHECK(error_of("a.pdb", cut, style, 1).find("cut off") != std::string::npos);
}

TEST_CASE("no PDB atom is dropped or misread silently") {
  const std::string atom = pdb_atom("ATOM", " N", "ALA", 1);
  CHECK_STARTS(error_of("a.pdb", atom + atom.substr(0, 50)), "2:51: the line ends early");
  CHECK_STARTS(error_of("a.pdb", atom + std::string(atom).replace(33, 5, "oops!")),
               "2:34: expected a number");
  CHECK_STARTS(error_of("a.pdb", atom + " " + atom), "2:1: an atom's record");
  CHECK_STARTS(error_of("a.pdb", atom + "> " + atom), "2:1: an atom's record");
  CHECK_STARTS(error_of("a.pdb", atom + pdb_atom("ATM", " N", "ALA", 1)), "2:1: this line has coordinates");
}

TEST_CASE("mmCIF has quotes, wrapped rows and models") {
  const std::string text =
      cif_header + std::string(
                       "ATOM O \"O5'\" DA 1 2 3 ? 1\nHETATM CA 'a b' CA\n4 5 6 1.0 1 # ion\n"
                       "HETATM O O HOH 7 8 9 . 2\n#\nloop_\n_other.id\n1\n");
  const Scene first = draw("a.cif", text);
  REQUIRE(first.world.spheres.size() == 2);
  CHECK(is_at(first, 1, {4, 5, 6}));
  CHECK(first.world.spheres[1].radius == Approx(calcium));
  CHECK(is_at(draw("a.cif.gz", gzip(text), plain_style(), 1), 0, {7, 8, 9}));
  ParticleStyle style = plain_style();
  style.filter = "name == 'a b' && hetero && !water";
  CHECK(is_at(draw("a.cif", text, style), 0, {4, 5, 6}));

  CHECK_STARTS(error_of("a.cif", cif_header + std::string("ATOM O O DA 1 two 3 1 1\n")),
               "22:15: expected a number");
  CHECK_STARTS(error_of("a.cif", cif_header + std::string("ATOM O O DA 1 2")),
               "22:1: this atom has 6 values");
  CHECK_STARTS(error_of("a.cif", cif_header + std::string("ATOM O 'O DA\n")), "22:8: this quote");
}

TEST_CASE("colours of points are sRGB, on any usual scale") {
  const auto [name, text] = GENERATE(table<std::string, std::string>(
      {{"a.ply",
        "ply\nformat ascii 1.0\nelement vertex 1\nproperty float x\nproperty float y\nproperty float z\n"
        "property uchar red\nproperty uchar green\nproperty uchar blue\nend_header\n1 2 3 255 51 0\n"},
       {"a.csv", "x,y,z,r,g,b\n1,2,3,1,0.2,0\n"},
       {"a.csv", "//X,Y,Z,Red,Green,Blue\n1,2,3,65535,13107,0\n"},
       {"a.xyz", "1 2 3 255 51 0\n"},
       {"a.pts", "1\n1 2 3 -700 255 51 0\n"}}));
  CAPTURE(text);
  const Scene scene = draw(name, text);
  CHECK(is_at(scene, 0, {1, 2, 3}));
  CHECK(glm::distance(color_of(scene, 0), Color(1, srgb_to_linear(0.2F), 0)) < 1e-5);
}

TEST_CASE("a table reads the same however it was saved") {
  const std::string text = GENERATE(
      "x,y,z\n1.5,2,-3\n4,5.25,6\n", "1.5 2 -3\n4\t5.25  6", "1.5, 2, -3\n4, 5.25, 6\n",
      "\xEF\xBB\xBFsep=;\r\nX;Y;Z\r\n1,5;2;-3\r\n;;\r\n4;5,25;6\r\n\r\n", "x\ty\tz\r1,5\t2\t-3\r4\t5,25\t6\r",
      "\"x\",\"y\",\"z\"\n\"1,5\",\"2\",\"-3\"\n\"4\",\"5,25\",\"6\"\n", "1,5 2 -3\n4 5,25 6\n",
      "Run 7 at 300 K,,\n,,\nX (nm),Y (nm),Z (nm),\n1.5,2,-3,\n4,5.25,6,\n",
      ",note,pos_z,pos_y,pos_x\n0,\"a, \"\"b\"\"\",-3,2,1.5\n1,,6,5.25,4\n",
      "# x and y are in metres\n# id x y z\n1 1.5 2 -3\n# half way\n2 4 5.25 6\n",
      "east|north|height\n1.5|2|-3\n4|5.25|6\n", "x,y,z\nmm,mm,mm\n1.5,2,-3\n4,5.25,6\n",
      "name,x,y,z\n#1,1.5,2,-3\n#C,7,7,7\nlast,4,5.25,6\n", "id,x,y,z\n1,1.5,2,-3\n#2,7,7,7\n3,4,5.25,6\n",
      "color,x,y,z\nred,1.5,2,-3\n\"#ff8800\",4,5.25,6\n", "id,x,y,z\n1,1.5,2,-3\n#N/A,4,5.25,6\n",
      "\"x\" \"y\" \"z\"\n\"1\" 1.5 2 -3\n\"2\" 4 5.25 6\n", "#! FIELDS\n1.5 2 -3\n4 5.25 6\n",
      "x,y,z,mass\n1.5,2,-3,7\n4,5.25,6\n", "Z,x,y,z\n6,1.5,2,-3\n8,4,5.25,6\n",
      "Temperature,300,K\nx,y,z\n1.5,2,-3\n4,5.25,6\n", "2024 17\n\nx y z\n1.5 2 -3\n4 5.25 6\n",
      "2024;5;17;\nid;x;y;z\n1;1,5;2;-3\n2;4;5,25;6\n");
  CAPTURE(text);
  const Scene scene = draw("a.csv", text);
  REQUIRE(scene.world.spheres.size() == 2);
  CHECK(is_at(scene, 0, {1.5, 2, -3}));
  CHECK(is_at(scene, 1, {4, 5.25, 6}));
}

TEST_CASE("a table that is faulty or ambiguous says why") {
  CHECK_STARTS(error_of("a.csv", "x,y,z\n1,2,3\n4,five,6\n"), "3:3: expected a number for 'y'");
  CHECK_STARTS(error_of("a.csv", "1 two 3\n4 5 6\n7 8 9\n"), "1:3: expected a number");
  CHECK_STARTS(error_of("a.csv", "1 2\n4 5 6\n7 8 9\n"), "1:4: the row ends");
  CHECK_STARTS(error_of("a.csv", "x,y,z\n1,,3\n"), "2:3: a coordinate");
  CHECK_STARTS(error_of("a.csv", "x,y,z\n1,5,2,5,3,5\n"), "2:7: the row has more values");
  CHECK_STARTS(error_of("a.csv", "x;y;z\n1,5;2,5;1.234\n"),
               "2:9: expected a number for 'z', found '1.234'; this");
  CHECK_STARTS(error_of("a.csv", "x,y,z\n\"1,234\",2,3\n"), "2:1: the commas");
  CHECK_STARTS(error_of("a.csv", "a,b,c,d\n1,2,3,4\n"), "1:1: cannot tell which columns");
  CHECK_STARTS(error_of("a.csv", "x,y,z,radius\n1,2,3,-1\n"), "2:7: a radius");
  for (const std::string cell : {"#N/A", "#DIV/0!", "#NAME?", "\"#VALUE!\""}) {
    CHECK_STARTS(error_of("a.csv", "x,y,z\n1,2,3\n" + cell + ",5,6\n"), "3:");
  }
  CHECK_STARTS(error_of("a.csv", "x,y,z\nNA,NA,NA\n1,2,3\n"), "2:1: a coordinate");
  CHECK_STARTS(error_of("a.csv", "1 5 5 5\n2 6 5 5\n3 5 6 5\n4 5 5 6\n"), "1:1: the first column");
  CHECK_STARTS(error_of("a.csv", "x,y,z\n"), "1:1: found no rows");
  CHECK_STARTS(error_of("a.csv", "id,x,y,z\n1,1,2,3\nTotal,1,2,3\n"), "3:1: this row is a summary");
  CHECK_STARTS(error_of("a.csv", "x,y,z,note\n1,2,3,\"two\nlines\"\n4,5,6,a\n"), "2:7: this quote");
  CHECK_STARTS(error_of("a.csv", ""), "1:1: found no rows");
  CHECK_STARTS(error_of("a.csv", std::string("\xFF\xFEx\0,\0y\0", 8)), "1:1: this is binary data or UTF-16");
  CHECK_STARTS(error_of("a.csv", "2024,5,17\nx,y,z\n1,2,3\n"), "1:1: this may be a title or a row");
  CHECK(error_of("a.csv", "x;y;z\n1,5;2,5;1.200,5\n").ends_with("without thousands separators"));
  CHECK(error_of("a.xyz", "1\n\nC 0 0\u00A00\n").ends_with("no-break space, which is not a blank"));
  CHECK_STARTS(error_of("a.csv", "300,K,1\nx,y,z\n"), "2:1: found no rows");
}

TEST_CASE("a table's only row may lack its line end, and Z beside z names elements") {
  const Scene scene = draw("a.csv", "Z,x,y,z\n8,1,2,3");
  CHECK(is_at(scene, 0, {1, 2, 3}));
  CHECK(scene.world.spheres[0].radius == Approx(oxygen));
}

TEST_CASE("a last number that is shorter than the padded ones above it was cut off") {
  const std::string start = GENERATE("10\n\n", "ITEM: NUMBER OF ATOMS\n10\nITEM: ATOMS element x y z\n");
  const char* name = start.starts_with("ITEM") ? "a.dump" : "a.xyz";
  std::string padded = start;
  std::string free = start;
  for (int i = 0; i < 9; ++i) {
    padded += fmt::format("C {} 0 {:.4f}\n", i, i * 0.0625);
    free += fmt::format("C {} 0 0.123{}\n", i, i + 1);
  }
  for (const char* cut : {"1", "12.", "12.345"}) {
    CHECK(error_of(name, padded + "C 9 0 " + cut).find(":7: the file is cut off") != std::string::npos);
    CHECK(error_of(name, padded + "C 9 0 " + cut + "\n") == "no error");
    CHECK(error_of(name, free + "C 9 0 " + cut) == "no error");
  }
  CHECK(is_at(draw(name, padded + "C 9 0 12.3456"), 9, {9, 0, 12.3456}));
}

TEST_CASE("columns can be named from outside") {
  const ScratchFolder folder;
  const Scene scene = draw(ParticleFile(folder.write("a.out", "7 1 2 3 5\n"), "", "id x y z diameter"));
  CHECK(is_at(scene, 0, {1, 2, 3}));
  CHECK(scene.world.spheres[0].radius == 2.5);
}

TEST_CASE("a damaged file gives an error or sound spheres") {
  const auto [name, text] = GENERATE(table<std::string, std::string>(
      {{"a.xyz", "2\nLattice=\"2 0 0 0 2 0 0 0 2\" Properties=species:S:1:pos:R:3\nC 0 0 0\nO 1.2 0 0\n"},
       {"a.dump", dump("xy xz yz pp pp pp\n0 1 0\n0 1 0\n0 1 0", "id type xs ys zs", "1 1 0.5 0.5 0.5")},
       {"a.pdb", "MODEL 1\n" + pdb_atom("ATOM", " N", "ALA", 1) + "ENDMDL\n"},
       {"a.cif", cif_header + std::string("ATOM O \"O5'\" DA 1 2 3 ? 1\n")},
       {"a.csv", "title\n\"x\";y;z;radius\n1,5;2;3;1\n4;5;6;2\n"}}));
  std::mt19937 random(1);
  const std::string_view bytes = "\n\r\t ,;:=\"'#[-.0e9x";
  for (int trial = 0; trial < 200; ++trial) {
    const std::string damaged = damage(text, bytes, trial % 4 == 0, random);
    if (error_of(name, damaged, {}) != "no error") continue;
    const Scene scene = draw(name, damaged, {});
    for (const Sphere& sphere : scene.world.spheres) {
      CHECK((std::isfinite(glm::length(sphere.center) + sphere.radius) && sphere.radius > 0));
    }
  }
}
