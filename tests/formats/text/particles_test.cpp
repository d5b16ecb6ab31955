#include "loading.hpp"
#include "support/catch.hpp"
#include "support/scratch_folder.hpp"

using namespace raytrace;
using namespace raytrace::testing;

namespace {

/// Carbon monoxide, which moves by one along y.
constexpr const char* two_frames = "2\n\nC 0 0 0\nO 1.1 0 0\n2\n\nC 0 1 0\nO 1.1 1 0\n";

struct Molecule {
  ScratchFolder folder;
  std::filesystem::path path = folder.write("co.xyz", two_frames);
  std::string statement = "particles file \"" + path.native() + "\" ";
};

}  // namespace

TEST_CASE_METHOD(Molecule, "particles follow the frame, and take transforms and materials") {
  LoadOptions options;
  options.frame = 1;
  const Scene scene =
      parse("sphere center 9 9 9 radius 1\ngroup translate 0 0 5\n" + statement +
                "scale 2 radius 0.5 specular 0.25 colors \"O\" 0 0 1 filter \"x >= frame\"\nend",
            options);
  REQUIRE(scene.world.spheres.size() == 2);
  CHECK(near(scene.world.spheres[1].center, {2.2, 2, 5}));
  CHECK(scene.world.spheres[1].radius == 1);
  CHECK(scene.world.spheres[1].look.object == 2);
  CHECK(material_of(scene, 1).color == Color(0, 0, 1));
  CHECK(material_of(scene, 1).specular == 0.25F);
  CHECK(parse(statement + "scale 1 2 3").world.shapes.size() == 2);
}

TEST_CASE_METHOD(Molecule, "a named material keeps its colour unless color_by is given") {
  const std::string start = "material paint color 0 1 0\n" + statement + "material paint ";
  CHECK(material_of(parse(start), 1).color == Color(0, 1, 0));
  CHECK(material_of(parse(start + "color_by element"), 1).color.r > 0.5F);
}

TEST_CASE_METHOD(Molecule, "a particle file is a scene of its own") {
  Assets assets;
  LoadReport report;
  LoadOptions options;
  options.count_frames = true;
  const Scene scene = load_scene(path, options, assets, report);
  CHECK(scene.backdrop == Color(1));
  CHECK(scene.world.shapes.size() == 2);
  CHECK(report.particles == 2);
  CHECK(report.frames == 2);

  options.definitions = {{"style", "no_bonds radii \"C\" 3"}};
  const Scene styled = load_scene(path, options, assets, report);
  CHECK(styled.world.shapes.empty());
  CHECK(styled.world.spheres.at(0).radius == 3);
  CHECK(report.used_definitions.contains("style"));
}

TEST_CASE_METHOD(Molecule, "faults of a particles statement name both files' lines") {
  CHECK(has(errors_in(statement + "color_by speed"), "'speed' is not among the columns"));
  CHECK(has(errors_in(statement + "color_by x color_map jet"), "unknown colour map 'jet'"));
  CHECK(has(errors_in(statement + "range 0 1"), "need 'color_by'"));
  CHECK(has(errors_in(statement + "cell"), "no cell"));
  folder.write("co.xyz", "1\n\nC 0 oops 0\n");
  CHECK(has(errors_in(statement), "scene.txt:1:"));
  CHECK(has(errors_in(statement), "co.xyz:3:5: error: expected a number"));
}
