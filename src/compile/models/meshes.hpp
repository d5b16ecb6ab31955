// Which meshes become models of their own, and making those.
#pragma once

#include <map>

#include "model.hpp"
#include "raytrace/scene/scene.hpp"

namespace raytrace {

class MeshModels {
 public:
  MeshModels(const Scene& scene, const TableStore& store, std::deque<Model>& models);

  /// Otherwise it is quicker to trace among the shapes around it.
  bool deserves_model(const PlacedMesh& placed) const;

  /// A mesh that the world places once is given `view`, the camera's space.
  Copy copy_of(const PlacedMesh& placed, const Space* view);

  MeshContents contents_of(const PlacedMesh& placed);

  /// Whether a shape with this look may come to need texture coordinates.
  bool may_be_textured(const Look& look) const {
    return instances_add_textures_ || scene_.materials[look.material].is_textured();
  }

 private:
  struct Known {
    int uses = 0;
    bool textured = false;
    std::optional<Space> space;
    CompiledShapes shapes;
    std::map<std::vector<bool>, Enclosure> enclosures;    ///< by the parts that count
    std::map<std::vector<std::uint32_t>, Model*> models;  ///< by the parts' materials and objects
  };

  void survey(const Group& group);
  void build(const PlacedMesh& placed, const Space* view, Known& known);
  const Model& model_for(const MeshContents& contents, Known& known);

  const Scene& scene_;
  const TableStore& store_;
  std::deque<Model>& models_;
  std::unordered_map<const Mesh*, Known> known_;
  bool instances_add_textures_ = false;
  bool instances_add_glass_ = false;
};

}  // namespace raytrace
