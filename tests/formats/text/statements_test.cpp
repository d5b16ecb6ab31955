#include <fmt/core.h>

#include <glm/vec4.hpp>
#include <random>

#include "loading.hpp"
#include "support/catch.hpp"

namespace raytrace::testing {
namespace {

using glm::dvec3;

const std::string ball = "sphere center 0 0 0 radius 1 ";

dvec3 place(const Shape& shape, const dvec3& local) { return shape.placement * glm::dvec4(local, 1); }

TEST_CASE("settings and lights land in the scene") {
  const Scene scene = parse(R"(image size 640 360 samples 9 depth 3
      image shading PATH
      camera fov 35 at 0 1 0 from 0 2 7
      camera aperture 0.1 focus 4
      sky zenith 0 0 1 horizon 1 1 0 light 2
      backdrop color white
      sun direction 3 4 0 light 2 angle 0
      point at 1 2 3 color 2 1 1
      spot from 0 5 0 at 0 0 0 angle 30 blend 0.5 light 9)");
  CHECK((scene.image.width == 640 && scene.image.height == 360 && scene.image.samples == 9));
  CHECK((scene.image.depth == 3 && scene.image.shading == Shading::path));
  CHECK((scene.camera.from == dvec3(0, 2, 7) && scene.camera.at == dvec3(0, 1, 0) && scene.camera.fov == 35));
  CHECK((scene.camera.aperture == 0.1 && scene.camera.focus == 4));
  CHECK((scene.sky->zenith == Color(0, 0, 2) && scene.sky->nadir == Color(2, 2, 0)));
  CHECK(scene.backdrop == Color(1));
  CHECK((near(scene.suns.at(0).direction, {0.6, 0.8, 0}) && scene.suns[0].angle == 0));
  CHECK((scene.point_lamps.at(0).color == Color(2, 1, 1) && scene.point_lamps[0].angle == 360));
  CHECK((near(scene.point_lamps.at(1).direction, {0, -1, 0}) && scene.point_lamps[1].blend == 0.5));

  const Camera framed = parse("camera ortho direction 0 0 2").camera;
  CHECK((framed.orthographic && !framed.ortho_height && !framed.from && framed.direction == dvec3(0, 0, 1)));
  CHECK(parse("camera ortho 5").camera.ortho_height == 5);
}

TEST_CASE("single values override a named material, in any order") {
  const Scene scene =
      parse("material Red color 0.8 0.1 0.1 specular 0.2\n" + ball + "color 0 0 1 material RED\n" + ball +
            "\nmaterial tinted material glass color 0 1 0\n" + ball + "material tinted\n" +
            "material glass ior 2\n" + ball + "material glass\n" + "material unused light 5");
  CHECK(material_of(scene, 0) == Material{.color = {0, 0, 1}, .specular = 0.2F});
  CHECK(material_of(scene, 1) == Material{});
  CHECK(material_of(scene, 2) == Material{.color = {0, 1, 0}, .transparent = 1});
  CHECK(material_of(scene, 3) == Material{.ior = 2});
  CHECK(scene.materials.size() == 4);
}

TEST_CASE("named and hex colours are sRGB") {
  const auto color = [](const std::string& text) {
    return material_of(parse(ball + "color " + text), 0).color;
  };
  CHECK(color("Lime") == Color(0, 1, 0));
  CHECK(color("\"#BC0000\"").x == Approx(0.5).margin(0.003));
  CHECK(color("rebeccapurple") == color("\"#663399\" # a comment"));
  CHECK(color("\"#639\"") == color("\"#663399\""));
  CHECK(color("3 2 1 light 1") == Color(3, 2, 1));
}

TEST_CASE("a texture shows in full unless its value is given") {
  const Scene scene = parse("texture a noise\ntexture b grid scale 2 3 line_width 0.1 first red\n" + ball +
                            "texture B roughness_texture a\n" + ball + "specular 0.5 specular_texture a");
  CHECK(material_of(scene, 0) ==
        Material{.color = Color(1), .roughness = 1, .color_texture = 1, .roughness_texture = 0});
  CHECK(material_of(scene, 1) == Material{.specular = 0.5F, .specular_texture = 0});
  CHECK((scene.textures.at(1).scale == glm::vec2(2, 3) && scene.textures[1].first == Color(1, 0, 0)));
}

TEST_CASE("each shape's placement takes the unit shape to the given points") {
  const Scene scene = parse(R"(quad corner 1 1 1 u 2 0 0 v 0 0 3
      triangle a 1 0 0 b 0 1 0 c 0 0 1
      disk center 0 2 0 normal 0 5 0 radius 3
      box center 1 1 1 size 2 4 6
      cylinder from 0 0 0 to 0 2 0 radius 0.5
      cone from 0 0 0 to 4 0 0 radius 1 top_radius 4)");
  const auto& shapes = scene.world.shapes;
  REQUIRE(shapes.size() == 6);
  CHECK(near(place(shapes[0], {1, 1, 0}), {3, 1, 4}));
  CHECK((near(place(shapes[1], {1, 0, 0}), {0, 1, 0}) && near(place(shapes[1], {0, 1, 0}), {0, 0, 1})));
  CHECK(near(glm::normalize(shapes[2].placement[2]), {0, 1, 0}));
  CHECK(glm::distance(place(shapes[2], {0.6, 0.8, 0}), {0, 2, 0}) == Approx(3));
  CHECK((near(place(shapes[3], {0, 0, 0}), {0, -1, -2}) && near(place(shapes[3], {1, 1, 1}), {2, 3, 4})));
  CHECK((near(place(shapes[4], {0, 0, 1}), {0, 2, 0}) && shapes[4].top_radius == 1));
  CHECK((near(place(shapes[5], {0, 0, 0}), {4, 0, 0}) && shapes[5].top_radius == 0.25));
  CHECK((shapes[5].look.object == 6 && scene.object_count == 6));
}

TEST_CASE("groups scale, then rotate, then translate, from the inside out") {
  const Scene scene = parse(R"(texture t checker
      group translate 10 0 0 rotate 0 0 90 scale 2
        group rotate 90 90 0
          sphere center 0 1 0 radius 1
        end
        sphere center 1 0 0 radius 1 texture t
        plane point 0 1 0 normal 0 1 0
        spot from 0 0 0 at 1 0 0
      end
      sphere center 0 0 0 radius 1 scale 1 2 1
      plane point 0 0 0 normal 1 1 0 scale -2 1 1)");
  // About x, y goes to z; about y, z goes to x; about z, x goes to y.
  CHECK((scene.world.spheres.at(0).center == dvec3(10, 2, 0) && scene.world.spheres[0].radius == 2));
  CHECK(near(place(scene.world.shapes.at(0), {0, 0, 1}), {8, 2, 0}));
  CHECK(near(place(scene.world.shapes.at(1), {0, 0, 1}), {0, 2, 0}));
  CHECK((near(scene.planes.at(0).point, {8, 0, 0}) && near(scene.planes[0].normal, {-1, 0, 0})));
  CHECK(near(scene.planes.at(1).normal, glm::normalize(dvec3(-0.5, 1, 0))));
  CHECK(near(scene.point_lamps.at(0).direction, {0, 1, 0}));
}

TEST_CASE("a define is drawn only through its instances") {
  const Scene scene = parse("group translate 5 0 0\ndefine one\n" + ball + "\nend\nend\n" +
                            "define two\ninstance one\ninstance ONE translate 2 0 0\nend\n" +
                            "define none\nend\ninstance none\ninstance two scale 3 material gold");
  CHECK(scene.world.spheres.empty());
  CHECK(scene.groups.at(0).spheres.at(0).center == dvec3(0));
  CHECK((scene.groups.at(1).instances.size() == 2 && !scene.groups[1].instances[0].material));
  REQUIRE(scene.world.instances.size() == 1);
  const Instance& instance = scene.world.instances[0];
  CHECK((instance.group == 1 && instance.placement == Placement(3)));
  CHECK(scene.materials.at(instance.material.value()).metal == 1);
}

TEST_CASE("a file reads the same however it was typed or saved") {
  const Scene clean = parse("sphere center 0 3 -4 radius 0.5 light 100\nbox min 0 0 0 max 1 1 1\n");
  for (const char* text : {
           "\uFEFFsphere center 0 3 -4 radius 0.5 light 100\r\n\uFEFFbox min 0 0 0 max 1 1 1\r\n",
           "sphere center 0 3 -4 radius 0.5 light 100\rbox min 0 0 0 max 1 1 1\r",
           "sphere\u00A0center 0 3 -4 radius 0.5 light 100 # 5\"\nbox min 0\u00A00 0 max 1 1 1\u00A0",
           "SPHERE Center 0, +3., -4 RADIUS .5 LIGHT 1.0E+02\nBox min 0,0,0 max 1,1,1",
           "# Größe\n\n\tsphere\tcenter 0 3 -4 radius 0.5 light 100# note\n,,,\nbox,min,0,0,0,max,1,1,1,,\n",
       }) {
    INFO(text);
    CHECK(same_shapes(parse(text), clean));
  }
}

TEST_CASE("each fault gets its place and its cause") {
  const std::tuple<std::string, int, const char*> cases[] = {
      {"sphere center 0 0 0 raduis 1", 21, "did you mean 'radius'"},
      {"sphear center 0 0 0", 1, "did you mean 'sphere'"},
      {"My first scene", 1, "start it with '#'"},
      {"sphere center 0 0,5 0 radius 1", 21, "comma"},
      {"sphere center 0 0 0 radius 0,5", 28, "comma"},
      {ball + "color 0,5 0,5 0,5", 42, "comma"},
      {ball + "scale 1,5", 30, "comma"},
      {"texture t checker scale 1,5", 19, "comma"},
      {ball + "material gold2", 39, "'gold2'; did you mean 'gold'"},
      {"sphere center 0 nan 0 radius 1", 17, "'nan'"},
      {"sphere center 0 1e40 0 radius 1", 17, "1e15"},
      {"sphere center 0 0 0 radius -1", 28, "'radius' must be above 0"},
      {"sphere center 0 0", 18, "'center' needs 3 numbers"},
      {"sphere center 0 0 0", 1, "needs 'radius'"},
      {"sphere 0 0 0 1", 8, "needs its name"},
      {"sphere center 0;0;0 radius 1", 15, "semicolons"},
      {ball + "radius 2", 30, "twice"},
      {ball + "color 255 0 0", 30, "255"},
      {ball + "color #ff0000", 36, "double quotes"},
      {ball + "color gren", 36, "did you mean 'green'"},
      {ball + "specular 2", 39, "from 0 to 1"},
      {ball + "light 1e39", 36, "1e30"},
      {ball + "hidden", 1, "only a lamp"},
      {"sphere center 0 0 0 radius 1e10 scale 1e10", 1, "transforms"},
      {"plane point 0 0 0 normal 0 0 0", 19, "'normal' must not be 0 0 0"},
      {"quad corner 0 0 0 u 1 1 0 v 2 2 0", 1, "parallel"},
      {"box min 0 0 0 size 1 1 1", 1, "either"},
      {"image size 2000000000 2000000000", 12, "'size'"},
      {"image size 60000 60000", 7, "pixels"},
      {"image samples 1.5", 15, "whole number"},
      {"image shading paht", 15, "did you mean 'path'"},
      {"camera from 1 2 3 at 1 2 3", 1, "differ"},
      {"camera fov 180", 12, "below 180"},
      {"sky zenith 1 1 1", 1, "needs 'horizon'"},
      {"material color 1 0 0", 1, "needs a name"},
      {"mesh file model.obj", 11, "double quotes"},
      {"mesh file \"nowhere.obj\"", 11, "'nowhere.obj': No such file"},
      {"instance tree", 10, "'tree'"},
      {"end", 1, "no block"},
      {"  group", 3, "no 'end'"},
  };
  for (const auto& [line, column, words] : cases) {
    const std::string errors = errors_in(fmt::format("{}\n{}\n", ball, line));
    INFO(line << "\n" << errors);
    CHECK(errors.starts_with(fmt::format("scene.txt:2:{}: error: ", column)));
    CHECK(has(errors.substr(0, errors.find('\n')), words));
  }
}

TEST_CASE("one run reports several faults, and none that only follow from another") {
  const std::string errors =
      errors_in("material m specular 7\n" + ball + "material m\ngroup scale\nset r (1/0)\n" +
                "sphere center 0 0 0 radius (r)\nend\nfor i 1 1000\nbad\nend\n");
  std::string lines;
  for (int line = 1; line <= 9; ++line) lines += has(errors, fmt::format("scene.txt:{}:", line)) ? 'x' : '-';
  CHECK(lines == "x-xx---x-");

  std::string many;
  for (int i = 0; i < 1000; ++i) many += "bad\n";
  CHECK(errors_in(many).ends_with("stopped after 20 errors"));
}

TEST_CASE("what is not a scene is called by its name") {
  using namespace std::string_view_literals;
  CHECK(has(errors_in(""), "empty"));
  CHECK(has(errors_in("# nothing\n\n"), "empty"));
  CHECK(has(errors_in("\xFF\xFEs\0p\0"sv), "UTF-16"));
  CHECK(has(errors_in("\x89PNG\r\n\x1A\n\0\0"sv), "binary"));
}

TEST_CASE("a shuffle of the language's words gives a finite scene or an InputError") {
  const std::vector<std::string> starts = {ball,
                                           "box min 0 0 0 max 1 1 1",
                                           "cone from 0 0 0 to 1 1 1 radius 1",
                                           "group",
                                           "end",
                                           "end",
                                           "for i 0 2",
                                           "if",
                                           "else",
                                           "define d",
                                           "instance d",
                                           "set a",
                                           "material m",
                                           "texture t noise",
                                           "camera",
                                           "sky",
                                           ""};
  const std::vector<std::string> words = {"scale 1e-9",
                                          "scale 1 1e9 -1",
                                          "rotate 1 2 3",
                                          "translate 1e15 0 0",
                                          "color",
                                          "red",
                                          "0",
                                          "1",
                                          "(a)",
                                          "(i",
                                          "(1/i)",
                                          "\"",
                                          "\"{a}\"",
                                          "material m",
                                          "texture t",
                                          "light",
                                          ",",
                                          "#",
                                          "step",
                                          ")",
                                          "\xFF"};
  std::mt19937 random(1);
  int accepted = 0;
  for (int round = 0; round < 3000; ++round) {
    std::string text;
    for (auto lines = 1 + random() % 4; lines > 0; --lines) {
      text += starts[random() % starts.size()];
      for (auto count = random() % 3; count > 0; --count) text += " " + words[random() % words.size()];
      text += "\n";
    }
    Scene scene;
    if (!errors_from([&] { scene = parse(text); }).empty()) continue;
    ++accepted;
    INFO(text);
    for (const auto& shape : scene.world.shapes) REQUIRE(glm::length(place(shape, {1, 1, 1})) < 1e16);
    for (const auto& sphere : scene.world.spheres) REQUIRE(sphere.look.material < scene.materials.size());
  }
  CHECK(accepted > 50);
}

}  // namespace
}  // namespace raytrace::testing
