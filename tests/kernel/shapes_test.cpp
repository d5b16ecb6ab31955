// Rays that leave a surface must not meet it again at once, and rays must not slip between triangles.
#include "kernel/materials/material.hpp"
#include "kernel/one_lane.hpp"

using namespace raytrace;
using namespace raytrace::scalar;
using namespace raytrace::testing;

namespace {

/// Returns how many rays from the surface misbehave: leaving it, they hit it; entering a solid, they miss its
/// far side. Every shape here is convex.
int faults_on(const CompiledScene& scene, const glm::dvec3& target, double size, Dice& dice) {
  const Geometry& geometry = scene.data.geometry;
  int faults = 0;
  int tried = 0;
  for (int i = 0; i < 3000; ++i) {
    const Ray ray{grey(0), normalize(lanes_of(target + dice.within(size)))};
    const Hit hit = hit_of(geometry, ray, endless, all_lanes());
    if (none(hit.found())) continue;
    ++tried;
    const Surface surface = encounter(scene.data, ray, hit, 0, 0, all_lanes()).surface;
    Vec out = normalize(lanes_of(dice.within(1)));
    // Every other ray barely clears the surface.
    const Float rise = i % 2 == 0 ? abs(dot(out, surface.normal)) : 1e-3F;
    out = normalize(mul_add(surface.normal, rise - dot(out, surface.normal), out));
    faults += count(hit_of(geometry, {surface.in_front(), out}, endless, all_lanes()).found());
    const bool far_side = any(hit_of(geometry, {surface.beyond(), -out}, endless, all_lanes()).found());
    const bool unbounded = any(hit.is(0));
    if (!unbounded && far_side == any(surface.pane) && i % 2 == 0) ++faults;
  }
  CHECK(tried > 20);
  return faults;
}

}  // namespace

TEST_CASE("a ray leaves every shape cleanly, near and far, placed or instanced") {
  for (int kind = 0; kind < Dice::shape_kinds; ++kind) {
    for (const double size : {0.5, 0.01}) {
      for (const bool instanced : {false, true}) {
        Dice dice(kind);
        const glm::dvec3 at(0.6, -0.5, 0.62);
        const std::string shape =
            instanced
                ? "define it\n" + dice.shape(kind, {7, 0, 0}, size) + "\nend\ngroup translate " +
                      text_of(at) + " rotate 10 20 30 scale 1 0.7 1.3\ninstance it translate -7 0 0\nend"
                : dice.shape(kind, at, size);
        INFO(shape);
        // A ray that enters within the margin of an edge may start outside the neighbouring face.
        CHECK(faults_on(compiled(scene_of("camera from 0 0 0 at 0 0 1\n" + shape)), at, size, dice) <=
              (size < 0.1 ? 2 : 0));
      }
    }
  }
}

TEST_CASE("a ray leaves a plane or a planet cleanly") {
  Dice dice(1);
  const std::string ground =
      GENERATE("plane point 0 -1 0 normal 0.2 1 0.3", "plane point 0 -1e-3 0 normal 0 1 0",
               "sphere center 3e4 -1e5 0 radius 104402");
  CHECK(faults_on(compiled(scene_of("camera from 0 0 0 at 0 0 1\n" + ground)), {0, 0, 0}, 1, dice) == 0);
}

TEST_CASE("no ray slips through the edge that two triangles share") {
  Dice dice(2);
  int missed = 0;
  for (int i = 0; i < 20000; ++i) {
    const glm::dvec3 a = dice.within(1);
    const glm::dvec3 b = dice.within(1);
    const glm::dvec3 origin = dice.within(1) + 3.0;
    const glm::dvec3 side = glm::cross(b - a, origin - a);
    const Ray ray{lanes_of(origin), normalize(lanes_of(glm::mix(a, b, dice.between(0.01, 0.99)) - origin))};
    missed += count(~(passes_within({lanes_of(a), lanes_of(b), lanes_of(a + side)}, ray) |
                      passes_within({lanes_of(a - side), lanes_of(b), lanes_of(a)}, ray)));
  }
  CHECK(missed == 0);
}
