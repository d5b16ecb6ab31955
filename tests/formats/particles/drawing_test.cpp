#include <fmt/core.h>
#include <tbb/parallel_for.h>

#include <random>

#include "drawn.hpp"
#include "formats/particles/drawing/bonds.hpp"
#include "formats/particles/survey/survey.hpp"
#include "formats/shapes/palette.hpp"
#include "formats/srgb_colors.hpp"
#include "support/gzip.hpp"

using namespace raytrace;
using namespace raytrace::testing;

namespace {

constexpr const char* methane =
    "5\n\nC 0 0 0\nH .63 .63 .63\nH -.63 -.63 .63\nH .63 -.63 -.63\nH -.63 .63 -.63\n";

/// In frame f, atom i is at (i, f, 0) and has the heat i × f.
std::string trajectory(int frames, int atoms) {
  std::string text;
  for (int frame = 0; frame < frames; ++frame) {
    text += fmt::format("{}\nProperties=type:I:1:pos:R:3:heat:R:1\n", atoms);
    for (int i = 0; i < atoms; ++i) text += fmt::format("{} {} {} 0 {}\n", i % 2 + 1, i, frame, i * frame);
  }
  return text;
}

bool is_close(const Color& a, const Color& b) { return glm::distance(a, b) < 0.01; }

}  // namespace

TEST_CASE("threads load frames in any order") {
  constexpr int frames = 8;
  constexpr int atoms = 20'000;
  const ScratchFolder folder;
  const std::string text = trajectory(frames, atoms);
  const ParticleFile file(folder.write("run.xyz", GENERATE(false, true) ? gzip(text) : text));
  std::vector<int> right(frames);
  tbb::parallel_for(0, frames, [&](int turn) {
    const int frame = (5 * turn + 3) % frames;
    const Scene scene = draw(file, plain_style(), frame);
    for (int i = 0; i < atoms; ++i) right[frame] += is_at(scene, i, {i, frame, 0}) ? 1 : 0;
  });
  CHECK(right == std::vector(frames, atoms));
  CHECK(file.frame_count() == frames);
  CHECK_THROWS_AS(draw(file, plain_style(), frames), Error);
}

TEST_CASE("frames that were passed are not read again") {
  const ScratchFolder folder;
  std::string text = trajectory(6, 20'000);
  const ParticleFile file(folder.write("run.xyz", text));
  draw(file, plain_style(), 4);
  folder.write("run.xyz", text.replace(0, text.size() / 3, text.size() / 3, '?'));
  CHECK(is_at(draw(file, plain_style(), 3), 0, {0, 3, 0}));
  CHECK(is_at(draw(file, plain_style(), 5), 0, {0, 5, 0}));
}

TEST_CASE("a few particles are glossy, and a crowd is matte") {
  CHECK(draw("a.xyz", methane).materials.at(0).coat == 1);
  CHECK(draw("a.xyz", trajectory(1, 100'001)).materials.at(0).coat == 0);
}

TEST_CASE("a single frame stays for the whole film") {
  CHECK(draw("a.xyz", methane, plain_style(), 40).world.spheres.size() == 5);
}

TEST_CASE("the colour range comes from the first frame that has one") {
  ParticleStyle style = plain_style();
  style.color_by = "heat";
  // Frame 0 is all zeros, and frame 1 runs from 0 to 4.
  const Scene scene = draw("run.xyz", trajectory(3, 5), style, 2);
  CHECK(is_close(color_of(scene, 0), from_hex(0x440154)));
  CHECK(is_close(color_of(scene, 1), from_hex(0x21918C)));
  CHECK(is_close(color_of(scene, 2), from_hex(0xFDE725)));
  CHECK(is_close(color_of(scene, 4), from_hex(0xFDE725)));
  style.range = {0, 16};
  CHECK(is_close(color_of(draw("run.xyz", trajectory(3, 5), style, 2), 4), from_hex(0x21918C)));
}

TEST_CASE("a diverging map has zero in its middle") {
  ParticleStyle style = plain_style();
  style.color_by = "2 * q";
  style.color_map = "coolwarm";
  const Scene scene = draw("a.csv", "x,y,z,q\n0,0,0,-1\n1,0,0,0\n2,0,0,5\n", style);
  CHECK(is_close(color_of(scene, 1), from_hex(0xDDDDDD)));
  CHECK(is_close(color_of(scene, 2), from_hex(0xB40426)));
}

TEST_CASE("a type keeps its colour when others come, go or move") {
  const std::string text = "2\n\nbig 0 0 0\ntiny 1 0 0\n3\n\nnew 0 0 0\ntiny 1 0 0\nbig 2 0 0\n";
  const Scene first = draw("a.xyz", text);
  const Scene second = draw("a.xyz", text, plain_style(), 1);
  CHECK(color_of(first, 0) == color_of(second, 2));
  CHECK(color_of(first, 1) == color_of(second, 1));
  CHECK(second.materials.size() == 3);
}

TEST_CASE("single types take their own radius and colour") {
  ParticleStyle style = plain_style();
  style.radii = {{"h", 0.5}};
  style.colors = {{"C", Color(0, 1, 0)}};
  style.radius_scale = 2;
  const Scene scene = draw("a.xyz", methane, style);
  CHECK(scene.world.spheres[0].radius == Approx(3.4));
  CHECK(scene.world.spheres[1].radius == 1);
  CHECK(color_of(scene, 0) == Color(0, 1, 0));
  style.radii = {{"hydrogen", 0.5}};
  CHECK_STARTS(error_of("a.xyz", methane, style), "no particle in the first frame");
}

TEST_CASE("a filter sees coordinates, words and variables") {
  ParticleStyle style = plain_style();
  style.filter = "element == 'H' && z < cut";
  style.variables = [](std::string_view name) { return name == "cut" ? std::optional(0.0) : std::nullopt; };
  const Scene scene = draw("a.xyz", methane, style);
  REQUIRE(scene.world.spheres.size() == 2);
  CHECK(is_at(scene, 0, {.63, -.63, -.63}));
  CHECK(scene.world.spheres[1].look.object == 2);
  CHECK(scene.object_count == 2);
  style.filter = "elemnt == 'H'";
  CHECK(error_of("a.xyz", methane, style).find("did you mean 'element'") != std::string::npos);
}

TEST_CASE("a filter finds an element in any letter case, and a label as it is written") {
  const auto [filter, kept] = GENERATE(table<std::string, std::size_t>({{"element == 'Fe'", 2},
                                                                        {"element == 'FE'", 2},
                                                                        {"element != 'fe'", 1},
                                                                        {"element == 'OW'", 1},
                                                                        {"element == 'O'", 1}}));
  CAPTURE(filter);
  ParticleStyle style = plain_style();
  style.filter = filter;
  CHECK(draw("a.xyz", "3\n\nFE 0 0 0\nFe 3 0 0\nOW 6 0 0\n", style).world.spheres.size() == kept);
}

TEST_CASE("methane has four bonds, in two colours each") {
  const Scene scene = draw("a.xyz", methane, {});
  REQUIRE(scene.world.shapes.size() == 8);
  double length = 0;
  for (const Shape& half : scene.world.shapes) length += glm::length(half.placement[2]);
  CHECK(length == Approx(4 * 0.63 * std::sqrt(3.0)));
}

TEST_CASE("the grid finds the same bonds as trying every pair") {
  std::mt19937 random(GENERATE(1, 2, 3));
  std::uniform_real_distribution<double> coordinate(-5, 5);
  std::vector<Sphere> spheres(GENERATE(2, 9, 500));
  for (Sphere& sphere : spheres) {
    sphere = {
        {coordinate(random), coordinate(random), coordinate(random)}, 1, {std::uint32_t(random() % 2), 1}};
  }
  spheres.push_back({glm::dvec3(1e25), 1, {0, 1}});
  const std::vector reach{0.3, spheres.size() > 100 ? 0.8 : 5};
  std::vector<particles::Bond> expected;
  for (std::uint32_t a = 0; a < spheres.size(); ++a) {
    for (std::uint32_t b = a + 1; b < spheres.size(); ++b) {
      const double longest = reach[spheres[a].look.material] + reach[spheres[b].look.material];
      if (glm::distance(spheres[a].center, spheres[b].center) <= longest) expected.push_back({a, b});
    }
  }
  CHECK((particles::find_bonds(spheres, reach) == expected));
  CHECK_THROWS_AS(particles::find_bonds(std::vector(100, spheres[0]), reach), Error);
}

TEST_CASE("the spacing of a lattice is found, whatever strays there are") {
  std::vector<Sphere> spheres{{glm::dvec3(1e9), 1, {}}};
  for (int i = 0; i < 64'000; ++i)
    spheres.push_back({0.25 * glm::dvec3(i % 40, i / 40 % 40, i / 1600), 1, {}});
  CHECK(particles::typical_spacing(spheres, particles::sample_centers(spheres)) == 0.25);
}

TEST_CASE("a flat molecule faces the camera") {
  const ScratchFolder folder;
  Camera camera;
  ParticleFile(folder.write("a.xyz", "3\n\nO 5 0 0\nH 5 0.6 0.8\nH 5 0.6 -0.8\n")).aim(camera);
  CHECK(std::abs(glm::normalize(camera.direction.value_or(glm::dvec3(0, 1, 0))).x) > 0.9);
  CHECK(std::abs(camera.up.y) == Approx(1));
}
