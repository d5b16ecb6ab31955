#include "draw.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <glm/geometric.hpp>

#include "base/text.hpp"
#include "bonds.hpp"
#include "formats/particles/frame/elements.hpp"
#include "formats/round_shapes.hpp"
#include "paint.hpp"
#include "raytrace/base/error.hpp"

namespace raytrace::particles {
namespace {

/// Up to here sticks show a molecule best; beyond, they become a thicket and its surface says more.
constexpr std::size_t small_molecule = 300;
constexpr double bond_slack = 0.4;  ///< in ångströms, on top of the two covalent radii

/// A misspelt name is an error. A type or an element may still turn up in a later frame.
void check_name(const std::string& name, const std::vector<double>& known, bool may_be_element) {
  const double value = label_value(name);
  if (std::ranges::binary_search(known, value)) return;
  if (may_be_element ? element_with_symbol(name) != 0
                     : !is_word(value) && (known.empty() || !is_word(known.front())))
    return;
  throw Error(fmt::format("no particle in the first frame is a '{}'", name));
}

void check_names(const Frame& frame, const Survey& survey, const ParticleStyle& style) {
  const bool by_kind = frame.shades.empty();
  if (frame.kind_column.empty() && (!style.radii.empty() || (by_kind && !style.colors.empty()))) {
    throw Error("the file has no column of types or elements to give radii or colours to");
  }
  for (const auto& radius : style.radii) check_name(radius.first, survey.kinds, survey.has_elements);
  for (const auto& color : style.colors) {
    check_name(color.first, by_kind ? survey.kinds : survey.shade_words, by_kind && survey.has_elements);
  }
}

double natural_radius(Element element, const Survey& survey, bool has_bonds) {
  if (survey.in_angstroms) return van_der_waals_radius(element) * (has_bonds ? 0.25 : 1);
  if (has_bonds) return survey.spacing / 4;
  // The points of a scan should close up into a surface; other particles just touch.
  const bool is_surface =
      survey.subject == Subject::scan || (survey.color_scale && survey.subject == Subject::table);
  return survey.spacing * (is_surface ? 1.25 : 0.5);
}

/// Hides particles whose radius is zero.
void set_radii(Frame& frame, const Survey& survey, const ParticleStyle& style, bool has_bonds) {
  struct Size {
    double radius;
    bool overrides_file;
  };
  std::vector<Size> of_kind;
  for (const double kind : frame.kinds.values()) {
    const Element element = survey.has_elements ? element_of(kind, frame.layout.organic_labels) : 0;
    const auto given = std::ranges::find_if(
        style.radii, [&](const auto& entry) { return names_value(entry.first, kind, element); });
    const bool is_given = given != style.radii.end();
    of_kind.push_back(
        {is_given ? given->second : style.radius.value_or(natural_radius(element, survey, has_bonds)),
         is_given});
  }
  for (Sphere& sphere : frame.spheres) {
    const Size& size = of_kind[sphere.look.material];
    if (size.overrides_file || std::isnan(sphere.radius)) sphere.radius = size.radius;
    sphere.radius *= style.radius_scale;
    if (sphere.radius == 0) sphere.look.object = 0;
  }
}

/// Appends the first `count` values again, if the list is in use.
template <class List>
void repeat(List& list, std::size_t count) {
  for (std::size_t i = 0; i < count && !list.empty(); ++i) list.push_back(typename List::value_type(list[i]));
}

/// Appends a shifted copy of the first `count` particles. No format has both a cell and bonds.
void add_copy(Frame& frame, std::size_t count, const glm::dvec3& shift) {
  const auto first = static_cast<std::uint32_t>(frame.spheres.size());
  repeat(frame.spheres, count);
  repeat(frame.shades, count);
  repeat(frame.colors, count);
  for (std::uint32_t i = 0; i < count; ++i) {
    glm::dvec3& center = frame.spheres[first + i].center;
    center += shift;
    if (glm::length(center) > max_coordinate) throw Error("'replicate' would put particles beyond 1e15");
    if (frame.conformers.contains(i)) frame.conformers.emplace(first + i, frame.conformers.at(i));
  }
}

void replicate(Frame& frame, const Survey& survey, const glm::ivec3& copies) {
  constexpr double most_particles = 200e6;  // as in a scene, but refused before the memory is taken
  const std::size_t count = frame.spheres.size();
  if (copies == glm::ivec3(1) || count == 0) return;
  const auto& cell = frame.layout.cell ? frame.layout.cell : survey.cell;
  if (!cell) throw Error("the file gives no cell to replicate");
  for (int axis = 0; axis < 3; ++axis) {
    if (copies[axis] > 1 && cell->edges[axis] == glm::dvec3(0)) {
      throw Error(fmt::format("the cell has no edge {} to replicate along", "ABC"[axis]));
    }
  }
  const double total = 1.0 * count * copies.x * copies.y * copies.z;
  if (total > most_particles) throw Error("'replicate' would give over 200 million particles");
  frame.spheres.reserve(static_cast<std::size_t>(total));
  for (int i = 1; i < copies.x * copies.y * copies.z; ++i) {
    const glm::ivec3 place(i % copies.x, i / copies.x % copies.y, i / copies.x / copies.y);
    add_copy(frame, count, cell->edges * glm::dvec3(place));
  }
}

std::vector<Bond> guess_bonds(const Frame& frame, const Survey& survey, const ParticleStyle& style) {
  std::vector<double> reaches;
  for (const double kind : frame.kinds.values()) {
    const Element element = element_of(kind, frame.layout.organic_labels);
    // Without elements: beyond the nearest neighbours, and short of a square's diagonal.
    const double natural =
        survey.in_angstroms ? 2 * covalent_radius(element) + bond_slack : 1.25 * survey.spacing;
    reaches.push_back(style.bond_length.value_or(natural) / 2);
  }
  std::vector<Bond> bonds = find_bonds(frame.spheres, reaches);
  // Atoms of different conformers are never there at the same time.
  std::erase_if(bonds, [&](const Bond& bond) {
    const auto from = frame.conformers.find(bond.from);
    const auto to = frame.conformers.find(bond.to);
    return from != frame.conformers.end() && to != frame.conformers.end() && from->second != to->second;
  });
  return bonds;
}

std::vector<Bond> bonds_of(const Frame& frame, const Survey& survey, const ParticleStyle& style) {
  if (!frame.bonds || style.bond_length) return guess_bonds(frame, survey, style);
  std::vector<Bond> bonds = *frame.bonds;
  std::erase_if(bonds, [&](const Bond& bond) {
    return frame.spheres[bond.from].look.object == 0 || frame.spheres[bond.to].look.object == 0;
  });
  return bonds;
}

void add_cylinder(const glm::dvec3& from, const glm::dvec3& to, double radius, Look look, Group& group) {
  if (glm::distance(from, to) <= radius * 1e-6) return;
  group.shapes.push_back({Shape::Form::cone, rod_placement(from, to, radius), 1, look});
}

/// Each half belongs to its atom. They meet in the middle of the part that shows between the two.
void add_bond(const Sphere& a, const Sphere& b, double radius, Group& group) {
  if (a.look.material == b.look.material) {
    add_cylinder(a.center, b.center, radius, a.look, group);
    return;
  }
  const double length = glm::length(b.center - a.center);
  if (length == 0) return;
  const double share = std::clamp(0.5 + (a.radius - b.radius) / (2 * length), 0.1, 0.9);
  const glm::dvec3 middle = a.center + share * (b.center - a.center);
  add_cylinder(a.center, middle, radius, a.look, group);
  add_cylinder(b.center, middle, radius, b.look, group);
}

void add_cell(const Cell& cell, double radius, Scene& scene, Group& group) {
  const Look look{static_cast<std::uint32_t>(scene.materials.size()), ++scene.object_count};
  scene.materials.push_back({.color = Color(0.04F)});
  for (int corner = 0; corner < 8; ++corner) {
    const glm::dvec3 from = cell.origin + cell.edges * glm::dvec3(corner & 1, corner >> 1 & 1, corner >> 2);
    for (int axis = 0; axis < 3; ++axis) {
      if ((corner >> axis & 1) == 0) add_cylinder(from, from + cell.edges[axis], radius, look, group);
    }
  }
}

void draw_cell(const Frame& frame, const Survey& survey, const ParticleStyle& style, Scene& scene,
               Group& group) {
  if (!style.cell.value_or(survey.subject == Subject::simulation && survey.fills_cell)) return;
  const auto& cell = frame.layout.cell ? frame.layout.cell : survey.cell;
  if (!cell) throw Error("the file gives no cell to draw");
  const glm::dmat3 edges = survey.cell.value_or(*cell).edges;
  add_cell(*cell, (glm::length(edges[0]) + glm::length(edges[1]) + glm::length(edges[2])) / 1200, scene,
           group);
}

}  // namespace

void draw_frame(Frame frame, const Survey& survey, const ParticleStyle& style, Scene& scene, Group& group) {
  if (survey.count > 0 && !frame.spheres.empty()) check_names(frame, survey, style);
  const bool is_bonded = frame.bonds ? !frame.bonds->empty() : survey.in_angstroms && survey.spacing < 2;
  const bool has_bonds = style.bonds.value_or(is_bonded && survey.count <= small_molecule);
  set_radii(frame, survey, style, has_bonds);
  replicate(frame, survey, style.replicate);
  const std::vector<Bond> bonds = has_bonds ? bonds_of(frame, survey, style) : std::vector<Bond>();
  paint(frame, survey, style, scene.materials);

  auto& spheres = frame.spheres;
  std::size_t shown = 0;
  for (Sphere& sphere : spheres) {
    if (sphere.look.object != 0) sphere.look.object = scene.object_count + ++shown;
  }
  scene.object_count += shown;
  const double stick = style.bond_radius.value_or(survey.in_angstroms ? 0.14 : survey.spacing / 10);
  group.shapes.reserve(2 * bonds.size() + 12);
  for (const Bond& bond : bonds) add_bond(spheres[bond.from], spheres[bond.to], stick, group);
  draw_cell(frame, survey, style, scene, group);

  if (shown < spheres.size())
    std::erase_if(spheres, [](const Sphere& sphere) { return sphere.look.object == 0; });
  group.spheres = std::move(spheres);
}

}  // namespace raytrace::particles
