#include "survey.hpp"

#include <algorithm>
#include <cmath>
#include <glm/common.hpp>
#include <glm/geometric.hpp>
#include <glm/matrix.hpp>
#include <utility>

#include "formats/particles/frame/elements.hpp"

namespace raytrace::particles {
namespace {

std::vector<double> sorted(std::vector<double> values) {
  std::erase_if(values, [](double value) { return std::isnan(value); });
  std::ranges::sort(values);
  return values;
}

/// Labels are elements if most of them can be. Numbers that count up from 1 are types, not H, He and Li.
bool names_elements(const Frame& frame, const std::vector<double>& kinds) {
  if (kinds.empty()) return false;
  if (!is_word(kinds.back()) && frame.kind_column != "atomic_number") {
    if (frame.kind_column != "element" || kinds.front() < 1 || kinds.back() <= 4) return false;
    if (kinds.back() == static_cast<double>(kinds.size())) return false;
  }
  std::ptrdiff_t lead = 0;
  for (const double kind : kinds) {
    if (kind != word_value("X")) lead += element_of(kind) != 0 ? 1 : -1;  // X marks a dummy atom
  }
  return lead > 0;
}

/// Simulations in reduced units often borrow an element's name for particles that are one unit wide.
bool suits_elements(const Survey& survey, const Layout& layout) {
  double smallest = 10;
  for (const double kind : survey.kinds) {
    smallest = std::min(smallest, covalent_radius(element_of(kind, layout.organic_labels)));
  }
  return survey.spacing > 1.1 * smallest;
}

void measure(std::span<const glm::dvec3> sample, Survey& survey) {
  if (sample.empty()) return;
  const auto count = static_cast<double>(sample.size());
  glm::dvec3 low = sample.front();
  glm::dvec3 high = low;
  glm::dvec3 mean{0};
  for (const auto& point : sample) {
    low = glm::min(low, point);
    high = glm::max(high, point);
    mean += point / count;
  }
  survey.extent = high - low;
  for (const auto& point : sample) survey.spread += glm::outerProduct(point - mean, point - mean) / count;
  if (!survey.cell || glm::determinant(survey.cell->edges) == 0) return;
  const auto& [origin, edges] = *survey.cell;
  const glm::dvec3 middle = glm::inverse(edges) * (mean - origin);
  const double diagonal = glm::length(edges[0] + edges[1] + edges[2]);
  survey.fills_cell = middle == glm::clamp(middle, 0.0, 1.0) && glm::length(survey.extent) > diagonal / 2;
}

/// Whether a small cell is full in all three directions, unlike that of a slab or a lone molecule.
bool is_bulk(const Frame& frame, const Survey& survey) {
  constexpr std::size_t most_atoms = 300;
  constexpr double widest_gap = 4.5;  // ångströms
  if (!survey.in_angstroms || survey.count > most_atoms || !survey.cell ||
      std::abs(glm::determinant(survey.cell->edges)) < 1)
    return false;
  const glm::dmat3 reciprocal = glm::transpose(glm::inverse(survey.cell->edges));
  for (int axis = 0; axis < 3; ++axis) {
    std::vector<double> places;
    places.reserve(survey.count);
    for (const Sphere& atom : frame.spheres)
      places.push_back(glm::fract(glm::dot(reciprocal[axis], atom.center)));
    places = sorted(places);
    double last = places.empty() ? 0 : places.back() - 1;
    for (const double place : places) {
      if (place - std::exchange(last, place) > widest_gap * glm::length(reciprocal[axis])) return false;
    }
  }
  return true;
}

float color_scale_of(std::span<const glm::vec3> colors) {
  float brightest = 0;
  for (const auto& color : colors) brightest = std::max({brightest, color.r, color.g, color.b});
  if (brightest <= 1) return 1;
  return brightest <= 255 ? 255 : 65535;
}

}  // namespace

std::vector<Element> elements_of_kinds(const Frame& frame, const Survey& survey) {
  std::vector<Element> elements(frame.kinds.values().size());
  for (std::size_t i = 0; i < elements.size() && survey.has_elements; ++i)
    elements[i] = element_of(frame.kinds.values()[i], frame.layout.organic_labels);
  return elements;
}

Range range_of(std::span<const double> values) {
  Range range;
  for (const double value : values) {
    if (std::abs(value) < first_word) range = {std::min(range.low, value), std::max(range.high, value)};
  }
  return range;
}

Survey survey_frame(const Frame& frame) {
  Survey survey;
  survey.count = frame.spheres.size();
  survey.subject = frame.layout.subject;
  survey.cell = frame.layout.cell;
  const std::vector<glm::dvec3> sample = sample_centers(frame.spheres);
  measure(sample, survey);
  const auto spacing = typical_spacing(frame.spheres, sample);
  survey.spacing = spacing.value_or(1);

  survey.kinds = sorted(frame.kinds.values());
  survey.has_elements = names_elements(frame, survey.kinds);
  survey.in_angstroms = survey.has_elements && !frame.layout.has_other_unit &&
                        (!spacing || suits_elements(survey, frame.layout));

  if (survey.subject == Subject::simulation && is_bulk(frame, survey)) survey.subject = Subject::crystal;

  survey.shades = range_of(frame.shades);
  for (const glm::dvec3& arrow : frame.arrows)
    survey.longest_arrow = std::max(survey.longest_arrow, glm::length(arrow));
  Dictionary words;
  for (const double shade : frame.shades) {
    if (is_word(shade)) words.index_of(shade);
  }
  survey.shade_words = sorted(words.values());
  if (!frame.colors.empty()) {
    survey.color_scale = frame.layout.color_scale ? frame.layout.color_scale : color_scale_of(frame.colors);
  }
  return survey;
}

}  // namespace raytrace::particles
