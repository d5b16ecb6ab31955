// Default rendering: adaptive sampling, what it learns, and the filter.
#include <fmt/core.h>
#include <tbb/task_arena.h>

#include <cmath>
#include <glm/gtc/color_space.hpp>
#include <numbers>

#include "pictures.hpp"
#include "raytrace/image/encode.hpp"
#include "support/scene_text.hpp"

namespace raytrace::testing {
namespace {

using Pixels = std::vector<glm::dvec3>;

const std::string ball =
    "camera from 0 3 6 at 0 0.5 0\nplane point 0 0 0 normal 0 1 0\nsphere center 0 1 0 radius 1\nsky color 1 "
    "1 1\n";
/// Looks down on a small piece of a floor at the origin.
const std::string floor_view =
    "camera from 0 1 0.01 at 0 0 0 fov 6\nplane point 0 0 0 normal 0 1 0 color .5 .5 .5\n";
/// A black ceiling at height 4, with a square hole of side 0.4.
const std::string skylight =
    "sky color 200 200 200\nmaterial black color 0 0 0\n"
    "quad corner -900 4 -900 u 899.8 0 0 v 0 0 1800 material black\nquad corner 0.2 4 -900 u 900 0 0 v 0 0 "
    "1800 material black\n"
    "quad corner -0.2 4 -900 u 0.4 0 0 v 0 0 899.8 material black\nquad corner -0.2 4 0.2 u 0.4 0 0 v 0 0 "
    "900 material black\n";

double shown_error(const Pixels& a, const Pixels& b) {
  const auto shown = [](const glm::dvec3& linear) {
    return glm::convertLinearToSRGB(glm::clamp(linear, 0.0, 1.0));
  };
  double squares = 0;
  for (std::size_t i = 0; i < a.size(); ++i)
    squares += std::pow(glm::distance(shown(a[i]), shown(b[i])), 2) / 3;
  return std::sqrt(squares / static_cast<double>(a.size()));
}

double shown_error(const Pixels& pixels, double truth) {
  return shown_error(pixels, Pixels(pixels.size(), glm::dvec3(truth)));
}

RenderOptions with_noise(float noise) {
  RenderOptions options;
  options.noise = noise;
  return options;
}

}  // namespace

TEST_CASE("a default picture has about the error that its noise names", "[slow]") {
  Dice dice(GENERATE(1, 2));
  std::string text = "image size 96 64\ntexture t checker scale 3\n" + ball +
                     "sun direction 1 1 1 light 0.4 angle 4\nsky color .5 .5 .5\n";
  for (int i = 0; i < 12; ++i)
    text += dice.shape(i % Dice::shape_kinds, dice.within(2) + glm::dvec3(0, 1, 0), 0.4) +
            (i % 2 == 0 ? " texture t\n" : " material steel\n");
  text += GENERATE("image shading path\n", "camera aperture 0.3\n");
  const Pixels truth = Picture(text + "image samples 8192").pixels();
  CHECK(shown_error(Picture(text).pixels(), truth) < 0.0065);
  CHECK(shown_error(Picture(text, with_noise(0.002F)).pixels(), truth) < 0.003);
}

TEST_CASE("calm pixels take one round") {
  CHECK(
      Picture("image size 32 32\nsky color 1 1 1\nsphere center 0 0 9 radius 1\ncamera from 0 0 0 at 0 0 -1")
          .counts()
          .samples == 32 * 32 * 16);
}

TEST_CASE("the filter keeps a faint texture under noisy light, also in a mirror") {
  // Each square is 2 × 2 pixels.
  const std::string floor =
      "image size 32 32\ntexture t checker first .5 .5 .5 second .48 .48 .48 scale 16\nplane point 0 0 0 "
      "normal 0 1 0 texture t\n"
      "disk center 0 400 0 normal 0 1 0 radius 400 color 1 1 1 light 2\n";
  const std::string view = GENERATE("camera from 0 1 0 at 0 0 0 up 0 0 1 ortho 1",
                                    "camera from 0 1 0 at 0 2 0 up 0 0 1 ortho 1\ndisk center 0 9 0 normal 0 "
                                    "1 0 radius 0.8 color 0 0 0 specular 1");
  const auto contrast = [](const Pixels& pixels) {
    double sum = 0;
    for (std::size_t i = 0; i < pixels.size(); ++i)
      sum += pixels[i].g / ((i % 32 / 2 + i / 64) % 2 == 0 ? 512 : -512);
    return std::abs(sum);
  };
  const double plain = contrast(Picture(floor + view + "\nimage samples 1024").pixels());
  CHECK(plain > 0.015);
  CHECK(contrast(Picture(floor + view).pixels()) == Approx(plain).epsilon(0.05));
}

TEST_CASE("the filter keeps a faint, thin shadow under noisy light") {
  // The sun adds 0.01, but for the column of pixels under a rod that is too far off to hide the lamp.
  const Pixels pixels =
      Picture(
          "image size 32 32\ncamera from 0 1 0 at 0 0 0 up 0 0 1 ortho 32\nplane point 0 0 0 normal 0 1 0 "
          "color .5 .5 .5\n"
          "sky color 1 1 1\nquad corner -9000 900 2000 u 18000 0 0 v 0 0 900 color 0 0 0\n"
          "sun direction 0 1 0 light 0.02 angle 0\nquad corner 0 900 -99 u 1 0 0 v 0 0 200 color 0 0 0")
          .pixels();
  const auto column = [&](std::size_t x) {
    double sum = 0;
    for (std::size_t y = 0; y < 32; ++y) sum += pixels[y * 32 + x].g / 32;
    return sum;
  };
  CHECK(std::abs(column(15) - column(16)) == Approx(0.01).epsilon(0.2));
}

TEST_CASE("a glint lends no light to the pixels around it, and the glints of glints are found", "[slow]") {
  const std::string text = GENERATE("camera aperture 0.3\n", "") +
                           std::string(
                               "image size 64 48\ncamera from 0 1 6 at 0 0.4 -1.5 fov 15\nplane point 0 0 0 "
                               "normal 0 1 0 color .4 .4 .4\nsky color .1 .1 .15\n"
                               "sun direction 1 2 1 light .5\nsphere center -.5 .4 -1.5 radius .4 material "
                               "chrome\nsphere center .5 .4 -1.5 radius .4 material chrome\n");
  CHECK(shown_error(Picture(text).pixels(), Picture(text + "image samples 4096").pixels()) < 0.008);
}

TEST_CASE("the filter leaves a count of samples alone, and alpha, and runs once") {
  Render counted(scene_of(ball + "image size 40 30 samples 16"), {});
  counted.run();
  CHECK(!awaits_filter(counted.film()));

  RenderOptions options;
  options.background = true;
  Render render(scene_of(ball + "image size 40 30\ncamera from 0 1 6"), options);
  render.run();
  Film film = render.film();
  filter(film);
  CHECK(!std::ranges::equal(film.plane(Channel::red), render.film().plane(Channel::red)));
  CHECK(std::ranges::equal(film.plane(Channel::background_cover),
                           render.film().plane(Channel::background_cover)));
  for (std::size_t i = 0; i < film.plane(Channel::red).size(); ++i)
    CHECK(film.plane(Channel::red)[i] <= 1.001F - film.plane(Channel::background_cover)[i]);
  CHECK(encode(film, {}) == encode(render.film(), {}));
}

TEST_CASE("light through a small opening is found by every pixel, and soon", "[slow]") {
  Picture picture(fmt::format("image size 96 96 shading {}\n", GENERATE("recursive", "path")) + floor_view +
                  skylight);
  CHECK(shown_error(picture.pixels(), 0.5 * 200 * 0.16 / (16 * std::numbers::pi)) < 0.006);
  CHECK(picture.counts().samples < 96 * 96 * 1200);  // a third of what rays that follow the cosine take
}

TEST_CASE("bright lamps on another floor cost little") {
  Picture picture("image size 64 64\n" + floor_view +
                  "point at 0 2 0 light 2\nbox min -20 3 -20 max 20 3.2 20\nfor i 1 30\npoint at (i / 5 - 3) "
                  "5 0 light 300\nend");
  CHECK(shown_error(picture.pixels(), 0.25) < 0.004);
  CHECK(picture.counts().samples < 64 * 64 * 64);
}

TEST_CASE("tiny lamps keep their light, seen straight and in a mirror") {
  // Each covers 1% of a pixel.
  const bool is_mirrored = GENERATE(false, true);
  std::string stars = "image size 64 64\ncamera from 0 0 10 at 0 0 0 ortho 64\n";
  if (is_mirrored) stars += "plane point 0 0 0 normal 0 0 1 color 0 0 0 specular 1\n";
  for (int row = 0; row < 10; ++row) {
    for (int column = 0; column < 10; ++column)
      stars += fmt::format("sphere center {} {} {} radius 0.0564 color 1 1 1 light 50\n", column * 6 - 27.3,
                           row * 6 - 27.6, is_mirrored ? 20 : 0);
  }
  Picture picture(stars);
  CHECK(picture.mean().g * 64 * 64 == Approx(100 * 0.5).epsilon(0.05));
  CHECK(std::ranges::count_if(picture.pixels(), [](const glm::dvec3& pixel) { return pixel.g > 0.25; }) ==
        100);
}

TEST_CASE("the cache holds the light of all bounces, and keeps it out of the next room", "[slow]") {
  // In a hollow ball, each bounce adds the albedo's share of the one before.
  Picture ball_room(
      "image size 320 200 shading path\ncamera from 0 0 1 at 0 1 -2\nsphere center 0 0 0 radius 2 color .8 "
      ".8 .8\npoint at 0 0 0 light 0.5");
  CHECK(shown_error(ball_room.pixels(), 0.8 * 0.125 / (1 - 0.8)) < 0.003);
  CHECK(ball_room.counts().rays - ball_room.counts().preparing_rays < 7 * ball_room.counts().samples);

  // The camera looks along a thin wall, which has a lamp on its right.
  const std::string rooms =
      "image size 320 200 shading path\ncamera from 0 0.3 1.5 at 0 0 0 ortho 1\nbox min -2 -1 -2 max 2 1 2 "
      "color .5 .5 .5\n"
      "box min -0.001 -2 -3 max 0.001 2 3 color .5 .5 .5\npoint at -1 0 0 light 0.5\n";
  const Pixels halves = Picture(rooms + "point at 1 0 0 light 500").pixels();
  const Pixels alone = Picture(rooms + "image samples 4").pixels();
  double with_neighbour = 0;
  double without = 0;
  for (std::size_t i = 0; i < halves.size(); ++i) {
    if (i % 320 >= 150) continue;
    with_neighbour += halves[i].g;
    without += alone[i].g;
  }
  CHECK(with_neighbour == Approx(without).epsilon(0.03));
}

TEST_CASE("what is learned is the same for any threads and shards, and after a stop") {
  const std::string text = "image size 64 40 shading path\n" + floor_view + skylight +
                           "for i 1 8\npoint at (i) 5 3 light 30\nend\n";
  const RenderOptions rough = with_noise(0.02F);
  const auto expected = tbb::task_arena(1).execute([&] { return unfiltered_red(text, rough); });
  CHECK(tbb::task_arena(3).execute([&] { return unfiltered_red(text, rough); }) == expected);
  const std::atomic<bool> stop = true;
  Render stopped(scene_of(text), rough);
  CHECK(!stopped.run({.stop = &stop}));
  stopped.run();
  CHECK(std::ranges::equal(stopped.film().plane(Channel::red), expected));

  std::vector<float> joined(expected.size());
  RenderOptions options = rough;
  for (options.shard_count = 2; options.shard < 2; ++options.shard)
    std::ranges::transform(unfiltered_red(text, options), joined, joined.begin(), std::plus());
  CHECK(joined == expected);
}

}  // namespace raytrace::testing
