#include "photon_sources.hpp"

#include <algorithm>
#include <glm/trigonometric.hpp>
#include <numbers>

namespace raytrace {
namespace {

using Ball = PhotonTargets::Ball;

constexpr std::size_t most_lamp_sources = 64;
constexpr double least_wide_cover = 1.0 / 500;  // a ball about five degrees across
constexpr std::size_t most_targets = 4096;      // of all sources together

/// Where the camera looks.
double view_height(const Camera& camera) {
  if (camera.orthographic) return *camera.ortho_height;
  return 2 * glm::distance(*camera.from, *camera.at) * std::tan(glm::radians(camera.fov / 2));
}

class Planner {
 public:
  Planner(const Scene& scene, const World& world, double view_size)
      : scene_(scene),
        space_(world.top.contents.space),
        pivot_(space_(*scene.camera.at)),
        view_size_(view_size * space_.scale),
        view_height_(view_height(scene.camera) * space_.scale) {
    Extents(scene).for_each([&](const Extent& extent) {
      const auto [low, high] = extent.bounds();
      bounds_.add({space_(low), space_(high)});
      if (!extent.is_glossy) return;
      casters_.push_back({space_(extent.center), extent.outer_radius() * space_.scale});
      reach_ = std::max(reach_, glm::distance(casters_.back().center, pivot_) + casters_.back().radius);
    });
    bounds_.add(pivot_);
    constexpr double horizon = 4096;
    for (const Ground& ground : world.top.contents.grounds) {
      if (is_caster(scene.materials[ground.plane.look.material])) reach_ = std::max(reach_, horizon);
    }
    // Those that look largest come first.
    const auto last = casters_.begin() + std::min<std::ptrdiff_t>(std::ssize(casters_), most_targets);
    std::ranges::partial_sort(casters_, last, std::greater(), [](const Ball& ball) {
      return ball.radius / (glm::length(ball.center) + ball.radius);
    });
  }

  PhotonPlan plan(const Lamps& lamps, const CompiledSky& sky, Storage& storage) {
    const std::vector<std::int32_t> emitters = choose_lamps(lamps);
    const std::size_t lamp_sources = std::min(emitters.size(), most_lamp_sources);
    targets_each_ = std::min(casters_.size(), most_targets / (lamp_sources + scene_.suns.size() + 1) + 1);
    std::int32_t index = 0;
    for (const Sun& sun : scene_.suns) {
      if (sun.light > 0)
        add_distant({kernel::PhotonSource::sun, index++, 1, stored(sun.direction)},
                    glm::radians(sun.angle / 2));
    }
    if (sky.glare) add_distant({kernel::PhotonSource::sky, 0, 1, stored(*sky.glare)}, 0.01);
    // The light tree has put neighbours in a row.
    for (std::size_t i = 0; i < lamp_sources; ++i) {
      const std::size_t first = emitters.size() * i / lamp_sources;
      add_lamps(std::span(emitters).subspan(first, emitters.size() * (i + 1) / lamp_sources - first),
                lamps.pieces);
    }
    plan_.sources = {storage.keep_list(std::move(sources_)),
                     {},
                     nullptr,
                     stored(pivot_),
                     stored(bounds_.low),
                     stored(bounds_.high),
                     are_wide_};
    storage.fill(plan_.sources.lamps, rows_.size(), [&](std::size_t i) { return rows_[i]; });
    return std::move(plan_);
  }

 private:
  /// A path tells lamps apart by their material. Returns the emitters' rows.
  std::vector<std::int32_t> choose_lamps(const Lamps& lamps) {
    std::vector<bool>& chosen = plan_.lamp_materials;
    chosen.resize(scene_.materials.size());
    for (const LampPiece& piece : lamps.pieces) {
      const double distance = std::max(glm::distance(glm::dvec3(piece.center), pivot_), view_size_ / 2);
      const double cover = piece.lamp_area / (4 * std::numbers::pi * distance * distance);
      // Photons are aimed by their direction alone, so most of a large lamp's would miss a close-up.
      const bool suits_paths =
          cover > 1.0 / 16 || (cover > 1.0 / 100 && piece.lamp_area > 100 * view_height_ * view_height_);
      if (piece.material && !suits_paths) chosen[*piece.material] = true;
      are_wide_ &= piece.material && cover > least_wide_cover;
    }
    for (const LampPiece& piece : lamps.pieces) {
      const bool may_be_dome = glm::length(piece.center) < piece.radius;
      if (piece.material && may_be_dome) chosen[*piece.material] = false;
    }
    for (const std::uint32_t material : lamps.unbounded_materials) chosen[material] = false;
    std::vector<std::int32_t> rows;
    for (std::size_t row = 0; row < lamps.pieces.size(); ++row) {
      if (!lamps.pieces[row].material || chosen[*lamps.pieces[row].material])
        rows.push_back(static_cast<std::int32_t>(row));
    }
    return rows;
  }

  /// What is in view, and the casters.
  std::vector<Ball> balls_from(const glm::dvec3& origin) const {
    std::vector<Ball> balls{{pivot_, view_size_ / 8}, {glm::dvec3(0), view_size_ / 2}};
    balls.insert(balls.end(), casters_.begin(),
                 casters_.begin() + static_cast<std::ptrdiff_t>(targets_each_));
    for (Ball& ball : balls) ball.center -= origin;
    return balls;
  }

  void add_distant(const kernel::PhotonSource& source, double half_angle) {
    are_wide_ &= half_angle * half_angle > least_wide_cover;
    sources_.push_back(source);
    plan_.targets.push_back({balls_from(pivot_), reach_});
    for (Ball& ball : plan_.targets.back().balls)
      ball.radius += glm::length(ball.center) * std::sin(half_angle);
  }

  void add_lamps(std::span<const std::int32_t> emitters, const std::vector<LampPiece>& pieces) {
    sources_.push_back({kernel::PhotonSource::lamps,
                        static_cast<std::int32_t>(rows_.size()),
                        static_cast<std::int32_t>(emitters.size()),
                        {}});
    double total = 0;
    Bounds around;
    for (const std::int32_t row : emitters) {
      total += pieces[row].power;
      around.add({pieces[row].center - pieces[row].radius, pieces[row].center + pieces[row].radius});
    }
    PhotonTargets& targets = plan_.targets.emplace_back(PhotonTargets{balls_from(around.center())});
    for (Ball& ball : targets.balls) ball.radius += glm::length(around.half());
    double before = 0;
    for (const std::int32_t row : emitters) {
      const LampPiece& piece = pieces[row];
      rows_.push_back({row, static_cast<float>(piece.power / total), static_cast<float>(before / total)});
      before += piece.power;
      plan_.lamp_places.push_back(stored(piece.center));
      if (piece.cos_edge > 0.9F)
        targets.balls.push_back({piece.beam, std::sqrt(std::max(2 - 2.0 * piece.cos_edge, 1e-10))});
    }
  }

  const Scene& scene_;
  Space space_;
  glm::dvec3 pivot_;
  double view_size_;
  double view_height_;
  Bounds bounds_;
  std::vector<Ball> casters_;
  double reach_ = 0;
  bool are_wide_ = true;
  std::size_t targets_each_ = 0;
  std::vector<kernel::PhotonSource> sources_;
  std::vector<kernel::PhotonLampRow<float>> rows_;
  PhotonPlan plan_;
};

}  // namespace

bool is_caster(const Material& material) {
  if (material.is_lamp()) return false;
  const bool may_be_smooth =
      material.roughness < kernel::sharp_roughness || material.roughness_texture != no_texture;
  return (material.transparent > 0 && (material.ior != 1 || material.roughness > 0)) ||
         (material.specular + material.metal > 0 && may_be_smooth) ||
         (material.coat > 0 && (material.coat_roughness < kernel::sharp_coat_roughness ||
                                material.coat_roughness_texture != no_texture));
}

PhotonPlan plan_photons(const Scene& scene, const World& world, const Lamps& lamps, const CompiledSky& sky,
                        double view_size, Storage& storage) {
  const bool has_sources = !scene.suns.empty() || !lamps.pieces.empty() || sky.glare;
  if (scene.image.shading != Shading::path || !has_sources ||
      std::ranges::none_of(scene.materials, is_caster))
    return {};
  return Planner(scene, world, view_size).plan(lamps, sky, storage);
}

}  // namespace raytrace
