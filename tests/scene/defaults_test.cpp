#include "raytrace/scene/defaults.hpp"

#include <glm/trigonometric.hpp>

#include "scene/extent.hpp"
#include "support/catch.hpp"
#include "support/scene_text.hpp"

using namespace raytrace;
using namespace raytrace::testing;

TEST_CASE("framing holds every shape, and fills the picture") {
  for (unsigned seed = 0; seed < 40; ++seed) {
    Dice dice(seed);
    std::string text = fmt::format("image size {} 400\ncamera direction {} fov {}\n", 100 + dice.below(900),
                                   text_of(dice.within(1)), dice.between(5, 120));
    for (unsigned i = 0; i <= seed; ++i) text += dice.shape(0, dice.within(3) + 1e6, 1) + "\n";
    const Scene scene = scene_of(text);
    const Camera camera = frame_subject(scene);
    const ViewAxes axes(*camera.at - *camera.from, camera.up);
    const double slope = std::tan(glm::radians(camera.fov / 2));
    double furthest = 0;
    for (const Sphere& sphere : scene.world.spheres) {
      const glm::dvec3 offset = sphere.center - *camera.from;
      const auto edge = [&](const glm::dvec3& side) {
        const glm::dvec2 flat(std::abs(glm::dot(offset, side)), glm::dot(offset, axes.forward));
        return std::tan(std::atan2(flat.x, flat.y) + std::asin(sphere.radius / glm::length(flat))) / slope;
      };
      furthest =
          std::max({furthest, edge(axes.up), edge(axes.right) * scene.image.height / scene.image.width});
    }
    CHECK(furthest < 1);
    CHECK(furthest > 0.75);
  }
}

TEST_CASE("a deep subject sits in the middle of a wide picture") {
  const Scene scene =
      scene_of("camera direction 0 0 1\nsphere center -1 2 2 radius 0.5\nsphere center 1 -2 -2 radius 0.5");
  const glm::dvec3 eye = *frame_subject(scene).from;
  const double left = (-1.5 - eye.x) / (eye.z - 2);
  const double right = (1.5 - eye.x) / (eye.z + 2);
  CHECK(std::abs(left + right) < 0.15 * (right - left));
}

TEST_CASE("lamps and ground are not the subject, unless there is nothing else") {
  const std::string ball = "sphere center 0 1 0 radius 1\n";
  const auto eye = [](const std::string& text) { return *frame_subject(scene_of(text)).from; };
  for (const char* more : {"sphere center 0 -1000 0 radius 1000", "sphere center 9 30 0 radius 2 light 5",
                           "plane point 0 0 0 normal 0 1 0",
                           "define bulb\nsphere center 9 9 0 radius 1 light 5\nend\ninstance bulb",
                           "quad corner -10 0 -10 u 20 0 0 v 0 0 20", "box min -9 -1 -9 max 9 0 9"}) {
    CHECK(eye(ball + more) == eye(ball));
  }
  CHECK(eye("sphere center 0 1 0 radius 1 light 5") == eye(ball));
  CHECK(eye(ball + "sphere center 0 1 0.9 radius 0.05") == eye(ball));
}

TEST_CASE("only a scene without any light gets studio light") {
  const auto suns_after_defaults = [](const std::string& text) {
    Scene scene = scene_of(text);
    apply_defaults(scene);
    apply_defaults(scene);
    return scene.suns.size();
  };
  const std::string ball = "sphere center 0 0 0 radius 1";
  CHECK(suns_after_defaults(ball) == 2);
  CHECK(suns_after_defaults("define unused\n" + ball + " light 1\nend\n" + ball) == 2);
  CHECK(suns_after_defaults("define bulb\n" + ball + " light 1\nend\ninstance bulb") == 0);
  CHECK(suns_after_defaults(ball + " light 1") == 0);
  CHECK(suns_after_defaults(ball + "\nsky color 0 0 0") == 0);
}
