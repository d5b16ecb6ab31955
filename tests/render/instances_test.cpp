// Instances and meshes must draw what the same shapes draw when written out.
#include "render/pictures.hpp"
#include "support/scratch_folder.hpp"

using namespace raytrace;
using namespace raytrace::testing;

namespace {

const std::string stage =
    "image size 32 24 samples 32\ncamera from 1 2 6 at 0 0 0\nsky zenith 1 0.8 0.5 horizon 0.1 0.3 0.6\n"
    "texture veins marble\nplane point 0 -2 0 normal 0 1 0\n";

void check_same(const std::string& a, const std::string& b) {
  INFO(a);
  CHECK(difference(Picture(stage + a).pixels(), Picture(stage + b).pixels()) < 3e-3);
}

/// A cube from -1 to 1, whose last face has the material `last`.
std::string cube_obj(const std::string& first, const std::string& last) {
  return "v -1 -1 -1\nv 1 -1 -1\nv 1 1 -1\nv -1 1 -1\nv -1 -1 1\nv 1 -1 1\nv 1 1 1\nv -1 1 1\nusemtl " +
         first + "\nf 1 4 3 2\nf 1 2 6 5\nf 4 8 7 3\nf 1 5 8 4\nf 2 3 7 6\nusemtl " + last + "\nf 5 6 7 8\n";
}

struct Models {
  ScratchFolder folder;

  Models() {
    folder.write("m.mtl",
                 "newmtl a\nKd 1 1 1\nd 0\nNi 1.5\nnewmtl b\nKd 1 1 0.9999\nd 0\nNi 1.5\nnewmtl wall\nKd 0.5 "
                 "0.5 0.5\nnewmtl lamp\nKe 2 2 2\n");
  }
  std::string mesh(const std::string& name, const std::string& obj) const {
    return "mesh file \"" + folder.write(name, "mtllib m.mtl\n" + obj).string() + "\"";
  }
};

}  // namespace

TEST_CASE("instanced glass takes its place in the order of statements") {
  const std::string water = "box min -2 -1.5 -2 max 2 1.5 2 material water\n";
  const std::string ice = "sphere center 0 0 0 radius 1 material diamond\n";
  const std::string defined = "define ice\n" + ice + "end\n";
  check_same(defined + water + "instance ice\n", water + ice);
  check_same(defined + "instance ice\n" + water, water);
  check_same(defined + "define drink\n" + water + "instance ice\nend\ninstance drink\n", water + ice);

  const std::string red = " translate -1 0 0 material glass attenuation 1 0.1 0.1\n";
  const std::string blue = " translate 1 0 0 material glass attenuation 0.1 0.1 1\n";
  check_same(defined + "define pair\ninstance ice" + red + "instance ice" + blue + "end\ninstance pair\n",
             "sphere center 0 0 0 radius 1" + red + "sphere center 0 0 0 radius 1" + blue);
}

TEST_CASE("instanced lamps sample as well as written ones, and objects keep their statements' numbers") {
  const std::string panel = "quad corner -0.2 2 -0.2 u 0.4 0 0 v 0 0 0.4 light 9";
  const std::string copies = "for x -20 20\n{} translate (x) 0 0\nend\nsphere center 0 0 0 radius 1\n";
  const std::string instanced =
      "define panel\n" + panel + "\nend\n" + fmt::format(fmt::runtime(copies), "instance panel");
  check_same(instanced, fmt::format(fmt::runtime(copies), panel));
  RenderOptions options;
  options.guides = true;
  CHECK(Picture(stage + instanced, options).plane(Channel::object)[12 * 32 + 16] == 1 + 1 + 41 + 1);
}

TEST_CASE("solid patterns grow with their shapes") {
  for (const char* shape : {"sphere center 0 0 0 radius", "cylinder from 0 -1 0 to 0 1 0 radius"}) {
    const std::string small = std::string(shape) + " 0.5 texture veins";
    check_same("group scale 2\n" + small + "\nend", "define it\n" + small + "\nend\ninstance it scale 2");
  }
}

TEST_CASE("a glass mesh is one solid whatever its parts and winding, and a window in one is a pane") {
  const Models models;
  const std::string box = "box min -1 -1 -1 max 1 1 1 material glass";
  check_same(models.mesh("two.obj", cube_obj("a", "b")), box);
  check_same(models.mesh("mirrored.obj", cube_obj("a", "a")) + " scale -1 1 1", box);
  check_same(
      models.mesh("house.obj", cube_obj("wall", "a")),
      models.mesh("walls.obj", cube_obj("wall", "wall").substr(0, cube_obj("wall", "wall").rfind("usemtl"))) +
          "\nquad corner -1 -1 1 u 2 0 0 v 0 2 0 material glass");
}

TEST_CASE("a mesh that glows in part can be instanced") {
  const Models models;
  const std::string mesh = models.mesh("sign.obj", cube_obj("wall", "lamp"));
  check_same("define sign\n" + mesh + "\nend\ninstance sign", mesh);
}

TEST_CASE("a definition may hold a mesh twice, under a lamp that sends photons") {
  const Models models;
  std::string obj;
  for (int copy = 0; copy < 8; ++copy) obj += cube_obj("wall", "wall");  // enough triangles to be shared
  const std::string mesh = models.mesh("cubes.obj", obj) + " specular 0.5 scale 0.5 translate ";
  const std::string pair = fmt::format("{0}-1 0 0\n{0}1 0 0\n", mesh);
  const std::string lit = "image shading path samples 1024\nsphere center 0 6 0 radius 1 light 10\n";
  check_near(Picture(stage + lit + "define pair\n" + pair + "end\ninstance pair").mean(),
             Picture(stage + lit + pair).mean());
}

TEST_CASE("a very wide box or disk is as good as a plane") {
  const std::string ball = "sphere center 0 0.2 0 radius 0.4\nsun direction 1 1 0 angle 0\n";
  check_same(ball + "box min -1e4 -100 -1e4 max 1e4 0 1e4 material water",
             ball + "plane point 0 0 0 normal 0 1 0 material water");
  check_same(ball + "disk center 0 0 0 normal 0 1 0 radius 1e5", ball + "plane point 0 0 0 normal 0 1 0");
  check_same(ball + "quad corner -1e11 0 -1e11 u 2e11 0 0 v 0 0 2e11 color 0 0 0 specular 1",
             ball + "plane point 0 0 0 normal 0 1 0 color 0 0 0 specular 1");
}

TEST_CASE("rays that start under water are absorbed from the eye on") {
  const std::string sea =
      "image size 2 2 samples 4\nplane point 0 0 0 normal 0 1 0 material water attenuation 0.5 1 1 "
      "attenuation_distance 5\n"
      "quad corner -9 -9 0 u 18 0 0 v 0 18 0 color 1 1 1 light 1\n";
  CHECK(Picture(sea + "camera from 0 -4 10 at 0 -4 0 fov 1").mean().x == Approx(0.25).epsilon(0.01));
  CHECK(Picture(sea + "camera from 0 0 10 at 0 0 0 ortho 2").mean().x ==
        Approx((1 + 0.25) / 2).epsilon(0.01));
}
