#include <filesystem>
#include <fstream>
#include <iterator>

#include "raytrace/base/error.hpp"
#include "sandbox.hpp"
#include "support/catch.hpp"
#include "targets.hpp"

using namespace raytrace;

namespace {

std::string contents(const std::filesystem::path& path) {
  std::ifstream file(path, std::ios::binary);
  return {std::istreambuf_iterator<char>(file), {}};
}

void read_or_refuse(const fuzz::Target& target, std::string_view bytes) {
  try {
    target.run(bytes);
  } catch (const Error&) {  // NOLINT(bugprone-empty-catch): a clear refusal is a right answer
  }
}

}  // namespace

TEST_CASE("each seed is read, and each start of one is read or clearly refused") {
  const std::filesystem::path seeds = RAYTRACE_SOURCE_DIR "/tests/fuzz/seeds";
  for (const fuzz::Target& target : fuzz::targets) {
    for (const auto& seed : std::filesystem::directory_iterator(seeds / target.name)) {
      INFO(seed.path());
      const std::string bytes = contents(seed);
      CHECK_NOTHROW(target.run(bytes));
      for (std::size_t length = 0; length < bytes.size(); length += 5) {
        INFO(length);
        CHECK_NOTHROW(read_or_refuse(target, bytes.substr(0, length)));
      }
    }
  }
}

TEST_CASE("inputs cannot name files outside the sandbox") {
  CHECK(fuzz::confined("include \"/a\"\nmtllib 1/../b \\c") == "include \"_a\"\nmtllib 1/.__b _c");
  CHECK(fuzz::confined("f 1//2 \\\n(1)/2") == "f 1//2 \\\n(1)/2");
}
