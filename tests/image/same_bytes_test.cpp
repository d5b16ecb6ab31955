#include <cstdlib>
#include <memory>
#include <random>
#include <vector>

#include "raytrace/image/encode.hpp"
#include "support/catch.hpp"

namespace raytrace {

TEST_CASE("A PNG's bytes do not depend on where the compressor's memory lies") {
  std::mt19937 chance(1);
  Film film(72, 40, 0b111);
  for (const Channel channel : {Channel::red, Channel::green, Channel::blue}) {
    for (float& value : film.plane(channel)) value = static_cast<float>(chance() % 2);
  }
  const FileBytes first = encode(film, {});
  std::vector<std::unique_ptr<void, decltype(&std::free)>> wedges;
  int others = 0;
  for (int i = 0; i < 8192; ++i) {
    wedges.emplace_back(std::malloc(std::size_t{64} << 10), std::free);
    others += encode(film, {}) == first ? 0 : 1;
  }
  CHECK(others == 0);
}

}  // namespace raytrace
