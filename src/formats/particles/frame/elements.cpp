#include "elements.hpp"

#include <algorithm>
#include <array>
#include <cmath>
#include <gemmi/elem.hpp>
#include <glm/geometric.hpp>

#include "base/text.hpp"
#include "formats/input/words.hpp"
#include "formats/srgb_colors.hpp"
#include "frame.hpp"

namespace raytrace::particles {
namespace {

// The CPK colours as Jmol extends them, up to lawrencium. The commonest (H, C, N, O, S, Cl) are a little
// softer than on a screen, so that shading shows on them and hydrogen stands out from white paper.
constexpr std::array<std::uint32_t, 104> colors{
    0xE377C2, 0xEEEEEE, 0xD9FFFF, 0xCC80FF, 0xC2FF00, 0xFFB5B5, 0xA9ACB0, 0x4A74F2, 0xF2392C, 0x90E050,
    0xB3E3F5, 0xAB5CF2, 0x8AFF00, 0xBFA6A6, 0xF0C8A0, 0xFF8000, 0xF5D72E, 0x3CD23C, 0x80D1E3, 0x8F40D4,
    0x3DFF00, 0xE6E6E6, 0xBFC2C7, 0xA6A6AB, 0x8A99C7, 0x9C7AC7, 0xE06633, 0xF090A0, 0x50D050, 0xC88033,
    0x7D80B0, 0xC28F8F, 0x668F8F, 0xBD80E3, 0xFFA100, 0xA62929, 0x5CB8D1, 0x702EB0, 0x00FF00, 0x94FFFF,
    0x94E0E0, 0x73C2C9, 0x54B5B5, 0x3B9E9E, 0x248F8F, 0x0A7D8C, 0x006985, 0xC0C0C0, 0xFFD98F, 0xA67573,
    0x668080, 0x9E63B5, 0xD47A00, 0x940094, 0x429EB0, 0x57178F, 0x00C900, 0x70D4FF, 0xFFFFC7, 0xD9FFC7,
    0xC7FFC7, 0xA3FFC7, 0x8FFFC7, 0x61FFC7, 0x45FFC7, 0x30FFC7, 0x1FFFC7, 0x00FF9C, 0x00E675, 0x00D452,
    0x00BF38, 0x00AB24, 0x4DC2FF, 0x4DA6FF, 0x2194D6, 0x267DAB, 0x266696, 0x175487, 0xD0D0E0, 0xFFD123,
    0xB8B8D0, 0xA6544D, 0x575961, 0x9E4FB5, 0xAB5C00, 0x754F45, 0x428296, 0x420066, 0x007D00, 0x70ABFA,
    0x00BAFF, 0x00A1FF, 0x008FFF, 0x0080FF, 0x006BFF, 0x545CF2, 0x785CE3, 0x8A4FE3, 0xA136D4, 0xB31FD4,
    0xB31FBA, 0xB30DA6, 0xBD0D87, 0xC70066};

std::string_view letters_of(std::string_view label) {
  return label.substr(0, std::ranges::find_if_not(label, is_letter) - label.begin());
}

Element charmm_ion(std::string_view name) {
  constexpr std::array<std::pair<std::string_view, std::string_view>, 5> ions{
      {{"SOD", "Na"}, {"POT", "K"}, {"CLA", "Cl"}, {"CAL", "Ca"}, {"CES", "Cs"}}};
  for (const auto& [ion, symbol] : ions) {
    if (name == ion) return element_with_symbol(symbol);
  }
  return 0;
}

/// Force fields add a letter or two to the elements of organic chemistry; GAFF does so in lower case.
Element organic_element(std::string_view letters) {
  const bool is_organic = (letters.size() <= 3 && letters.find_first_of("HCNOSP") == 0) ||
                          (letters.size() <= 2 && letters.find_first_of("hcnosp") == 0);
  return is_organic ? element_with_symbol(letters.substr(0, 1)) : 0;
}

/// Whether letters that spell a symbol may as well be an organic atom's name. `Ca` is spelt as only an
/// element is, and chlorine, silicon and selenium are at home in organic molecules themselves.
bool may_be_organic(std::string_view letters) {
  return letters.size() >= 2 && organic_element(letters) != 0 && (letters[0] >= 'a') == (letters[1] >= 'a') &&
         !is_among(lower_case(letters), {"cl", "si", "se"});
}

/// Whether atoms of this kind have a neighbour closer than a metal or a noble gas does. It tries a few,
/// since one may have its neighbours across a periodic boundary.
bool has_short_bond(const Frame& frame, std::size_t kind) {
  constexpr double shortest = 0.8;
  constexpr double longest = 1.65;
  int trials = 8;
  for (const Sphere& atom : frame.spheres) {
    if (atom.look.material != kind) continue;
    const auto is_bonded = [&](const Sphere& other) {
      const double distance = glm::distance(atom.center, other.center);
      return distance > shortest && distance < longest;
    };
    if (std::ranges::any_of(frame.spheres, is_bonded)) return true;
    if (--trials == 0) break;
  }
  return false;
}

}  // namespace

Element element_with_symbol(std::string_view symbol) {
  if (symbol.size() > 2 || !std::ranges::all_of(symbol, is_letter)) return 0;
  return gemmi::Element(std::string(symbol)).atomic_number();
}

Element element_of_label(std::string_view label) {
  const std::string_view letters = letters_of(label);
  if (const Element element = element_with_symbol(letters)) return element;
  const Element ion = charmm_ion(label);
  return ion != 0 ? ion : organic_element(letters);
}

Element element_of(double value, std::span<const double> organic_labels) {
  if (!is_word(value)) {
    return value >= 1 && value <= last_element && value == std::floor(value) ? static_cast<int>(value) : 0;
  }
  const std::string label = word_of(value);
  if (label.ends_with("...")) return 0;
  return std::ranges::count(organic_labels, value) > 0 ? organic_element(letters_of(label))
                                                       : element_of_label(label);
}

std::vector<double> find_organic_labels(const Frame& frame) {
  constexpr Element curium = 96;              // nobody simulates those from here on with a force field
  constexpr std::size_t most_doubtful = 100;  // each costs a pass over the atoms
  const std::vector<double>& kinds = frame.kinds.values();
  bool has_force_field = frame.kind_column == "typelabel";
  std::vector<std::size_t> doubtful;
  for (std::size_t kind = 0; kind < kinds.size(); ++kind) {
    if (!is_word(kinds[kind]) || element_of(kinds[kind]) == 0) continue;
    const std::string label = word_of(kinds[kind]);
    const std::string_view letters = letters_of(label);
    if (!may_be_organic(letters)) continue;
    if (element_of_label(label) == organic_element(letters)) {
      has_force_field = true;  // CT or OW can be nothing else
    } else if (doubtful.size() < most_doubtful) {
      doubtful.push_back(kind);
    }
  }
  std::vector<double> labels;
  for (const std::size_t kind : doubtful) {
    if (has_force_field && (element_of(kinds[kind]) >= curium || has_short_bond(frame, kind))) {
      labels.push_back(kinds[kind]);
    }
  }
  return labels;
}

Element element_of_atom(std::string_view name, std::string_view residue, bool starts_with_symbol) {
  if (const Element ion = name == residue ? charmm_ion(name) : 0) return ion;
  name.remove_prefix(std::min(name.find_first_not_of("0123456789"), name.size()));
  const std::string_view two = name.substr(0, 2);
  if (const Element element = element_with_symbol(two)) {
    const bool is_ion =
        residue.starts_with(two) && residue.find_first_not_of("0123456789+-", 2) == std::string_view::npos;
    if (is_ion || starts_with_symbol || !may_be_organic(two)) return element;
  }
  return element_with_symbol(name.substr(0, 1));
}

Element element_with_mass(double mass) {
  for (Element element = 1; element <= last_element; ++element) {
    if (std::abs(mass / gemmi::Element(element).weight() - 1) < 1e-3) return element;
  }
  return 0;
}

bool is_metal(Element element) { return gemmi::Element(element).is_metal(); }

bool is_anion(Element element) {
  return is_among(symbol_of(element), {"N", "O", "S", "Se", "Te", "F", "Cl", "Br", "I"});
}

std::string_view symbol_of(Element element) { return gemmi::Element(element).name(); }

double van_der_waals_radius(Element element) {
  // For some metals the table has only the radius of an ion, with which the solid would fall apart.
  return std::max<double>(gemmi::Element(element).vdw_r(), covalent_radius(element));
}

double covalent_radius(Element element) { return gemmi::Element(element).covalent_r(); }

Color element_color(Element element) {
  return from_hex(colors[std::min<std::size_t>(element, colors.size() - 1)]);
}

}  // namespace raytrace::particles
