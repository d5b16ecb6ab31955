// The chemical elements. Lengths are in ångströms.
#pragma once

#include <span>
#include <string_view>
#include <vector>

#include "raytrace/scene/material.hpp"

namespace raytrace::particles {

struct Frame;

/// An atomic number, or 0 for what is no element.
using Element = int;

constexpr Element last_element = 118;

/// The element with exactly this symbol, in any letter case. Deuterium counts as hydrogen.
Element element_with_symbol(std::string_view symbol);

/// The element of a label such as `C12`, `OW` or `Fe3+`.
Element element_of_label(std::string_view label);

/// The element that a cell names: by atomic number, symbol or label. `organic_labels` are those of `Layout`.
Element element_of(double value, std::span<const double> organic_labels = {});

/// Which of a frame's labels only look like symbols, as a force field's `CA` and `HO` do.
std::vector<double> find_organic_labels(const Frame& frame);

/// The element of an atom in a residue, where `CA` is a carbon unless the residue is that ion, or the name's
/// place shows that it `starts_with_symbol` of two letters.
Element element_of_atom(std::string_view name, std::string_view residue, bool starts_with_symbol = false);

/// The element whose standard atomic weight this is, to a part in a thousand.
Element element_with_mass(double mass);

bool is_metal(Element element);
/// Whether it takes electrons from a metal: nitrogen, the chalcogens and the halogens.
bool is_anion(Element element);

std::string_view symbol_of(Element element);
double van_der_waals_radius(Element element);
double covalent_radius(Element element);
Color element_color(Element element);

}  // namespace raytrace::particles
