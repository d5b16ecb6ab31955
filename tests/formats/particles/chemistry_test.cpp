#include <fmt/core.h>

#include <algorithm>
#include <glm/mat3x3.hpp>
#include <random>

#include "base/text.hpp"
#include "drawn.hpp"

using namespace raytrace;
using namespace raytrace::testing;

namespace {

std::size_t count_where(const std::string& filter, const std::string& name, const std::string& text) {
  ParticleStyle style = plain_style();
  style.filter = filter;
  return draw(name, text, style).world.spheres.size();
}

/// The symbols of a file's atoms, in order. They must lie along x, no two at the same.
std::string elements_of(const std::string& name, const std::string& text) {
  std::vector<std::pair<double, std::string>> atoms;
  for (const char* symbol : {"H", "C", "N", "O", "S", "Na", "Si", "Cl", "Ca", "Co", "Ni", "Cu", "Ho", "Hg"}) {
    ParticleStyle style = plain_style();
    style.filter = fmt::format("element == '{}'", symbol);
    const Scene scene = draw(name, text, style);
    for (const Sphere& sphere : scene.world.spheres) atoms.emplace_back(sphere.center.x, symbol);
  }
  std::sort(atoms.begin(), atoms.end());
  std::string symbols;
  for (const auto& atom : atoms) symbols += (symbols.empty() ? "" : " ") + atom.second;
  return symbols;
}

/// In one colour, a bond is one stick.
std::size_t bond_count(const std::string& name, const std::string& text, ParticleStyle style = {}) {
  style.keep_color = true;
  style.cell = false;
  return draw(name, text, style).world.shapes.size();
}

bool has_cell(const std::string& name, const std::string& text, const glm::dmat3& edges, int frame = 0) {
  ParticleStyle style = plain_style();
  style.cell = true;
  const Scene scene = draw(name, text, style, frame);
  double error = 0;
  for (int i = 0; i < 3; ++i) error += glm::distance(scene.world.shapes.at(i).placement[2], edges[i]);
  return error < 1e-9;
}

/// `names` fills columns 13 to 26.
std::string pdb_row(const char* names, double x, double y = 0, const char* serial = "1") {
  return fmt::format("HETATM{:>5} {:14}    {:8.3f}{:8.3f}   0.000  1.00  0.00\n", serial, names, x, y);
}

std::string replaced(std::string text, std::string_view from, std::string_view to) {
  for (auto at = text.find(from); at != std::string::npos; at = text.find(from, at + to.size())) {
    text.replace(at, from.size(), to);
  }
  return text;
}

std::string cubic_cif(const std::string& symmetry, const std::string& sites) {
  return "data_a\n_cell_length_a 6.0(1)\n_cell_length_b 6\n_cell_length_c 6\n" + symmetry +
         "\nloop_\n_atom_site_label\n_atom_site_fract_x\n_atom_site_fract_y\n_atom_site_fract_z\n" + sites;
}

// Each of these has a carbon at (1, 2, 3) and an oxygen at (4, 2, 3), too far apart for a guessed bond.
const std::string cif =
    cubic_cif("_symmetry_space_group_name_H-M 'P 1'",
              "C1 0.166666666667 0.333333333333 0.5\nO1 0.666666666667 0.333333333333 0.5(2)\n");
const std::string poscar = "title\n2\n4 0 0\n0 4 0\n1 0 3\nC O\n1 1\nDirect\n0 0.25 0.5\n0.375 0.25 0.5\n";
const std::string gro =
    "title\n2\n    1LIG     CA    1   0.100   0.200   0.300\n    2SOL     OW    2   0.400   0.200   0.300\n"
    "   0.8 0.9 1.0 0 0 0.1 0 0.2 0.3\n";
const std::string data =
    "title\n\n2 atoms\n2 atom types\n0 8 xlo xhi\n-1 8 ylo yhi\n0 10 zlo zhi\n1 2 3 xy xz yz\n\nMasses\n\n"
    "1 12.011\n2 15.999 # O\n\nAtoms # full\n\n1 1 1 0.4 1 2 3\n2 1 2 -0.4 4 2 3\n\nVelocities\n\n1 0 0 0\n2 "
    "0 0 0\n";
const std::string sdf =
    "\n  program\n\n  2  1  0  0  0  0  0  0  0  0999 V2000\n    1.0000    2.0000    3.0000 C   0  0\n"
    "    4.0000    2.0000    3.0000 O   0  0\n  2  1  2  0\nM  END\n> <note>\n1\n\n$$$$\n";
const std::string v3000 =
    "name\n\n\n  0  0  0     0  0            999 V3000\nM  V30 BEGIN CTAB\nM  V30 COUNTS 2 1 0 0 0\n"
    "M  V30 BEGIN ATOM\nM  V30 5 C 1 2 -\nM  V30 3 0\nM  V30 9 O 4 2 3 0\nM  V30 END ATOM\nM  V30 BEGIN "
    "BOND\n"
    "M  V30 1 2 5 9\nM  V30 END BOND\nM  V30 END CTAB\nM  END\n";
const std::string mol2 =
    "# remark\n@<TRIPOS>MOLECULE\nname\n2 1\nSMALL\nNO_CHARGES\n\n@<TRIPOS>ATOM\n5 CA 1 2 3 C.2\n"
    "9 X 4 2 3 os 1 LIG -0.4\n@<TRIPOS>BOND\n1 5 9 2\n";
const std::string cube = "a\nb\n2 0 0 0\n-2 4 0 0\n-1 0 9 0\n-1 0 0 7\n6 6.0 1 2 3\n8 8.0 4 2 3\n0.1 0.2\n";

const std::vector<std::pair<std::string, std::string>> samples{
    {"a.cif", cif},   {"POSCAR", poscar}, {"contcar_2", poscar}, {"a.VASP", poscar},
    {"a.gro", gro},   {"a.lmp", data},    {"data.melt", data},   {"a.sdf", sdf},
    {"a.mol", v3000}, {"a.mol2", mol2},   {"a.cube", cube}};

}  // namespace

TEST_CASE("each chemical format reads the same however it was saved") {
  for (const auto& [name, clean] : samples) {
    for (const std::string& text :
         {clean, replaced(clean, "\n", "\r\n"), replaced(clean, "\n", "\r"), replaced(clean, "\n", "  \n"),
          "\xEF\xBB\xBF" + clean, clean + "\n \n", clean.substr(0, clean.size() - 1)}) {
      CAPTURE(name, text);
      const Scene scene = draw(name, text, plain_style(), 1);  // only a single frame is also frame 1
      REQUIRE(scene.world.spheres.size() == 2);
      CHECK(is_at(scene, 0, {1, 2, 3}));
      CHECK(is_at(scene, 1, {4, 2, 3}));
    }
    CAPTURE(name);
    CHECK(elements_of(name, clean) == "C O");
    CHECK(elements_of(name, lower_case(clean)) == "C O");
    const std::string spaced = replaced(clean, "\n", "\n\n");
    if (name == "a.mol2" || name == "a.cube") {  // whose titles are told only by their place
      CHECK(error_of(name, spaced).find("two lines") != std::string::npos);
    } else {
      CHECK(elements_of(name, spaced) == "C O");
    }
  }
}

TEST_CASE("a damaged chemical file gives an error or sound spheres") {
  std::mt19937 random(1);
  const std::string_view bytes = "\n\t #_'-.0e9x";
  for (const auto& [name, text] : samples) {
    for (int trial = 0; trial < 100; ++trial) {
      const std::string damaged = damage(text, bytes, trial % 4 == 0, random);
      if (error_of(name, damaged, {}) != "no error") continue;
      const Scene scene = draw(name, damaged, {});
      for (const Sphere& sphere : scene.world.spheres)
        CHECK(std::isfinite(glm::length(sphere.center) + sphere.radius));
    }
  }
}

TEST_CASE("faults in chemical files name their place") {
  CHECK_STARTS(error_of("a.cif", cubic_cif("", "C1 0 x 0\n")), "11:6: expected a number");
  CHECK_STARTS(error_of("a.cif", cubic_cif("", "C1 0 0 0\nC2 0 0\n")), "12:1: the loop of atoms ends within");
  CHECK_STARTS(error_of("a.cif", replaced(cif, "P 1", "Q 9")), "5:33: unknown space group");
  CHECK_STARTS(error_of("a.cif", replaced(cif, "length_b", "other")), "11:1: fractional coordinates need");
  CHECK_STARTS(error_of("a.cif", cubic_cif("_symmetry_equiv_pos_as_xyz x,y", "C 0 0 0")),
               "5:28: expected a sym");
  CHECK_STARTS(error_of("POSCAR", replaced(poscar, "1 1\n", "1 2\n")), "10:1: the file ends before");
  CHECK_STARTS(error_of("POSCAR", poscar + "0 0 0\n"), "11:1: the file announces 2 atoms");
  CHECK_STARTS(error_of("POSCAR", replaced(poscar, "1 1\n", "1 1e12\n")), "7:3: expected a number of atoms");
  CHECK_STARTS(error_of("a.gro", replaced(gro, "\n2\n", "\n1\n")), "4:5: expected the three or nine");
  CHECK_STARTS(error_of("a.gro", replaced(gro, "0.400", "0.4x0")), "4:24: expected a coordinate");
  CHECK_STARTS(error_of("a.lmp", replaced(data, "2 atoms", "3 atoms")), "3:1: this line announces 3 atoms");
  CHECK_STARTS(error_of("a.lmp", "units real\nrun 100\n"), "2:1: found no section 'Atoms'");
  CHECK_STARTS(error_of("a.sdf", replaced(sdf, "  2  1  2", "  2  7  2")),
               "7:6: expected the number of an atom");
  CHECK_STARTS(error_of("a.mol2", replaced(mol2, "2 1\n", "3 1\n")), "4:1: this line announces 3 atoms");
  CHECK_STARTS(error_of("a.cube", replaced(cube, "2 0 0 0", "3 0 0 0")), "9:1: expected an atomic number");
}

TEST_CASE("VASP's files go by name, unless the extension says otherwise") {
  for (const char* name : {"POSCAR", "run/Contcar.gz", "POSCAR.3", "Si.poscar"})
    CHECK(is_particle_file(name));
  for (const char* name : {"POSCAR.scene", "poscar/film", "data.obj"}) CHECK(!is_particle_file(name));
}

TEST_CASE("a crystal's sites have the multiplicities of the International Tables") {
  const std::string group =
      GENERATE("_symmetry_space_group_name_H-M 'F m -3 m'", "_space_group.IT_number 225",
               "_space_group_name_Hall '-F 4 2 3'\n_space_group_name_H-M_alt ?");
  const std::string text = cubic_cif(group, "Na1 0 0 0\nCl1 .5 .5 .5\nF1 .25 .25 .25\nO1 .11 .23 .37\n");
  CHECK(count_where("element == 'Na'", "a.cif", text) == 4);
  CHECK(count_where("name == 'Cl1'", "a.cif", text) == 4);
  CHECK(count_where("element == 'F'", "a.cif", text) == 8);
  CHECK(count_where("element == 'O'", "a.cif", text) == 192);

  // Magnesium's site 2c, with its thirds rounded.
  const std::string hexagonal =
      cubic_cif("_cell_angle_gamma 120\n_space_group_name_H-M_alt P6_3/mmc", "Mg .333 .667 .25\n");
  CHECK(count_where("1", "a.cif", hexagonal) == 2);
}

TEST_CASE("a crystal's own operations count, wherever they stand, and each block is a frame") {
  const std::string text =
      cubic_cif("_space_group_IT_number 225", "C 0.25 0 0\n") +
      "loop_\n_space_group_symop_id\n_space_group_symop_operation_xyz\n1 X,Y,Z\n2 '-x, y+0.5, 1/3+z'\n";
  const Scene scene = draw("a.cif", "data_global\n_journal_year 2000\n" + text + cif);
  REQUIRE(scene.world.spheres.size() == 2);
  CHECK(is_at(scene, 1, {4.5, 3, 2}));
  CHECK(is_at(draw("a.cif", text + cif, plain_style(), 1), 1, {4, 2, 3}));
}

TEST_CASE("cells and units") {
  CHECK(has_cell("POSCAR", poscar, {8, 0, 0, 0, 8, 0, 2, 0, 6}));
  CHECK(has_cell("POSCAR", replaced(poscar, "\n2\n", "\n-384\n"), {8, 0, 0, 0, 8, 0, 2, 0, 6}));
  CHECK(is_at(draw("POSCAR", replaced(poscar, "Direct", "Selective\nCartesian")), 1, {0.75, 0.5, 1}));
  CHECK(elements_of("POSCAR", replaced(replaced(poscar, "C O\n", ""), "title", "Si N")) == "Si N");
  CHECK(has_cell("a.gro", gro + gro, {8, 0, 0, 1, 9, 0, 2, 3, 10}, 1));
  CHECK(is_at(draw("a.gro", "\n1\n    1LIG     CA    1   0.12345-100.00000   0.30000\n0 0 0\n"), 0,
              {1.2345, -1000, 3}));
  CHECK(has_cell("a.lmp", data, {8, 0, 0, 1, 9, 0, 2, 3, 10}));
  CHECK(has_cell("a.cube", cube, {8, 0, 0, 0, 9, 0, 0, 0, 7}));
  CHECK(draw("a.cube", replaced(cube, "\n-", "\n")).world.spheres[0].center.x == Approx(0.529177));
  CHECK(has_cell("a.xyz", "1\n\nCu 0 0 0\nVEC1 0 2 2\nVEC2 2 0 2\nVEC3 2 2 0\n1\n\nCu 0 0 0\n",
                 {0, 2, 2, 2, 0, 2, 2, 2, 0}));

  const std::string cell_last =
      "data_a\nloop_\n_atom_site.Cartn_x\n_atom_site.Cartn_y\n_atom_site.Cartn_z\n_atom_site.pdbx_PDB_model_"
      "num\n"
      "1 1 1 1\n2 2 2 2\n_cell.length_a 7\n_cell.length_b 8\n_cell.length_c 9\n";
  for (const int frame : {0, 1}) CHECK(has_cell("a.cif", cell_last, {7, 0, 0, 0, 8, 0, 0, 0, 9}, frame));
}

TEST_CASE("the atom style of LAMMPS data follows from the row, and reduced units are no ångströms") {
  const std::string row =
      GENERATE("7 2 1 2 3", "7 2 1 2 3 0 0 1", "7 2 -0.5 1 2 3", "7 9 2 1 2 3", "7 9 2 0.5 1 2 3 0 0 0");
  CHECK(count_where("type == 2 && x == 1 && z == 3", "a.lmp", "\n1 atoms\nMasses\n2 1.0\nAtoms\n" + row) ==
        1);

  const std::string dump = "ITEM: NUMBER OF ATOMS\n2\nITEM: ATOMS element x y z\nC 0 0 0\nC 1.12 0 0\n";
  CHECK(draw("a.dump", "ITEM: UNITS\nlj\n" + dump, {}).world.spheres[0].radius == Approx(0.56));
  CHECK(bond_count("a.dump", "ITEM: UNITS\nreal\n" + dump) == 1);
}

TEST_CASE("a file's own bonds replace guessed ones") {
  for (const auto& [name, text] : {std::pair("a.sdf", sdf), {"a.mol", v3000}, {"a.mol2", mol2}}) {
    CHECK(bond_count(name, text) == 1);
    ParticleStyle style;
    style.filter = "x < 2";
    CHECK(bond_count(name, text, style) == 0);
    style = {};
    style.bond_length = 1;
    CHECK(bond_count(name, text, style) == 0);
  }
  const std::string apart = replaced(replaced(sdf, "  2  1  0", "  2  0  0"), "4.0000", "2.2000");
  CHECK(bond_count("a.sdf", apart) == 0);
  CHECK(is_at(draw("a.sdf", sdf + apart, plain_style(), 1), 1, {2.2, 2, 3}));
  CHECK(is_at(draw("a.mol2", mol2 + replaced(mol2, "X 4", "X 6"), plain_style(), 1), 1, {6, 2, 3}));
}

TEST_CASE("a force field's labels are not symbols, but its ions are") {
  const auto chain = [](const std::string& labels) {
    return fmt::format("6\n\n{} 0 0 0\n{} 1.1 0 0\n{} 2.5 0 0\n{} 3.5 0 0\n{} 7 0 0\n{} 11 0 0\n",
                       labels.substr(0, 2), labels.substr(3, 2), labels.substr(6, 2), labels.substr(9, 2),
                       labels.substr(12, 3), labels.substr(16));
  };
  CHECK(elements_of("a.xyz", chain("HC CT OH HO NA  CL")) == "H C O H Na Cl");
  CHECK(elements_of("a.xyz", chain("HA CA NA HS SOD CLA")) == "H C N H Na Cl");
  CHECK(elements_of("a.xyz", chain("hc ca os ho Ca  cl")) == "H C O H Ca Cl");
  CHECK(elements_of("a.xyz", chain("H  C  O  H  HO  CA")) == "H C O H Ho Ca");
  const std::string dump = "ITEM: NUMBER OF ATOMS\n2\nITEM: ATOMS typelabel x y z\nO 0 0 0\nHO 0.96 0 0\n";
  CHECK(elements_of("a.dump", dump) == "O H");
  CHECK(draw("a.dump", dump).world.spheres[1].radius == Approx(1.2));
}

TEST_CASE("T and F are truth values") {
  const std::string text =
      "3\nProperties=species:S:1:pos:R:3:free:L:1\nF 0 0 0 T\nF 3 0 0 F\nC 6 0 0 False\n";
  CHECK(count_where("free", "a.xyz", text) == 1);
  CHECK(count_where("!free", "a.xyz", text) == 2);
  CHECK(count_where("!free && element == 'F'", "a.xyz", text) == 1);
  CHECK(count_where("free == 'T'", "a.xyz", text) == 1);
}

TEST_CASE("a PDB name that starts in column 13 has a symbol of two letters, unless all names start there") {
  const std::string metals = pdb_row("CU1  CUA A   1", 0) + pdb_row("NI1  LIG A   1", 4) +
                             pdb_row("HG   MMC A   1", 8) + pdb_row("CA1  LIG A   1", 12) +
                             pdb_row(" CA1 LIG A   1", 16) + pdb_row("HG11 LIG A   1", 20);
  CHECK(elements_of("a.pdb", metals) == "Cu Ni Hg Ca C H");
  const std::string ligand =
      pdb_row("CA1  LIG A   1", 0) + pdb_row("HG   LIG A   1", 4) + pdb_row("O1   LIG A   1", 8);
  CHECK(elements_of("a.pdb", ligand) == "C H O");
}

TEST_CASE("large PDB files have hybrid-36 numbers and chains of two letters") {
  const std::string text = pdb_row(" O   HOHAAA000", 0, 0, "A0001") + pdb_row(" FE  HEMAAa000", 4) +
                           pdb_row(" OH2 TIP3W   1", 8) + pdb_row(" N   LYSHB   1", 12);
  CHECK(count_where("serial == 100001 && resid == 10000 && water", "a.pdb", text) == 1);
  CHECK(count_where("resid == 10000 + 26 * 36^3 && resname == 'HEM'", "a.pdb", text) == 1);
  CHECK(count_where("chain == 'AA'", "a.pdb", text) == 2);
  CHECK(count_where("chain == 'W' || chain == 'B'", "a.pdb", text) == 2);
}

TEST_CASE("conformers bond to the rest and not to each other") {
  const std::string text = pdb_row(" CB  SER A   1", 0) + pdb_row(" OG ASER A   1", 1.2, 0.7) +
                           pdb_row(" OG BSER A   1", 1.2, -0.7);
  CHECK(bond_count("a.pdb", text) == 2);
}

TEST_CASE("the models of a biological assembly are one frame") {
  const std::string model = "MODEL\n" + pdb_row(" CA  ALA A   1", 0) + "ENDMDL\n";
  CHECK(count_where("1", "a.pdb", model + model) == 1);
  CHECK(count_where("1", "a.pdb1", model + model) == 2);
  CHECK(count_where("1", "a.pdb12", model + model + model + "END\n") == 3);
}

TEST_CASE("copies follow the cell's edges, and bond to each other") {
  const std::string chain = "1\nLattice=\"1.5 0 0 1 5 0 0 0 7\"\nC 0 0 1\n";
  ParticleStyle style;
  style.replicate = {3, 2, 1};
  style.color_by = "z";
  const Scene scene = draw("a.xyz", chain, style);
  REQUIRE(scene.world.spheres.size() == 6);
  CHECK(is_at(scene, 5, {4, 5, 1}));
  CHECK(color_of(scene, 5) == color_of(scene, 0));
  style.bonds = true;
  CHECK(bond_count("a.xyz", chain, style) == 4);
  CHECK(error_of("a.sdf", sdf, style) == "the file gives no cell to replicate");
  style.replicate = {1000, 1000, 1000};
  CHECK_STARTS(error_of("a.xyz", chain, style), "copies of the cell would hold over");
}
