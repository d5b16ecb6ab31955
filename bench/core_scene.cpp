#include "core_scene.hpp"

#include <algorithm>
#include <charconv>
#include <fstream>
#include <glm/geometric.hpp>
#include <map>
#include <string_view>

namespace {

struct Words {
  std::string_view rest;

  std::string_view word() {
    rest.remove_prefix(std::min(rest.find_first_not_of(' '), rest.size()));
    const auto found = rest.substr(0, rest.find(' '));
    rest.remove_prefix(found.size());
    return found;
  }
  double number() {
    const auto digits = word();
    double value = 0;
    std::from_chars(digits.begin(), digits.end(), value);
    return value;
  }
  CoreScene::Vec vec() { return CoreScene::Vec{number(), number(), number()}; }
};

template <class Visit>
void each_line(const std::filesystem::path& path, Visit visit) {
  std::ifstream file(path);
  for (std::string line; std::getline(file, line);) visit(Words{line});
}

void read_obj(const std::filesystem::path& path, CoreScene& scene) {
  each_line(path, [&](Words line) {
    if (line.word() == "v")
      scene.vertices.emplace_back(line.vec());
    else
      scene.triangles.emplace_back(line.vec() - 1.0);
  });
}

int& material_of(std::string_view kind, CoreScene& scene) {
  if (kind == "sphere") return scene.spheres.back().material;
  return kind == "plane" ? scene.planes.back().material : scene.mesh_material;
}

CoreScene::Vec& color_of(std::string_view kind, CoreScene& scene) {
  if (kind == "sky") return scene.sky;
  return kind == "sun" ? scene.suns.back().color : scene.materials.back().color;
}

/// Reads the value called `key` of the latest statement, which is a `kind`.
void read_value(std::string_view kind, std::string_view key, Words& line, CoreScene& scene) {
  if (key == "center")
    scene.spheres.back().center = line.vec();
  else if (key == "radius")
    scene.spheres.back().radius = line.number();
  else if (key == "point")
    scene.planes.back().point = line.vec();
  else if (key == "normal")
    scene.planes.back().normal = glm::normalize(line.vec());
  else if (key == "direction")
    scene.suns.back().direction = glm::normalize(line.vec());
  else if (key == "color")
    color_of(kind, scene) = line.vec();
  else if (key == "light")
    (kind == "sun" ? scene.suns.back().light : scene.materials.back().light) = line.number();
  else if (key == "specular")
    scene.materials.back().specular = line.number();
  else if (key == "transparent")
    scene.materials.back().transparent = line.number();
  else if (key == "ior")
    scene.materials.back().ior = line.number();
  else if (key == "size")
    scene.width = int(line.number()), scene.height = int(line.number());
  else if (key == "depth")
    scene.depth = int(line.number());
  else if (key == "shading")
    scene.shading = line.word();
  else if (key == "from")
    scene.eye = line.vec();
  else if (key == "at")
    scene.target = line.vec();
  else if (key == "up")
    scene.up = line.vec();
  else if (key == "fov")
    scene.fov = line.number();
  else
    line.word();
}

}  // namespace

CoreScene read_core_scene(const std::filesystem::path& path) {
  CoreScene scene;
  std::map<std::string, int, std::less<>> materials;
  each_line(path, [&](Words line) {
    const auto kind = line.word();
    if (kind == "sphere") scene.spheres.emplace_back();
    if (kind == "plane") scene.planes.emplace_back();
    if (kind == "sun") scene.suns.emplace_back();
    if (kind == "material") {
      materials[std::string(line.word())] = int(scene.materials.size());
      scene.materials.emplace_back();
    }
    for (auto key = line.word(); !key.empty(); key = line.word()) {
      if (key == "material") {
        material_of(kind, scene) = materials.find(line.word())->second;
      } else if (key == "file") {
        const auto quoted = line.word();
        read_obj(path.parent_path() / quoted.substr(1, quoted.size() - 2), scene);
      } else {
        read_value(kind, key, line, scene);
      }
    }
  });
  return scene;
}
