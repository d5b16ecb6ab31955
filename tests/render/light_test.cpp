// Caustics, glints, dispersion and fog, against answers on paper and against paths from the eye.
#include <tbb/task_arena.h>

#include <numbers>

#include "render/pictures.hpp"

using namespace raytrace;
using namespace raytrace::testing;
using std::numbers::pi;

namespace {

const std::string small = "image size 16 16 samples 256 shading path\n";
const std::string patch =
    small + "camera from 0 3 4 at 0 0 0 ortho 0.2\nplane point 0 0 0 normal 0 1 0 color .5 .5 .5\n";
const std::string noon = "sun direction 0 1 0 angle 0\n";
const std::string fog = " color 1 1 1 transparent 1 ior 1 scatter_distance ";

void expect_mean(const std::string& scene, double expected, double share = 0.02) {
  INFO(scene);
  check_near(Picture(scene).mean(), glm::dvec3(expected), share);
}

}  // namespace

TEST_CASE("a glass ball focuses the sun as a thick lens does") {
  // Its focus is 1.5 from its centre. The stop keeps all but the rays near the axis off the floor.
  std::string stop;
  for (int side = 0; side < 4; ++side)
    stop += fmt::format("quad corner 0.3 5 -9 u 9 0 0 v 0 0 18 color 0 0 0 rotate 0 {} 0\n", 90 * side);
  const std::string scene = patch + noon + stop + "sphere center 0 3.75 0 radius 1 material glass";
  for (const auto set : instruction_sets()) {
    check_near(Picture(scene, on(set)).mean(), glm::dvec3(0.5 * 0.96 * 0.96 * std::pow(1.5 / 2.25, 2)), 0.03);
  }
}

TEST_CASE("an endless sea lets the sun down to its floor, and turns some back there", "[slow]") {
  const double turned_back = 1 - (1 - 0.0918) / 2.25;
  expect_mean(patch + noon + "camera from 0 9 1 ortho 1\nplane point 0 1 0 normal 0 1 0 material glass",
              0.5 * 0.96 * 0.96 / 2.25 / (1 - 0.5 * turned_back));
}

TEST_CASE(
    "a globe takes nothing from a point within it, clear or frosted, and a lamp in water keeps its light") {
  const std::string point = patch + "point at 0 5 0 light 25\n";
  const std::string hollow = "sphere center 0 5 0 radius 0.45 material glass ior 1\n";
  expect_mean(point + "sphere center 0 5 0 radius 0.5 material glass\n" + hollow, 0.5);
  expect_mean(point + "sphere center 0 5 0 radius 0.5 material frosted\n" + hollow, 0.5, 0.04);
  // Its power is n² times as much, and all leaves a ball around it.
  expect_mean(point + "sphere center 0 5 0 radius 0.5 material glass\n", 0.5 * 2.25);
}

TEST_CASE("photons from a lamp bring what paths from the eye find", "[slow]") {
  const char* caster =
      GENERATE("material glass", "material glass roughness 0.2", "specular 0.5 coat 1", "material gold",
               "material glass attenuation 0.3 0.6 0.9", "material flint abbe 10");
  const char* lamp =
      GENERATE("sphere center -2 4 0 radius 0.9", "quad corner -2.5 4 -0.7 u 1.5 0.5 0 v 0 0 1.5");
  const char* floor = GENERATE("", "metal 1 roughness 0.6");
  const std::string scene = fmt::format(
      "image size 16 16 samples 1024 shading path\ncamera from 0 4 5 at 0.5 0 0 fov 30\nmaterial bulb light "
      "12\n{0} material bulb\n"
      "plane point 0 0 0 normal 0 1 0 {2}\nsphere center 0 1 0 radius 0.9 {1}\nbox center 1.5 0.6 0 size 1 1 "
      "1 {1}\n",
      lamp, caster, floor);
  // A lamp sends no photons if its material also glows on a plane.
  Picture found(scene + "plane point 0 -9 0 normal 0 1 0 material bulb");
  Picture traced(scene);
  INFO(scene);

  check_near(traced.mean(), found.mean(), 0.02);
  CHECK(difference(traced.pixels(), found.pixels()) < 0.04);
}

TEST_CASE("all the light of a point inside white milk comes out", "[slow]") {
  // The point's power is 4 pi² × its light × n², and the ball shows its radiance over a disc of area pi.
  const std::string scene =
      fmt::format("image size 16 16 samples 512 shading {}\ncamera from 0 0 9 at 0 0 0 ortho 2\n",
                  GENERATE("recursive", "path"));
  expect_mean(scene +
                  "point at 0 0 0 light 0.1\nsphere center 0 0 0 radius 1 material milk scatter_distance 0.2 "
                  "scatter_color 1 1 1",
              pi * 0.1 * 1.35 * 1.35 / 4, 0.05);
}

TEST_CASE("cloudy glass looks the same from near and far") {
  const auto from = [](double distance) {
    return Picture(
               fmt::format("image size 8 8 samples 256 shading path\ncamera from 0 0 {} at 0 0 0 ortho 1\n"
                           "sun direction 0 0 -1 angle 60\n"
                           "sphere center 0 0 0 radius 1 material water scatter_distance 1 anisotropy 0.8",
                           distance))
        .mean();
  };
  check_near(from(30), from(3), 0.1);
}

TEST_CASE("the sun in a sky map makes the caustics that a sun does") {
  constexpr int width = 256;
  constexpr int height = 130;
  // One texel, 45 degrees up toward +x.
  auto map = std::make_shared<Bitmap>(Bitmap{width, height, {}, std::vector<float>(3 * width * height)});
  std::fill_n(&map->floats[3 * (32 * width + 192)], 3,
              pi / (2 * pi * pi / (width * height) * std::sqrt(0.5)));
  const std::string mirror = patch +
                             "disk center 5 5 0 normal 1 1 0 radius 1 color 0 0 0\nquad corner -2 1.5 -0.5 u "
                             "0 1 0 v 0 0 1 color 0 0 0 specular 1\n";
  const double turn = GENERATE(0, 70);
  Scene scene = scene_of(fmt::format("sky color 1 1 1\ngroup rotate 0 {} 0\n{}end\n", turn, mirror));
  scene.sky->map = map;
  scene.sky->rotation = turn;
  Render render(scene, {});
  render.run();
  for (const float red : render.film().plane(Channel::red))
    CHECK(red == Approx(0.5 * std::sqrt(0.5)).epsilon(0.1));
}

TEST_CASE("caustics are the same for any threads and shards, and cost nothing without glass") {
  const std::string plain =
      "image size 70 40 samples 4 shading path\ncamera from 0 4 5 at 0 0 0\nsun direction 1 2 0\nplane point "
      "0 0 0 normal 0 1 0\n"
      "box min -3 -1 -3 max 3 2 3 material fog\nsphere center 0 1 0 radius 1";
  const std::string text = plain + " material flint";
  const auto expected = tbb::task_arena(1).execute([&] { return Picture(text).plane(Channel::red); });
  CHECK(tbb::task_arena(3).execute([&] { return Picture(text).plane(Channel::red); }) == expected);
  std::vector<float> joined(expected.size());
  RenderOptions options;
  for (options.shard_count = 2; options.shard < 2; ++options.shard) {
    const std::vector<float> part = Picture(text, options).plane(Channel::red);
    for (std::size_t i = 0; i < part.size(); ++i) joined[i] += part[i];
  }
  CHECK(joined == expected);
  CHECK(Picture(plain).counts().rays < 70 * 40 * 4 * 20);
}

TEST_CASE("a sun glints in a mirror ball with its true power, however small the ball looks") {
  // The ball sends what it intercepts evenly in all directions.
  const char* shading = GENERATE("recursive", "path");
  for (const double view : {2.0, 16.0}) {
    expect_mean(
        fmt::format("image size 64 64 samples 256 shading {}\ncamera from 0 0 50 at 0 0 0 ortho {}\nsun "
                    "direction 1 1 1\n"
                    "sphere center 0 0 0 radius 1 color 0 0 0 specular 1",
                    shading, view),
        pi / 4 / (view * view), 0.05);
  }
}

TEST_CASE("each colour is bent by its own index") {
  const double slope = 0.5 / 5 / (std::pow(0.4861, -2) - std::pow(0.6563, -2));
  const auto seen_at = [&](double micrometres) {
    const double sine = 0.8 / (1.5 + slope * (std::pow(micrometres, -2) - std::pow(0.5876, -2)));
    return Picture(fmt::format("image size 8 8 samples 1024\ncamera from 0 3 4 at 0 0 0 fov 0.005\nplane "
                               "point 0 0 0 normal 0 1 0 material glass abbe 5\n"
                               "sphere center 0 {} {} radius 0.002 color 1 1 1 light 1",
                               -std::sqrt(1 - sine * sine), -sine))
        .mean();
  };
  for (const auto& [micrometres, color] : {std::pair{0.64, 0}, {0.53, 1}, {0.45, 2}}) {
    const glm::dvec3 seen = seen_at(micrometres);
    CHECK(seen[color] > 0.7 * (seen.r + seen.g + seen.b));
    CHECK(seen[color] > 0.05);
  }
}

TEST_CASE("fog dims by Beer's law, and glows by its phase function") {
  const std::string start =
      fmt::format("image size 16 16 samples 512 shading {}\n{}", GENERATE("recursive", "path"), ahead);
  expect_mean(start + "sphere center 0 0 -5 radius 1 color 1 1 1 light 1\nsphere center 0 0 0 radius 1" +
                  fog + "1 scatter_color 0 0 0",
              std::exp(-2));
  // Straight back toward the sun, through a slab of optical depth 0.1.
  for (const double g : {0.0, 0.5}) {
    const double phase = (1 - g) / (4 * pi * (1 + g) * (1 + g));
    expect_mean(
        start + fmt::format("sun direction 0 0 1 light 100 angle 0\nbox center 0 0 0 size 0.2 0.2 1{}10 "
                            "scatter_color .1 .1 .1 anisotropy {}",
                            fog, g),
        100 * pi * 0.1 * phase * (1 - std::exp(-0.2)) / 2);
  }
  // With the camera and a point inside thin fog, the glow is the integral of 1 / r² along the ray.
  expect_mean(start + "point at 1 0 0 light 4000\nsphere center 0 0 0 radius 50" + fog + "4000",
              (std::atan(5) + std::atan(50)) / 4);
}

TEST_CASE("fog glows alike in a beam that comes straight, and in one that a mirror has turned") {
  const std::string start = small + "camera from 0 0 5 at 0 0 0 ortho 1\nbox center 0 0 0 size 2 2 1" + fog +
                            "20 anisotropy 0.3 scatter_color .2 .2 .2\n";
  const std::string periscope =
      "quad corner -5 -1 -2 u 2 2 0 v 0 0 4 color 0 0 0 specular 1\nquad corner -2 3 -2 u 4 0 0 v 0 0 4 "
      "color 0 0 0\n";
  check_near(
      Picture(start + periscope +
              "sun direction 0 -1 0 light 100 angle 0\nquad corner -2 -3 -2 u 4 0 0 v 0 0 4 color 0 0 0")
          .mean(),
      Picture(start + "sun direction -1 0 0 light 100 angle 0").mean(), 0.03);
}

TEST_CASE("a translucent sheet shows its share of the light from behind") {
  const std::string sheet = fmt::format(
      "image size 8 8 samples 256 shading {}\n{}quad corner -1 -1 0 u 2 0 0 v 0 2 0 color .5 .5 .5 "
      "translucent 0.4\n",
      GENERATE("recursive", "path"), ahead);
  expect_mean(sheet + "sun direction 0 0 -1", 0.2);
  expect_mean(sheet + "sun direction 0 0 1", 0.3);
  expect_mean(sheet + "sphere center 0 0 -5 radius 0.5 color 1 1 1 light 100", 0.2);
  expect_mean(sheet + "sky color 1 1 1", 0.5);
}
