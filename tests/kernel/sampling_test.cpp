// Chi-square tests: each way of drawing directions against the pdf that it claims.
#include <functional>
#include <numbers>

#include "kernel/lights/emitters.hpp"
#include "kernel/lights/light_tree.hpp"
#include "kernel/lights/sky.hpp"
#include "kernel/lights/sun.hpp"
#include "kernel/materials/bsdf.hpp"
#include "kernel/one_lane.hpp"
#include "kernel/shading/collisions.hpp"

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

void check_directions(const std::function<Vec(Point2)>& draw, const std::function<Float(const Vec&)>& pdf) {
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
          first(pdf(lanes_of(d))) * 2 * two_pi * draws / (fine * fine);
    }
  }
  check_chi_square(seen, expected);
}

const Vec tilted_normal = normalize({0.8F, 0.3F, 0.2F});

/// A surface with all the lobes.
Bsdf layered_bsdf(const Vec& view, float roughness, float eta, bool is_pane) {
  const MaterialValues material{{{0.9F, 0.6F, 0.3F}, 0, 0.2F, 0.5F}, {roughness, 0.3F, 1, roughness, 0.4F}};
  const Boundary boundary{eta,        all_lanes(), is_pane ? all_lanes() : no_lanes(),
                          no_lanes(), no_lanes(),  no_lanes()};
  return bsdf_of(material, boundary, tilted_normal, tilted_normal, -view, all_lanes());
}

/// Has no weight if the lobe sends nothing on.
BsdfSample sample_of(const Bsdf& bsdf, Lobe wanted, Point2 random) {
  BsdfSample result{grey(0), grey(0), 0};
  bsdf.sample<true>(
      grey(1), random, [&](Lobe lobe, Vec& /*weight*/) { return lobe == wanted ? all_lanes() : no_lanes(); },
      [&](Lobe /*lobe*/, const BsdfSample& sample, Mask /*lanes*/) { result = sample; });
  return result;
}

CompiledScene lit_by(const std::string& lamp) {
  return compiled(scene_of("camera from 0 0 0 at 1 0 0\n" + lamp + " light 1"));
}

}  // namespace

TEST_CASE("each lobe is sampled by its pdf, and weighs a sample by its value") {
  const Lobe lobe =
      GENERATE(Lobe::diffuse, Lobe::translucent, Lobe::coat, Lobe::specular, Lobe::transmission);
  const bool is_pane = lobe == Lobe::transmission && GENERATE(false, true);
  const Bsdf bsdf =
      layered_bsdf(normalize({GENERATE(0.1F, 1.0F), 0.9F, -0.4F}), GENERATE(0.35F, 0.9F), 1 / 2.4F, is_pane);
  check_directions([&](Point2 random) { return sample_of(bsdf, lobe, random).direction; },
                   [&](const Vec& d) { return bsdf.pdf(lobe, d); });
  Dice dice(7);
  for (int i = 0; i < 100; ++i) {
    const BsdfSample sample = sample_of(bsdf, lobe, random_pair(dice));
    const BsdfValue value = bsdf.evaluate(lobe, sample.direction);
    CHECK(first(value.pdf) == Approx(first(sample.pdf)).epsilon(0.01));
    CHECK(first(value.value.y / value.pdf) == Approx(first(sample.weight.y)).epsilon(0.01).margin(1e-4));
    CHECK(first(bsdf.evaluate(sample.direction).y) >= first(value.value.y));
  }
}

TEST_CASE("fog turns light by its phase function, with the mean cosine that it is given") {
  const Phase phase{tilted_normal, GENERATE(0.0F, 0.7F, -0.4F)};
  check_directions([&](Point2 random) { return phase.sample(random); },
                   [&](const Vec& d) { return phase.evaluate(d); });
  Dice dice(9);
  double sum = 0;
  for (int i = 0; i < draws; ++i) sum += first(dot(phase.sample(random_pair(dice)), tilted_normal));
  CHECK(sum / draws == Approx(first(phase.anisotropy)).margin(0.01));
}

TEST_CASE("collisions are placed by the pdf that weighs them") {
  constexpr int cells = 50;
  constexpr float length = 4;
  const CompiledScene scene =
      lit_by(GENERATE("sun direction 0 1 0", "point at 1.5 0.2 0", "spot from 1 3 0 at 2 0 0 angle 9"));
  const Ray ray{grey(0), {1, 0, 0}};
  const FreeFlight flight(0.7F, length);
  std::vector<double> weights(cells);
  Dice dice(10);
  for (int i = 0; i < 4 * draws; ++i) {
    const auto [distance, pdf] = sample_distance(scene.data.lights, flight, ray, length, random_pair(dice));
    weights[std::min(static_cast<int>(first(distance) / length * cells), cells - 1)] += 1 / first(pdf);
  }
  for (const double weight : weights) CHECK(weight / (4 * draws) == Approx(length / cells).epsilon(0.15));
}

TEST_CASE("a sun is sampled evenly over its cone") {
  const SunData data{stored(plain(tilted_normal)), {1, 1, 1}, 0.3F};
  const SunLight sun{data};
  check_directions([&](Point2 random) { return sun.sample(grey(0), [&] { return random; }).direction; },
                   [&](const Vec& d) {
                     return keep(sun.radiance(d).x > 0, 1 / sun.inverse_pdf({{grey(0), d}, all_lanes()}));
                   });
}

TEST_CASE("a lamp is sampled by the pdf that bounces are told") {
  const CompiledScene scene = lit_by(GENERATE(
      "quad corner 1 -1 -1 u 0 2 0 v 1 0 2", "disk center 1 0 0 normal 2 1 0 radius 1",
      "triangle a 1 -1 -1 b 1 2 0 c 0.5 0 2", "sphere center 4 3 0 radius 4", "sphere center 1 0 0 radius 4",
      "define b\nsphere center 0 0 0 radius 1\nend\ninstance b scale 4 rotate 9 9 9 translate 4 3 0"));
  const auto emitter = one_row(scene.data.lights.emitters, 0);
  const LampLight lamp{scene.data, emitter, 0, all_lanes()};
  check_directions([&](Point2 random) { return lamp.sample(grey(0), [&] { return random; }).direction; },
                   [&](const Vec& d) -> Float {
                     const Ray ray{grey(0), d};
                     const Hit hit = hit_of(scene.data.geometry, ray, endless, all_lanes());
                     if (none(hit.found())) return 0;
                     const Surface surface = encounter(scene.data, ray, hit, 0, 0, all_lanes()).surface;
                     return 1 / lamp.inverse_pdf({ray, all_lanes(), &surface});
                   });
}

TEST_CASE("a lamp emits onto a disk the light that sampling finds there") {
  const CompiledScene scene = lit_by(
      GENERATE("quad corner 1 -1 -1 u 0 2 0 v 1 0 2", "disk center 1 0 0 normal 2 1 0 radius 1",
               "sphere center 2 1 0 radius 1", "point at 1 0.5 0", "spot from 1 0.5 0 at 0 0 0 angle 70"));
  const auto emitter = one_row(scene.data.lights.emitters, 0);
  const LampLight lamp{scene.data, emitter, 0, all_lanes()};
  Dice dice(8);
  double emitted = 0;
  double sampled = 0;
  for (int i = 0; i < draws; ++i) {
    const auto [ray, power] = lamp.emit({cone_direction(random_pair(dice), 2), 4 * pi, random_pair(dice)});
    const Float along = -ray.origin.x / ray.direction.x;
    emitted += first(keep((along > 0) & (length(ray.at(along)) < 1), power.x));
    const Point2 place = in_disk(random_pair(dice));
    const LightSample sample = lamp.sample({0, place.x, place.y}, [&] { return random_pair(dice); });
    sampled += first(sample.light.x * max(sample.direction.x, 0)) * pi;
  }
  CHECK(emitted == Approx(sampled).epsilon(0.04));
}

TEST_CASE("a sky map is sampled by the pdf that bounces are told") {
  Scene description = scene_of("sphere center 0 0 0 radius 1\nsky color 1 1 1");
  auto map = std::make_shared<Bitmap>(Bitmap{20, 11, {}, {}});
  Dice dice(2);
  for (int i = 0; i < 3 * 20 * 11; ++i)
    map->floats.push_back(static_cast<float>(std::pow(dice.between(0, 1), 8)));
  description.sky->map = map;
  description.sky->rotation = 37;
  const CompiledScene scene = compiled(description);
  const SkyLight sky{scene.data.lights.sky};
  const auto pdf = [&](const Vec& d) { return 1 / sky.inverse_pdf({{grey(0), d}, all_lanes()}); };
  check_directions([&](Point2 random) { return sky.sample(grey(0), [&] { return random; }).direction; }, pdf);
  check_directions(
      [&](Point2 random) {
        return -sky.emit({grey(0), 1, random, {0, 1, 0}}).ray.direction;
      },
      pdf);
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
