// Scenes whose brightness can be worked out on paper, on every instruction set.
#include <numbers>

#include "render/pictures.hpp"

using namespace raytrace;
using namespace raytrace::testing;
using std::numbers::pi;

namespace {

const std::string floor_view = "camera from 0 3 4 at 0 0 0 fov 0.05\n";
const std::string on_floor = floor_view + "plane point 0 0 0 normal 0 1 0 color .5 .5 .5\n";
const std::string lamp = "sphere center 0 5 0 radius 0.5 color 1 1 1 light 100\n";
const std::string backlight = "sphere center 0 0 -5 radius 1 color 1 1 1 light 1\n";
const std::string white_sky = "sky color 1 1 1\n";
const std::string glass = " material glass\n";
const std::string glows = " color 1 1 1 light 1\n";
const std::string ball = "sphere center 0 0 0 radius 1";

void expect_in(std::initializer_list<const char*> shadings, const std::string& scene,
               const glm::dvec3& expected) {
  for (const char* shading : shadings) {
    for (const auto set : instruction_sets()) {
      INFO(shading << " on " << set << ":\n" << scene.substr(0, 600));
      check_near(
          Picture(fmt::format("image size 8 8 samples 1024 shading {}\n{}", shading, scene), on(set)).mean(),
          expected);
    }
  }
}

void expect(const std::string& scene, const glm::dvec3& expected) {
  expect_in({"recursive", "path"}, scene, expected);
}
void expect(const std::string& scene, double expected) { expect(scene, glm::dvec3(expected)); }

/// Into glass of index 1.5, by the angle form of Fresnel's equations.
double reflectance(double angle) {
  const double inside = std::asin(std::sin(angle) / 1.5);
  return (std::pow(std::sin(angle - inside) / std::sin(angle + inside), 2) +
          std::pow(std::tan(angle - inside) / std::tan(angle + inside), 2)) /
         2;
}

/// A ray through a glass ball at height 0.5, and a small lamp where Snell's law sends it.
std::string lens_scene() {
  const double enter = std::asin(0.5);
  const double inside = std::asin(0.5 / 1.5);
  const double turn = 2 * (enter - inside);
  return fmt::format("camera from 0 0.5 5 at 0 0.5 0 fov 0.05\n{}{}sphere center 0 {} {} radius 0.05{}", ball,
                     glass, std::sin(2 * inside - enter) - 5 * std::sin(turn),
                     std::cos(pi + enter - 2 * inside) - 5 * std::cos(turn), glows);
}

}  // namespace

TEST_CASE("lamps follow the inverse square, add up and hide each other") {
  expect(ahead + ball + " color 1 0.5 0.25 light 2", {2, 1, 0.5});
  expect(on_floor + lamp, 0.5);
  expect(on_floor + lamp + "sphere center 3 4 0 radius 0.5 color 1 0 0 light 100", {0.9, 0.5, 0.5});
  expect(on_floor + lamp + "sphere center 0 10 0 radius 0.5 color 1 0 0 light 900", 0.5);
  expect(on_floor + "sphere center 0 -5 0 radius 1 light 100", 0);
  expect(on_floor + "point at 3 4 0 light 25", 0.4);
  expect(on_floor + "spot from 0 2 0 at 0 0 0 light 4", 0.5);
  expect(on_floor + "spot from 0 2 0 at 2 0 0 angle 80 light 4", 0);
  expect(on_floor + "sun direction 3 4 0 light 2", 0.8);
  expect(on_floor + "sun direction 0 1 0 angle 90", 0.5);
}

TEST_CASE("lamps of every shape light a floor by their form factor") {
  const double square = 0.5 * 4 / pi * std::sqrt(0.5) * std::atan(std::sqrt(0.5));  // side 2 at height 1
  const double disk = 0.5 * 0.5;                                                    // radius 1 at height 1
  const std::string low_view = "camera from 0 0.3 4 at 0 0 0 fov 0.005\n";
  expect(on_floor + "plane point 0 9 0 normal 0 1 0" + glows, 0.5);
  expect(on_floor + "quad corner -1 1 -1 u 2 0 0 v 0 0 2" + glows, square);
  expect(on_floor + "triangle a -1 1 -1 b 1 1 -1 c 1 1 1" + glows, square / 2);
  expect(on_floor + low_view + "box min -1 1 -1 max 1 2 1" + glows, square);
  expect(on_floor + "disk center 0 1 0 normal 0 1 0 radius 1" + glows, disk);
  expect(on_floor + low_view + "cylinder from 0 2 0 to 0 1 0 radius 1" + glows, disk);
  expect(on_floor + low_view + "cone from 0 1 0 to 0 0.5 0 radius 1" + glows, disk);
  expect(on_floor + low_view + ball + " scale 1 3 1 translate 0 5 0" + glows, 0.5 / (1 + 25 - 9));
  expect(on_floor + "define bulb\n" + ball + glows + "end\ninstance bulb scale 2 translate 0 8 0", 0.5 / 16);
  expect(on_floor +
             "texture bars checker first 1 1 1 second 0 0 0\nquad corner -1 1 -1 u 2 0 0 v 0 0 2 light 1 "
             "texture bars",
         square / 2);
  expect(ahead + ball + " color .5 .5 .5\nsphere center 0 1 0 radius 20" + glows, 0.5);
}

TEST_CASE("a lamp laid right on a ceiling shows and shines") {
  const std::string ceiling =
      "plane point 0 1 0 normal 0 -1 0 color 0 0 0\ndisk center 0 1 0 normal 0 1 0 radius 1" + glows;
  expect(on_floor + "camera from 0 0.3 4 at 0 0 0 fov 0.005\n" + ceiling, 0.25);
  expect("camera from 0 0.3 4 at 0 1 0 fov 1\n" + ceiling, 1);
}

TEST_CASE("each of a thousand lamps counts") {
  std::string scene = on_floor;
  double expected = 0;
  Dice dice(1);
  for (int i = 0; i < 1000; ++i) {
    const glm::dvec3 at = dice.within(10) + glm::dvec3(0, 11, 0);
    const double light = dice.between(100, 3000);
    scene += i % 2 == 0
                 ? fmt::format("sphere center {} radius 0.01 color 1 1 1 light {}\n", text_of(at), light)
                 : fmt::format("point at {} light {}\n", text_of(at), light * 1e-4);
    expected += 0.5 * light * 1e-4 * at.y / std::pow(glm::length(at), 3);
  }
  expect(scene, expected);
}

TEST_CASE("the sky lights and shows, and a backdrop only shows") {
  expect(on_floor + "sky color 1 0.5 0.2", {0.5, 0.25, 0.1});
  expect(on_floor + "sky zenith 1 1 1 horizon 0 0 0", 0.5 * 2 / 3);
  expect(on_floor + "sky color 0 0 0\nbackdrop color 1 1 1", 0);
  expect(ahead + "sky color 0 0 0\nbackdrop color 1 0.5 0\n" + ball + glass,
         glm::dvec3(1, 0.5, 0) * (0.96 / 1.04));
}

TEST_CASE("a hidden lamp is not seen, but shines and is mirrored") {
  expect(on_floor + "sphere center 0 1.5 2 radius 0.25 color 1 1 1 light 100 hidden", 0.5 * 0.6);
  expect(ahead +
             "plane point 0 0 0 normal 0 0 1 color 0 0 0 specular 0.5\nsphere center 0 0 3 radius 1 hidden" +
             glows,
         0.5);
}

TEST_CASE("shadows") {
  expect(on_floor + lamp + "sphere center 0 2.5 0 radius 0.5 color 0 0 0", 0);
  expect(on_floor + lamp + "sphere center 0 2.5 0 radius 0.125 color 0 0 0", 0.375);
  const std::string noon = on_floor + "sun direction 0 1 0 angle 0\n";
  expect_in({"recursive"}, noon + "sphere center 0 2.5 0 radius 0.5" + glass, glm::dvec3(0.5 * 0.96 * 0.96));
  expect_in({"recursive"}, noon + "disk center 0 2 0 normal 0 1 0 radius 1 color 1 0.5 0" + glass,
            glm::dvec3(1, 0.5, 0) * (0.5 * 0.96 / 1.04));
  expect(noon + "box min -1 2 -1 max 1 4 1 ior 1 attenuation 0.5 1 1" + glass, {0.125, 0.5, 0.5});
}

TEST_CASE("mirrors, metal and coat") {
  expect(ahead + white_sky + ball + " color 1 0 0 specular 0.25", {1, 0.25, 0.25});
  expect(ahead + white_sky + ball + " color 1 0.5 0.2 metal 1", {1, 0.5, 0.2});
  expect(ahead + white_sky + ball + " color 1 0.5 0.2 metal 1 roughness 1e-11", {1, 0.5, 0.2});
  expect(ahead + white_sky + ball + " color 0 0.5 1 coat 1 coat_roughness 0", {0.04, 0.52, 1});
  // Head-on, GGX peaks at 1 / (pi alpha²), so a white metal shows light / (4 alpha²). It is scaled up to give
  // back what facets hide from each other: the integral of the lobe at this alpha is 0.916.
  expect(ahead + "sun direction 0 0 1 angle 0\n" + ball + " color 1 1 1 metal 1 roughness 0.5", 4 / 0.916);
}

TEST_CASE("glass follows Fresnel and Snell", "[slow]") {
  const double slab = 0.96 / 1.04;
  expect(ahead + backlight + ball + glass, slab);
  expect(ahead + backlight + "box center 0 0 0 size 1 1 1" + glass, slab);
  expect(ahead + backlight + "cylinder from 0 0 -1 to 0 0 1 radius 1" + glass, slab);
  expect(ahead + backlight + "define b\nbox center 0 0 0 size 1 1 1\nend\ninstance b scale -1 2 1" + glass,
         slab);
  expect(lens_scene(), std::pow(1 - reflectance(std::asin(0.5)), 2));
  expect(floor_view + "plane point 0 0 0 normal 0 1 0" + glass +
             fmt::format("sphere center 0 {} -0.8 radius 0.05", -std::sqrt(1.5 * 1.5 - 0.64)) + glows,
         1 - reflectance(std::asin(0.8)));
  expect(ahead + backlight + "quad corner -1 -1 1 u 2 0 0 v 0 2 -2" + glass,
         (1 - reflectance(pi / 4)) / (1 + reflectance(pi / 4)));
  expect("camera from 0 0.9 0 at 1 0.9 0 fov 1\n" + white_sky + ball + glass, 0);
  expect(ahead + backlight + ball + " ior 1 color 1 0.5 1 attenuation 1 1 0.5 attenuation_distance 4" + glass,
         {1, 0.5, std::sqrt(0.5)});
}

TEST_CASE("glass within and against glass", "[slow]") {
  const double slab = 0.96 / 1.04;
  expect(ahead + backlight + ball + glass + "sphere center 0 0 0 radius 0.5" + glass, slab);
  expect(ahead + backlight + "box min -1 -1 0 max 1 1 1" + glass + "box min -1 -1 -1 max 1 1 0" + glass,
         slab);
  expect(ahead + backlight + "sphere center 0 0 0 radius 0.5 color 1 0 0 ior 2" + glass + ball + glass, slab);
  // A pile of n faces that each reflect R passes (1 - R) / (1 + (n - 1) R).
  expect(
      ahead + backlight + "box center 0 0 0 size 2 2 2" + glass + "box center 0 0 0 size 1 1 1 ior 1" + glass,
      0.96 / 1.12);
  // Under water, a ball of water is not there.
  expect("camera from 0 0.9 5 at 0 0.9 0 fov 0.05\nplane point 0 9 0 normal 0 1 0 material water\n" + ball +
             " material water\nsphere center 0 0.9 -5 radius 0.1" + glows,
         1);
  std::string veils = ahead + backlight;
  for (int i = 0; i < 100; ++i)
    veils +=
        fmt::format("sphere center 0 0 {} radius 0.009 color .99 .99 .99 transparent 1 ior 1\n", i / 50.0);
  expect(veils, std::pow(0.99, 100));
}

TEST_CASE("only path follows bounced light, as far as depth lets it") {
  const std::string hollow =
      "camera from 0 0 -2 at 0 0 -10 fov 20\nsphere center 0 0 0 radius 10 color .5 .5 .5\n" + ball +
      " color 1 1 1 light 100\n";
  expect_in({"recursive"}, hollow, glm::dvec3(0.5));
  expect_in({"path"}, hollow, glm::dvec3(0.5 / (1 - 0.5 * 0.99)));
  expect_in({"path"}, hollow + "image depth 2", glm::dvec3(0.5 * (1 + 0.5 * 0.99)));
  expect(hollow + "image depth 1", 0.5);
}

TEST_CASE("in path, a mirror throws sunlight on the floor") {
  // The floor gets the sun directly and again from the wall.
  const std::string wall =
      "sun direction 0 1 1 angle 0\nplane point 0 0 -1 normal 0 0 1 color 0 0 0 specular 1";
  const double direct = 0.5 * std::sqrt(0.5);
  expect_in({"recursive"}, on_floor + wall, glm::dvec3(direct));
  check_near(Picture("image size 8 8 samples 1024 shading path\n" + on_floor + wall).mean(),
             glm::dvec3(2 * direct), 0.02);
}

TEST_CASE("in path, a small mirror throws a small lamp's light without specks") {
  // The lamp is below the floor's horizon, and its image is at (2, 7, 0). Bounces alone would find that
  // some 50 times in all. The balls hide behind the mirror and the floor, but draw photons too.
  const std::string scene =
      "camera from 0 3 4 at 0 0 0 fov 0.5\n"
      "disk center 0 0 0 normal 0 1 0 radius 0.05 color .5 .5 .5\n"
      "sphere center 2 -1 0 radius 0.2 color 1 1 1 light 2000\n"
      "disk center 0.857 3 0 normal 0 1 0 radius 0.15 specular 1\n";
  const std::string balls =
      "sphere center 1.714 6 0 radius 0.2 specular 1\nsphere center 0 -3 0 radius 0.3 specular 1\n";
  const glm::dvec3 expected(0.5 * 2000 * 0.2 * 0.2 * 7 / std::pow(53, 1.5));
  expect_in({"path"}, scene, expected);
  expect_in({"path"}, scene + balls, expected);
}

TEST_CASE("by default, the caustics of a tiny lamp are clean and keep their light") {
  // Below the floor's horizon, with its image at (2, 7, 0) in a mirror overhead.
  const std::string scene = "image size 8 8 shading path\n" + floor_view +
                            "disk center 0 0 0 normal 0 1 0 radius 0.05 color .5 .5 .5\n"
                            "sphere center 2 -1 0 radius 0.01 color 1 1 1 light 400000\n"
                            "plane point 0 3 0 normal 0 1 0 specular 1\n";
  const double expected = 0.5 * 400000 * 0.01 * 0.01 * 7 / std::pow(53, 1.5);
  Picture picture(scene);
  check_near(picture.mean(), glm::dvec3(expected), 0.05);
  for (const glm::dvec3& pixel : picture.pixels()) CHECK(pixel.x == Approx(expected).epsilon(0.1));
  // Glass that bends nothing takes nothing away.
  const std::string bulb = "sphere center 0 5 0 radius 3 transparent 1 ior 1 color 1 1 1\n" + lamp +
                           "image size 16 16 shading path\n";
  check_near(Picture(on_floor + bulb).mean(), glm::dvec3(0.5), 0.03);
}

TEST_CASE("a wide sun shows alike in a smooth mirror and a nearly smooth one, and lights a floor once") {
  const std::string wall =
      ahead + "sun direction 0 0 1 angle 60\nplane point 0 0 0 normal 0 0 1 color 1 1 1 metal 1";
  expect(wall, 4);  // light / sin²(30°)
  expect(wall + " roughness 0.1", 4);
  expect(on_floor +
             "sun direction 0 1 0 angle 60\nquad corner -99 9 -99 u 198 0 0 v 0 0 198 transparent 1 ior 1 "
             "color 1 1 1",
         0.5);
}

TEST_CASE("a flat shape laid on a plane, a box or a quad shows, and a pane on a floor hides nothing") {
  const std::string view = "camera from 1 3 4 at 0 0 0 fov 3\nsun direction 0 1 0 angle 0\n";
  for (const char* under :
       {"plane point 0 0 0 normal 0 1 0 color 1 0 0\n", "box min -2 -1 -2 max 2 0 2 color 1 0 0\n",
        "quad corner -3 0 -2 u 0 0 5 v 5 0 0 color 1 0 0\n"}) {
    expect(view + under + "disk center 0 0 0 normal 0 1 0 radius 1 color 0 0 1", {0, 0, 1});
    expect(view + under + "quad corner -1 0 -1 u 2 0 0 v 0 0 2 color 0 0 1", {0, 0, 1});
    expect(view + under + "quad corner -1 0 -1 u 2 0 0 v 0 0 2 color 1 1 1 transparent 1 ior 1", {1, 0, 0});
  }
}

TEST_CASE("flat shapes show in layers, whatever stands on them and wherever they are defined") {
  const std::string view = "camera from 1 3 4 at 0 0 0 fov 3\nsun direction 0 1 0 angle 0\n";
  const std::string floor = "quad corner -5 0 -5 u 10 0 0 v 0 0 10 color 1 0 0\n";
  const std::string slab = "box min -5 -1 -5 max 5 0 5 color 1 0 0\n";
  const std::string rug = "quad corner -2 0 -2 u 0 0 4 v 4 0 0 color 0 1 0\n";
  const std::string cupboard = "box min 3 0 -4 max 4 1 -3\n";
  std::string tiles;
  for (int i = 0; i < 100; ++i)
    tiles +=
        fmt::format("quad corner {} 0 {} u 3 0 0 v 0 0 3 color 1 0 0\n", i % 10 * 3 - 20, i / 10 * 3 - 20);
  const std::string top = GENERATE("disk center 0 0 0 normal 0 1 0 radius 1 color 0 0 1\n",
                                   "quad corner -1 0 -1 u 2 0 0 v 0 0 2 color 0 0 1\n",
                                   "triangle a -1 0 -1 b 1 0 -1 c 0 0 2 color 0 0 1\n");
  for (const std::string& under :
       {floor + cupboard, rug + floor, fmt::format("{}{}{}", slab, rug, cupboard), tiles,
        std::string("cylinder from 0 -1 0 to 0 0 0 radius 3 color 1 0 0\n")}) {
    for (const std::string& shapes :
         {top + under, fmt::format("define all\n{}{}end\ninstance all\n", under, top)})
      check_near(Picture(fmt::format("image size 8 8 samples 4\n{}{}", view, shapes)).mean(), {0, 0, 1});
  }
}

TEST_CASE("a label shows on every side of a box, and inside one around the camera") {
  const std::string label = "quad corner -0.5 -0.5 1 u 1 0 0 v 0 1 0 color 0 0 1 light 1\n";
  const std::string crate = "box min -1 -1 -1 max 1 1 1 color 1 0 0\n";
  expect(ahead + "define crate\n" + crate + label +
             "end\ninstance crate rotate 0 180 0 translate 9 0 0\ninstance crate",
         {0, 0, 1});
  expect("camera from 0 0 0 at 0 0 1 fov 1\n" + crate + label, {0, 0, 1});
}

TEST_CASE("a white furnace hides whatever absorbs nothing, and nothing gains light") {
  const std::string furnace = "camera from 0 0 5 at 0 0 0 fov 20\n" + white_sky + ball + " color 1 1 1 ";
  for (const char* material : {"", "specular 0.5", "metal 1", "transparent 1", "coat 1 coat_roughness 0",
                               "coat 1", "metal 1 roughness 0.1"}) {
    expect(furnace + material, 1);
  }

  for (const char* material :
       {"transparent 1 roughness 0.3", "specular 1 roughness 0.5", "coat 1 coat_roughness 1",
        "metal 1 roughness 1", "transparent 1 roughness 1", "transparent 1 roughness 0.6 ior 2.4",
        "translucent 0.5", "transparent 1 abbe 10", "transparent 1 ior 1 scatter_distance 0.3 anisotropy 0.6",
        "transparent 1 scatter_distance 0.2", "transparent 1 scatter_distance 2"}) {
    const double mean =
        Picture("image size 16 16 samples 256 shading path depth 500\n" + furnace + material).mean().x;
    INFO(material);
    CHECK(mean == Approx(1).epsilon(0.02));
  }
}

TEST_CASE("no acne at any scale or place") {
  const auto lit_ball = [](double scale, double shift) {
    const auto at = [&](double y, double z) { return text_of(glm::dvec3(0, y, z) * scale + shift); };
    return fmt::format(
        "camera from {} at {} fov 0.05\nsphere center {} radius {} color .5 .5 .5\nsphere center {} radius "
        "{} color 1 1 1 light 100\n",
        at(4, 4), at(1, 0), at(0, 0), scale, at(6, 0), scale / 2);
  };
  expect(lit_ball(1e-9, 0), 0.5);
  expect(lit_ball(1e9, 0), 0.5);
  expect(lit_ball(1, 8e8), 0.5);
  expect(floor_view + "camera fov 2\nsphere center 0 -1e5 0 radius 1e5 color .5 .5 .5\n" + lamp, 0.5);
  expect(floor_view + "quad corner -1e5 0 -1e5 u 2e5 0 0 v 0 0 2e5 color .5 .5 .5\n" + lamp, 0.5);
  expect(on_floor + "camera from 0 3 0 at 0 0 0\n" + lamp, 0.5);
  expect(on_floor + "camera from 0 3e8 4e8 at 0 0 0 ortho 0.01\n" + lamp, 0.5);
  expect(on_floor + "camera from 0 3e8 4e8 at 0 0 0 fov 1e-9\n" + lamp, 0.5);
}

TEST_CASE("classic follows its formula") {
  const auto classic = [](const std::string& scene, const glm::dvec3& expected) {
    expect_in({"classic"}, scene, expected);
  };
  const double k = 0.8 * 0.6 * 2;
  const glm::dvec3 lit = glm::dvec3(0.7, 0.5, 0.3) * k;
  const std::string orange = " color 1 0.5 0 light 2\n";
  const std::string scene = on_floor + "sphere center 3 4 0 radius 0.5" + orange;
  classic(scene, lit);
  classic(on_floor + "box center 3 4 0 size 1 1 1" + orange, lit);
  classic(on_floor + "quad corner 2 4 -1 u 2 0 0 v 0 0 2" + orange, lit);
  classic(on_floor + "plane point 3 4 0 normal 0 1 0" + orange, lit);
  classic(on_floor + "sun direction 3 4 0" + orange, lit);
  classic(scene + "sphere center 1.5 2 0 radius 0.5" + glass, glm::dvec3(0));
  classic(on_floor + "sphere center 0 -5 0 radius 1 light 100", glm::dvec3(0));
  classic(ahead + ball + " color 1 0.5 0.25 light 2", {1, 0.5, 0.25});
  classic(ahead + "sky color 1 0.5 0\n" + ball + " specular 0.5", {0.5, 0.25, 0});
  classic(lens_scene(), glm::dvec3(1));
  CHECK(Picture("image size 4 4 shading classic\n" + scene).mean(Channel::intensity) ==
        Approx(k).epsilon(1e-3));
}
