// The nodes of a glTF file's scene, and what hangs on them.
#include <glm/gtc/type_ptr.hpp>
#include <numbers>

#include "accessor.hpp"
#include "base/module.hpp"
#include "primitive.hpp"

namespace raytrace::model {
namespace {

Camera camera_of(const tinygltf::Camera& source) {
  Camera camera;
  camera.orthographic = source.type == "orthographic";
  if (camera.orthographic)
    camera.ortho_height = std::clamp(2 * std::abs(source.orthographic.ymag), 1e-15, 1e15);
  if (!camera.orthographic) camera.fov = std::clamp(glm::degrees(source.perspective.yfov), 1e-6, 179.0);
  return camera;
}

/// A white surface under one lux shows 1 / pi.
Light light_of(const tinygltf::Light& source) {
  Light light{.lamp = {}, .is_sun = source.type == "directional"};
  light.lamp.color = glm::clamp(vector_of(source.color, glm::dvec3(1)), 0.0, 1.0);
  light.lamp.light = static_cast<float>(std::clamp(source.intensity, 0.0, 1e30) / std::numbers::pi);
  if (source.type != "spot") return light;
  const double outer = std::clamp(source.spot.outerConeAngle, 1e-5, std::numbers::pi / 2);
  light.lamp.angle = glm::degrees(2 * outer);
  light.lamp.blend = std::clamp(1 - source.spot.innerConeAngle / outer, 0.0, 1.0);
  return light;
}

class Reader {
 public:
  Reader(std::string_view file, Resources& resources)
      : document_(file, resources), gltf_(document_.gltf), places_(gltf_.nodes.size(), -1) {}

  Model read() {
    materials_ = read_materials(document_);
    for (const auto& camera : gltf_.cameras) model_.cameras.push_back(camera_of(camera));
    for (const auto& light : gltf_.lights) model_.lights.push_back(light_of(light));
    model_.meshes.resize(gltf_.meshes.size());
    const std::vector<int> tops = roots();
    const std::vector<int> shown =
        gltf_.scenes.empty() ? tops : item(gltf_.scenes, std::max(gltf_.defaultScene, 0), "scene").nodes;
    add_trees(shown, true);
    add_trees(tops, false);  // a skin's joints may lie outside the scene
    for (const auto& skin : gltf_.skins) add_skin(skin);
    for (const auto& animation : gltf_.animations) add_animation(animation);
    return std::move(model_);
  }

 private:
  std::vector<int> roots() const {
    std::vector<int> parents(gltf_.nodes.size());
    for (const auto& node : gltf_.nodes) {
      for (const int child : node.children) ++item(parents, child, "node");
    }
    std::vector<int> tops;
    for (int i = 0; i < std::ssize(parents); ++i) {
      if (parents[i] == 0) tops.push_back(i);
    }
    return tops;
  }

  void add_trees(const std::vector<int>& tops, bool are_shown) {
    std::deque<std::pair<int, int>> waiting;  // each with the place of its parent
    for (const int top : tops) {
      if (item(places_, top, "node") < 0) waiting.emplace_back(top, -1);
    }
    for (; !waiting.empty(); waiting.pop_front()) {
      const auto [index, parent] = waiting.front();
      if (places_[index] >= 0 && !are_shown) continue;
      if (places_[index] >= 0)
        throw Error(fmt::format("node {} has two parents, or lies within itself", index));
      places_[index] = static_cast<int>(model_.nodes.size());
      add_node(gltf_.nodes[index], parent, are_shown);
      for (const int child : gltf_.nodes[index].children) waiting.emplace_back(child, places_[index]);
    }
  }

  void add_node(const tinygltf::Node& source, int parent, bool is_shown) {
    Node& node = model_.nodes.emplace_back(Node{.parent = parent});
    if (source.matrix.size() == 16) node.matrix = glm::make_mat4(source.matrix.data());
    node.translation = vector_of(source.translation, node.translation);
    node.rotation = rotation_of(vector_of(source.rotation, glm::dvec4(0, 0, 0, 1)));
    node.scale = vector_of(source.scale, node.scale);
    if (!is_shown) return;
    const auto checked = [](const auto& items, int index, const char* what) {
      return index < 0 ? -1 : static_cast<int>(&item(items, index, what) - items.data());
    };
    node.skin = checked(gltf_.skins, source.skin, "skin");
    node.camera = checked(gltf_.cameras, source.camera, "camera");
    node.light =
        checked(gltf_.lights, Extension(source.extensions, "KHR_lights_punctual").index("light"), "light");
    node.mesh = checked(gltf_.meshes, source.mesh, "mesh");
    if (node.mesh < 0) return;
    node.weights = source.weights.empty() ? gltf_.meshes[node.mesh].weights : source.weights;
    if (model_.meshes[node.mesh].empty()) add_mesh(node.mesh);
    if (const Extension copies = Extension(source.extensions, "EXT_mesh_gpu_instancing")["attributes"])
      add_copies(copies);
  }

  /// Hands the latest node's mesh on to new children.
  void add_copies(const Extension& attributes) {
    const auto list = [&](const char* name, int parts) {
      return attributes[name] ? Accessor(document_, attributes.index(name)).all(parts) : std::vector<float>();
    };
    const auto translations = list("TRANSLATION", 3);
    const auto rotations = list("ROTATION", 4);
    const auto scales = list("SCALE", 3);
    const std::size_t count = std::max({translations.size() / 3, rotations.size() / 4, scales.size() / 3});
    document_.resources.budget.spend(static_cast<double>(count * sizeof(Node)));
    const Node plain{.parent = static_cast<int>(model_.nodes.size() - 1),
                     .weights = model_.nodes.back().weights,
                     .mesh = std::exchange(model_.nodes.back().mesh, -1)};
    for (std::size_t i = 0; i < count; ++i) {
      Node& copy = model_.nodes.emplace_back(plain);
      if (3 * i < translations.size()) copy.translation = glm::make_vec3(&translations[3 * i]);
      if (4 * i < rotations.size()) copy.rotation = rotation_of(glm::make_vec4(&rotations[4 * i]));
      if (3 * i < scales.size()) copy.scale = glm::make_vec3(&scales[3 * i]);
    }
  }

  void add_mesh(int index) {
    for (const tinygltf::Primitive& source : gltf_.meshes[index].primitives) {
      if (source.material >= 0) item(gltf_.materials, source.material, "material");
      auto primitive = read_primitive(document_, source,
                                      source.material < 0 ? materials_.back() : materials_[source.material]);
      if (!primitive) continue;
      document_.resources.budget.count_faces(*primitive->mesh);
      model_.meshes[index].push_back(std::move(*primitive));
    }
  }

  int place_of(int node) const {
    if (item(places_, node, "node") < 0) throw Error(fmt::format("node {} lies within itself", node));
    return places_[node];
  }

  void add_skin(const tinygltf::Skin& source) {
    Skin& skin = model_.skins.emplace_back();
    const auto binds = source.inverseBindMatrices < 0
                           ? std::vector<float>()
                           : Accessor(document_, source.inverseBindMatrices).all(16);
    for (std::size_t i = 0; i < source.joints.size(); ++i) {
      skin.joints.push_back(place_of(source.joints[i]));
      skin.inverse_binds.emplace_back(16 * i < binds.size() ? glm::make_mat4(&binds[16 * i]) : glm::mat4(1));
    }
  }

  void add_animation(const tinygltf::Animation& source) {
    constexpr std::string_view paths[] = {"translation", "rotation", "scale", "weights"};
    constexpr int parts[] = {3, 4, 3, 1};
    using Interpolation = Channel::Interpolation;
    Animation& animation = model_.animations.emplace_back(Animation{source.name, {}});
    for (const tinygltf::AnimationChannel& stated : source.channels) {
      const auto path = std::ranges::find(paths, stated.target_path) - paths;
      if (path == std::ssize(paths) || stated.target_node < 0) continue;
      const tinygltf::AnimationSampler& sampler = item(source.samplers, stated.sampler, "sampler");
      const bool is_cubic = sampler.interpolation == "CUBICSPLINE";
      Channel channel{place_of(stated.target_node), static_cast<Channel::Path>(path),
                      is_cubic                          ? Interpolation::cubic
                      : sampler.interpolation == "STEP" ? Interpolation::step
                                                        : Interpolation::linear,
                      Accessor(document_, sampler.input).all(1),
                      Accessor(document_, sampler.output).all(parts[path])};
      const std::size_t least = channel.times.size() * parts[path] * (is_cubic ? 3 : 1);
      if (least == 0 || channel.values.size() < least || channel.values.size() % least != 0 ||
          !std::ranges::is_sorted(channel.times))
        throw Error("an animation's times are out of order, or do not match its values");
      animation.channels.push_back(std::move(channel));
    }
  }

  Document document_;
  const tinygltf::Model& gltf_;
  std::vector<int> places_;  ///< of the file's nodes in the model
  std::vector<GltfMaterial> materials_;

  Model model_;
};

}  // namespace

Model read_gltf(std::string_view file, Resources& resources) { return Reader(file, resources).read(); }

RAYTRACE_EXPORT(read_gltf);

}  // namespace raytrace::model
