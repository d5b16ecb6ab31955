#include "geometry.hpp"

#include <fmt/core.h>

#include <glm/matrix.hpp>

#include "compile/bvh/bvh.hpp"
#include "compile/shapes/tables.hpp"
#include "raytrace/base/error.hpp"

namespace raytrace {
namespace {

class Linker {
 public:
  Linker(bool has_textures, const TableStore& store) : has_textures_(has_textures), store_(store) {}

  kernel::Geometry link(const World& world) {
    const kernel::Model top = linked(world.top).model;
    return {.world = top,
            .models = store_.storage.keep(std::move(models_)),
            .statements = {},
            .has_smooth_shapes = smooth_,
            .has_painted_shapes = painted_};
  }

 private:
  struct Linked {
    kernel::Model model;
    std::int64_t copy_count;  ///< of models with shapes, through all levels
  };
  struct Listed {
    std::int32_t index;
    std::int64_t copy_count;
  };

  Listed listed(const Model& model) {
    if (const auto known = listed_.find(&model); known != listed_.end()) return known->second;
    const Linked made = linked(model);
    models_.push_back(made.model);
    return listed_[&model] = {static_cast<std::int32_t>(models_.size() - 1),
                              std::max<std::int64_t>(made.copy_count, 1)};
  }

  Linked linked(const Model& model) {
    Linked result{{model.shapes, {}, static_cast<float>(1 / model.contents.space.scale), {}, model.solid}, 0};
    model.shapes.for_each([&](const auto& shapes, int /*kind*/) {
      if constexpr (requires { shapes.extras.normals; }) smooth_ |= shapes.extras.normals.size > 0;
      if constexpr (requires { shapes.extras.colors; })
        painted_ |= shapes.extras.colors.size + shapes.extras.second_uvs.size > 0;
    });
    store_.storage.fill(result.model.parts, model.parts.size(),
                        [&](std::size_t i) { return model.parts[i]; });
    if (!model.copies.empty()) result.copy_count = add_instances(model.copies, result.model.instances);
    return result;
  }

  std::int64_t add_instances(const std::vector<Copy>& copies, kernel::Instances& instances) {
    check_row_count(copies.size());
    Storage& storage = store_.storage;
    std::int64_t count = 0;
    storage.fill(instances.rows, copies.size(), [&](std::size_t i) {
      const Placement& placement = copies[i].placement;
      const glm::dmat3 rows = glm::transpose(glm::inverse(glm::dmat3(placement)));
      const Listed inner = listed(*copies[i].model);
      instances.nested |= !copies[i].model->copies.empty();
      count += inner.copy_count;
      if (count > INT32_MAX)
        throw Error(fmt::format("instances hold more than the limit of {} copies of meshes", INT32_MAX));
      return kernel::InstanceRow<float>{stored(rows[0]),
                                        stored(rows[1]),
                                        stored(rows[2]),
                                        stored(placement[3]),
                                        static_cast<float>(even_scale(placement)),
                                        inner.index,
                                        static_cast<std::int32_t>(count - inner.copy_count)};
    });
    storage.fill(instances.axes, copies.size(), [&](std::size_t i) {
      const Placement& axes = copies[i].placement;
      return kernel::InstanceAxesRow<float>{stored(axes[0]), stored(axes[1]), stored(axes[2])};
    });
    storage.fill(instances.looks, copies.size(), [&](std::size_t i) {
      return look_row({copies[i].material.value_or(~0U), copies[i].object});
    });
    storage.fill(instances.pattern_scales, has_textures_ ? copies.size() : 0,
                 [&](std::size_t i) { return kernel::VectorRow<float>{stored(copies[i].pattern_scale)}; });
    instances.bvh = tree_over(copies);
    return count;
  }

  kernel::Bvh tree_over(const std::vector<Copy>& copies) const {
    BigVector<Box> boxes = room_for<Box>(copies.size());
    in_parallel(boxes.size(), [&](std::size_t first, std::size_t last) {
      for (std::size_t i = first; i < last; ++i) {
        const Bounds bounds = Extent::of(copies[i].model->bounds, copies[i].placement).bounds();
        boxes[i] = Box::of(bounds.low, bounds.high, i);
      }
    });
    return store_.reuse(
        [&](CacheKey& key) {
          key.add_bytes({reinterpret_cast<const char*>(boxes.data()), boxes.size() * sizeof(Box)});
        },
        [&](const TableStore& own) { return tree_of_rows(std::move(boxes), own.tree_width, own.storage); });
  }

  bool has_textures_;
  const TableStore& store_;
  std::vector<kernel::Model> models_;
  std::unordered_map<const Model*, Listed> listed_;
  bool smooth_ = false;
  bool painted_ = false;
};

}  // namespace

kernel::Geometry compile_geometry(const World& world, bool has_textures, const TableStore& store) {
  return Linker(has_textures, store).link(world);
}

}  // namespace raytrace
