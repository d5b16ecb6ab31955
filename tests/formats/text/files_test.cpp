#include <fmt/core.h>
#include <sys/stat.h>
#include <tbb/global_control.h>
#include <tbb/parallel_for.h>
#include <tbb/task_arena.h>

#include <atomic>
#include <random>
#include <thread>

#include "loading.hpp"
#include "support/catch.hpp"
#include "support/scratch_folder.hpp"

namespace raytrace::testing {
namespace {

constexpr const char* triangle_obj = "v 0 0 0\nv 1 0 0\nv 0 1 0\nf 1 2 3\n";

/// A TGA file of one red pixel.
constexpr std::string_view red_pixel("\0\0\2\0\0\0\0\0\0\0\0\0\1\0\1\0\x18\0\0\0\xFF", 21);

struct Files : ScratchFolder {
  Assets assets;
  LoadReport report;

  Scene load(const char* name) { return load_scene(*this / name, {}, assets, report); }
  std::string errors(const char* name) {
    return errors_from([&] { load(name); });
  }
};

template <class Step>
auto with_threads(int threads, const Step& step) {
  const tbb::global_control limit(tbb::global_control::max_allowed_parallelism, threads);
  return tbb::task_arena(threads).execute(step);
}

/// Long runs of shapes, broken now and then by a line that changes what the next ones mean.
std::string big_scene() {
  std::mt19937 random(7);
  std::string text = "material m\nset r 1\n";
  for (int i = 0; i < 100'000; ++i) {
    const auto choice = random() % 40'000;
    if (choice == 0) text += fmt::format("material m specular {}\nset r {}\n", i * 1e-5, i + 1);
    if (choice == 1) text += "sphere center 0 0 0 radius (r)\n";
    if (i == 50'000) text += "group scale 2\n";
    text += choice % 9 == 0 ? "box min 0 0 0 max 1 1 1" : fmt::format("sphere center {} 0 0 radius 0.5", i);
    text += choice % 2 == 0 ? " material m\n" : fmt::format(" color 0 0 {}\n", choice % 100 * 0.01);
  }
  return text + "end\n";
}

TEST_CASE("threads, pipes and line-by-line reading give one scene") {
  const std::string text = big_scene();
  const Scene one_by_one = parse("for once 1 1\n" + text + "end");  // nothing in a loop is read ahead
  REQUIRE(one_by_one.object_count >= 100'000);
  CHECK(one_by_one.materials.size() < 100);
  for (const int threads : {1, 2, 7}) {
    CHECK(same_shapes(with_threads(threads, [&] { return parse(text); }), one_by_one));
  }

  Files files;
  REQUIRE(mkfifo((files / "pipe").c_str(), 0600) == 0);
  const std::jthread writer([&] { files.write("pipe", text); });
  CHECK(same_shapes(files.load("pipe"), one_by_one));
}

TEST_CASE("faults deep in a big file have their lines, for any thread count") {
  std::string text;
  for (int line = 1; line <= 90'000; ++line) {
    text += line % 30'000 == 0 ? "sphere center 0 0 0 radius x\n" : "sphere center 0 0 0 radius 1\n";
  }
  const std::string errors = with_threads(1, [&] { return errors_in(text); });
  for (const char* place : {":30000:28:", ":60000:28:", ":90000:28:"}) CHECK(has(errors, place));
  CHECK(with_threads(7, [&] { return errors_in(text); }) == errors);
}

TEST_CASE("paths are relative to the file that names them") {
  Files files;
  const auto scene = files.write("scene.txt", "set r 2\ninclude \"parts/a.txt\"\nmesh file \"parts/m.obj\"");
  const auto part = files.write("parts/a.txt", "sphere center 0 0 0 radius (r)\nmesh file \"m.obj\"");
  const auto mesh = files.write("parts/m.obj", triangle_obj);
  const Scene loaded = files.load("scene.txt");
  CHECK(loaded.world.spheres.at(0).radius == 2);
  CHECK(loaded.world.meshes.at(0).mesh == loaded.world.meshes.at(1).mesh);
  CHECK(files.report.files == std::vector{scene, part, mesh});
}

TEST_CASE("a fault in another file names both places, and the file is still reported") {
  Files files;
  files.write("scene.txt",
              "\nmesh file \"bad.obj\"\ninclude \"gone.txt\"\ninclude \"scene.txt\"\n"
              "include \"open.txt\"\ntexture t file \"gone.png\"");
  files.write("bad.obj", "v 0 0 0\nv 1 oops 0\n");
  files.write("open.txt", "group");
  const std::string errors = files.errors("scene.txt");
  INFO(errors);
  for (const char* part :
       {"scene.txt:2:11:", "bad.obj:2:", "scene.txt:3:9:", "gone.txt': No such file",
        "scene.txt:4:9: error: this include makes a cycle", "open.txt:1:1:", "scene.txt:6:16:"}) {
    CHECK(has(errors, part));
  }
  CHECK(files.report.files.size() == 5);
  CHECK(has(files.errors("missing.txt"), "No such file"));
}

TEST_CASE("a named material replaces a mesh's own, and single values override them") {
  Files files;
  files.write("m.mtl", "newmtl red\nKd 1 0 0\n");
  files.write("m.obj", std::string("mtllib m.mtl\nusemtl red\n") + triangle_obj);
  files.write("scene.txt", "mesh file \"m.obj\" specular 0.5\nmesh file \"m.obj\" material matte");
  const Scene scene = files.load("scene.txt");
  const auto material = [&](int mesh) {
    return scene.materials.at(scene.world.meshes.at(mesh).looks.back().material);
  };
  CHECK((material(0).color == Color(1, 0, 0) && material(0).specular == 0.5F));
  CHECK(material(1) == Material{});
  CHECK(files.report.files.back() == files / "m.mtl");

  const Scene alone = files.load("m.obj");
  CHECK((alone.world.meshes.size() == 1 && alone.backdrop == Color(1) && !alone.camera.from));
}

TEST_CASE("a mesh's textures follow the scene's own, and a picture is shared") {
  Files files;
  files.write("red.tga", red_pixel);
  files.write("m.mtl", "newmtl skin\nmap_Kd red.tga\n");
  files.write("m.obj", "mtllib m.mtl\nusemtl skin\nv 0 0 0\nv 1 0 0\nv 0 1 0\nvt 0 0\nf 1/1 2/1 3/1\n");
  files.write("scene.txt",
              "texture t file \"red.tga\"\nsky file \"red.tga\" rotate 90 light 2\nfor i 1 3\nmesh file "
              "\"m.obj\"\nend");
  const Scene scene = files.load("scene.txt");
  REQUIRE(scene.textures.size() == 2);
  CHECK(scene.materials.at(scene.world.meshes.at(2).looks.back().material).color_texture == 1);
  CHECK(scene.textures[0].image->bytes == std::vector<std::uint8_t>{255, 0, 0});
  CHECK((scene.sky->map == scene.textures[0].image && scene.sky->nadir == Color(2) &&
         scene.sky->rotation == 90));
}

TEST_CASE("a mesh loads once, again when it changes, and is let go when unused") {
  Files files;
  files.write("m.obj", triangle_obj);
  files.write("other.txt", "sky color 1 1 1");
  const auto mesh = [&] { return files.load("m.obj").world.meshes.at(0).mesh; };
  const std::weak_ptr first = mesh();
  for (int frame = 0; frame < 10; ++frame) CHECK(mesh() == first.lock());

  files.write("m.obj", std::string(triangle_obj) + "f 3 2 1\n");
  const std::weak_ptr second = mesh();
  CHECK((first.expired() && second.lock()->triangles.size() == 2));
  for (int frame = 0; frame < 10; ++frame) files.load("other.txt");
  CHECK(second.expired());
}

TEST_CASE("of many threads that ask for a file, one reads it") {
  Files files;
  const auto path = files.write("file", "");
  std::atomic<int> reads = 0;
  with_threads(7, [&] {
    tbb::parallel_for(0, 100, [&](int /*scene*/) {
      Assets::Paths paths;
      files.assets.get<int>(path, "", paths, [&](Assets::Paths& /*side_files*/) {
        tbb::parallel_for(0, 1000, [](int /*part*/) { std::this_thread::yield(); });
        return std::make_shared<int>(++reads);
      });
    });
  });
  CHECK(reads == 1);
}

TEST_CASE("a mesh is smoothed only for the statements that ask") {
  Files files;
  files.write("a.data", triangle_obj);
  files.write("a.txt",
              "mesh file \"a.data\" format obj\nmesh smooth file \"a.data\" format OBJ\n"
              "mesh file \"a.data\" format obj smooth 60\n");
  const auto meshes = files.load("a.txt").world.meshes;
  REQUIRE(meshes.size() == 3);
  CHECK(meshes[0].mesh->normals.empty());
  CHECK(meshes[1].mesh->normals.at(0) == glm::vec3(0, 0, 1));
  CHECK(meshes[1].mesh == meshes[2].mesh);
  const Scene alone =
      load_scene(files.write("a.obj", triangle_obj), {{{"style", "smooth"}}}, files.assets, files.report);
  CHECK_FALSE(alone.world.meshes.at(0).mesh->normals.empty());
}

TEST_CASE("a PLY file may come from a pipe") {
  const std::string keyword = GENERATE("mesh", "particles");
  Files files;
  REQUIRE(mkfifo((files / "pipe").c_str(), 0600) == 0);
  files.write("a.txt", keyword + " file \"pipe\" format ply");
  const std::jthread writer([&] {
    files.write(
        "pipe",
        "ply\nformat ascii 1.0\nelement vertex 3\nproperty float x\nproperty float y\nproperty float z\n"
        "element face 1\nproperty list uchar int vertex_indices\nend_header\n0 0 0\n1 0 0\n0 1 0\n3 0 1 2\n");
  });
  const Group world = files.load("a.txt").world;
  CHECK((keyword == "mesh" ? world.meshes.at(0).mesh->positions.size() : world.spheres.size()) == 3);
}

}  // namespace
}  // namespace raytrace::testing
