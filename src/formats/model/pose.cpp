#include "pose.hpp"

#include <algorithm>
#include <glm/gtc/matrix_transform.hpp>
#include <glm/gtc/type_ptr.hpp>

#include "base/parallel.hpp"
#include "raytrace/base/error.hpp"
#include "scene/extent.hpp"

namespace raytrace::model {
namespace {

using Interpolation = Channel::Interpolation;
using Path = Channel::Path;

/// Before its first key and after its last, a channel holds still.
std::vector<double> values_at(const Channel& channel, double seconds) {
  const std::vector<float>& times = channel.times;
  const bool is_cubic = channel.interpolation == Interpolation::cubic;
  const std::size_t stride = channel.values.size() / times.size();
  const auto size = static_cast<std::ptrdiff_t>(is_cubic ? stride / 3 : stride);
  const auto later =
      static_cast<std::size_t>(std::ranges::upper_bound(times, static_cast<float>(seconds)) - times.begin());
  const std::size_t before = std::max<std::size_t>(later, 1) - 1;
  const std::size_t after = std::min(later, times.size() - 1);
  const double span = times[after] - times[before];
  const double t =
      span > 0 && channel.interpolation != Interpolation::step ? (seconds - times[before]) / span : 0;
  const float* from = &channel.values[before * stride + (is_cubic ? size : 0)];
  const float* to = &channel.values[after * stride + (is_cubic ? size : 0)];
  if (channel.path == Path::rotation && !is_cubic) {
    const glm::dquat turned =
        glm::slerp(rotation_of(glm::make_vec4(from)), rotation_of(glm::make_vec4(to)), t);
    return {turned.x, turned.y, turned.z, turned.w};
  }
  std::vector<double> values(size);
  for (std::ptrdiff_t i = 0; i < size; ++i) {
    values[i] = is_cubic ? glm::mix(double{from[i]}, double{to[i]}, t * t * (3 - 2 * t)) +
                               span * t * (t - 1) * ((t - 1) * from[i + size] + t * to[i - size])
                         : glm::mix(double{from[i]}, double{to[i]}, t);
  }
  return values;
}

void animate(const Animation& animation, double time, std::vector<Node>& nodes) {
  float duration = 0;
  for (const Channel& channel : animation.channels) duration = std::max(duration, channel.times.back());
  for (const Channel& channel : animation.channels) {
    const std::vector<double> values = values_at(channel, time * duration);
    Node& node = nodes[channel.node];
    switch (channel.path) {
      case Path::translation: node.translation = glm::make_vec3(values.data()); break;
      case Path::rotation: node.rotation = rotation_of(glm::make_vec4(values.data())); break;
      case Path::scale: node.scale = glm::make_vec3(values.data()); break;
      case Path::weights: node.weights = values; break;
    }
  }
}

std::vector<glm::dmat4> world_matrices(const std::vector<Node>& nodes) {
  std::vector<glm::dmat4> matrices;
  for (const Node& node : nodes) {
    const glm::dmat4 own =
        glm::scale(glm::translate(node.matrix, node.translation) * glm::mat4_cast(node.rotation), node.scale);
    matrices.push_back(node.parent < 0 ? own : matrices[node.parent] * own);
  }
  return matrices;
}

/// The sum of the joints' matrices, each by its weight.
glm::dmat4 skin_matrix(const Primitive& primitive, std::size_t vertex,
                       const std::vector<glm::dmat4>& joints) {
  glm::dmat4 sum(0);
  for (const auto& [indices, weights] : primitive.influences) {
    for (int i = 0; i < 4; ++i) {
      const double index = indices[vertex][i];
      if (index >= 0 && index < static_cast<double>(joints.size()))
        sum += joints[static_cast<std::size_t>(index)] * double{weights[vertex][i]};
    }
  }
  return sum[3][3] > 0 ? sum / sum[3][3] : glm::dmat4(1);
}

/// Morphs come first, and then the skin, if there are joints.
std::shared_ptr<const FileMesh> deformed(const Primitive& primitive, const std::vector<double>& weights,
                                         const std::vector<glm::dmat4>& joints) {
  auto mesh = std::make_shared<FileMesh>(*primitive.mesh);
  std::vector<glm::dmat3> turns(joints.empty() ? 0 : mesh->positions.size());
  in_parallel(mesh->positions.size(), [&](std::size_t first, std::size_t last) {
    for (std::size_t i = first; i < last; ++i) {
      glm::dvec3 position = mesh->positions[i];
      for (std::size_t m = 0; m < std::min(weights.size(), primitive.morphs.size()); ++m) {
        if (!primitive.morphs[m].positions.empty())
          position += glm::dvec3(primitive.morphs[m].positions[i]) * weights[m];
      }
      if (!joints.empty()) {
        const glm::dmat4 matrix = skin_matrix(primitive, i, joints);
        position = matrix * glm::dvec4(position, 1);
        turns[i] = glm::transpose(glm::inverse(glm::dmat3(matrix)));
      }
      if (!(glm::length(position) < max_mesh_coordinate))
        throw Error("the animation takes a vertex out of range");
      mesh->positions[i] = position;
    }
  });
  // A mesh that was smoothed has a normal for each corner, and not for each vertex.
  for (std::size_t corner = 0; corner < 3 * mesh->triangle_normals.size(); ++corner) {
    const std::uint32_t vertex = mesh->triangles[corner / 3][static_cast<int>(corner % 3)];
    const std::uint32_t index = mesh->triangle_normals[corner / 3][static_cast<int>(corner % 3)];
    if (index == Mesh::missing) continue;
    glm::dvec3 normal = primitive.mesh->normals[index];
    for (std::size_t m = 0; m < std::min(weights.size(), primitive.morphs.size()); ++m) {
      if (!primitive.morphs[m].normals.empty())
        normal += glm::dvec3(primitive.morphs[m].normals[vertex]) * weights[m];
    }
    mesh->normals[index] = joints.empty() ? normal : turns[vertex] * normal;
  }
  normalize_normals(*mesh);
  return mesh;
}

/// Animations hide things by scaling them to nothing. A flat mesh may well have no depth.
std::optional<Placement> visible_placement(const glm::dmat4& matrix) {
  Placement placement(matrix);
  for (int axis = 0; axis < 3; ++axis) {
    const glm::dvec3 across = glm::cross(placement[(axis + 1) % 3], placement[(axis + 2) % 3]);
    if (placement[axis] == glm::dvec3(0)) placement[axis] = across / std::sqrt(glm::length(across)) * 1e-6;
  }
  const double volume = std::abs(glm::determinant(glm::dmat3(placement)));
  return volume > 1e-45 && std::isfinite(volume + glm::length(placement[3])) ? std::optional(placement)
                                                                             : std::nullopt;
}

void add_pieces(const Model& model, const Node& node, const std::vector<glm::dmat4>& matrices,
                const Placement& placement, Pose& pose) {
  std::vector<glm::dmat4> joints;
  for (std::size_t i = 0; node.skin >= 0 && i < model.skins[node.skin].joints.size(); ++i)
    joints.push_back(matrices[model.skins[node.skin].joints[i]] * model.skins[node.skin].inverse_binds[i]);
  const bool is_morphed = std::ranges::any_of(node.weights, [](double weight) { return weight != 0; });
  for (const Primitive& primitive : model.meshes[node.mesh]) {
    if (!joints.empty() && !primitive.influences.empty()) {
      pose.pieces.push_back(
          {deformed(primitive, node.weights, joints), Placement(1)});  // only the joints place it
    } else {
      pose.pieces.push_back(
          {is_morphed && !primitive.morphs.empty() ? deformed(primitive, node.weights, {}) : primitive.mesh,
           placement});
    }
  }
}

}  // namespace

Pose pose_of(const Model& model, const Animation* animation, double time) {
  std::vector<Node> nodes = model.nodes;
  if (animation != nullptr) animate(*animation, time, nodes);
  const std::vector<glm::dmat4> matrices = world_matrices(nodes);
  Pose pose;
  for (std::size_t i = 0; i < nodes.size(); ++i) {
    const Node& node = nodes[i];
    const auto placement = visible_placement(matrices[i]);
    if (!placement) continue;
    const glm::dvec3 position = (*placement)[3];
    const glm::dvec3 heading = -glm::normalize((*placement)[2]);
    if (node.mesh >= 0) add_pieces(model, node, matrices, *placement, pose);
    if (node.light >= 0) {
      PointLamp& lamp = pose.lights.emplace_back(model.lights[node.light]).lamp;
      lamp.position = position;
      lamp.direction = heading;
    }
    if (node.camera >= 0 && !pose.camera) {
      Camera& camera = pose.camera.emplace(model.cameras[node.camera]);
      camera.from = position;
      camera.at = position + heading;
      camera.up = glm::normalize((*placement)[1]);
    }
  }
  return pose;
}

}  // namespace raytrace::model
