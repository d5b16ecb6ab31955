// What a model file of any format holds: meshes on a tree of nodes, which animations may move. The words are
// those of glTF.
#pragma once

#include <glm/gtc/quaternion.hpp>
#include <glm/mat4x4.hpp>

#include "formats/mesh/read_mesh.hpp"
#include "raytrace/scene/scene.hpp"

namespace raytrace::model {

/// The most nodes in a file, and the most primitives that they place.
constexpr std::size_t max_placements = 5'000'000;

struct Primitive {
  /// What a weight of 1 adds to each vertex. Either may be empty.
  struct Morph {
    BigVector<glm::vec3> positions, normals;
  };
  /// Four joints for each vertex, and how much each pulls.
  struct Influences {
    BigVector<glm::vec4> joints, weights;
  };

  std::shared_ptr<FileMesh> mesh;
  std::vector<Morph> morphs = {};
  std::vector<Influences> influences = {};
};

struct Skin {
  std::vector<int> joints;  ///< nodes
  std::vector<glm::dmat4> inverse_binds;
};

inline glm::dquat rotation_of(glm::dvec4 xyzw) {
  return glm::normalize(glm::dquat(xyzw.w, xyzw.x, xyzw.y, xyzw.z));
}

/// Cameras and lights look along -z of their node.
struct Node {
  int parent = -1;       ///< which comes earlier
  glm::dmat4 matrix{1};  ///< follows the next three
  glm::dvec3 translation{0};
  glm::dquat rotation{1, 0, 0, 0};
  glm::dvec3 scale{1};
  std::vector<double> weights = {};  ///< of morphs

  int mesh = -1, skin = -1, camera = -1, light = -1;
};

struct Channel {
  enum class Path : std::uint8_t { translation, rotation, scale, weights };
  enum class Interpolation : std::uint8_t { step, linear, cubic };

  int node;
  Path path;
  Interpolation interpolation;
  std::vector<float> times;
  std::vector<float> values;  ///< equally many for each time; if cubic, between two tangents
};

struct Animation {
  std::string name;
  std::vector<Channel> channels;
};

struct Light {
  PointLamp lamp;
  bool is_sun = false;
};

/// Every index is in range, but for a vertex's joints, and every number is finite.
struct Model {
  std::vector<Node> nodes;
  std::vector<std::vector<Primitive>> meshes;
  std::vector<Skin> skins = {};
  std::vector<Animation> animations = {};
  std::vector<Camera> cameras = {};
  std::vector<Light> lights = {};
  glm::dvec3 up{0, 1, 0};
  std::vector<std::string> warnings = {};
};

}  // namespace raytrace::model
