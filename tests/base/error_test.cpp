#include "raytrace/base/error.hpp"

#include <array>

#include "base/text.hpp"
#include "support/catch.hpp"

using namespace raytrace;

TEST_CASE("a caret stands under the fault, past tabs and wide characters") {
  CHECK(describe({"a.txt", 3, 5, "bad", "\t\xC3\xB6 x"}) == "a.txt:3:5: error: bad\n  \t\xC3\xB6 x\n  \t  ^");
}

TEST_CASE("a message cannot drive the terminal") {
  CHECK(describe({"a\x1B[2J", 0, 0, "bad\r"}) == "a?[2J: error: bad?");
}

TEST_CASE("numbers are finite and fill their word") {
  CHECK(parse_number("+3.") == 3.0);
  CHECK(parse_number("-.5e1") == -5.0);
  for (const char* word : {"", "+", "+-1", "nan", "inf", "1e999", "1x"}) CHECK(!parse_number(word));
}

TEST_CASE("only a near miss gets a suggestion") {
  const std::array<std::string_view, 2> names{"center", "radius"};
  CHECK(did_you_mean("RADUIS", names) == "; did you mean 'radius'?");
  CHECK(did_you_mean("banana", names).empty());
}
