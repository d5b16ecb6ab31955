// The binary trajectories of CHARMM, NAMD and LAMMPS: Fortran records that hold only positions.
#include <fmt/core.h>

#include <algorithm>
#include <glm/trigonometric.hpp>

#include "formats/input/byte_order.hpp"
#include "raytrace/base/error.hpp"
#include "readers.hpp"
#include "structure.hpp"

namespace raytrace::particles {
namespace {

class DcdReader {
 public:
  DcdReader(std::filesystem::path topology, Reader read_topology)
      : topology_(std::move(topology)), read_topology_(std::move(read_topology)) {}

  bool operator()(Input& input, Collector* collector) {
    if (input.position().offset == 0) read_header(input);
    const std::optional<Cell> cell = has_cell_ ? cell_in(record(input, 48)) : std::nullopt;
    std::vector<glm::vec3> positions;
    for (int axis = 0; axis < 3; ++axis) {
      const std::string_view bytes = record(input, 4 * count_);
      positions.resize(collector != nullptr ? count_ : 0);
      for (std::size_t i = 0; i < positions.size(); ++i) positions[i][axis] = number<float>(bytes, i);
    }
    const auto is_finite = [](const glm::vec3& at) { return glm::length(glm::dvec3(at)) <= max_coordinate; };
    if (!std::ranges::all_of(positions, is_finite)) input.fail(0, "a coordinate is not a number up to 1e15");
    if (collector != nullptr) hand_over(std::move(positions), input, *collector);
    if (collector != nullptr && cell) collector->set_cell(cell);
    return !input.at_end();
  }

 private:
  template <class Number>
  Number number(std::string_view bytes, std::size_t index) const {
    return load_number<Number>(bytes.data() + index * sizeof(Number), order_);
  }

  /// Its length stands before it and after it.
  std::string_view record(Input& input, std::size_t length) const {
    const std::string_view bytes = input.take(length + 8);
    if (bytes.size() < length + 8) input.fail(0, "the file is cut off");
    if (number<std::uint32_t>(bytes, 0) != length ||
        number<std::uint32_t>(bytes.substr(length + 4), 0) != length)
      input.fail(0, "a record has the wrong length; the file is damaged");
    return bytes.substr(4, length);
  }

  void read_header(Input& input) {
    if (!input.peek(8).ends_with("CORD")) input.fail(0, "this is not a DCD file with 32-bit record lengths");
    order_ = input.peek(1)[0] == 0 ? std::endian::big : std::endian::little;
    const std::string_view flags = record(input, 84);
    const bool is_charmm = number<std::uint32_t>(flags, 20) != 0;
    has_cell_ = is_charmm && number<std::uint32_t>(flags, 11) != 0;
    if (number<std::uint32_t>(flags, 9) != 0 || (is_charmm && number<std::uint32_t>(flags, 12) != 0))
      input.fail(0, "DCD files with fixed atoms or a fourth dimension are not read");
    const std::string_view titles = input.peek(4);
    record(input, titles.size() == 4 ? number<std::uint32_t>(titles, 0) : 0);
    count_ = number<std::uint32_t>(record(input, 4), 0);
    if (count_ > max_particles) input.fail(0, fmt::format("a frame has over {} particles", max_particles));
  }

  /// Its numbers are a, γ, b, β, α and c. Most programs give the angles' cosines.
  std::optional<Cell> cell_in(std::string_view bytes) const {
    const glm::dvec3 lengths(number<double>(bytes, 0), number<double>(bytes, 2), number<double>(bytes, 5));
    const glm::dvec3 angles(number<double>(bytes, 4), number<double>(bytes, 3), number<double>(bytes, 1));
    const bool are_cosines = glm::all(glm::lessThanEqual(glm::abs(angles), glm::dvec3(1)));
    if (!(glm::length(lengths) <= max_coordinate && glm::length(angles) < 360)) return std::nullopt;
    return Cell::from_parameters(lengths, are_cosines ? glm::degrees(glm::acos(angles)) : angles);
  }

  void hand_over(std::vector<glm::vec3> positions, const Input& input, Collector& collector) const {
    collector.positions = std::move(positions);
    if (topology_.empty()) {
      AtomRows rows(input, &collector, Subject::simulation, "x y z serial");
      while (rows.size() < count_) rows.add({}, {0.0, 0.0, 0.0, rows.size() + 1.0});
      return rows.finish();
    }
    Input atoms(topology_);
    read_topology_(atoms, &collector);
    if (collector.size() != count_)
      throw Error(
          fmt::format("the topology has {} atoms, but the trajectory has {}", collector.size(), count_));
  }

  std::filesystem::path topology_;
  Reader read_topology_;
  std::endian order_ = std::endian::little;
  bool has_cell_ = false;
  std::size_t count_ = 0;
};

}  // namespace

Reader dcd_reader(const std::filesystem::path& topology, Reader read_topology) {
  return DcdReader(topology, std::move(read_topology));
}

}  // namespace raytrace::particles
