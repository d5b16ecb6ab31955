#include "cartoon.hpp"

#include "formats/shapes/palette.hpp"
#include "formats/shapes/sheet.hpp"

namespace raytrace::particles {
namespace {

/// The ribbon at one residue. Lengths are in ångströms, from its middle.
struct Station {
  glm::dvec3 point;
  glm::dvec3 side{0};  ///< the way in which it is wide
  glm::dvec2 size;     ///< its width and thickness
  Fold fold;
  Color color;
};

glm::dvec2 section_of(const Link& link) {
  if (link.residue.role == Role::nucleic) return {0.75, 0.75};
  return link.fold == Fold::coil    ? glm::dvec2(0.27)
         : link.fold == Fold::helix ? glm::dvec2(1.25, 0.22)
                                    : glm::dvec2(1, 0.22);
}

std::vector<Station> stations_of(std::span<const Link> links, const Frame& frame, const Canvas& canvas) {
  const auto point = [&](std::size_t i) { return frame.spheres[links[i].trace].center; };
  std::vector<Station> stations;
  for (std::size_t i = 0; i < links.size(); ++i) {
    Station station{.point = point(i),
                    .size = section_of(links[i]),
                    .fold = links[i].fold,
                    .color = canvas.color_of(frame.spheres[links[i].trace])};
    const std::size_t middle = std::max<std::size_t>(1, std::min(i, links.size() - 2));
    const glm::dvec3 before = point(middle - 1) - point(middle);
    const glm::dvec3 after = point(std::min(middle + 1, links.size() - 1)) - point(middle);
    const glm::dvec3 side = glm::cross(before, after);
    station.side =
        glm::length(side) > 1e-6 ? glm::normalize(side) : axes_around(glm::normalize(before + 1e-9)).first;
    if (i > 0 && glm::dot(station.side, stations.back().side) < 0) station.side *= -1;
    if (i == middle && station.fold == Fold::sheet)
      station.point += (before + after) / 4.0;  // irons the pleats
    stations.push_back(station);
  }
  return stations;
}

/// A cut through the ribbon.
struct Section {
  glm::dvec3 point, along, side;
  glm::dvec2 size;
  Color color;
};

Section section_at(std::span<const Station> stations, std::size_t piece, double t) {
  const auto slope = [&](std::size_t i) {  // a helix needs a longer one, or its turns come out square
    return (stations[std::min(i + 1, stations.size() - 1)].point - stations[i - (i > 0 ? 1 : 0)].point) *
           (stations[i].fold == Fold::helix ? 0.85 : 0.55);
  };
  const Station& a = stations[piece];
  const Station& b = stations[piece + 1];
  const glm::dvec3 chord = b.point - a.point;
  const glm::dvec3 square = 3.0 * chord - 2.0 * slope(piece) - slope(piece + 1);
  const glm::dvec3 cube = slope(piece) + slope(piece + 1) - 2.0 * chord;
  const glm::dvec3 along = glm::normalize(slope(piece) + t * (2.0 * square + 3 * t * cube) + 1e-9);
  const glm::dvec3 side = glm::mix(a.side, b.side, t);
  glm::dvec2 size = glm::mix(a.size, b.size, glm::smoothstep(0.0, 1.0, t));
  if (a.fold == Fold::sheet && b.fold != Fold::sheet && t > 0)
    size.x = glm::mix(1.75, 0.27, t);  // an arrowhead
  return {a.point + t * (slope(piece) + t * (square + t * cube)), along,
          glm::normalize(side - along * glm::dot(side, along) + 1e-9), size,
          glm::mix(a.color, b.color, static_cast<float>(t))};
}

/// Its section is a rectangle with round ends.
void add_ribbon(std::span<const Station> stations, int steps, Mesh& mesh) {
  std::vector<Section> sections;
  for (std::size_t piece = 0; piece + 1 < stations.size(); ++piece) {
    for (int step = 0; step < steps; ++step) {
      sections.push_back(section_at(stations, piece, static_cast<double>(step) / steps));
      if (step == 0 && stations[piece].fold == Fold::sheet && stations[piece + 1].fold != Fold::sheet)
        sections.push_back(section_at(stations, piece, 0.01));
    }
  }
  sections.push_back(section_at(stations, stations.size() - 2, 1));
  constexpr int sides = 12;
  const int rows = static_cast<int>(sections.size());
  add_sheet(mesh, sides + 1, rows + 2, [&](int column, int row) -> Vertex {
    const Section& cut = sections[std::clamp(row - 1, 0, rows - 1)];
    mesh.colors.emplace_back(cut.color, 1);
    if (row == 0 || row > rows) {
      const glm::dvec3 outward = row == 0 ? -cut.along : cut.along;
      return {cut.point + outward * cut.size.y / 2.0, outward};
    }
    const glm::dvec2 turn = around(2 * (column % sides) + 1, 2 * sides);
    const glm::dvec3 normal = turn.x * cut.side + turn.y * glm::cross(cut.along, cut.side);
    return {cut.point + std::copysign(cut.size.x - cut.size.y, turn.x) * cut.side + cut.size.y * normal,
            normal};
  });
}

/// A rod to the nitrogen with which a base pairs: N1 of a purine, which alone has an N9, and otherwise N3.
void add_base(const Link& link, const Frame& frame, Canvas& canvas) {
  const auto sites =
      std::span(frame.sites).subspan(link.residue.first, link.residue.end - link.residue.first);
  const bool is_purine = std::ranges::count(sites, word_value("N9"), &Site::name) > 0;
  const auto tip = std::ranges::find(sites, word_value(is_purine ? "N1" : "N3"), &Site::name);
  if (tip == sites.end()) return;
  const Sphere& trace = frame.spheres[link.trace];
  canvas.add_rod(trace.center, frame.spheres[link.residue.first + (tip - sites.begin())].center, 0.4,
                 {trace.look.material, canvas.scene.object_count});
}

}  // namespace

void paint_chains(Frame& frame, std::span<const Strand> strands, Material material, Scene& scene) {
  // In a file without chains, each strand stands for one.
  Dictionary chains;
  std::vector<std::uint32_t> chain_of;
  std::size_t links = 0;
  for (const Strand& strand : strands) {
    const double chain = frame.sites[strand[0].trace].chain;
    chain_of.push_back(chains.index_of(std::isnan(chain) ? static_cast<double>(chain_of.size()) : chain));
    links += strand.size();
  }
  const bool is_rainbow = chains.values().size() == 1;
  const std::size_t count = is_rainbow ? 128 : category_colors;
  const std::size_t first = scene.materials.size();
  material.coat = std::max(material.coat, 0.0F);
  for (std::size_t i = 0; i < count; ++i) {
    material.color = is_rainbow ? find_color_map("turbo").at(0.08 + 0.8 * static_cast<double>(i) / 127)
                                : category_color(i);
    scene.materials.push_back(material);
  }
  for (std::size_t i = 0, done = 0; i < strands.size(); ++i) {
    for (const Link& link : strands[i]) {
      const std::size_t index = first + (is_rainbow ? done++ * count / links : chain_of[i] % count);
      for (auto atom = link.residue.first; atom < link.residue.end; ++atom)
        frame.spheres[atom].look.material = index;
    }
  }
}

void draw_cartoon(const Frame& frame, std::span<const Strand> strands, const Material& material,
                  Canvas& canvas) {
  const auto is_shown = [&](const Link& link) { return frame.spheres[link.trace].look.object != 0; };
  const int steps = frame.spheres.size() < 50'000 ? 10 : 3;
  Mesh mesh;
  mesh.origin = frame.spheres[0].center;
  for (const Strand& strand : strands) {
    for (auto first = strand.begin(), end = first; first != strand.end();
         first = std::find_if(end, strand.end(), is_shown)) {
      end = std::find_if_not(first, strand.end(), is_shown);
      if (end - first > 1) add_ribbon(stations_of({first, end}, frame, canvas), steps, mesh);
    }
  }
  canvas.add_mesh(std::move(mesh), material);
  for (const Strand& strand : strands) {
    for (const Link& link : strand) {
      if (link.residue.role == Role::nucleic && is_shown(link)) add_base(link, frame, canvas);
    }
  }
}

}  // namespace raytrace::particles
