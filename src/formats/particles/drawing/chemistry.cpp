#include "chemistry.hpp"

#include <glm/geometric.hpp>

#include "bonds.hpp"
#include "paint.hpp"

namespace raytrace::particles {
namespace {

constexpr double bond_slack = 0.4;  ///< in ångströms, on top of the two covalent radii

class BondGuesser {
 public:
  BondGuesser(const Frame& frame, const Survey& survey, const ParticleStyle& style)
      : frame_(frame), style_(style), elements_(elements_of_kinds(frame, survey)) {
    for (const Element element : elements_) {
      // Without elements: beyond the nearest neighbours, and short of a square's diagonal.
      const double natural =
          survey.in_angstroms ? 2 * covalent_radius(element) + bond_slack : 1.25 * survey.spacing;
      reaches_.push_back(style.bond_length.value_or(natural) / 2);
    }
  }

  std::vector<Bond> guess() const {
    std::vector<double> widest = reaches_;
    for (std::size_t kind = 0; kind < widest.size(); ++kind) {
      for (const auto& rule : style_.bond_rules) {
        if (is_named(rule.first, kind) || is_named(rule.second, kind))
          widest[kind] = std::max(widest[kind], rule.length / 2);
      }
    }
    std::vector<Bond> bonds = find_bonds(frame_.spheres, widest);
    std::erase_if(bonds, [&](const Bond& bond) {
      const double longest =
          ruled_length(bond).value_or(reaches_[kind_of(bond.from)] + reaches_[kind_of(bond.to)]);
      return joins_conformers(bond) || (!style_.bond_rules.empty() && length_of(bond) > longest);
    });
    return bonds;
  }

  /// Among anions a metal is a cation. It is bonded only to those, and to a carbon that it touches.
  void part_cations(std::vector<Bond>& bonds) const {
    if (std::ranges::none_of(elements_, is_anion)) return;
    std::erase_if(bonds, [&](const Bond& bond) {
      const Element from = elements_[kind_of(bond.from)];
      const Element to = elements_[kind_of(bond.to)];
      if (!(is_metal(from) || is_metal(to)) || ruled_length(bond)) return false;
      const Element other = is_metal(from) ? to : from;
      const double touching = reaches_[kind_of(bond.from)] + reaches_[kind_of(bond.to)] - 0.75 * bond_slack;
      return !is_anion(other) && (symbol_of(other) != "C" || length_of(bond) > touching);
    });
  }

  /// A cation with more than eight neighbours only fills a cage, and its sticks would hide the framework.
  void free_caged_cations(std::vector<Bond>& bonds) const {
    std::vector<int> counts(frame_.spheres.size());
    for (const Bond& bond : bonds) {
      ++counts[bond.from];
      ++counts[bond.to];
    }
    const auto is_caged = [&](std::uint32_t atom, std::uint32_t other) {
      return counts[atom] > 8 && is_metal(elements_[kind_of(atom)]) && is_anion(elements_[kind_of(other)]);
    };
    std::erase_if(bonds, [&](const Bond& bond) {
      return (is_caged(bond.from, bond.to) || is_caged(bond.to, bond.from)) && !ruled_length(bond);
    });
  }

 private:
  std::uint32_t kind_of(std::uint32_t atom) const { return frame_.spheres[atom].look.material; }
  double length_of(const Bond& bond) const {
    return glm::distance(frame_.spheres[bond.from].center, frame_.spheres[bond.to].center);
  }
  bool is_named(std::string_view name, std::size_t kind) const {
    return names_value(name, frame_.kinds.values()[kind], elements_[kind]);
  }

  std::optional<double> ruled_length(const Bond& bond) const {
    for (const auto& rule : style_.bond_rules) {
      const auto fits = [&](std::uint32_t a, std::uint32_t b) {
        return is_named(rule.first, kind_of(a)) && is_named(rule.second, kind_of(b));
      };
      if (fits(bond.from, bond.to) || fits(bond.to, bond.from)) return rule.length;
    }
    return std::nullopt;
  }

  /// Such atoms are never there at the same time.
  bool joins_conformers(const Bond& bond) const {
    const auto from = frame_.conformers.find(bond.from);
    const auto to = frame_.conformers.find(bond.to);
    return from != frame_.conformers.end() && to != frame_.conformers.end() && from->second != to->second;
  }

  const Frame& frame_;
  const ParticleStyle& style_;
  std::vector<Element> elements_;  ///< by kind
  std::vector<double> reaches_;    ///< the same
};

}  // namespace

std::vector<Bond> bonds_of(const Frame& frame, const Survey& survey, const ParticleStyle& style,
                           bool is_crystal) {
  if (frame.bonds) {
    std::vector<Bond> bonds = *frame.bonds;
    std::erase_if(bonds, [&](const Bond& bond) {
      return frame.spheres[bond.from].look.object == 0 || frame.spheres[bond.to].look.object == 0;
    });
    return bonds;
  }
  const BondGuesser guesser(frame, survey, style);
  std::vector<Bond> bonds = guesser.guess();
  if (!is_crystal || style.bond_length) return bonds;
  guesser.part_cations(bonds);
  guesser.free_caged_cations(bonds);
  return bonds;
}

}  // namespace raytrace::particles
