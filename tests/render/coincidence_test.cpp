// Faces in one place: the picture must be that of the same faces a hair apart, in the order of the rule.
#include "render/pictures.hpp"
#include "support/scratch_folder.hpp"

using namespace raytrace;
using namespace raytrace::testing;

namespace {

const std::vector<std::string> poses = {"", "rotate 23 41 17",
                                        "rotate 3 20 0 translate 4e5 -2e5 1e5 scale 30"};

std::vector<glm::dvec3> draw(const std::string& shapes, const std::string& pose,
                             const std::string& from = "1 4 5", std::string_view instruction_set = "") {
  return Picture(fmt::format("image size 48 32 samples 16\nsky color 0.4 0.4 0.4\ngroup {}\ncamera from {} "
                             "at 0 0 0\nsun direction 1 3 2 angle 0\n{}end\n",
                             pose, from, shapes),
                 on(instruction_set))
      .pixels();
}

/// `shapes(gap)` lifts each layer by the gap.
template <class Shapes>
void check_layers(const Shapes& shapes, double tolerance = 2e-3) {
  for (const std::string& pose : poses) {
    for (const auto set : instruction_sets()) {
      INFO(shapes(0) + pose + " " + std::string(set));
      CHECK(difference(draw(shapes(0), pose, "1 4 5", set), draw(shapes(2e-4), pose, "1 4 5", set)) <
            tolerance);
    }
  }
}

}  // namespace

TEST_CASE("of any number of flat shapes in one place the smallest shows, from both sides") {
  const auto rings = [](double gap) {
    return fmt::format(
        "for i 1 100\ndisk center 0 ({} * (100 - i) / 2) 0 normal 0 1 0 radius (i / 30) color (floor(i / 9) "
        "% 2) 0.2 0.2\nend\n",
        gap);
  };
  for (const std::string& pose : poses) {
    CHECK(difference(draw(rings(0), pose), draw(rings(1.2e-4), pose)) < 6e-3);
    CHECK(difference(draw(rings(0), pose, "1 -4 5"), draw(rings(-1.2e-4), pose, "1 -4 5")) < 6e-3);
  }
}

TEST_CASE("shapes that overlap in part show the smaller, or of equal ones the later") {
  check_layers([](double gap) {
    return fmt::format(
        "quad corner 1.5 {} -1 u .4 0 0 v 0 0 4 color red\nquad corner -3 0 -.3 u 6 0 0 v 0 0 .6 color "
        "green\n",
        gap);
  });
  check_layers([](double gap) {
    return fmt::format(
        "box min -2 -1 -2 max 1 0 1 color red\nbox min -1 {0} -1 max 2 {1} 2 color blue\n"
        "cylinder from 0 -0.5 0 to 0 {2} 0 radius 0.6 color green\n",
        gap - 1, gap, 2 * gap);
  });
}

TEST_CASE("the rule holds between meshes, instances and planes") {
  const ScratchFolder folder;
  const auto tile = folder.write("tile.obj", "v 0 0 0\nv 1 0 0\nv 1 0 1\nv 0 0 1\nf 1 2 3 4\n").string();
  check_layers([&](double gap) {
    return fmt::format(
        "define rug\nmesh file \"{0}\" color red\nend\ninstance rug scale 1.5 translate 0 {1} 0\n"
        "instance rug scale 3 translate -2 {2} -2 color blue\nplane point 0 0 0 normal 0 1 0\n",
        tile, 2 * gap, gap);
  });
}

TEST_CASE("a ray passes through panes and hidden lamps to what they lie on") {
  check_layers([](double gap) {
    return fmt::format(
        "plane point 0 0 0 normal 0 1 0\ndisk center -0.5 {} 0 normal 0 1 0 radius 1.5 material glass ior 1 "
        "color 1 0.5 0.5\n"
        "disk center 0.5 {} 0 normal 0 1 0 radius 1.4 material glass ior 1 color 0.5 1 0.5\n",
        gap, 2 * gap);
  });
  const std::string floor = "plane point 0 0 0 normal 0 1 0\n";
  CHECK(difference(draw(floor + "quad corner -1 0 -1 u 2 0 0 v 0 0 2 light 1e-9 hidden\n", ""),
                   draw(floor, "")) < 1e-4);
}

TEST_CASE("glass that touches glass or a floor leaves no gap") {
  const std::string floor = "plane point 0 0 0 normal 0 1 0 texture t\n";
  check_layers(
      [&](double gap) {
        return fmt::format(
            "texture t checker\n{0}box min -1 {1} -1 max {2} 1 1 material water\nbox min 0 {1} {3} max 1.5 "
            "{4} {5} material diamond\n",
            floor, -gap, gap, -1 - gap, 1 + gap, 1 + gap);
      },
      4e-3);
  const std::string ball = "sphere center 0 1 0 radius 1 material glass\n";
  CHECK(difference(draw(floor.substr(0, 30) + "\n" + ball + ball + ball, ""),
                   draw(floor.substr(0, 30) + "\n" + ball, "")) < 1e-3);
}

TEST_CASE("a vast tilted floor takes shadows as a plane does") {
  const std::string things =
      "sphere center 0 0.5 0 radius 0.5\nbox center -1.5 0.01 1 size 0.5 0.02 0.5 color green\n";
  const auto expected = draw(things + "plane point 0 0 0 normal 0 1 0\n", poses[1]);
  for (const char* floor :
       {"quad corner -1e5 0 -1e5 u 2e5 0 0 v 0 0 2e5\n", "disk center 3e4 0 1e4 normal 0 1 0 radius 1e5\n",
        "box min -1e5 -1e5 -1e5 max 1e5 0 1e5\n", "cylinder from 0 -1e5 0 to 0 0 0 radius 1e5\n"}) {
    INFO(floor);
    CHECK(difference(draw(things + floor, poses[1]), expected) < 1e-3);
  }
}
