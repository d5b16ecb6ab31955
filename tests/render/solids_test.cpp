// Solids against a plain inside test, and against the shapes that they equal.
#include <functional>

#include "render/pictures.hpp"

using namespace raytrace;
using namespace raytrace::testing;

namespace {

struct Solid {
  std::string text;
  std::function<bool(const glm::dvec3&)> holds;
};

Solid random_leaf(Dice& dice) {
  const glm::dvec3 at = dice.within(0.5);
  const double radius = dice.between(0.4, 0.9);
  const glm::dvec3 axis = glm::normalize(dice.within(1));
  const auto along = [=](const glm::dvec3& point) { return glm::dot(point - at, axis); };
  const auto across = [=](const glm::dvec3& point) { return glm::length(glm::cross(point - at, axis)); };
  const std::string rod =
      fmt::format("from {} to {} radius {}\n", text_of(at - axis), text_of(at + axis), radius);
  switch (dice.below(5)) {
    case 0:
      return {fmt::format("sphere center {} radius {}\n", text_of(at), radius),
              [=](const glm::dvec3& point) { return glm::distance(point, at) < radius; }};
    case 1:
      return {fmt::format("box min {} max {}\n", text_of(at - radius), text_of(at + radius)),
              [=](const glm::dvec3& point) {
                return glm::all(glm::lessThan(glm::abs(point - at), glm::dvec3(radius)));
              }};
    case 2:
      return {"cylinder " + rod,
              [=](const glm::dvec3& point) { return std::abs(along(point)) < 1 && across(point) < radius; }};
    case 3:
      return {"cone " + rod, [=](const glm::dvec3& point) {
                return along(point) > -1 && across(point) < radius * (1 - along(point)) / 2;
              }};
    default:  // a mesh
      return {fmt::format("extrude points 0 0  1 0  0 1 depth 1 translate {}\n", text_of(at - 0.3)),
              [=](const glm::dvec3& point) {
                const glm::dvec3 own = point - at + 0.3;
                return std::min({own.x, own.y, own.z, 1 - own.z, 1 - own.x - own.y}) > 0;
              }};
  }
}

Solid random_solid(Dice& dice, int levels) {
  if (levels == 0) return random_leaf(dice);
  const int kind = dice.below(3);
  const Solid a = random_solid(dice, levels - 1);
  const Solid b = random_solid(dice, dice.below(levels));
  return {std::array{"union\n", "intersection\n", "difference\n"}[kind] + a.text + b.text + "end\n",
          [=](const glm::dvec3& point) {
            return kind == 0 ? a.holds(point) || b.holds(point)
                             : a.holds(point) && b.holds(point) == (kind == 1);
          }};
}

constexpr int solid_pixels = 16;
const std::string facing_solid = "image size 16 16 samples 1\ncamera from 0 0 3 at 0 0 0 ortho 3\n";

/// How many pixels show another depth than where their ray first is inside.
int wrong_depths(const Solid& solid, const std::string& text, std::string_view instruction_set) {
  RenderOptions options = on(instruction_set);
  options.guides = true;
  const std::vector<float> depths = Picture(facing_solid + text, options).plane(Channel::depth);
  constexpr double stride = 0.02;
  int wrong = 0;
  for (int pixel = 0; pixel < solid_pixels * solid_pixels; ++pixel) {
    const glm::ivec2 place(pixel % solid_pixels, pixel / solid_pixels);
    const glm::dvec2 at = (glm::dvec2(place) + 0.5) * (3.0 / solid_pixels) - 1.5;
    const auto inside = [&](double depth) { return solid.holds({at.x, -at.y, 3 - depth}); };
    const double depth = depths[pixel];
    bool is_right = depth == 0 || (inside(depth + 1e-4) && !inside(depth - 1e-4));
    for (int i = 50; is_right && i * stride < (depth == 0 ? 5 : depth - 1e-4); ++i)
      is_right = !inside(i * stride);
    wrong += is_right ? 0 : 1;
  }
  return wrong;
}

void check_same_solid(const std::string& a, const std::string& b, double most = 4e-3) {
  const std::string setting =
      "image size 32 24 samples 32\ncamera from 2 3 6 at 0 0 0\nsky zenith 1 0.8 0.5 horizon 0.1 0.3 0.6\n"
      "sun direction 1 3 1\nplane point 0 -2 0 normal 0 1 0\n";
  INFO(a);
  CHECK(difference(Picture(setting + a).pixels(), Picture(setting + b).pixels()) < most);
}

}  // namespace

TEST_CASE("a ray meets a random tree of solids where it first is inside") {
  Dice dice(16);
  for (int round = 0; round < 40; ++round) {
    const Solid tree = random_solid(dice, 1 + round % 3);
    // The pebble keeps the whole from being empty, and the plane takes off its front.
    const Solid whole{"", [&](const glm::dvec3& point) {
                        return (tree.holds(point) || glm::length(point) < 0.2) && point.x + point.z < 0.7;
                      }};
    const std::string text = "intersection\nunion\n" + tree.text +
                             "sphere center 0 0 0 radius 0.2\nend\nplane point 0.7 0 0 normal 1 0 1\nend\n";
    INFO(text);
    CHECK(wrong_depths(whole, text, round % 2 == 0 ? "" : "scalar") <= 1);  // one ray may graze an edge
  }
}

TEST_CASE("a flush cut leaves no film, and a union no inner faces, in any material") {
  for (const std::string material :
       {"", " material glass attenuation 1 0.5 0.2", " material fog scatter_distance 2"}) {
    const std::string half = "box min -1 -1 -1 max 1 0 1" + material + "\n";
    check_same_solid(
        "difference" + material + "\nbox min -1 -1 -1 max 1 1 1\nbox min -1 0 -1 max 1 1 1\nend\n", half);
    check_same_solid("union" + material + "\nbox min -1 -1 -1 max 0 0 1\nbox min 0 -1 -1 max 1 0 1\nend\n",
                     half);
  }
}

TEST_CASE("instances and planes cut as the shapes that they stand for") {
  const std::string block = "box min -1 -1 -1 max 1 1 1\n";
  const std::string half = "box min -1 -1 -1 max 1 0 1\n";
  check_same_solid(
      "define block\n" + block + "end\ndifference\ninstance block\ninstance block translate 0 1 0\nend\n",
      half);
  check_same_solid("intersection\n" + block + "plane point 0 0 0 normal 0 1 0\nend\n", half);
}

TEST_CASE("a group or a macro's call is one shape of a solid") {
  const std::string halves = "box min -1 -1 -1 max 0 1 1\nbox min 0 -1 -1 max 1 1 1\nend\n";
  const std::string lid = "box min -1 0 -1 max 1 1 1\nend\n";
  check_same_solid("difference\ngroup\n" + halves + lid, "box min -1 -1 -1 max 1 0 1\n");
  check_same_solid("macro both\n" + halves + "difference\nboth\n" + lid, "box min -1 -1 -1 max 1 0 1\n");
}

TEST_CASE("a lamp shines only with what is left of it") {
  // A ball of radius r at height d gives a white floor light × (r / d)², whatever was cut away around it.
  const std::string scene =
      "image size 4 4 samples 1024\ncamera from 0 1 0.01 at 0 0 0 ortho 0.01\nsky color black\n"
      "plane point 0 0 0 normal 0 1 0 color white\nintersection color white light 8\n"
      "sphere center 0 4 0 radius 1\nbox center 0 4 0 size 3 3 3\nend\n";
  check_near(Picture(scene).mean(), glm::dvec3(0.5), 0.04);
}
