// What must hold for any scene, tried on seeded random ones.
#include <tbb/task_arena.h>

#include "raytrace/base/error.hpp"
#include "render/pictures.hpp"

using namespace raytrace;
using namespace raytrace::testing;

namespace {

std::vector<std::string> random_shapes(Dice& dice, int count, bool with_glass) {
  const std::vector<std::string> looks = {
      "color 0.8 0.4 0.2",       "specular 0.6",  "material gold",    "material plastic color teal",
      "color 1 0.8 0.6 light 3", "texture veins", "material frosted", "material glass"};
  std::vector<std::string> shapes;
  shapes.reserve(count);
  for (int i = 0; i < count; ++i) {
    const std::string shape = dice.shape(dice.below(Dice::shape_kinds), dice.within(2), 0.6);
    shapes.push_back(shape + " " + looks[dice.below(with_glass ? 8 : 6)] + "\n");
  }
  return shapes;
}

std::string staged(const std::vector<std::string>& shapes, const std::string& transform = "") {
  std::string text =
      "texture veins marble\nsky color 0.3 0.3 0.4\ngroup " + transform +
      "\ncamera from 1 3 8 at 0 0 0\nsun direction 1 2 1 angle 5\nplane point 0 -2 0 normal 0 1 0\n";
  for (const std::string& shape : shapes) text += shape;
  return text + "end\n";
}

/// A slab that all but bends nothing, and yet `path` cannot sample light through it.
const std::string veil = "box min -1000 1.2 -1000 max 1000 1.21 1000 material glass ior 1.00001\n";

RenderOptions with_guides(std::string_view instruction_set = "") {
  RenderOptions options = on(instruction_set);
  options.guides = true;
  return options;
}

}  // namespace

TEST_CASE("the BVH finds the sphere that testing each one finds") {
  constexpr int side = 48;
  Dice dice(2);
  std::vector<glm::dvec4> spheres;
  std::string text = fmt::format("image size {0} {0} samples 1\ncamera from 0 0 12 at 0 0 0 fov {1}\n", side,
                                 GENERATE(4, 90));
  for (int i = 0; i < 3000; ++i) {
    const glm::dvec4 sphere =
        spheres.emplace_back(dice.within(8), i % 100 == 0 ? 1 : dice.between(0.05, 0.3));
    text += fmt::format("sphere center {} radius {}\n", text_of(sphere), sphere.w);
  }
  const double slope = std::tan(glm::radians(scene_of(text).camera.fov / 2));
  std::vector<float> expected;
  for (int pixel = 0; pixel < side * side; ++pixel) {
    const auto across = [&](int at) { return ((at + 0.5) / side * 2 - 1) * slope; };
    const glm::dvec3 direction = glm::normalize(glm::dvec3(across(pixel % side), -across(pixel / side), -1));
    std::pair<double, float> nearest{1e9, 0};
    for (std::size_t i = 0; i < spheres.size(); ++i) {
      const glm::dvec3 offset = glm::dvec3(spheres[i]) - glm::dvec3(0, 0, 12);
      const double along = glm::dot(offset, direction);
      const double square = along * along - glm::dot(offset, offset) + spheres[i].w * spheres[i].w;
      if (square > 0) nearest = std::min(nearest, {along - std::sqrt(square), static_cast<float>(i + 1)});
    }
    expected.push_back(nearest.second);
  }
  for (const auto set : instruction_sets())
    CHECK(Picture(text, with_guides(set)).plane(Channel::object) == expected);
}

TEST_CASE("every instruction set draws what one lane draws") {
  Dice dice(3);
  // Few enough lamps that no light tree, whose shape follows the lanes, changes the noise.
  std::vector<std::string> shapes = random_shapes(dice, 150, true);
  std::erase_if(shapes, [](const std::string& shape) { return shape.find("light") != std::string::npos; });
  shapes.emplace_back("sphere center 0 4 0 radius 0.5 light 20\n");
  const std::string text =
      fmt::format("image size 48 32 samples 8 shading {}\n", GENERATE("recursive", "path", "classic")) +
      staged(shapes);
  const auto expected = Picture(text, on("scalar")).pixels();
  for (const auto set : instruction_sets())
    CHECK(difference(Picture(text, on(set)).pixels(), expected) < 2e-3);
}

TEST_CASE("moving, scaling, reordering or instancing a scene leaves its picture") {
  Dice dice(4);
  std::vector<std::string> shapes = random_shapes(dice, 60, false);
  std::erase_if(shapes, [](const std::string& shape) { return shape.find("light") != std::string::npos; });
  const std::string image = "image size 48 32 samples 16\n";
  const auto expected = Picture(image + staged(shapes)).pixels();
  for (const char* transform : {"scale 1e-9", "scale 1e9", "translate 1e7 -3e8 2e6"}) {
    CHECK(difference(Picture(image + staged(shapes, transform)).pixels(), expected) < 1e-3);
  }
  std::reverse(shapes.begin(), shapes.end());
  CHECK(difference(Picture(image + staged(shapes)).pixels(), expected) < 1e-3);
  std::string defined = "texture veins marble\ndefine all\ngroup scale 0.5 translate 3 0 0\n";
  for (const std::string& shape : shapes) defined += shape;
  CHECK(
      difference(Picture(image + defined + "end\nend\n" + staged({"instance all scale 2 translate -6 0 0\n"}))
                     .pixels(),
                 expected) < 1e-3);
}

TEST_CASE("random scenes give finite light, the same for any number of threads") {
  for (unsigned seed = 0; seed < 9; ++seed) {
    Dice dice(seed);
    const char* shading = std::array{"recursive", "path", "classic"}[seed % 3];
    const std::string text =
        fmt::format("image size 70 40 shading {}\n", shading) + staged(random_shapes(dice, 40, true));
    RenderOptions options;
    options.noise = 0.05F;
    const auto draw = [&](int threads) {
      return tbb::task_arena(threads).execute([&] { return Picture(text, options).pixels(); });
    };
    const auto pixels = draw(1);
    CHECK(std::all_of(pixels.begin(), pixels.end(), [](const glm::dvec3& p) {
      return std::min({p.x, p.y, p.z}) >= 0 && p.x + p.y + p.z < 1e4;
    }));
    CHECK(pixels == draw(2));
  }
}

TEST_CASE("no light leaks into a closed shape") {
  const std::string shape =
      GENERATE("box center 0 0 0 size 3 3 3 rotate 10 20 30", "cylinder from 0 -2 1 to 1 2 0 radius 2",
               "cone from 0 -1 0 to 0 4 1 radius 3", "sphere center 0 0 0 radius 2 scale 1 2 3");
  for (const auto set : instruction_sets()) {
    const std::string text =
        "image size 32 32 samples 16 shading path\ncamera from 0 0 0 at 1 1 1 fov 150\nsky color 9 9 9\nsun "
        "direction 1 1 1\n";
    CHECK(Picture(text + shape, on(set)).mean().x < 1e-3);
  }
}

TEST_CASE("a render that is stopped and goes on, or is cut into shards, gives the same film") {
  Dice dice(5);
  const std::string text = "image size 100 70\n" + staged(random_shapes(dice, 20, true));
  RenderOptions options;
  options.noise = 0.02F;
  const std::vector<float> expected = unfiltered_red(text, options);

  Render render(scene_of(text), options);
  std::atomic<bool> stop = false;
  int rounds = 0;
  int runs = 0;
  const RunControl control{std::nullopt, &stop, [&](double /*share*/) { stop = stop || ++rounds % 5 == 0; }};
  for (; !render.run(control); stop = false) ++runs;
  CHECK(runs > 2);
  CHECK(std::ranges::equal(render.film().plane(Channel::red), expected));

  std::vector<float> joined(expected.size());
  for (options.shard_count = 3; options.shard < 3; ++options.shard) {
    const std::vector<float> part = unfiltered_red(text, options);
    for (std::size_t i = 0; i < part.size(); ++i) joined[i] += part[i];
  }
  CHECK(joined == expected);
}

TEST_CASE("sampling a lamp and finding it by bounces agree") {
  const std::string surface = GENERATE("color 0.7 0.7 0.7", "metal 1 roughness 0.4",
                                       "material plastic coat_roughness 0.3", "material frosted");
  const std::string lamp = GENERATE("sphere center 0 3 -3 radius 1.5", "quad corner -2 2 -4 u 4 0 0 v 0 1 3",
                                    "cone from -2 3 -3 to 2 3 -3 radius 1");
  const std::string text =
      "image size 8 8 samples 2048 shading path\ncamera from 0 1 1 at 0 0 0 fov 5\nplane point 0 0 0 normal "
      "0 1 0 " +
      surface + "\nmaterial bulb light 5\n" + lamp + " material bulb\n";
  const glm::dvec3 found = Picture(text + veil).mean();
  INFO(text);
  check_near(Picture(text).mean(), found, 0.02);
  check_near(Picture(text + "image shading recursive").mean(), found, 0.02);
}

TEST_CASE("a rough mirror among many lamps agrees with bounces, and a spot that points away adds no noise") {
  std::string text =
      "image size 16 16 samples 1024 shading path\ncamera from 0 1 1 at 0 0 0 fov 1\nplane point 0 0 0 "
      "normal 0 1 0 specular 0.5 roughness 0.3\n";
  Dice dice(6);
  for (int i = 0; i < 200; ++i) {
    text += dice.shape(i % Dice::shape_kinds, dice.within(3) + glm::dvec3(0, 5, -3), 0.3) + " light 9\n";
  }
  Picture sampled(text);
  check_near(sampled.mean(), Picture(text + veil).mean(), 0.02);
  CHECK(difference(Picture(text + "spot from 30 5 0 at 60 5 0 light 1e7").pixels(), sampled.pixels()) < 0.02);
}

TEST_CASE("too many instanced lamps are refused") {
  std::string text = "define g0\nfor i 1 100\nsphere center (i) 0 0 radius 1 light 1\nend\nend\n";
  for (int level = 1; level <= 17; ++level)
    text += fmt::format("define g{0}\ninstance g{1}\ninstance g{1}\nend\n", level, level - 1);
  CHECK_THROWS_AS(Picture(text + "instance g17"), Error);
}
