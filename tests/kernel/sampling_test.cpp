// Chi-square tests: each way of drawing directions against the density that it claims.
#include <functional>
#include <numbers>

#include "kernel/lights/emitters.hpp"
#include "kernel/lights/light_tree.hpp"
#include "kernel/lights/sky.hpp"
#include "kernel/materials/scattering.hpp"
#include "kernel/one_lane.hpp"

using namespace raytrace;
using namespace raytrace::scalar;
using namespace raytrace::testing;

namespace {

constexpr int draws = 100'000;
constexpr double two_pi = 2 * std::numbers::pi;

/// Cells that expect too few are pooled. The bound is five standard deviations of the statistic.
void check_chi_square(const std::vector<double>& seen, const std::vector<double>& expected) {
  double statistic = 0;
  double pooled_seen = 0;
  double pooled_expected = 0;
  double cells = 1;
  for (std::size_t i = 0; i < seen.size(); ++i) {
    if (expected[i] < 10) {
      pooled_seen += seen[i];
      pooled_expected += expected[i];
    } else {
      statistic += std::pow(seen[i] - expected[i], 2) / expected[i];
      ++cells;
    }
  }
  statistic += std::pow(pooled_seen - pooled_expected, 2) / std::max(pooled_expected, 10.0);
  CHECK(cells > 5);
  CHECK(statistic < cells + 5 * std::sqrt(2 * cells));
}

Point2 random_pair(Dice& dice) {
  return {static_cast<float>(dice.between(0, 0.9999999)), static_cast<float>(dice.between(0, 0.9999999))};
}

void check_directions(const std::function<Vec(Point2)>& draw,
                      const std::function<Float(const Vec&)>& density) {
  constexpr int side = 16;
  constexpr int fine = side * 48;
  std::vector<double> seen(side * side);
  std::vector<double> expected(side * side);
  Dice dice(1);
  for (int i = 0; i < draws; ++i) {
    const glm::dvec3 d = plain(draw(random_pair(dice)));
    const auto cell = [](double share) { return std::clamp(static_cast<int>(share * side), 0, side - 1); };
    ++seen[cell((d.z + 1) / 2) * side + cell(std::atan2(d.y, d.x) / two_pi + 0.5)];
  }
  for (int row = 0; row < fine; ++row) {
    for (int column = 0; column < fine; ++column) {
      const double z = (row + 0.5) / fine * 2 - 1;
      const double angle = ((column + 0.5) / fine - 0.5) * two_pi;
      const glm::dvec3 d(std::sqrt(1 - z * z) * std::cos(angle), std::sqrt(1 - z * z) * std::sin(angle), z);
      expected[row * side / fine * side + column * side / fine] +=
          first(density(lanes_of(d))) * 2 * two_pi * draws / (fine * fine);
    }
  }
  check_chi_square(seen, expected);
}

const Vec tilted_normal = normalize({0.8F, 0.3F, 0.2F});

}  // namespace

TEST_CASE("matte bounces follow the cosine") {
  check_directions([](Point2 random) { return matte_bounce(grey(1), tilted_normal, random).direction; },
                   [](const Vec& d) { return max(dot(d, tilted_normal), 0) / pi; });
}

TEST_CASE("rough reflections and refractions follow the visible facets") {
  const float roughness = GENERATE(0.35F, 0.9F);
  const Vec view = normalize({GENERATE(0.1F, 1.0F), 0.9F, -0.4F});
  const Microfacets facets(tilted_normal, view, roughness);
  const auto facet = [&](Point2 random) {
    return Facet(tilted_normal, view, roughness, all_lanes(), random);
  };
  const auto facet_density = [&](const Vec& half) {
    return keep((dot(half, tilted_normal) > 0) & (dot(half, view) > 0),
                facets.mirrored_density(half) * 4 * dot(half, view));
  };
  check_directions([&](Point2 random) { return facet(random).mirrored(grey(1)).direction; },
                   [&](const Vec& d) {
                     const Vec half = normalize(d + view);
                     return facet_density(half) / (4 * max(dot(half, view), 1e-9F));
                   });
  // The Jacobian of refraction is from Walter et al. 2007.
  constexpr float ior = 2.4F;
  check_directions(
      [&](Point2 random) {
        return facet(random).passed(grey(1), {1 / ior, no_lanes(), no_lanes()}).direction;
      },
      [&](const Vec& d) {
        const Vec sum = -(d * ior + view);
        return facet_density(normalize(sum)) * ior * ior * max(-dot(d, normalize(sum)), 0) / dot(sum, sum);
      });
}

TEST_CASE("a sphere lamp and a sun are sampled evenly over their cones") {
  const auto in_cone = [](float cosine) {
    return [cosine](const Vec& d) {
      return keep(dot(d, tilted_normal) > cosine, Float(1 / (2 * pi * (1 - cosine))));
    };
  };
  check_directions(
      [](Point2 random) { return sample_sphere(tilted_normal * 5, 4, grey(0), random).direction; },
      in_cone(0.6F));
  check_directions([](Point2 random) { return sample_sphere(tilted_normal, 4, grey(0), random).direction; },
                   in_cone(-1));
  const SunData sun{stored(plain(tilted_normal)), {1, 1, 1}, 0.3F};
  check_directions([&](Point2 random) { return sample_sun(sun, [&] { return random; }).direction; },
                   in_cone(0.7F));
}

TEST_CASE("a flat lamp is sampled by the density that bounces are told") {
  const CompiledScene scene = compiled(
      scene_of(std::string("camera from 0 0 0 at 1 0 0\n") +
               GENERATE("quad corner 1 -1 -1 u 0 2 0 v 1 0 2", "disk center 1 0 0 normal 2 1 0 radius 1",
                        "triangle a 1 -1 -1 b 1 2 0 c 0.5 0 2") +
               " light 1"));
  const auto emitter = one_row(scene.data.lights.emitters, 0);
  check_directions(
      [&](Point2 random) {
        return sample_emitter(scene.data, emitter, 0, 0, grey(0), random, all_lanes()).direction;
      },
      [&](const Vec& d) -> Float {
        const Ray ray{grey(0), d};
        const Hit hit = hit_of(scene.data.geometry, ray, endless, all_lanes());
        if (none(hit.found())) return 0;
        return 1 / lamp_spread(scene.data, grey(0), hit,
                               encounter(scene.data, ray, hit, 0, all_lanes()).surface, all_lanes());
      });
}

TEST_CASE("a sky map is sampled by the density that bounces are told") {
  Scene description = scene_of("sphere center 0 0 0 radius 1\nsky color 1 1 1");
  auto map = std::make_shared<Bitmap>(Bitmap{20, 11, {}, {}});
  Dice dice(2);
  for (int i = 0; i < 3 * 20 * 11; ++i)
    map->floats.push_back(static_cast<float>(std::pow(dice.between(0, 1), 8)));
  description.sky->map = map;
  description.sky->rotation = 37;
  const CompiledScene scene = compiled(description);
  const SkyData& sky = scene.data.lights.sky;
  check_directions([&](Point2 random) { return sample_sky(sky, random).direction; },
                   [&](const Vec& d) { return 1 / sky_spread(sky.map, d); });
}

TEST_CASE("the light tree picks each lamp as often as it says") {
  Dice dice(3);
  std::string text = "camera from 0 0 0 at 1 0 0\n";
  for (int i = 0; i < 200; ++i)
    text += fmt::format("point at {} light {}\n", text_of(dice.within(5)), dice.between(1, 9));
  const CompiledScene scene = compiled(scene_of(text + "sphere center 9 9 9 radius 1"));
  std::vector<double> seen(200);
  std::vector<double> expected(200);
  for (int i = 0; i < draws; ++i) {
    const Pick pick =
        pick_emitter(scene.data.lights, grey(0), tilted_normal, random_pair(dice).x, all_lanes());
    if (none(pick.chance > 0)) continue;
    ++seen[first(pick.row)];
    expected[first(pick.row)] = first(pick.chance) * draws;
  }
  check_chi_square(seen, expected);
  for (int row = 0; row < 200; ++row) {
    if (any(dot(one_row(scene.data.lights.emitters, row).position, tilted_normal) > 0.3F))
      CHECK(seen[row] > 0);
  }
}

TEST_CASE("each block of a pixel's samples is stratified in every way") {
  const int seed = GENERATE(1, 77, -5);
  for (int columns = 1; columns <= 64; columns *= 2) {
    std::vector<int> in_pixel(64);
    std::vector<int> for_light(64);
    const auto cell = [&](Point2 p) {
      return first(to_int(p.x * to_float(columns))) + columns * first(to_int(p.y * to_float(64 / columns)));
    };
    for (int index = 128; index < 192; ++index) {
      const PointBits point = sobol(reverse_bits(index), hash(seed));
      ++in_pixel[cell({unit_float(point.x), unit_float(point.y)})];
      ++for_light[cell(Sampler{hash(seed), reverse_bits(index)}.pair(Purpose::light, 3))];
    }
    CHECK(in_pixel == std::vector<int>(64, 1));
    CHECK(for_light == std::vector<int>(64, 1));
  }
}

TEST_CASE("two pairs of random numbers are even and independent, over pixels and over samples") {
  constexpr int side = 6;
  constexpr int cells = side * side * side * side;
  const bool over_pixels = GENERATE(true, false);
  std::vector<double> seen(cells);
  for (int i = 0; i < draws; ++i) {
    const Sampler sampler{hash(over_pixels ? i : 9), reverse_bits(over_pixels ? 5 : i)};
    const Point2 light = sampler.pair(Purpose::light, 0);
    const Point2 bounce = sampler.pair(Purpose::bounce, 0);
    int cell = 0;
    for (const Float x : {light.x, light.y, bounce.x, bounce.y}) cell = cell * side + first(to_int(x * side));
    ++seen[cell];
  }
  check_chi_square(seen, std::vector<double>(cells, 1.0 * draws / cells));
}
