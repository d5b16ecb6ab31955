#include "envelopes.hpp"

#include <map>

#include "formats/shapes/surfaces.hpp"

namespace raytrace::particles {
namespace {

/// A sum of Gaussians, each of which is 1 at its atom's radius (Blinn 1982).
struct Density {
  static constexpr double hardness = 1.6;
  static constexpr double reach = 2.1;  ///< in radii

  Volume volume;
  double step;
  std::vector<std::pair<float, std::uint32_t>> strongest;  ///< at each point, a density and its atom

  explicit Density(std::span<const Sphere> atoms) {
    Bounds box;
    double radius = 0;
    for (const Sphere& atom : atoms) {
      box.add({atom.center - reach * atom.radius, atom.center + reach * atom.radius});
      radius = std::max(radius, atom.radius);
    }
    step = std::max(radius / 2.5, 2 * box.half()[nearest_axis(box.half())] / 256);
    volume.placement = Placement(step);
    volume.placement[3] = box.low - step;
    volume.size = glm::ivec3(2.0 * box.half() / step) + 4;
    volume.values.resize(volume.index_of(volume.size - 1) + 1);
    strongest.resize(volume.values.size());
    for (std::uint32_t i = 0; i < atoms.size(); ++i) add(atoms[i], i);
  }

  void add(const Sphere& atom, std::uint32_t index) {
    const glm::dvec3 center = (atom.center - volume.placement[3]) / step;
    const double radius = std::max(atom.radius / step, 0.5);
    const glm::ivec3 low = glm::max(glm::ivec3(glm::ceil(center - reach * radius)), 0);
    const glm::ivec3 high = glm::min(glm::ivec3(center + reach * radius), volume.size - 1);
    std::array<std::array<float, 16>, 3> factors{};
    for (int axis = 0; axis < 3; ++axis) {
      for (int i = low[axis]; i <= high[axis]; ++i)
        factors[axis][i - low[axis]] =
            std::exp(hardness * (1.0 / 3 - std::pow((i - center[axis]) / radius, 2)));
    }
    for (int x = low.x; x <= high.x; ++x) {
      for (int y = low.y; y <= high.y; ++y) {
        for (int z = low.z; z <= high.z; ++z) {
          const float density = factors[0][x - low.x] * factors[1][y - low.y] * factors[2][z - low.z];
          const std::size_t at = volume.index_of({x, y, z});
          volume.values[at] += density;
          if (density > strongest[at].first) strongest[at] = {density, index};
        }
      }
    }
  }

  /// Raises all that cannot be reached from outside above 1.
  void fill_cavities() {
    std::vector<float>& values = volume.values;
    std::vector<std::uint8_t> is_open(values.size());
    std::vector<std::size_t> edge{0};
    const std::size_t strides[] = {1, volume.index_of({0, 1, 0}), volume.index_of({1, 0, 0})};
    while (!edge.empty()) {
      const std::size_t at = edge.back();
      edge.pop_back();
      for (const std::size_t stride : strides) {
        for (const std::size_t next :
             {at + stride, at - stride}) {  // one that wraps round stays in the empty rim
          if (next >= values.size() || is_open[next] != 0 || values[next] >= 1) continue;
          is_open[next] = 1;
          edge.push_back(next);
        }
      }
    }
    for (std::size_t i = 0; i < values.size(); ++i)
      values[i] = is_open[i] != 0 || values[i] >= 1 ? values[i] : 3;
  }
};

Bounds grid_bounds(const Volume& volume) { return {glm::dvec3(0), volume.size - 1}; }

/// The corners of the hull's face through three points, in order around it. Only the face's first three give
/// it.
std::vector<glm::dvec3> hull_face(std::span<const glm::dvec3> points, glm::uvec3 three) {
  const glm::dvec3 start = points[three.x];
  const glm::dvec3 edge = points[three.y] - start;
  glm::dvec3 normal = glm::cross(edge, points[three.z] - start);
  const double slack = 1e-3 * glm::length(normal) * glm::length(edge);
  std::vector<glm::dvec3> corners;
  int above = 0;
  int below = 0;
  for (std::uint32_t i = 0; i < points.size(); ++i) {
    const double height = glm::dot(points[i] - start, normal);
    above += height > slack ? 1 : 0;
    below += height < -slack ? 1 : 0;
    if (std::abs(height) > slack) continue;
    if (i < three.z && i != three.x && i != three.y) return {};
    if (i != three.x) corners.push_back(points[i]);
  }
  if (slack == 0 || (above > 0 && below > 0)) return {};
  if (above > 0) normal = -normal;
  const glm::dvec3 across = glm::cross(glm::normalize(normal), edge);
  std::ranges::sort(corners, {}, [&](const glm::dvec3& corner) {
    return std::atan2(glm::dot(corner - start, across), glm::dot(corner - start, edge));
  });
  corners.insert(corners.begin(), start);
  return corners;
}

void add_hull(std::span<const glm::dvec3> points, const Color& color, Mesh& mesh) {
  for (glm::uvec3 three(0); three.x < points.size(); ++three.x) {
    for (three.y = three.x + 1; three.y < points.size(); ++three.y) {
      for (three.z = three.y + 1; three.z < points.size(); ++three.z) {
        const std::vector<glm::dvec3> face = hull_face(points, three);
        const auto first = static_cast<std::uint32_t>(mesh.positions.size());
        for (const glm::dvec3& corner : face) {
          mesh.positions.emplace_back(corner - mesh.origin);
          mesh.colors.emplace_back(color, 1);
        }
        for (std::uint32_t i = 2; i < face.size(); ++i)
          mesh.triangles.emplace_back(first, first + i - 1, first + i);
      }
    }
  }
}

}  // namespace

void draw_molecular_surface(std::span<const Sphere> atoms, const Material& material, Canvas& canvas) {
  if (atoms.empty()) return;
  Density density(atoms);
  density.fill_cavities();
  const Volume& volume = density.volume;
  for (float& value : density.volume.values)
    value = -std::log(std::max(value, 1e-2F));  // which is nearly linear
  const auto field = [&](const glm::dvec3& place) -> double {
    constexpr float far_outside = 3;
    const float nearest = volume.values[volume.nearest(place)];
    return nearest > far_outside ? nearest : volume.at(place);
  };
  Mesh mesh = contour_mesh(field, grid_bounds(volume), volume.size[nearest_axis(volume.size)]);
  for (const glm::vec3& position : mesh.positions) {
    const std::uint32_t atom = density.strongest[volume.nearest(mesh.origin + glm::dvec3(position))].second;
    mesh.colors.emplace_back(canvas.color_of(atoms[atom]), 1);
  }
  canvas.add_mesh(std::move(mesh), material, volume.placement);
}

double natural_level(const Volume& volume) {
  constexpr double share = 0.85;
  const auto [least, most] = std::ranges::minmax(volume.values);
  const int power = std::min(-least, most) > 0.01F * std::max(-least, most) ? 2 : 1;
  std::vector<float> sizes;
  double total = 0;
  for (std::size_t i = 0; i < volume.values.size(); i += volume.values.size() / 2'000'000 * 2 + 1)
    total += std::pow(sizes.emplace_back(std::abs(volume.values[i])), power);
  std::ranges::sort(sizes, std::greater());
  double held = 0;
  return *std::find_if(sizes.begin(), sizes.end() - 1,
                       [&](float size) { return (held += std::pow(size, power)) >= share * total; });
}

void draw_isosurface(const Volume& volume, double sign, double level, const Material& material,
                     Canvas& canvas) {
  if (std::ranges::none_of(volume.values, [&](float value) { return sign * value > level; })) return;
  const auto field = [&](const glm::dvec3& place) { return level - sign * volume.at(place); };
  canvas.add_mesh(
      contour_mesh(field, grid_bounds(volume), std::max(110, volume.size[nearest_axis(volume.size)])),
      material, volume.placement);
}

void draw_polyhedra(const Frame& frame, std::span<const Bond> bonds, const std::vector<bool>& is_center,
                    const Material& material, Canvas& canvas) {
  constexpr std::size_t most_corners = 24;
  std::map<std::uint32_t, std::vector<glm::dvec3>> corners;
  for (const Bond& bond : bonds) {
    if (is_center[bond.from]) corners[bond.from].push_back(frame.spheres[bond.to].center);
    if (is_center[bond.to]) corners[bond.to].push_back(frame.spheres[bond.from].center);
  }
  Mesh mesh;
  for (const auto& [center, points] : corners) {
    if (mesh.positions.empty()) mesh.origin = points[0];
    if (points.size() <= most_corners) add_hull(points, canvas.color_of(frame.spheres[center]), mesh);
  }
  canvas.add_mesh(std::move(mesh), material);
}

}  // namespace raytrace::particles
