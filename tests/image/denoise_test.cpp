// These cases are hidden from a plain run. CTest picks those that suit the build.
#include "raytrace/image/denoise.hpp"

#include <tbb/task_arena.h>

#include <cmath>
#include <random>

#include "films.hpp"
#include "raytrace/base/error.hpp"
#include "support/catch.hpp"

using namespace raytrace;
using namespace raytrace::testing;

namespace {

constexpr int side = 96;

/// Three upright strips: a noisy surface of 0.4, empty background, and a catcher whose upper half has a
/// noisy shadow of 0.5.
Film noisy_strips() {
  std::mt19937 random(7);
  Film film = flat_film(
      side, side,
      {{Channel::background_red, {0, 0, 1, 1, 0, 0, 0}}, {Channel::albedo_red, {0, 0, 0, 0, 0, 0}}});
  for (int y = 0; y < side; ++y) {
    for (int x = 0; x < side / 3; ++x) {
      const float noise = 0.5F + random() * 0x1p-32F;
      set_pixel(film, x, y, {Channel::red, std::vector(3, 0.4F * noise)});
      set_pixel(film, x, y, {Channel::background_red, {0, 0, 0, 0}});
      set_pixel(film, x, y, {Channel::albedo_red, {0.8F, 0.8F, 0.8F, 0, 0, 1}});
      set_pixel(film, side - 1 - x, y, {Channel::catcher_cover, {1, 2, y < side / 2 ? noise : 0}});
      set_pixel(film, side - 1 - x, y, {Channel::normal_x, {0, 1, 0}});
    }
  }
  return film;
}

/// Over a third of the picture's width, and of its height.
float rms_error(const Decoded& image, int left, int top, int channel, float expected) {
  double sum = 0;
  for (int y = top; y < top + side / 3; ++y) {
    for (int x = left; x < left + side / 3; ++x) sum += std::pow(image.at(x, y, channel) - expected, 2);
  }
  return std::sqrt(sum) / (side / 3.0);
}

}  // namespace

TEST_CASE("denoising smooths surfaces and shadows, and bleeds into nothing else", "[.denoiser]") {
  require_denoiser();
  const Output output{.format = ImageFormat::exr, .alpha = true};
  Film film = noisy_strips();
  const Decoded before = round_trip(film, output);
  denoise(film);
  const Decoded image = round_trip(film, output);
  CHECK(rms_error(image, 0, 32, 0, 0.4F) < rms_error(before, 0, 32, 0, 0.4F) / 5);
  CHECK(rms_error(image, 64, 0, 3, 0.5F) < rms_error(before, 64, 0, 3, 0.5F) / 5);
  CHECK(rms_error(image, 64, 64, 3, 0) < 0.5F / 255);
  for (int channel = 0; channel < 4; ++channel) CHECK(rms_error(image, 32, 32, channel, 0) == 0);

  Film alone = noisy_strips();
  tbb::task_arena(1).execute([&] { denoise(alone); });
  CHECK((round_trip(alone, output).values == image.values));
}

TEST_CASE("denoising leaves a single pixel as it is, and needs guides", "[.denoiser]") {
  Film film = flat_film(1, 1, {{Channel::red, {1, 1, 1}}, {Channel::albedo_red, {1, 1, 1, 0, 0, 1}}});
  denoise(film);
  CHECK(film.plane(Channel::red)[0] == 1);
  Film unguided = flat_film(4, 4, {});
  CHECK_THROWS_AS(denoise(unguided), Error);
}

TEST_CASE("a build without the denoiser says how to get it", "[.no-denoiser]") {
  CHECK_THROWS_WITH(require_denoiser(),
                    Catch::Matchers::Predicate<std::string>([](const std::string& message) {
                      return message.find("install-denoiser.sh") != std::string::npos;
                    }));
}
