#include "draw.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <glm/geometric.hpp>
#include <glm/matrix.hpp>

#include "base/text.hpp"
#include "bonds.hpp"
#include "cartoon.hpp"
#include "chemistry.hpp"
#include "choices.hpp"
#include "crystal.hpp"
#include "envelopes.hpp"
#include "formats/particles/frame/elements.hpp"
#include "formats/shapes/text.hpp"
#include "formats/srgb_colors.hpp"
#include "paint.hpp"
#include "raytrace/base/error.hpp"

namespace raytrace::particles {
namespace {

/// Each half belongs to its atom. They meet in the middle of the part that shows between the two.
void add_bond(const Sphere& a, const Sphere& b, double radius, Canvas& canvas) {
  if (a.look.material == b.look.material) return canvas.add_rod(a.center, b.center, radius, a.look);
  const double length = glm::length(b.center - a.center);
  if (length == 0) return;
  const double share = std::clamp(0.5 + (a.radius - b.radius) / (2 * length), 0.1, 0.9);
  const glm::dvec3 middle = a.center + share * (b.center - a.center);
  canvas.add_rod(a.center, middle, radius, a.look);
  canvas.add_rod(b.center, middle, radius, b.look);
}

/// Whole residues, where the file has them.
void keep_near_seeds(Frame& frame, double distance) {
  std::vector<Sphere> seeds;
  for (const Sphere& atom : frame.spheres) {
    if ((atom.look.object & is_seed) != 0) seeds.push_back(atom);
  }
  std::vector<bool> is_near = find_near(frame.spheres, seeds, distance);
  for (const Residue& residue : residues_of(frame.sites)) {
    const auto first = is_near.begin() + residue.first;
    const auto end = is_near.begin() + residue.end;
    std::fill(first, end, std::find(first, end, true) != end);
  }
  for (std::size_t i = 0; i < is_near.size(); ++i)
    frame.spheres[i].look.object &= is_near[i] ? passes_filter : 0;
}

class Illustrator {
 public:
  Illustrator(Frame& frame, const Survey& survey, const ParticleStyle& style, Canvas canvas)
      : frame_(frame), survey_(survey), style_(style), canvas_(canvas), strands_(find_strands(frame)) {
    std::size_t residues = 0;
    for (const Strand& strand : strands_) residues += strand.size();
    parts_ = choose_parts(frame, survey, style, residues);
  }

  Drawn draw() {
    if (!style_.seeds.empty()) keep_near_seeds(frame_, style_.seed_distance);
    const bool is_empty =
        std::ranges::none_of(frame_.spheres, [](const Sphere& atom) { return atom.look.object != 0; });
    set_radii(frame_, survey_, style_, parts_.bonds);
    if (style_.bond_length || !style_.bond_rules.empty()) frame_.bonds.reset();
    repeat_cell();
    const std::vector<Sphere> enclosed = parts_.surface ? atoms_in_surface() : std::vector<Sphere>();
    if (parts_.cartoon || parts_.surface) hide_water();
    std::vector<Bond> bonds = parts_.bonds || !style_.polyhedra.empty()
                                  ? bonds_of(frame_, survey_, style_, false)
                                  : std::vector<Bond>();
    const std::vector<bool> is_center = polyhedra_centers();
    const Legend legend = paint_atoms();
    if (parts_.cartoon) draw_cartoon(frame_, strands_, inner_material(), canvas_);
    if (parts_.surface) draw_surface(enclosed);
    if (parts_.isosurface) draw_isosurfaces();
    if (!is_center.empty()) draw_polyhedra(frame_, bonds, is_center, style_.material, canvas_);
    if (parts_.cartoon || parts_.surface) hide_enveloped();
    annotate(legend);
    draw_atoms(parts_.bonds ? bonds : std::span<const Bond>());
    return {is_empty, legend.map != nullptr ? std::optional(legend.range) : std::nullopt};
  }

 private:
  const Cell& cell(std::string_view purpose) const {
    const auto& found = frame_.layout.cell ? frame_.layout.cell : survey_.cell;
    if (!found) throw Error(fmt::format("the file gives no cell to {}", purpose));
    return *found;
  }

  void repeat_cell() {
    if (parts_.periodic) {
      if (std::abs(glm::determinant(cell("fill").edges)) < 1e-60) throw Error("a flat cell cannot be filled");
      fill_cells(frame_, cell("fill"), style_.replicate,
                 [&](const Frame& images) { return bonds_of(images, survey_, style_, true); });
    } else if (style_.replicate != glm::ivec3(1)) {
      replicate(frame_, cell("replicate"), style_.replicate);
    } else {
      return;
    }
    strands_ = find_strands(frame_);
  }

  /// Those of the strands, or else all. Each has its full size, and its index as its object.
  std::vector<Sphere> atoms_in_surface() const {
    const std::vector<Element> elements = elements_of_kinds(frame_, survey_);
    std::vector<Sphere> atoms;
    const auto add = [&](std::uint32_t first, std::size_t end) {
      for (std::uint32_t i = first; i < end; ++i) {
        const Sphere& atom = frame_.spheres[i];
        const Element element = elements[atom.look.material];
        if (atom.look.object != 0)
          atoms.push_back(
              {atom.center,
               style_.radius_scale * style_.radius.value_or(natural_radius(element, survey_, false)),
               {0, i}});
      }
    };
    for (const Strand& strand : strands_) {
      for (const Link& link : strand) add(link.residue.first, link.residue.end);
    }
    if (strands_.empty()) add(0, frame_.spheres.size());
    return atoms;
  }

  void hide(const Residue& residue) {
    for (auto i = residue.first; i < residue.end; ++i) frame_.spheres[i].look.object = 0;
  }

  void hide_water() {
    for (const Residue& residue : residues_of(frame_.sites)) {
      if (residue.role == Role::water && !style_.water) hide(residue);
    }
  }

  /// A cartoon or a surface stands for its atoms, unless their bonds are asked for.
  void hide_enveloped() {
    if (style_.bonds.value_or(false)) return;
    for (const Strand& strand : strands_) {
      for (const Link& link : strand) hide(link.residue);
    }
    if (strands_.empty()) hide({0, static_cast<std::uint32_t>(frame_.spheres.size()), Role::ligand});
  }

  std::vector<bool> polyhedra_centers() const {
    std::vector<bool> of_kind;
    for (const Element element : elements_of_kinds(frame_, survey_)) {
      const double kind = frame_.kinds.values()[of_kind.size()];
      of_kind.push_back(std::ranges::any_of(
          style_.polyhedra, [&](const auto& name) { return names_value(name, kind, element); }));
    }
    std::vector<bool> of_atom(style_.polyhedra.empty() ? 0 : frame_.spheres.size());
    for (std::size_t i = 0; i < of_atom.size(); ++i) of_atom[i] = of_kind[frame_.spheres[i].look.material];
    return of_atom;
  }

  /// What lies within an envelope stays opaque.
  Material inner_material() const {
    Material material = style_.material;
    if (parts_.surface || parts_.isosurface || !style_.polyhedra.empty()) material.opacity = 1;
    return material;
  }

  Legend paint_atoms() {
    ParticleStyle inner = style_;
    inner.material = inner_material();
    Legend legend = paint(frame_, survey_, inner, canvas_.scene.materials);
    const bool has_own_colors = style_.keep_color || !style_.color_by.empty() || !style_.colors.empty();
    if ((parts_.cartoon || parts_.surface) && !has_own_colors && !style_.bonds.value_or(false)) {
      paint_chains(frame_, strands_, inner.material, canvas_.scene);
      legend = {};  // which is of the elements
    }
    return legend;
  }

  void draw_surface(std::vector<Sphere> atoms) {
    for (Sphere& atom : atoms) atom.look = frame_.spheres[atom.look.object].look;
    draw_molecular_surface(atoms, style_.material, canvas_);
  }

  void draw_isosurfaces() {
    const Volume& volume = frame_.volume.value();
    const double level = style_.level ? *style_.level : natural_level(volume);
    const std::size_t before = canvas_.group.meshes.size();
    Material material = style_.material;
    if (material.opacity == 1 && !material.is_glass()) material.opacity = 0.5F;
    for (const double sign : {1, -1}) {
      material.color = from_hex(sign > 0 ? 0x3C8CF0 : 0xFFB020);
      draw_isosurface(volume, sign, level, material, canvas_);
    }
    if (style_.level && canvas_.group.meshes.size() == before) {
      const auto [least, most] = std::ranges::minmax(volume.values);
      throw Error(fmt::format("no value of the grid passes this 'level'; they run from {:.4g} to {:.4g}",
                              least, most));
    }
  }

  void annotate(const Legend& legend) {
    std::vector<Mark>& marks = canvas_.scene.marks;
    if (style_.legend && (legend.map != nullptr || !legend.entries.empty()))
      mark_legend(legend, style_.color_by, marks);
    if (style_.scale_bar)
      mark_scale_bar(round_step(std::max(glm::length(survey_.extent) / 4, survey_.spacing)),
                     survey_.in_angstroms ? " Å" : "", marks);
    const bool has_lattice = survey_.cell && survey_.subject == Subject::crystal;
    if (style_.tripod)
      mark_tripod(has_lattice ? cell("show").edges : glm::dmat3(1), has_lattice ? "abc" : "xyz", marks);
    if (!style_.timestep) return;
    if (!frame_.layout.timestep)
      throw Error("the file gives no timestep; a 'label' can show the frame's number");
    mark_caption(fmt::format("timestep {:.0f}", *frame_.layout.timestep), marks);
  }

  void draw_arrows() {
    const double scale = style_.arrow_scale.value_or(1.5 * survey_.spacing /
                                                     (survey_.longest_arrow > 0 ? survey_.longest_arrow : 1));
    const Look look = canvas_.look_of({.color = from_hex(0xE8A020), .coat = 1, .coat_roughness = 0.25F});
    for (std::size_t i = 0; i < frame_.arrows.size(); ++i) {
      const Sphere& atom = frame_.spheres[i];
      const double length = scale * glm::length(frame_.arrows[i]);
      if (atom.look.object == 0 || length < 1e-3 * survey_.spacing) continue;
      if (length > max_coordinate) throw Error("an arrow is over 1e15 long");
      const glm::dvec3 along = glm::normalize(frame_.arrows[i]);
      const glm::dvec3 tail = atom.center + along * (0.9 * atom.radius);
      for (Shape part :
           arrow_parts(tail, tail + along * length, std::min(survey_.spacing / 16, length / 8))) {
        part.look = look;
        canvas_.group.shapes.push_back(part);
      }
    }
  }

  void draw_cell() {
    const bool is_simulated = survey_.subject == Subject::simulation && survey_.fills_cell;
    if (!style_.cell.value_or(is_simulated || parts_.periodic || survey_.subject == Subject::crystal)) return;
    const auto& [origin, edges] = cell("draw");
    const glm::dmat3 first = survey_.cell ? survey_.cell->edges : edges;
    const double radius = (glm::length(first[0]) + glm::length(first[1]) + glm::length(first[2])) / 1200;
    const Look look = canvas_.look_of({.color = Color(0.04F)});
    for (int corner = 0; corner < 8; ++corner) {
      const glm::dvec3 from = origin + edges * glm::dvec3(corner & 1, corner >> 1 & 1, corner >> 2);
      for (int axis = 0; axis < 3; ++axis) {
        if ((corner >> axis & 1) == 0) canvas_.add_rod(from, from + edges[axis], radius, look);
      }
    }
  }

  void draw_atoms(std::span<const Bond> bonds) {
    auto& spheres = frame_.spheres;
    std::size_t shown = 0;
    for (Sphere& sphere : spheres) {
      if (sphere.look.object != 0) sphere.look.object = canvas_.scene.object_count + ++shown;
    }
    canvas_.scene.object_count += shown;
    const double stick = style_.bond_radius.value_or(parts_.cartoon || parts_.surface ? 0.22
                                                     : survey_.in_angstroms           ? 0.14
                                                                                      : survey_.spacing / 10);
    canvas_.group.shapes.reserve(2 * bonds.size() + 12);
    for (const Bond& bond : bonds) {
      if (spheres[bond.from].look.object != 0 && spheres[bond.to].look.object != 0)
        add_bond(spheres[bond.from], spheres[bond.to], stick, canvas_);
    }
    draw_cell();
    if (!frame_.arrows.empty()) draw_arrows();
    if (shown < spheres.size())
      std::erase_if(spheres, [](const Sphere& sphere) { return sphere.look.object == 0; });
    canvas_.group.spheres = std::move(spheres);
  }

  Frame& frame_;
  const Survey& survey_;
  const ParticleStyle& style_;
  Canvas canvas_;
  std::vector<Strand> strands_;
  Parts parts_;
};

}  // namespace

Drawn draw_frame(Frame frame, const Survey& survey, const ParticleStyle& style, Scene& scene, Group& group) {
  if (survey.count > 0 && !frame.spheres.empty()) check_names(frame, survey, style);
  return Illustrator(frame, survey, style, {scene, group}).draw();
}

}  // namespace raytrace::particles
