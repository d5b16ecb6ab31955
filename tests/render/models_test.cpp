// Models apart from the camera: nesting, reuse across frames, precision, and slender shapes.
#include "raytrace/scene/defaults.hpp"
#include "render/pictures.hpp"
#include "support/scratch_folder.hpp"

using namespace raytrace;
using namespace raytrace::testing;

namespace {

const std::string model_stage =
    "image size 48 32 samples 8\nsky color 0.3 0.3 0.4\nsun direction 1 3 2 angle 0\n";

std::vector<float> red_of(Scene scene, RenderCache* cache = nullptr) {
  RenderOptions options;
  options.cache = cache;
  Render render(std::move(scene), options);
  render.run();
  const auto red = render.film().plane(Channel::red);
  return {red.begin(), red.end()};
}

/// Waves on a square from -1 to 1.
std::string waves_obj(int side, const glm::dvec3& shift = glm::dvec3(0)) {
  std::string obj;
  for (int i = 0; i < side * side; ++i) {
    const glm::dvec2 at = glm::dvec2(i % side, i / side) * (2.0 / (side - 1)) - 1.0;
    obj += "v " + text_of(glm::dvec3(at.x, 0.2 * std::sin(7 * at.x * at.y), at.y) + shift) + "\n";
  }
  for (int i = 1; i < side * (side - 1); ++i) {
    if (i % side != 0) obj += fmt::format("f {} {} {} {}\n", i, i + 1, i + side + 1, i + side);
  }
  return obj;
}

}  // namespace

TEST_CASE("nested instances draw what the same shapes draw when written out") {
  const char* look = GENERATE("color red", "material glass", "light 2 color 1 0.5 0.2", "texture veins");
  const char* from = GENERATE("30 25 60", "20.4 20.5 20.3");
  const std::string start =
      fmt::format("{}texture veins marble\ncamera from {} at 20 19 18\n", model_stage, from);
  const std::string nested = fmt::format(
      "define a\nsphere center 0 0 0 radius 0.3 {}\nend\ndefine b\nfor i 1 40\ninstance a translate (i) 0 "
      "0\nend\nend\n"
      "define c\nfor i 1 40\ninstance b translate 0 0 (i)\nend\nend\nfor i 1 30\ninstance c translate 0 (i) "
      "0\nend\n",
      look);
  const std::string flat = fmt::format(
      "for y 1 30\nfor z 1 40\nfor x 1 40\nsphere center (x) (y) (z) radius 0.3 {}\nend\nend\nend\n", look);
  Picture expected(start + flat);
  check_near(Picture(start + nested).mean(), expected.mean(), 0.03);
  if (look[0] == 'c' || look[0] == 't')
    CHECK(difference(Picture(start + nested).pixels(), expected.pixels()) < 2e-3);
}

TEST_CASE("instances nest as deeply as a scene may") {
  std::string text =
      model_stage + "camera from 0 0 9 at 0 0 0\ndefine g0\nsphere center 0 0 0 radius 1\nend\n";
  for (int level = 1; level < 31; ++level) {
    text += fmt::format(
        "define g{0}\ninstance g{1} rotate 9 9 9\nfor i 1 1100\ninstance g0 translate (1e3 + 3 * i) 0 "
        "0\nend\nend\n",
        level, level - 1);
  }
  const std::string lone = model_stage + "camera from 0 0 9 at 0 0 0\nsphere center 0 0 0 radius 1\n";
  RenderOptions options;
  options.guides = true;
  CHECK(Picture(text + "instance g30", options).plane(Channel::depth)[16 * 48 + 24] ==
        Approx(Picture(lone, options).plane(Channel::depth)[16 * 48 + 24]).epsilon(1e-3));
}

TEST_CASE("a close-up is precise within a vast model, nested or not") {
  const std::string near = "sphere center 0 0.5 0 radius 0.5\nbox min -9 -1 -9 max 9 0 9\n";
  const std::string view = model_stage + "camera from 0 2 6 at 0 0.5 0\n";
  const auto expected = Picture(view + near).pixels();
  CHECK(difference(
            Picture(view + near + "for i 1 9000\nsphere center (1e7 + i) -1e6 1e7 radius 1\nend\n").pixels(),
            expected) < 1e-4);
  const std::string town = "define spot\n" + near +
                           "end\ndefine town\ninstance spot\nfor i 1 2000\ninstance spot translate (1e7 + 20 "
                           "* i) -1e6 1e7\nend\nend\n";
  CHECK(difference(Picture(view + town + "instance town").pixels(), expected) < 1e-4);
}

TEST_CASE("a cache builds a mesh once as it turns and the camera moves, and changes no picture") {
  const ScratchFolder folder;
  Scene scene = scene_of(model_stage + fmt::format("camera from 0 2 3 at 0 0 0\nmesh file \"{}\"",
                                                   folder.write("w.obj", waves_obj(60)).string()));
  RenderCache cache;
  red_of(scene, &cache);
  const std::size_t once = cache.bytes();
  CHECK(once > 59 * 59 * 2 * 36);
  for (int frame = 1; frame < 4; ++frame) {
    scene.camera.from = glm::dvec3(3 * std::sin(frame), 2, 3 * std::cos(frame));
    scene.world.meshes[0].placement[0] = {std::cos(frame), 0, 0.1};
    scene.materials[0].color.r /= 2;
    CHECK(red_of(scene, &cache) == red_of(scene));
    CHECK(cache.bytes() < once + once / 10);
  }
  for (int others = 0; others < 5; ++others)
    red_of(scene_of(model_stage + "sphere center 0 0 0 radius 1"), &cache);
  CHECK(cache.bytes() == 0);
}

TEST_CASE("a cache notices any change to many shapes, and keeps to its bound") {
  Scene scene = scene_of(model_stage +
                         "camera from 0 0 200 at 0 0 0\nfor i 0 9999\nsphere center (i % 100 - 50) (floor(i "
                         "/ 100) - 50) 0 radius 0.5 color (i % 2) 0 0\nend\n");
  RenderCache cache(0);
  red_of(scene, &cache);
  const std::size_t once = cache.bytes();
  for (int change = 0; change < 4; ++change) {
    Sphere& sphere = scene.world.spheres[5050];
    if (change % 2 == 0) sphere.radius += 9;
    sphere.look.material ^= change % 2;
    CHECK(red_of(scene, &cache) == red_of(scene));
    CHECK(cache.bytes() < 5 * once / 2);
  }
}

TEST_CASE("slender shapes are all found, in bundles and cut in pieces") {
  Dice dice(1);
  const double scatter = GENERATE(0.0, 3.0);
  const char* form = GENERATE("cylinder from {} to {} radius 0.004\n", "cone from {} to {} radius 0.008\n",
                              "triangle a {} b {} c {}\n");
  std::string together = model_stage + "image samples 1\ncamera from 1 2 12 at 0 0 0\n";
  std::string apart = together;
  for (int i = 0; i < 400; ++i) {
    const glm::dvec3 middle = dice.within(1);
    const glm::dvec3 half = glm::dvec3(3, 3, 2) + dice.within(1) * scatter;
    const std::string shape = fmt::format(fmt::runtime(form), text_of(middle - half), text_of(middle + half),
                                          text_of(middle + dice.within(0.02)));
    together += shape;
    apart += fmt::format("define d{0}\n{1}end\ninstance d{0}\n", i, shape);
  }
  for (const auto set : instruction_sets())
    CHECK(difference(Picture(together, on(set)).pixels(), Picture(apart, on(set)).pixels()) < 2e-3);
}

TEST_CASE("a vertex that no face uses counts for nothing") {
  const ScratchFolder folder;
  const std::string far = waves_obj(9, {5e6, 0, 5e6});
  const auto drawn = [&](const std::string& obj) {
    return red_of(scene_of(model_stage + "mesh file \"" + folder.write("m.obj", obj).string() + "\""));
  };
  CHECK(drawn(far + "v 0 0 0\n") == drawn(far));

  Scene scene = scene_of(model_stage + "mesh file \"" + folder.write("m.obj", waves_obj(9)).string() + "\"");
  const Camera expected = frame_subject(scene);
  auto mesh = std::make_shared<Mesh>(*scene.world.meshes[0].mesh);
  mesh->positions.emplace_back(100, 0, 0);
  scene.world.meshes[0].mesh = mesh;
  CHECK(frame_subject(scene).from == expected.from);
}

TEST_CASE("a ground sphere's texture stays put as the camera moves away") {
  const char* others = GENERATE("", "sphere center 3 1 0 radius 1\n");
  const auto seen = [&](double height) {
    return Picture(fmt::format("image size 16 16 samples 16\nsun direction 0 1 0 angle 0\ntexture t checker\n"
                               "sphere center 0 -1000 0 radius 1000 texture t\n{}camera from 0.1 {} 0.1 at "
                               "0.1 0 0.1 fov {}",
                               others, height, glm::degrees(2 * std::atan(0.5 / height))))
        .pixels();
  };
  for (const double height : {6.0, 80.0, 5000.0}) CHECK(difference(seen(height), seen(1)) < 0.02);
}

TEST_CASE("open glass with a corner at the origin is a pane, and instances need no object numbers") {
  const ScratchFolder folder;
  const std::string view =
      model_stage + "camera from 1 1 5 at 1 1 0\nsphere center 1 1 -3 radius 1 color red\n";
  const auto window = folder.write("w.obj", "v 0 0 0\nv 3 0 0\nv 0 3 0\nf 1 2 3\n");
  CHECK(difference(Picture(view + "mesh material glass file \"" + window.string() + "\"").pixels(),
                   Picture(view + "triangle a 0 0 0 b 3 0 0 c 0 3 0 material glass").pixels()) < 1e-4);

  Scene scene = scene_of(view +
                         "define b\nsphere center 0 0 0 radius 0.5 material glass\nend\ninstance b\ninstance "
                         "b translate 1 1 0\n");
  const std::vector<float> expected = red_of(scene);
  for (Instance& instance : scene.world.instances) instance.object = 0;
  CHECK(red_of(scene) == expected);
}

TEST_CASE("in classic, a definition's shapes cast shadows from its own lamp") {
  const std::string view =
      "image size 16 16 samples 1 shading classic\ncamera from 0 1 5 at 0 0 0\nplane point 0 0 0 normal 0 1 "
      "0\n";
  const std::string shapes = "quad corner -1 4 -1 u 2 0 0 v 0 0 2 light 1\nbox min -1 2 -1 max 1 3 1\n";
  CHECK(difference(Picture(view + "define a\n" + shapes + "end\ninstance a").pixels(),
                   Picture(view + shapes).pixels()) < 1e-5);
}
