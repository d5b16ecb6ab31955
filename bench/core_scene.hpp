#pragma once

#include <filesystem>
#include <glm/vec3.hpp>
#include <string>
#include <vector>

/// The part of the scene format that the races use, for the OSPRay driver.
struct CoreScene {
  using Vec = glm::dvec3;
  struct Material {
    Vec color{0.8};
    double light = 0, specular = 0, transparent = 0, ior = 1.5;
  };
  struct Sphere {
    Vec center{0};
    double radius = 1;
    int material = 0;
  };
  struct Plane {
    Vec point{0}, normal{0, 1, 0};
    int material = 0;
  };
  struct Sun {
    Vec direction{0, 1, 0}, color{1};
    double light = 1;
  };

  int width = 1280, height = 720, depth = 8, mesh_material = 0;
  std::string shading = "recursive";
  Vec eye{0, 0, 5}, target{0}, up{0, 1, 0}, sky{0};
  double fov = 40;
  std::vector<Material> materials{Material{}};
  std::vector<Sphere> spheres;
  std::vector<Plane> planes;
  std::vector<Sun> suns;
  std::vector<glm::vec3> vertices;
  std::vector<glm::uvec3> triangles;
};

/// Reads a file that scenes.py wrote. It checks nothing, so the peer pays for no error handling.
CoreScene read_core_scene(const std::filesystem::path& path);
