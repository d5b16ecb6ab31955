#include <fmt/core.h>

#include "formats/particles/particles.hpp"
#include "formats/round_shapes.hpp"
#include "formats/shapes/palette.hpp"
#include "formats/text/state/file_value.hpp"
#include "formats/text/values/colors.hpp"
#include "recipes.hpp"

namespace raytrace::language {
namespace {

constexpr Range quantities{-1e100, 1e100, "from -1e100 to 1e100"};

/// Notes a file of a series, and returns the one that its statement read in the film's first frame.
std::filesystem::path join_series(const std::filesystem::path& path, Context& context) {
  const std::size_t index = context.report.particle_series.size();
  context.report.particle_series.push_back(path);
  const auto& firsts = context.options.first_of_series;
  return index < firsts.size() ? firsts[index] : path;
}

/// A film ends with its shortest trajectory. A single frame stays throughout, so it ends none.
void note_frames(std::size_t frames, LoadReport& report) {
  const std::size_t others = report.frames.value_or(1);
  report.frames = frames == 1 || others == 1 ? std::max(frames, others) : std::min(frames, others);
}

/// A number or in quotes, which tells it from what follows a list.
std::string read_kind(Statement& s) {
  if (!s.at_number() && !s.at_text())
    s.fail_name("expected a type's number, or a name in quotes such as \"C\"");
  return std::string(s.word("a type or an element"));
}

/// Pairs of a type or an element, and a value.
template <class Value, class Read>
void read_pairs(Statement& s, std::vector<std::pair<std::string, Value>>& pairs, const Read& read_value) {
  do {
    std::string name = read_kind(s);
    pairs.emplace_back(std::move(name), read_value());
  } while (s.at_number() || s.at_text());
}

void transform_group(Group& group, const Transform& transform, const Statement& s) {
  if (transform.even_scale == 0) {
    for (const auto& [center, radius, look] : group.spheres) {
      group.shapes.push_back({Shape::Form::ball, ball_placement(center, radius), 1, look});
    }
    group.spheres = {};
  }
  for (Sphere& sphere : group.spheres) {
    sphere.center = transform.point(sphere.center);
    sphere.radius *= transform.even_scale;
    check_position(sphere.center, s);
    check_length(sphere.radius, s);
  }
  for (Shape& shape : group.shapes) {
    shape.placement = transform * shape.placement;
    check_placement(shape.placement, s);
  }
  for (PlacedMesh& placed : group.meshes) {
    placed.placement = transform * placed.placement;
    check_placement(placed.placement, s);
  }
}

/// A tripod turns with the particles, and a scale bar grows with them.
void transform_marks(std::span<Mark> marks, const Transform& transform) {
  for (Mark& mark : marks) {
    if (mark.arm == glm::dvec3(0)) continue;
    mark.arm = mark.grip == Mark::Grip::measured ? glm::dmat3(transform.placement) * mark.arm
                                                 : transform.direction(mark.arm) * glm::length(mark.arm);
  }
}

/// The shorter list joins the longer, so that millions of values are not held twice.
template <class List>
void join(List& into, List& from) {
  if (into.size() < from.size()) into.swap(from);
  into.insert(into.end(), from.begin(), from.end());
}

/// All that the statement takes but the file.
class ParticleValues {
 public:
  explicit ParticleValues(const Builder& builder) : shape_(builder) {}

  ParticleStyle style;
  bool is_series = false;  ///< each frame may have a file of its own

  void read(Statement& s, const Context& context) {
    if (s.is("topology")) topology_ = context.folder / s.text("a path");
    if (s.is("frame")) frame_ = s.whole_number(0, 1'000'000'000);
    if (s.is("along")) along_ = s.direction();
    read_parts(s);
    if (s.is("format")) format_ = s.word("a format");
    if (s.is("columns")) columns_ = s.text("the names of the columns");
    if (s.is("filter")) style.filter = s.text("an expression");
    if (s.is("radius")) style.radius = s.number(lengths);
    if (s.is("radius_by")) style.radius_by = s.word("a column");
    if (s.is("radius_scale")) style.radius_scale = s.number(lengths);
    if (s.is("radii")) read_pairs(s, style.radii, [&] { return s.number(lengths_or_zero); });
    if (s.is("color_by")) style.color_by = s.word("a column");
    if (s.is("color_map", "colormap")) style.color_map = read_color_map(s).name;
    if (s.is("range")) read_range(s);
    if (s.is("colors")) read_pairs(s, style.colors, [&] { return read_surface_color(s); });
    shape_.read(s);
  }

  /// Throws Error. With `camera`, also aims that.
  void add(const std::filesystem::path& path, const Statement& s, Context& context, Camera* camera) {
    complete(s, context);
    if (camera == nullptr) forgo_defaults();
    style.legend = legend_.value_or(camera != nullptr && !style.color_by.empty());
    if (!topology_.empty()) context.note_file(topology_);
    if (context.options.skip_particles) return context.note_file(path);
    const auto file = open(path, context);
    const auto first_path = is_series ? join_series(path, context) : path;
    const auto first = first_path == path ? file : open(first_path, context);
    Builder& builder = context.builder;
    Group group;
    const std::size_t first_mark = builder.scene.marks.size();
    const Drawn drawn =
        file->add_frame(frame_.value_or(context.options.frame), style, builder.scene, group, first.get());
    if (drawn.is_filtered_out && drawn.count > 0 && context.options.is_still)
      s.fail(fmt::format("none of the {} particles passes '{}'", drawn.count,
                         style.seeds.empty() ? "filter" : "within"));
    builder.new_objects(0);  // checks the limit
    const Transform& transform = shape_.transform(s);
    if (transform.placement != Placement(1) || style.radius_scale != 1) transform_group(group, transform, s);
    join(builder.group().spheres, group.spheres);
    join(builder.group().shapes, group.shapes);
    join(builder.group().meshes, group.meshes);
    transform_marks(std::span(builder.scene.marks).subspan(first_mark), transform);
    if (camera != nullptr) file->aim(*camera);
    if (along_) aim_along(*file, transform, builder.scene.camera);
    if (drawn.range) context.report.color_range = drawn.range;
    context.report.particles = context.report.particles.value_or(0) + drawn.count;
    if (context.options.count_frames && !frame_) note_frames(file->frame_count(), context.report);
  }

 private:
  void aim_along(const ParticleFile& file, const Transform& transform, Camera& camera) const {
    file.aim(camera, along_);
    camera.from.reset();
    camera.direction = transform.direction(camera.direction.value());
    camera.up = transform.direction(camera.up);
  }

  std::shared_ptr<const ParticleFile> open(const std::filesystem::path& path, Context& context) const {
    return context.asset<const ParticleFile>(
        path, format_ + '\n' + columns_ + '\n' + topology_.string(), [&](Assets::Paths&) {
          return std::make_shared<const ParticleFile>(path, format_, columns_, topology_);
        });
  }

  void read_parts(Statement& s) {
    const auto read_switch = [&](const char* on, const char* off, auto& value) {
      if (s.is(on)) value = true;
      if (s.is(off)) value = false;
    };
    read_switch("bonds", "no_bonds", style.bonds);
    read_switch("cell", "no_cell", style.cell);
    read_switch("periodic", "no_periodic", style.periodic);
    read_switch("isosurface", "no_isosurface", style.isosurface);
    read_switch("whole_range", "first_range", style.whole_range);
    read_switch("legend", "no_legend", legend_);
    if (s.is("bond_radius")) style.bond_radius = s.number(lengths);
    if (s.is("bond_length")) style.bond_length = s.number(lengths);
    for (bool more = s.is("bond_lengths"); more; more = s.at_number() || s.at_text())
      style.bond_rules.push_back({read_kind(s), read_kind(s), s.number(lengths_or_zero)});
    for (bool more = s.is("polyhedra"); more; more = s.at_number() || s.at_text())
      style.polyhedra.push_back(read_kind(s));
    if (s.is("elements")) read_pairs(s, style.elements, [&] { return std::string(s.word("an element")); });
    if (s.is("replicate")) {
      for (int axis = 0; axis < 3; ++axis) style.replicate[axis] = s.whole_number(1, 10'000);
    }
    if (s.is("cartoon")) style.cartoon = true;
    if (s.is("surface")) style.surface = true;
    if (s.is("spheres")) style.cartoon = style.surface = false;
    if (s.is("water")) style.water = true;
    if (s.is("within")) {
      style.seed_distance = s.number(lengths);
      style.seeds = s.text("an expression");
    }
    if (s.is("level")) style.level = s.number({1e-30, 1e30, "from 1e-30 to 1e30"});
    if (s.is("arrows")) {
      for (std::string& part : style.arrows) part = s.word("a column");
    }
    if (s.is("arrow_scale")) style.arrow_scale = s.number(lengths);
    if (s.is("scale_bar")) style.scale_bar = true;
    if (s.is("tripod")) style.tripod = true;
    if (s.is("timestep")) style.timestep = true;
  }

  /// A scene gets only what it asks for.
  void forgo_defaults() {
    if (style.polyhedra.empty()) style.periodic = style.periodic.value_or(false);
    const bool needs_sticks = style.periodic == true || style.cartoon == true || style.surface == true ||
                              style.isosurface == true || !style.polyhedra.empty() || !style.seeds.empty();
    if (!needs_sticks) style.bonds = style.bonds.value_or(false);
    for (auto* part : {&style.cell, &style.cartoon, &style.isosurface}) *part = part->value_or(false);
  }

  void read_range(Statement& s) {
    const double low = s.number(quantities);
    const double high = s.number(quantities);
    if (low == high) s.fail_value("the two ends of 'range' must differ");
    style.range = {low, high};
  }

  void complete(const Statement& s, Context& context) {
    const MaterialValues& material = shape_.material;
    const bool is_mapped = style.range || !style.color_map.empty();
    if (is_mapped && style.color_by.empty()) s.fail("'color_map' and 'range' need 'color_by'");
    if (is_mapped && !style.colors.empty()) s.fail("'colors' cannot go with 'color_map' or 'range'");
    if (material.has_color() && !style.color_by.empty()) s.fail("give either 'color' or 'color_by'");
    if (style.radius && !style.radius_by.empty()) s.fail("give either 'radius' or 'radius_by'");
    if (style.bond_radius || style.bond_length || !style.bond_rules.empty()) style.bonds = true;
    if (style.level) style.isosurface = true;
    if (style.arrow_scale && style.arrows[0].empty()) s.fail("'arrow_scale' needs 'arrows'");
    style.material = material.resolve(ParticleStyle::plastic());
    style.keep_color = (material.has_name() || material.has_color()) && style.color_by.empty();
    style.variables = [&context](std::string_view name) -> std::optional<double> {
      const auto* variable = context.variables.use(name);
      if (variable == nullptr || variable->text) return std::nullopt;
      return variable->number;
    };
  }

  ShapeValues shape_;
  std::string format_;
  std::string columns_;
  std::filesystem::path topology_;
  std::optional<int> frame_;
  std::optional<glm::dvec3> along_;
  std::optional<bool> legend_;
};

}  // namespace

void read_particles(Statement& s, Context& context) {
  FileValue file;
  ParticleValues values(context.builder);
  while (s.next_name()) {
    if (s.is("file")) {
      file.read(s, context);
      values.is_series = context.may_vary(s);
    }
    values.read(s, context);
  }
  file.use(s, [&](const auto& path) { values.add(path, s, context, nullptr); });
}

void show_particles(const std::filesystem::path& path, Statement& style, Context& context) {
  ParticleValues values(context.builder);
  values.style.whole_range = true;
  while (style.next_name()) values.read(style, context);
  values.add(path, style, context, &context.builder.scene.camera);
}

}  // namespace raytrace::language
