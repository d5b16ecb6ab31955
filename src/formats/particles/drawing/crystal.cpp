#include "crystal.hpp"

#include <fmt/core.h>

#include <glm/matrix.hpp>
#include <numeric>
#include <set>

#include "formats/particles/frame/elements.hpp"
#include "raytrace/base/error.hpp"

namespace raytrace::particles {
namespace {

constexpr double max_copies = 50e6;

struct Image {
  std::uint32_t atom;
  glm::dvec3 shift;  ///< in cells
};

void check_copies(const Frame& frame, const glm::dvec3& cells) {
  if (cells.x * cells.y * cells.z * std::max<double>(frame.spheres.size(), 1) > max_copies)
    throw Error(fmt::format("copies of the cell would hold over {} million particles", max_copies / 1e6));
}

void keep_images(Frame& frame, const Cell& cell, std::span<const Image> images) {
  const auto pick = [&](auto& list) {
    if (list.empty()) return;
    const auto all = std::exchange(list, {});
    list.reserve(images.size());
    for (const Image& image : images) list.push_back(all[image.atom]);
  };
  pick(frame.spheres);
  pick(frame.shades);
  pick(frame.colors);
  pick(frame.sites);
  pick(frame.arrows);
  const auto conformers = std::exchange(frame.conformers, {});
  for (std::uint32_t i = 0; i < images.size(); ++i) {
    frame.spheres[i].center += cell.edges * images[i].shift;
    if (glm::length(frame.spheres[i].center) > max_coordinate)
      throw Error("copies of the cell would lie beyond 1e15");
    if (const auto found = conformers.find(images[i].atom); found != conformers.end())
      frame.conformers[i] = found->second;
  }
  frame.bonds.reset();
}

/// Visits each whole-numbered point from `low` to `high`.
void for_each_shift(const glm::ivec3& low, const glm::ivec3& high, const auto& visit) {
  for (glm::ivec3 at = low; at.z <= high.z; ++at.z) {
    for (at.y = low.y; at.y <= high.y; ++at.y) {
      for (at.x = low.x; at.x <= high.x; ++at.x) visit(glm::dvec3(at));
    }
  }
}

/// For each atom, one atom that stands for all that it is joined to.
std::vector<std::uint32_t> clusters_of(std::size_t count, std::span<const Bond> bonds) {
  std::vector<std::uint32_t> parents(count);
  std::iota(parents.begin(), parents.end(), 0);
  const auto root = [&](std::uint32_t atom) {
    while (parents[atom] != atom) atom = parents[atom] = parents[parents[atom]];
    return atom;
  };
  for (const Bond& bond : bonds) parents[root(bond.to)] = root(bond.from);
  for (std::uint32_t i = 0; i < count; ++i) parents[i] = root(i);
  return parents;
}

/// `places` are in cells.
std::vector<bool> choose_images(const Frame& frame, std::span<const Image> images,
                                std::span<const glm::dvec3> places, std::span<const Bond> bonds,
                                const glm::dvec3& counts) {
  const auto is_inside = [&](const glm::dvec3& place) {
    return glm::all(glm::lessThan(glm::abs(place - counts / 2.0), counts / 2.0 + 1e-3));
  };
  const std::vector<std::uint32_t> clusters = clusters_of(images.size(), bonds);
  std::vector<glm::dvec4> sums(images.size(), glm::dvec4(0));
  std::vector<bool> is_network(images.size());  // it holds two images of one atom
  std::set<std::pair<std::uint32_t, std::uint32_t>> members;
  for (std::size_t i = 0; i < images.size(); ++i) {
    sums[clusters[i]] += glm::dvec4(places[i], 1);
    if (!members.emplace(clusters[i], images[i].atom).second) is_network[clusters[i]] = true;
  }
  std::vector<bool> is_kept(images.size());
  for (std::size_t i = 0; i < images.size(); ++i)
    is_kept[i] =
        is_inside(is_network[clusters[i]] ? places[i] : glm::dvec3(sums[clusters[i]]) / sums[clusters[i]].w);
  std::vector<Element> elements;
  for (const double kind : frame.kinds.values())
    elements.push_back(element_of(kind, frame.layout.organic_labels));
  const auto reach = [&](std::uint32_t from, std::uint32_t to) {
    const Element other = elements[frame.spheres[to].look.material];
    if (is_network[clusters[from]] && is_inside(places[from]) && (is_anion(other) || other == 1))
      is_kept[to] = true;
  };
  for (const Bond& bond : bonds) {
    reach(bond.from, bond.to);
    reach(bond.to, bond.from);
  }
  return is_kept;
}

}  // namespace

void replicate(Frame& frame, const Cell& cell, glm::ivec3 counts) {
  check_copies(frame, counts);
  for (int axis = 0; axis < 3; ++axis) {
    if (counts[axis] > 1 && cell.edges[axis] == glm::dvec3(0))
      throw Error(fmt::format("the cell has no edge {} to replicate along", "ABC"[axis]));
  }
  std::vector<Image> images;
  for_each_shift(glm::ivec3(0), counts - 1, [&](const glm::dvec3& shift) {
    for (std::uint32_t atom = 0; atom < frame.spheres.size(); ++atom) images.push_back({atom, shift});
  });
  keep_images(frame, cell, images);
}

void fill_cells(Frame& frame, const Cell& cell, glm::ivec3 counts,
                const std::function<std::vector<Bond>(const Frame&)>& bonds_in) {
  constexpr double widest_molecule = 12;  // ångströms from its middle
  const glm::dmat3 to_cells = glm::inverse(cell.edges);
  glm::dvec3 margin(0);
  for (int axis = 0; axis < 3; ++axis)
    margin[axis] = std::min(widest_molecule * glm::length(glm::transpose(to_cells)[axis]), 3.0);
  check_copies(frame, glm::dvec3(counts) + 2.0 * margin);
  std::vector<Image> images;
  std::vector<glm::dvec3> places;
  const glm::dvec3 high = glm::dvec3(counts) + margin;
  // Cell by cell, so that a residue's atoms stay together.
  for_each_shift(glm::floor(-margin), high, [&](const glm::dvec3& shift) {
    for (std::uint32_t atom = 0; atom < frame.spheres.size(); ++atom) {
      const glm::dvec3 own = to_cells * (frame.spheres[atom].center - cell.origin);
      const glm::dvec3 place = glm::fract(own) + shift;
      if (place != glm::clamp(place, -margin, high)) continue;
      images.push_back({atom, shift - glm::floor(own)});
      places.push_back(place);
    }
  });
  keep_images(frame, cell, images);
  std::vector<Bond> bonds = bonds_in(frame);
  const std::vector<bool> is_kept = choose_images(frame, images, places, bonds, counts);
  for (std::size_t i = 0; i < images.size(); ++i) frame.spheres[i].look.object *= is_kept[i] ? 1 : 0;
  frame.bonds = std::move(bonds);
}

}  // namespace raytrace::particles
