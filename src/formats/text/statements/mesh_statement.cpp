#include <fmt/core.h>

#include "fit.hpp"
#include "formats/model/read_model.hpp"
#include "formats/text/state/file_value.hpp"
#include "pieces.hpp"
#include "scene/measure.hpp"

namespace raytrace::language {
namespace {

using model::Model;

constexpr Range crease_angles{0, 180, "from 0 to 180"};
/// A ball of twenty faces turns smooth, and a hexagonal nut keeps its edges.
constexpr double usual_crease_angle = 60;

std::shared_ptr<const Model> load_model(const std::filesystem::path& path, const MeshOptions& options,
                                        Context& context) {
  const std::string way = fmt::format("{} {} {} {}", options.with_materials, options.is_preview,
                                      options.crease_angle.value_or(-1), options.format);
  return context.asset<const Model>(path, way, [&](Assets::Paths& side_files) {
    return std::make_shared<const Model>(model::read_model(path, options, side_files));
  });
}

Bounds bounds_of(const model::Pose& pose, const Placement& placement, const Scene& scene) {
  Measurer measurer(scene);
  Bounds bounds;
  for (const model::Piece& piece : pose.pieces)
    bounds.add(measurer.of(*piece.mesh, compose(placement, piece.placement)));
  return bounds;
}

/// Files give lights in real units and leave exposure to the viewer, so far too much or too little light on
/// a model is brought to a usual level.
double exposure_gain(const model::Pose& pose, const Bounds& bounds) {
  const double reach = glm::length(bounds.half()) / 2;
  double light = 0;
  for (const auto& [lamp, is_sun] : pose.lights)
    light +=
        lamp.light /
        (is_sun ? 1 : std::pow(std::max(glm::distance(lamp.position, bounds.center()) - reach, reach), 2));
  return light > 1.5 || (light > 0 && light < 0.1) ? 1 / light : 1;
}

/// All that the statement takes but the file.
class MeshValues {
 public:
  MeshValues(Context& context, bool is_preview)
      : context_(context),
        shape_(context.builder),
        options_{.is_preview = is_preview},
        with_camera_(is_preview),
        with_lights_(is_preview) {}

  void read(Statement& s) {
    if (s.is("format")) options_.format = lower_case(s.word("a format"));
    if (s.is("smooth")) options_.crease_angle = s.at_number() ? s.number(crease_angles) : usual_crease_angle;
    if (s.is("animation")) animation_name_ = s.word("an animation's name or number, or none");
    if (s.is("time")) time_ = s.number(shares);
    if (s.is("camera")) with_camera_ = true;
    if (s.is("lights")) with_lights_ = true;
    if (s.is("no_camera")) with_camera_ = false;
    if (s.is("no_lights")) with_lights_ = false;
    fit_.read(s);
    shape_.read(s);
  }

  /// Throws Error.
  void add(const std::filesystem::path& path, const Statement& s) {
    Scene& scene = context_.builder.scene;
    if (with_camera_ || with_lights_) context_.builder.require_world(s);
    options_.with_materials = !shape_.material.has_name();
    model_ = load_model(path, options_, context_);
    choose_animation();
    if (options_.is_preview) scene.camera.up = context_.options.viewpoint.up.value_or(model_->up);
    const double time =
        animation_ == nullptr || time_ ? time_.value_or(0) : context_.variables.use("time")->number;
    const model::Pose pose = pose_of(*model_, animation_, time);
    const Placement placement = fit_.placement(shape_, s, scene.camera, [&](const Placement& where) {
      return bounds_of(pose_of(*model_, animation_, time_.value_or(0)), where, scene);
    });
    add_pieces(pose, placement, s);
    const Transform transform{placement, 0};
    if (with_lights_ && !pose.lights.empty())
      add_lights(pose.lights, transform,
                 options_.is_preview
                     ? exposure_gain(pose_of(*model_, animation_, 0), swept_bounds(Placement(1)))
                     : 1,
                 scene);
    if (with_camera_ && pose.camera) take_camera(*pose.camera, transform);
    if (!options_.is_preview) return;
    context_.exhibit = swept_bounds(placement);
    context_.report.warnings = model_->warnings;
  }

 private:
  void choose_animation() {
    const auto& animations = model_->animations;
    if (!animation_name_ && !animations.empty()) animation_ = animations.data();
    if (!animation_name_ || *animation_name_ == "none") return;
    std::string names;
    for (std::size_t i = 0; i < animations.size(); ++i) {
      if (animations[i].name == *animation_name_ || std::to_string(i + 1) == *animation_name_)
        animation_ = &animations[i];
      names += fmt::format("{} {} {}", i == 0 ? ":" : ",", i + 1, quote(animations[i].name));
    }
    if (animation_ == nullptr)
      throw Error(fmt::format("it has no animation {}; it has{}", quote(*animation_name_),
                              names.empty() ? " none" : names));
  }

  /// The same in every frame, so that what depends on it holds still.
  Bounds swept_bounds(const Placement& placement) const {
    const int steps = animation_ == nullptr || time_ ? 0 : 12;
    Bounds bounds;
    for (int step = 0; step <= steps; ++step) {
      const double time = steps == 0 ? time_.value_or(0) : static_cast<double>(step) / steps;
      bounds.add(bounds_of(pose_of(*model_, animation_, time), placement, context_.builder.scene));
    }
    return bounds;
  }

  void add_pieces(const model::Pose& pose, const Placement& placement, const Statement& s) {
    std::optional<double> size;
    for (const auto& [mesh, own] : pose.pieces) {
      const Placement whole = compose(placement, own);
      check_placement(whole, s);
      if (!mesh->triangles.empty()) add_mesh(mesh, whole, shape_.material, context_);
      if (mesh->strokes.empty()) continue;
      if (!size) size = 2 * glm::length(swept_bounds(placement).half());
      if (*size > lengths.high) throw Error("its points or lines reach too far out");
      add_strokes(*mesh, whole, *size > 1e-9 ? *size : 1, shape_.material, context_.builder);
    }
  }

  void take_camera(Camera camera, const Transform& transform) {
    const glm::dvec3 from = transform.point(camera.from.value_or(glm::dvec3(0)));
    const glm::dvec3 heading =
        transform.direction(camera.at.value_or(glm::dvec3(0)) - camera.from.value_or(glm::dvec3(0)));
    const Bounds bounds = swept_bounds(transform.placement);
    if (bounds.empty() || !(glm::length(from) < coordinates.high)) return;
    camera.from = from;
    camera.at = from + heading * std::max({glm::dot(bounds.center() - from, heading),
                                           glm::length(bounds.half()) / 10, glm::length(from) * 1e-6, 1e-15});
    if (camera.ortho_height) *camera.ortho_height *= transform.mean_scale();
    // A camera that is level keeps the model's own up, which the floor and a turntable go by.
    Camera& current = context_.builder.scene.camera;
    const glm::dvec3 up = transform.direction(camera.up);
    const bool is_level = glm::dot(ViewAxes(heading, current.up).up, up) > 1 - 1e-6;
    camera.up = is_level ? current.up : up;
    if (!options_.is_preview || !context_.options.viewpoint.angles) current = camera;
  }

  Context& context_;
  ShapeValues shape_;
  FitValues fit_;
  MeshOptions options_;
  bool with_camera_, with_lights_;
  std::optional<std::string> animation_name_;
  std::optional<double> time_;
  std::shared_ptr<const Model> model_;
  const model::Animation* animation_ = nullptr;
};

}  // namespace

void read_mesh_statement(Statement& s, Context& context) {
  FileValue file;
  MeshValues values(context, false);
  while (s.next_name()) {
    if (s.is("file")) file.read(s, context);
    values.read(s);
  }
  file.use(s, [&](const auto& path) { values.add(path, s); });
}

void show_mesh(const std::filesystem::path& path, Statement& style, Context& context) {
  MeshValues values(context, true);
  while (style.next_name()) values.read(style);
  values.add(path, style);
}

}  // namespace raytrace::language
