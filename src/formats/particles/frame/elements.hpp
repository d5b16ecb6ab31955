// The chemical elements. Lengths are in ångströms.
#pragma once

#include <string_view>

#include "raytrace/scene/material.hpp"

namespace raytrace::particles {

/// An atomic number, or 0 for what is no element.
using Element = int;

constexpr Element last_element = 118;

/// The element with exactly this symbol, in any letter case. Deuterium counts as hydrogen.
Element element_with_symbol(std::string_view symbol);

/// The element that a cell names: by atomic number, symbol, or a label such as `C12` or `OW`.
Element element_of(double value);

std::string_view symbol_of(Element element);
double van_der_waals_radius(Element element);
double covalent_radius(Element element);
Color element_color(Element element);

}  // namespace raytrace::particles
