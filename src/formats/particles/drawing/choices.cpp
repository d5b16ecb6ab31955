#include "choices.hpp"

#include <fmt/core.h>

#include <cmath>

#include "paint.hpp"
#include "raytrace/base/error.hpp"

namespace raytrace::particles {
namespace {

/// Up to here sticks show a molecule best; beyond, they become a thicket and its surface says more.
constexpr std::size_t small_molecule = 300;
constexpr std::size_t small_pocket = 1000;  ///< the same for residues that make no cartoon
/// A smaller one shows better atom by atom.
constexpr std::size_t least_cartoon_residues = 20;
constexpr std::size_t most_cell_atoms = 2000;

/// A misspelt name is an error. A type or an element may still turn up in a later frame.
void check_name(const std::string& name, const std::vector<double>& known, bool may_be_element) {
  const double value = label_value(name);
  if (std::ranges::binary_search(known, value)) return;
  if (may_be_element ? element_with_symbol(name) != 0
                     : !is_word(value) && (known.empty() || !is_word(known.front())))
    return;
  throw Error(fmt::format("no particle in the first frame is a '{}'", name));
}

}  // namespace

void check_names(const Frame& frame, const Survey& survey, const ParticleStyle& style) {
  const bool by_kind = frame.shades.empty();
  if (frame.kind_column.empty() && (!style.radii.empty() || (by_kind && !style.colors.empty()))) {
    throw Error("the file has no column of types or elements to give radii or colours to");
  }
  for (const auto& radius : style.radii) check_name(radius.first, survey.kinds, survey.has_elements);
  for (const auto& name : style.polyhedra) check_name(name, survey.kinds, survey.has_elements);
  for (const auto& rule : style.bond_rules) {
    for (const auto& name : {rule.first, rule.second}) check_name(name, survey.kinds, survey.has_elements);
  }
  for (const auto& color : style.colors) {
    check_name(color.first, by_kind ? survey.kinds : survey.shade_words, by_kind && survey.has_elements);
  }
}

Parts choose_parts(const Frame& frame, const Survey& survey, const ParticleStyle& style,
                   std::size_t residues) {
  const bool is_large = residues >= least_cartoon_residues;
  const bool wants_atoms = style.bonds.value_or(false) || style.radius || !style.radius_by.empty() ||
                           !style.radii.empty() || style.radius_scale != 1 || !style.seeds.empty() ||
                           style.color_by == "element";
  Parts parts{};
  parts.surface = style.surface.value_or(is_large && !wants_atoms && !style.cartoon.value_or(false) &&
                                         style.material.opacity < 1);
  parts.cartoon = style.cartoon.value_or(is_large && !wants_atoms && !parts.surface);
  if (parts.cartoon && residues == 0)
    throw Error("the file has no protein or nucleic acid to draw as a cartoon");
  parts.isosurface = style.isosurface.value_or(frame.volume.has_value());
  if (parts.isosurface && !frame.volume) throw Error("the file has no grid of values for an isosurface");
  const bool is_crystal =
      survey.subject == Subject::crystal && survey.in_angstroms && survey.count <= most_cell_atoms;
  parts.periodic =
      style.periodic.value_or(is_crystal || (survey.cell && residues == 0 && !style.polyhedra.empty()));
  const bool is_bonded = frame.bonds ? !frame.bonds->empty() : survey.in_angstroms && survey.spacing < 2;
  const bool has_ligands = parts.cartoon || (parts.surface && residues > 0);
  const bool is_small = is_bonded && survey.count <= (frame.sites.empty() ? small_molecule : small_pocket);
  const bool is_ghost = parts.surface && !style.surface;  // which is there to show its ligands
  parts.bonds = is_ghost || style.bonds.value_or(has_ligands || parts.isosurface || parts.periodic ||
                                                 !style.seeds.empty() || is_small);
  return parts;
}

double natural_radius(Element element, const Survey& survey, bool has_bonds) {
  if (survey.in_angstroms) return van_der_waals_radius(element) * (has_bonds ? 0.25 : 1);
  if (has_bonds) return survey.spacing / 4;
  // The points of a scan should close up into a surface; other particles just touch.
  const bool is_surface =
      survey.subject == Subject::scan || (survey.color_scale && survey.subject == Subject::table);
  return survey.spacing * (is_surface ? 1.25 : 0.5);
}

void set_radii(Frame& frame, const Survey& survey, const ParticleStyle& style, bool has_bonds) {
  struct Size {
    double radius;
    bool overrides_file;
  };
  std::vector<Size> of_kind;
  for (const Element element : elements_of_kinds(frame, survey)) {
    const double kind = frame.kinds.values()[of_kind.size()];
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

}  // namespace raytrace::particles
