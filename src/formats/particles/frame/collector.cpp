#include "collector.hpp"

#include <fmt/core.h>

#include <cmath>

#include "elements.hpp"
#include "formats/input/blocks.hpp"
#include "raytrace/base/error.hpp"

namespace raytrace::particles {
namespace {

using Names = std::array<std::string_view, 3>;

std::optional<std::array<std::size_t, 3>> find_three(const Layout& layout, const Names& names) {
  const auto first = layout.find({names[0]});
  const auto second = layout.find({names[1]});
  const auto third = layout.find({names[2]});
  if (!first || !second || !third) return std::nullopt;
  return std::array{*first, *second, *third};
}

std::optional<std::array<std::size_t, 3>> find_channels(const Layout& layout) {
  for (const Names& names :
       {Names{"red", "green", "blue"}, Names{"r", "g", "b"}, Names{"color_1", "color_2", "color_3"},
        Names{"color_r", "color_g", "color_b"}, Names{"diffuse_red", "diffuse_green", "diffuse_blue"}}) {
    if (const auto channels = find_three(layout, names)) return channels;
  }
  return std::nullopt;
}

}  // namespace

RowFault Batch::add_position(std::span<const double> row, Sphere& sphere) const {
  for (int axis = 0; axis < 3; ++axis) sphere.center[axis] = axes_[axis] ? row[*axes_[axis]] : 0;
  if (scale_) sphere.center = scale_->origin + scale_->edges * sphere.center;
  for (int axis = 0; axis < 3; ++axis) {
    if (std::abs(sphere.center[axis]) <= max_coordinate) continue;
    return {axes_[axis].value_or(0), "a coordinate must be a number between -1e15 and 1e15"};
  }
  return {};
}

RowFault Batch::add_radius(std::span<const double> row, Sphere& sphere) {
  sphere.radius = radius_factor_ * (*radius_)(row, sphere.center);
  if (sphere.radius >= 0 && sphere.radius <= max_coordinate) return {};
  return {radius_->column().value_or(0), "a radius must be a number from 0 to 1e15"};
}

RowFault Batch::add_color(std::span<const double> row) {
  const auto [red, green, blue] = *channels_;
  for (const std::size_t channel : *channels_) {
    if (!(row[channel] >= 0 && row[channel] <= 65535)) return {channel, "a colour must be from 0 to 65535"};
  }
  particles_.colors.push_back(glm::vec3(row[red], row[green], row[blue]));
  return {};
}

RowFault Batch::add_arrow(std::span<const double> row, const Sphere& sphere) {
  glm::dvec3& arrow = particles_.arrows.emplace_back();
  for (int axis = 0; axis < 3; ++axis) {
    Formula& part = arrows_[axis].value();
    arrow[axis] = part(row, sphere.center);
    if (std::isnan(arrow[axis]) || std::abs(arrow[axis]) > max_coordinate)
      return {part.column().value_or(0), "an arrow's parts must be numbers between -1e15 and 1e15"};
  }
  return {};
}

RowFault Batch::add(std::span<const double> row) {
  Sphere& sphere = particles_.spheres.emplace_back();
  if (const RowFault fault = add_position(row, sphere)) return fault;
  sphere.radius = missing;
  sphere.look = {particles_.kinds.index_of(kind_ ? row[*kind_] : missing), 1};
  const auto holds = [&](Formula& formula) {
    const double verdict = truth_value(formula(row, sphere.center));
    return verdict != 0 && !std::isnan(verdict);
  };
  if (filter_ && !holds(*filter_)) sphere.look.object = 0;
  if (seeds_ && holds(*seeds_)) sphere.look.object |= is_seed;
  if (site_[0]) {
    const auto cell = [&](int i) { return site_[i] ? row[*site_[i]] : missing; };
    particles_.sites.push_back({cell(0), cell(1), cell(2), cell(3)});
  }
  if (const RowFault fault = arrows_[0] ? add_arrow(row, sphere) : RowFault{}) return fault;
  if (shade_) particles_.shades.push_back((*shade_)(row, sphere.center));
  if (radius_ && sphere.look.object != 0) {
    if (const RowFault fault = add_radius(row, sphere)) return fault;
  }
  return channels_ ? add_color(row) : RowFault{};
}

void Collector::choose_axes(const Input& input) {
  const Layout& layout = frame_.layout;
  // Wrapped coordinates come before unwrapped ones, since they keep the particles inside the cell.
  for (const std::string suffix : {"", "s", "u", "su"}) {
    const bool is_scaled = suffix.starts_with('s');
    for (int axis = 0; axis < 3; ++axis) {
      const std::string name = "xyz"[axis] + suffix;
      if (std::ranges::count(layout.columns, name, &Column::name) > 1) {
        input.fail(layout.line, fmt::format("two columns could be {}", name));
      }
      empty_.axes_[axis] = layout.find({name});
    }
    if (!empty_.axes_[0] || !empty_.axes_[1] || (is_scaled && !layout.cell)) continue;
    if (!empty_.axes_[2] && layout.find({"z", "zs", "zu", "zsu"})) continue;
    if (is_scaled) empty_.scale_ = layout.cell;
    return;
  }
  input.fail(layout.line,
             fmt::format("found no coordinates x, y and z among the columns ({})", layout.list()));
}

void Collector::choose_radius() {
  const Layout& layout = frame_.layout;
  std::string formula = request_.radius_by;
  if (formula.empty() && request_.file_radii) {
    const auto column =
        layout.find({"g"}) ? layout.find({"radius", "diameter"}) : layout.find({"radius", "diameter", "r"});
    if (column) formula = layout.columns[*column].name;
    if (formula == "diameter") empty_.radius_factor_ = 0.5;
  }
  if (!formula.empty()) empty_.radius_.emplace(formula, "radius_by", layout, request_.variables);
}

void Collector::choose_color() {
  const Layout& layout = frame_.layout;
  if (request_.color_by.empty()) {
    if (request_.file_colors) empty_.channels_ = find_channels(layout);
    return;
  }
  // No variables: with `frame` among them, the range would depend on which frame was drawn first.
  const auto column = empty_.shade_.emplace(request_.color_by, "color_by", layout, nullptr).column();
  if (column) frame_.shade_column = layout.columns[*column].name;
  if (column && column == empty_.kind_ && !request_.maps_colors) empty_.shade_.reset();
}

void Collector::choose_extras() {
  const Layout& layout = frame_.layout;
  if (!request_.seeds.empty()) empty_.seeds_.emplace(request_.seeds, "within", layout, request_.variables);
  for (int axis = 0; axis < 3 && !request_.arrows[0].empty(); ++axis)
    empty_.arrows_[axis].emplace(request_.arrows[axis], "arrows", layout, nullptr);
  if (request_.sites && layout.find({"resname"}))
    empty_.site_ = {layout.find({"name"}), layout.find({"resname"}), layout.find({"chain"}),
                    layout.find({"resid"})};
}

void Collector::begin(Layout layout, const Input& input) {
  file_ = input.name();
  frame_.layout = std::move(layout);
  frame_.layout.organic_labels = request_.organic_labels;
  frame_.layout.elements = request_.elements;
  const Layout& kept = frame_.layout;
  choose_axes(input);
  empty_.kind_ = request_.by_type ? kept.find({"type", "element"})
                                  : kept.find({"element", "atomic_number", "typelabel", "type"});
  if (empty_.kind_) frame_.kind_column = kept.columns[*empty_.kind_].name;
  choose_radius();
  choose_color();
  choose_extras();
  if (!request_.filter.empty()) empty_.filter_.emplace(request_.filter, "filter", kept, request_.variables);

  // A header can claim anything. A row has at least a few bytes, and unused room costs only addresses.
  constexpr std::size_t most_unseen = std::size_t{1} << 24;
  const std::size_t rows =
      std::min<std::size_t>(kept.expected_rows, input.size().value_or(8 * most_unseen) / 8);
  frame_.spheres.reserve(rows + rows / 64);  // a scene's few other spheres then join them without a copy
  if (empty_.shade_) frame_.shades.reserve(rows);
  if (empty_.channels_) frame_.colors.reserve(rows);
}

Batch Collector::new_batch(std::size_t rows) const {
  Batch batch = empty_;
  batch.particles_.spheres.reserve(rows);
  return batch;
}

void Collector::keep(const Batch& batch) {
  const Particles& more = batch.particles_;
  if (frame_.spheres.size() + more.spheres.size() > max_particles) {
    throw InputError(Diagnostic{file_, 0, 0, fmt::format("a frame has over {} particles", max_particles)});
  }
  std::vector<std::uint32_t> kinds;
  kinds.reserve(more.kinds.values().size());
  for (const double kind : more.kinds.values())
    kinds.push_back(frame_.kinds.index_of(request_.elements(kind)));
  for (Sphere sphere : more.spheres) {
    sphere.look.material = kinds[sphere.look.material];
    frame_.spheres.emplace_back() = sphere;
  }
  append(frame_.shades, more.shades);
  append(frame_.colors, more.colors);
  append(frame_.sites, more.sites);
  append(frame_.arrows, more.arrows);
}

Frame Collector::finish() {
  frame_.layout.organic_labels = find_organic_labels(frame_);
  return std::move(frame_);
}

bool Collector::has_used_elements() const {
  const auto reads = [](const std::optional<Formula>& formula) {
    return formula && formula->reads_element();
  };
  return reads(empty_.filter_) || reads(empty_.seeds_) || reads(empty_.radius_) || reads(empty_.shade_);
}

}  // namespace raytrace::particles
