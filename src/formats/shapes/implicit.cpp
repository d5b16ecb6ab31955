// Dual contouring (Ju et al. 2002). Each cell that the surface crosses gets one vertex, where the tangent
// planes on its edges meet, so sharp edges stay sharp.
#include <algorithm>
#include <glm/matrix.hpp>
#include <mutex>

#include "base/parallel.hpp"
#include "surfaces.hpp"

namespace raytrace {
namespace {

constexpr int most_cells = 384;
constexpr double most_triangles = 12e6;
constexpr float smooth_cosine = 0.75F;  // normals that differ more meet at an edge

constexpr float folded = 2;  // the bend in a cell that holds both sides of a wall

/// Where the surface crosses an edge of the grid.
struct Crossing {
  glm::vec3 point, normal;
  glm::ivec3 start;  ///< the edge's lower end
  int axis;
  bool leaves;  ///< the solid, on the way up the axis
};

/// Its points lie half a cell inside the box, with one more layer outside, so that the box caps the solid.
class Contour {
 public:
  Contour(const Field& field, const Bounds& box, int cells) : field_(field), box_(box) {
    const glm::dvec3 size = box.high - box.low;
    counts_ =
        glm::max(glm::ivec3(glm::round(size / size[nearest_axis(size)] * static_cast<double>(cells))), 8) + 2;
    cell_ = size / glm::dvec3(counts_ - 2);
    sample();
    std::vector<std::vector<Crossing>> layers(counts_.z);
    for_each_layer([&](int z) { layers[z] = crossings_in(z); });
    for (const auto& layer : layers) {
      layer_starts_.push_back(crossings_.size());
      crossings_.insert(crossings_.end(), layer.begin(), layer.end());
    }
    layer_starts_.push_back(crossings_.size());
    values_ = {};
  }

  Mesh mesh() {
    Mesh mesh;
    mesh.origin = box_.center();
    vertices_.resize(4 * crossings_.size());
    mesh.normals.resize(vertices_.size());
    std::vector<std::vector<glm::vec3>> layers(counts_.z);
    for_each_layer([&](int z) { layers[z] = place_vertices(z, mesh); });
    std::vector<std::uint32_t> firsts;
    for (const auto& layer : layers) {
      firsts.push_back(mesh.positions.size());
      mesh.positions.insert(mesh.positions.end(), layer.begin(), layer.end());
    }
    mesh.triangles.resize(2 * crossings_.size());
    mesh.triangle_normals.resize(mesh.triangles.size());
    in_parallel(crossings_.size(), [&](std::size_t first, std::size_t last) {
      for (std::size_t i = first; i < last; ++i) add_quad(i, firsts, mesh);
    });
    return mesh;
  }

  /// How many times finer the grid should be, to stray by no more than the tolerance. Known after `mesh`.
  double shortfall(double tolerance) {
    const auto share_up = [&](double share) {
      const auto place =
          bends_.begin() + static_cast<std::ptrdiff_t>(share * static_cast<double>(bends_.size()));
      std::ranges::nth_element(bends_, place);
      return *place;
    };
    if (bends_.empty()) return 4;
    // Sharp rims make a few cells look folded, and a wall that is thinner than a cell makes many.
    const double for_walls = share_up(0.997) == folded ? 1.5 : 1;
    std::erase(bends_, folded);
    return bends_.empty()
               ? for_walls
               : std::max(for_walls, std::sqrt(share_up(0.9) * glm::length(cell_) / 16 / tolerance));
  }

 private:
  void for_each_layer(const auto& work) const {
    const auto some = [&](std::size_t first, std::size_t last) {
      for (std::size_t z = first; z < last; ++z) work(static_cast<int>(z));
    };
    in_parallel(counts_.z, some, 1);
  }
  std::size_t index_of(glm::ivec3 at) const {
    return (static_cast<std::size_t>(at.z) * counts_.y + at.y) * counts_.x + at.x;
  }
  glm::dvec3 point_of(glm::ivec3 at) const { return box_.low + (glm::dvec3(at) - 0.5) * cell_; }
  bool is_outside(glm::ivec3 at) const {
    return glm::any(glm::equal(at, glm::ivec3(0)) || glm::equal(at, counts_ - 1));
  }
  double value_at(const glm::dvec3& point) const { return std::clamp(field_(point), -1e30, 1e30); }

  void sample() {
    values_.resize(index_of(counts_ - 1) + 1);
    for_each_layer([&](int z) {
      for (glm::ivec3 at(0, 0, z); at.y < counts_.y; ++at.y) {
        for (at.x = 0; at.x < counts_.x; ++at.x)
          values_[index_of(at)] = is_outside(at) ? 1 : static_cast<float>(value_at(point_of(at)));
      }
    });
  }

  std::vector<Crossing> crossings_in(int z) const {
    std::vector<Crossing> found;
    const std::size_t strides[] = {1, index_of({0, 1, 0}), index_of({0, 0, 1})};
    for (glm::ivec3 at(0, 0, z); z + 1 < counts_.z && at.y + 1 < counts_.y; ++at.y) {
      for (at.x = 0; at.x + 1 < counts_.x; ++at.x) {
        const float* value = &values_[index_of(at)];
        for (int axis = 0; axis < 3; ++axis) {
          if ((*value < 0) != (value[strides[axis]] < 0)) found.push_back(crossing_on(at, axis, *value < 0));
        }
      }
    }
    return found;
  }

  Crossing crossing_on(glm::ivec3 start, int axis, bool leaves) const {
    glm::ivec3 inner = start;
    glm::ivec3 outer = start;
    ++(leaves ? outer : inner)[axis];
    const glm::dvec3 from = point_of(inner);
    const glm::dvec3 to = glm::clamp(point_of(outer), box_.low, box_.high);
    const double end_value = is_outside(outer) ? value_at(to) : values_[index_of(outer)];
    const glm::dvec3 along = glm::normalize(to - from);
    if (end_value < 0) return {to - box_.center(), along, start, axis, leaves};
    const auto [point, value] = root_between({from, values_[index_of(inner)]}, {to, end_value});
    glm::dvec3 slope;
    for (int i = 0; i < 3; ++i) {
      glm::dvec3 beside = point;
      const double step = cell_[i] * (point[i] < box_.center()[i] ? 1e-3 : -1e-3);
      beside[i] += step;
      slope[i] = (value_at(beside) - value) / step;
    }
    return {point - box_.center(), glm::length(slope) > 0 ? glm::normalize(slope) : along, start, axis,
            leaves};
  }

  /// False position, kept off the ends so that a kink or a jump cannot stall it.
  std::pair<glm::dvec3, double> root_between(std::pair<glm::dvec3, double> inner,
                                             std::pair<glm::dvec3, double> outer) const {
    const double near_enough = (outer.second - inner.second) * 2e-3;
    for (int step = 0;; ++step) {
      const double share = step % 3 == 2 ? 0.5 : inner.second / (inner.second - outer.second);
      const glm::dvec3 point = glm::mix(inner.first, outer.first, share);
      const double value = value_at(point);
      if (std::abs(value) <= near_enough || step == 12) return {point, value};
      (value < 0 ? inner : outer) = {point, value};
    }
  }

  /// The cell at one of the four corners of a crossing's quad, anticlockwise about its axis.
  static glm::ivec3 cell_beside(const Crossing& crossing, int corner) {
    glm::ivec3 cell = crossing.start;
    if (corner == 0 || corner == 3) --cell[(crossing.axis + 1) % 3];
    if (corner < 2) --cell[(crossing.axis + 2) % 3];
    return cell;
  }

  using Corners = std::span<const std::pair<std::size_t, std::uint32_t>>;  ///< each with its cell's index

  /// Gives each cell of a layer its vertex, and each corner there its normal.
  std::vector<glm::vec3> place_vertices(int z, Mesh& mesh) {
    std::vector<std::pair<std::size_t, std::uint32_t>> corners;
    for (std::size_t i = layer_starts_[z]; i < layer_starts_[std::min(z + 2, counts_.z)]; ++i) {
      for (int corner = 0; corner < 4; ++corner) {
        if (const glm::ivec3 cell = cell_beside(crossings_[i], corner); cell.z == z)
          corners.emplace_back(index_of(cell), 4 * i + corner);
      }
    }
    std::ranges::sort(corners);
    std::vector<glm::vec3> positions;
    std::vector<float> bends;
    for (auto first = corners.begin(), last = first; first != corners.end(); first = last) {
      while (last != corners.end() && last->first == first->first)
        vertices_[(last++)->second] = positions.size();
      positions.push_back(vertex_of({first, last}));
      bends.push_back(blend_normals({first, last}, mesh));
    }
    const std::lock_guard lock(mutex_);
    bends_.insert(bends_.end(), bends.begin(), bends.end());
    return positions;
  }

  glm::vec3 vertex_of(Corners corners) const {
    constexpr float pull = 0.02F;  // toward the crossings' middle, where the planes leave it free
    glm::mat3 stiffness(pull);
    glm::vec3 vertex(0);
    for (const auto& [cell, corner] : corners) {
      stiffness += glm::outerProduct(crossings_[corner / 4].normal, crossings_[corner / 4].normal);
      vertex += crossings_[corner / 4].point / static_cast<float>(corners.size());
    }
    const glm::mat3 give = glm::inverse(stiffness);
    for (int round = 0; round < 2; ++round) {
      glm::vec3 force(0);
      for (const auto& [cell, corner] : corners)
        force += crossings_[corner / 4].normal *
                 glm::dot(crossings_[corner / 4].normal, crossings_[corner / 4].point - vertex);
      vertex += give * force;
    }
    const glm::dvec3 low =
        point_of(cell_beside(crossings_[corners[0].second / 4], static_cast<int>(corners[0].second % 4)));
    return glm::clamp(glm::clamp(glm::dvec3(vertex) + box_.center(), low - cell_ / 2.0, low + 1.5 * cell_),
                      box_.low, box_.high) -
           box_.center();
  }

  /// Returns the widest angle between normals that it blends.
  float blend_normals(Corners corners, Mesh& mesh) const {
    float least = 1;
    bool is_folded = false;
    for (const auto& [cell, corner] : corners) {
      glm::vec3 sum(0);
      for (const auto& [same, other] : corners) {
        const float cosine = glm::dot(crossings_[corner / 4].normal, crossings_[other / 4].normal);
        is_folded |= cosine < -0.8F;
        if (cosine < smooth_cosine) continue;
        sum += crossings_[other / 4].normal;
        least = std::min(least, cosine);
      }
      mesh.normals[corner] = glm::normalize(sum);
    }
    return is_folded ? folded : std::sqrt(2 - 2 * least);
  }

  /// Cut along the diagonal that keeps closest to the crossing's tangent plane.
  void add_quad(std::size_t index, std::span<const std::uint32_t> firsts, Mesh& mesh) const {
    const Crossing& crossing = crossings_[index];
    glm::uvec4 corners;
    glm::uvec4 vertices;
    glm::vec4 heights;
    for (int i = 0; i < 4; ++i) {
      const int corner = crossing.leaves ? i : 3 - i;
      corners[i] = 4 * index + corner;
      vertices[i] = firsts[cell_beside(crossing, corner).z] + vertices_[corners[i]];
      heights[i] = glm::dot(mesh.positions[vertices[i]] - crossing.point, crossing.normal);
    }
    const int hub = std::abs(heights[0] + heights[2]) <= std::abs(heights[1] + heights[3]) ? 0 : 1;
    for (int half = 0; half < 2; ++half) {
      const auto of = [&](const glm::uvec4& four) {
        return glm::uvec3(four[hub], four[(hub + half + 1) % 4], four[(hub + half + 2) % 4]);
      };
      mesh.triangles[2 * index + half] = of(vertices);
      mesh.triangle_normals[2 * index + half] = of(corners);
    }
  }

  const Field& field_;
  Bounds box_;
  glm::ivec3 counts_;
  glm::dvec3 cell_;
  BigVector<float> values_;
  std::vector<Crossing> crossings_;
  std::vector<std::size_t> layer_starts_;
  std::vector<std::uint32_t> vertices_;  ///< of each corner of each crossing, counted within its layer
  std::mutex mutex_;
  std::vector<float> bends_;
};

}  // namespace

Mesh contour_mesh(const Field& field, const Bounds& box, int cells) {
  return Contour(field, box, std::min(cells, most_cells)).mesh();
}

Mesh implicit_mesh(const Field& field, const Bounds& box, double fineness) {
  // A feature that is smaller than a cell can be lost, so a cell is only a few pixels wide however flat all
  // seems.
  double cells = std::clamp(0.02 / fineness, 48.0, 160.0);
  const double most = std::min<double>(most_cells, 0.125 / fineness);
  for (;;) {
    Contour contour(field, box, static_cast<int>(std::min(cells, most)));
    Mesh mesh = contour.mesh();
    // The triangles of a field that is all noise grow with the cube of the cells.
    const double room = std::cbrt(most_triangles / static_cast<double>(mesh.triangles.size() + 1));
    const double shortfall = std::min(room, contour.shortfall(fineness * 2 * glm::length(box.half())));
    if (shortfall < 1.25 || cells * 1.1 >= most) return mesh;
    cells *= shortfall;
  }
}

}  // namespace raytrace
