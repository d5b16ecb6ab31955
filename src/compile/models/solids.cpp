#include "solids.hpp"

#include <glm/matrix.hpp>
#include <map>

#include "scene/solid.hpp"

namespace raytrace {
namespace {

using kernel::SolidNode;
using Kind = SolidStep::Kind;

/// A node whose place in the list is not yet known.
struct Branch {
  SolidNode node;
  std::size_t first_leaf = 0;  ///< its leaves are those from here to the latest
};

glm::vec3 middle_of(const SolidNode& node) { return loaded(node.low) / 2.0F + loaded(node.high) / 2.0F; }

/// Compiles the faces with the numbers of parts in place of looks, so that a hit tells which leaf it is on.
class SolidCompiler {
 public:
  SolidCompiler(const Group& group, Model& model, const TableStore& store)
      : group_(group),
        model_(model),
        space_(model.contents.space),
        store_(store),
        bounds_(group),
        spheres_(group.spheres.begin(), group.spheres.end()),
        shapes_(group.shapes),
        meshes_(model.contents.meshes) {
    model.solid.tolerance =
        static_cast<float>(2 * kernel::surface_margin * glm::length(bounds_.finite().half()) * space_.scale);
  }

  void run() {
    nodes_.emplace_back();
    const Branch root = fold_solid<Branch>(
        group_.solid, [&](std::size_t step) { return leaf(step); },
        [&](std::size_t step, std::span<Branch> operands) { return combine(step, operands); });
    nodes_[0] = root.node;
    const auto [tables, faces] =
        reuse_shapes({space_, spheres_, shapes_, meshes_, {}, model_.contents.textured}, store_);
    model_.shapes = tables;
    model_.bounds = faces.within({loaded(root.node.low), loaded(root.node.high)});
    if (model_.bounds.empty()) model_.bounds = faces;

    std::vector<kernel::OwnerRow<float>> owners;
    bool cuts = false;
    for (std::size_t i = 0; i < leaves_.size(); ++i) {
      cuts = cuts != flips_[i];
      for (Look look : leaves_[i].looks) {
        owners.push_back({static_cast<std::int32_t>(i), cuts ? 1 : 0});
        model_.parts.push_back(look_row(look, false, leaves_[i].inside_out != cuts));
      }
    }
    store_.storage.fill(model_.solid.owners, owners.size(), [&](std::size_t i) { return owners[i]; });
    model_.solid.nodes = store_.storage.keep(std::move(nodes_));
  }

 private:
  struct Leaf {
    std::span<const Look> looks;
    bool inside_out;  ///< the normals of its faces point into it
  };
  struct KnownMesh {
    const kernel::Model* triangles;
    Space space;
    bool inside_out;
  };

  SolidNode node_around(std::size_t step, SolidNode::Kind kind) const {
    constexpr double far = 1e18;
    const Bounds& bounds = bounds_.of(step);
    if (bounds.empty()) return {.kind = kind};
    const auto side = [&](const glm::dvec3& corner, double outward) {
      const glm::dvec3 placed = glm::clamp(space_(corner), -far, far);
      return stored(placed + outward * (64.0 * model_.solid.tolerance + glm::abs(placed) * 1e-4));
    };
    return {.low = side(bounds.low, -1), .high = side(bounds.high, 1), .kind = kind};
  }

  static void set_frame(const Placement& placement, SolidNode& node) {
    const glm::dmat3 rows = glm::transpose(glm::inverse(glm::dmat3(placement)));
    node.x = stored(rows[0]);
    node.y = stored(rows[1]);
    node.z = stored(rows[2]);
    node.offset = stored(-placement[3] * rows);
  }

  const KnownMesh& known_mesh(const std::shared_ptr<const Mesh>& mesh) {
    if (const auto known = known_.find(mesh.get()); known != known_.end()) return known->second;
    const Bounds bounds = bounds_of(*mesh);
    const Space space = Space::around(bounds.center(), glm::length(bounds.half()));
    const Contents alone{.space = space,
                         .meshes = {{mesh, Placement(1), std::vector<Look>(mesh->materials.size()), {}}}};
    const kernel::Model* triangles =
        store_.storage.keep(std::vector{kernel::Model{reuse_shapes(alone, store_).tables, {}, 1, {}}});
    return known_[mesh.get()] = {
               triangles, space,
               enclosure_of(*mesh, std::vector<bool>(mesh->materials.size(), true)).inside_out};
  }

  Branch leaf(std::size_t step) {
    const auto [kind, index] = group_.solid[step];
    SolidNode node = node_around(step, SolidNode::ball);
    node.first = static_cast<std::int32_t>(leaves_.size());
    const auto mirrors = [](const Placement& placement) {
      return glm::determinant(glm::dmat3(placement)) < 0;
    };
    const auto add = [&](std::span<const Look> real, std::span<Look> numbered, bool inside_out) {
      leaves_.push_back({real, inside_out});
      flips_.push_back(false);
      for (Look& look : numbered) look = {parts_++, 0};
    };
    if (kind == Kind::sphere) {
      Placement placement(spheres_[index].radius);
      placement[3] = spheres_[index].center;
      set_frame(space_(placement), node);
      add({&group_.spheres[index].look, 1}, {&spheres_[index].look, 1}, false);
    } else if (kind == Kind::shape) {
      const Shape& shape = group_.shapes[index];
      Placement frame = space_(shape.placement);
      if (shape.is_flat()) frame[2] = glm::normalize(frame[2]);  // so that z is a distance
      set_frame(frame, node);
      node.kind = shape.is_flat()                   ? SolidNode::half_space
                  : shape.form == Shape::Form::box  ? SolidNode::box
                  : shape.form == Shape::Form::cone ? SolidNode::cone
                                                    : SolidNode::ball;
      node.top_radius = static_cast<float>(shape.top_radius);
      add({&shape.look, 1}, {&shapes_[index].look, 1},
          shape.form == Shape::Form::box && mirrors(shape.placement));
    } else {
      MeshContents& placed = meshes_[index];
      const KnownMesh& known = known_mesh(placed.mesh);
      set_frame(space_(compose(placed.placement, known.space.undoing())), node);
      node.kind = SolidNode::mesh;
      node.triangles = known.triangles;
      node.inside_out = known.inside_out;
      add(group_.meshes[index].looks, placed.looks, known.inside_out != mirrors(placed.placement));
    }
    return {node, leaves_.size() - 1};
  }

  SolidNode with_children(SolidNode node, std::span<const SolidNode> children) {
    node.first = static_cast<std::int32_t>(nodes_.size());
    node.count = static_cast<std::int32_t>(children.size());
    nodes_.insert(nodes_.end(), children.begin(), children.end());
    return node;
  }

  /// A union may be bracketed at will, so a long one becomes a tree of boxes.
  SolidNode united(std::span<SolidNode> members) {
    constexpr std::size_t few = 4;
    if (members.size() == 1) return members[0];
    Bounds bounds;
    Bounds middles;
    for (const SolidNode& member : members) {
      bounds.add({loaded(member.low), loaded(member.high)});
      middles.add(middle_of(member));
    }
    const SolidNode whole{.low = stored(bounds.low), .high = stored(bounds.high)};
    if (members.size() <= few) return with_children(whole, members);
    const std::size_t half = members.size() / 2;
    std::ranges::nth_element(
        members, members.begin() + static_cast<std::ptrdiff_t>(half), {},
        [axis = nearest_axis(middles.half())](const SolidNode& member) { return middle_of(member)[axis]; });
    return with_children(whole, std::array{united(members.first(half)), united(members.subspan(half))});
  }

  Branch combine(std::size_t step, std::span<Branch> operands) {
    std::vector<SolidNode> members;
    for (const Branch& operand : operands) members.push_back(operand.node);
    const Kind kind = group_.solid[step].kind;
    if (kind == Kind::unite || members.size() == 1) return {united(members), operands[0].first_leaf};
    if (kind == Kind::subtract) {
      members = {members[0], united(std::span(members).subspan(1))};
      members[1].inverted = true;
      flips_[operands[1].first_leaf].flip();
      flips_.back().flip();
    }
    return {with_children(node_around(step, SolidNode::all_of), members), operands[0].first_leaf};
  }

  const Group& group_;
  Model& model_;
  Space space_;
  const TableStore& store_;
  SolidBounds bounds_;
  std::vector<Sphere> spheres_;
  std::vector<Shape> shapes_;
  std::vector<MeshContents> meshes_;
  std::vector<SolidNode> nodes_;
  std::vector<Leaf> leaves_;
  std::vector<bool> flips_{
      false};  ///< before each leaf and after the last: whether being a cutter changes there
  std::uint32_t parts_ = 0;
  std::map<const Mesh*, KnownMesh> known_;
};

}  // namespace

Model solid_model(const Group& group, Contents contents, const TableStore& store) {
  Model model{.contents = std::move(contents)};
  SolidCompiler(group, model, store).run();
  return model;
}

}  // namespace raytrace
