#include "glowing_patches.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <map>

#include "raytrace/base/error.hpp"

namespace raytrace {
namespace {

class GlowWalk {
 public:
  GlowWalk(const std::vector<Material>& materials, const std::function<void(const Patch&, double)>& visit)
      : materials_(materials), visit_(visit) {}

  void run(const Model& top) {
    const Copy whole{&top, Placement(1)};
    const double copied = glow_of(whole).pieces - distinct_pieces_;
    if (copied > max_copied_lamp_pieces)
      throw Error(fmt::format("instances hold {:.0f} glowing shapes and triangles; the limit is {:.0f}",
                              copied, max_copied_lamp_pieces));
    walk(whole, true, 0);
  }

 private:
  struct Glow {
    std::vector<Patch> patches;  ///< of the model's own shapes
    double pieces = 0;           ///< shapes and triangles, with those of its copies
  };

  const Glow& glow_of(const Copy& copy) {
    if (copy.material && !materials_[*copy.material].is_lamp()) return dark_;
    const bool all = copy.material.has_value();
    const auto [known, is_new] = glows_.try_emplace({copy.model, all});
    Glow& glow = known->second;
    if (!is_new) return glow;
    glow.patches = patches_of(copy.model->contents,
                              [&](const Look& look) { return all || materials_[look.material].is_lamp(); });
    glow.pieces = static_cast<double>(std::ranges::count_if(glow.patches, [](const Patch& patch) {
      return patch.center || patch.form == kernel::triangle_emitter;
    }));
    distinct_pieces_ += glow.pieces;
    for (const Copy& inner : copy.model->copies) glow.pieces += glow_of(inner.within(copy)).pieces;
    return glow;
  }

  /// A sphere stays one if no level distorts it, which is how the kernel tells too.
  void walk(const Copy& copy, bool is_even, double reach) {
    const Glow& glow = glow_of(copy);
    if (glow.pieces == 0) return;
    for (Patch patch : glow.patches) {
      if (patch.form == kernel::sphere_emitter && !is_even) patch.form = kernel::ball_emitter;
      patch.placement = compose(copy.placement, patch.placement);
      if (patch.center) patch.center = place(copy.placement, *patch.center);
      patch.look = copy.material ? Look{*copy.material, copy.object}
                                 : Look{patch.look.material, patch.look.object + copy.object};
      visit_(patch, reach);
    }
    for (const Copy& inner : copy.model->copies) {
      const Copy placed = inner.within(copy);
      walk(placed, is_even && even_scale(inner.placement) > 0, reach + glm::length(placed.placement[3]));
    }
  }

  const std::vector<Material>& materials_;
  const std::function<void(const Patch&, double)>& visit_;
  std::map<std::pair<const Model*, bool>, Glow> glows_;  ///< as it is, or all of it glowing
  Glow dark_;
  double distinct_pieces_ = 0;
};

}  // namespace

void for_each_glowing_patch(const World& world, const std::vector<Material>& materials,
                            const std::function<void(const Patch&, double)>& visit) {
  if (std::ranges::any_of(materials, &Material::is_lamp)) GlowWalk(materials, visit).run(world.top);
}

}  // namespace raytrace
