#include "formats/input/input.hpp"

#include <sys/stat.h>

#include <thread>

#include "formats/input/blocks.hpp"
#include "raytrace/base/error.hpp"
#include "support/catch.hpp"
#include "support/gzip.hpp"
#include "support/scratch_folder.hpp"

using namespace raytrace;
using testing::gzip;
using testing::ScratchFolder;

namespace {

constexpr std::size_t many = 300'000;  // several buffers' worth

/// Each line is its own number.
std::string numbered_lines(const std::string& end = "\n") {
  std::string text;
  for (std::size_t i = 1; i <= many; ++i) text += std::to_string(i) + end;
  return text;
}

}  // namespace

TEST_CASE("lines are the same with any line end, mark and packing") {
  const std::string end = GENERATE("\n", "\r\n", "\r");
  const std::string text = GENERATE(as<std::string>(), "", "\xEF\xBB\xBF") + ("one" + end + end + "three");
  const ScratchFolder folder;
  Input input(folder.write("file", GENERATE(false, true) ? gzip(text) : text));
  CHECK(input.line().value_or(Line{}).text == "one");
  CHECK(input.line().value_or(Line{"?"}).text.empty());
  const Line last = input.line().value_or(Line{});
  CHECK(last.text == "three");
  CHECK(last.number == 3);
  CHECK_FALSE(input.line());
}

TEST_CASE("blocks hold each line once, with its number, and stop where they are told") {
  const ScratchFolder folder;
  Input input(folder.write("file", numbered_lines(GENERATE("\n", "\r\n"))));
  std::size_t in_order = 0;
  const std::size_t read = parse_blocks(input, many - 7, [&](Lines lines) -> KeepBlock {
    return [&, lines]() mutable {
      while (lines.count > 0) {
        const Line line = lines.pop();
        if (line.number == in_order + 1 && line.text == std::to_string(line.number)) ++in_order;
      }
    };
  });
  CHECK(read == many - 7);
  CHECK(in_order == many - 7);
  CHECK(input.skip_lines(100) == 7);
}

TEST_CASE("the earliest block's fault is the one reported") {
  const ScratchFolder folder;
  Input input(folder.write("file", numbered_lines()));
  const auto parse = [](Lines lines) -> KeepBlock { throw Error(std::to_string(lines.first)); };
  CHECK_THROWS_WITH(parse_blocks(input, Input::all_lines, parse), "1");
}

TEST_CASE("a position can be returned to, also by another Input") {
  const ScratchFolder folder;
  const auto path = folder.write("file", GENERATE(false, true) ? gzip(numbered_lines()) : numbered_lines());
  Input first(path);
  Input second(path);
  first.skip_lines(100'000);
  const auto position = first.position();
  first.skip_lines(many);
  for (Input* input : {&first, &second}) {
    input->seek(position);
    const Line line = input->line().value_or(Line{});
    CHECK(line.text == "100001");
    CHECK(line.number == 100'001);
  }
}

TEST_CASE("a pipe reads like a file, but cannot go back") {
  const ScratchFolder folder;
  REQUIRE(mkfifo((folder / "pipe").c_str(), 0600) == 0);
  const std::jthread writer([&] { folder.write("pipe", gzip(numbered_lines())); });
  Input input(folder / "pipe");
  CHECK(input.skip_lines(Input::all_lines) == many);
  CHECK_THROWS_AS(input.seek({}), InputError);
}

TEST_CASE("a cut-off gzip stream gives its whole lines, and then an error") {
  const ScratchFolder folder;
  const std::string packed = gzip(numbered_lines());
  Input input(folder.write("file.gz", packed.substr(0, packed.size() - GENERATE(1, 5000))));
  CHECK(input.skip_lines(many / 2) == many / 2);
  CHECK_THROWS_AS(input.skip_lines(many), InputError);
}

TEST_CASE("a missing file and a folder are errors") {
  const ScratchFolder folder;
  CHECK_THROWS_AS(Input(folder / "absent"), Error);
  CHECK_THROWS_AS(Input(folder.path()), Error);
  CHECK(format_extension("a.b/Water.XYZ.GZ") == ".xyz");
}
