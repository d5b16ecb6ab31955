#include <fmt/core.h>

#include "loading.hpp"
#include "support/catch.hpp"

namespace raytrace::testing {
namespace {

using Numbers = std::vector<double>;

/// Runs a script in which `show VALUE` stands for a sphere at that x, and returns the values shown.
Numbers shown(std::string script, const LoadOptions& options = {}) {
  for (std::size_t at = 0; (at = script.find("show ", at)) != std::string::npos;) {
    script.replace(at, 5, "sphere radius 1 center ");
    script.insert(std::min(script.find('\n', at), script.size()), " 0 0");
  }
  Numbers values;
  const Scene scene = parse(script, options);
  for (const auto& sphere : scene.world.spheres) values.push_back(sphere.center.x);
  return values;
}

TEST_CASE("loops include their last value") {
  CHECK(shown("for i 1 3\nshow (i)\nend") == Numbers{1, 2, 3});
  CHECK(shown("for i 4 0 step -2\nshow (i)\nend") == Numbers{4, 2, 0});
  CHECK(shown("for i 0 0.3 step 0.1\nshow (i)\nend").size() == 4);
  CHECK(shown("for i 1 0\nfor j 1 2\nshow 1\nend\nend\nshow 9") == Numbers{9});
  CHECK(shown("for i 1 3\nfor j (i) 2\nshow (10*i + j)\nend\nend") == Numbers{11, 12, 22});
}

TEST_CASE("if and else choose a branch") {
  CHECK(shown("for i 1 3\nif (i % 2)\nshow (i)\nelse\nif 0\nshow 8\nelse\nshow 0\nend\nend\nend") ==
        Numbers{1, 0, 3});
  const std::string by_text = "set style day\nif (style == \"night\")\nshow 1\nelse\nshow 2\nend";
  CHECK(shown(by_text) == Numbers{2});
  CHECK(shown(by_text, {.definitions = {{"style", "night"}}}) == Numbers{1});
  CHECK(has(errors_in("if 1\nelse\nelse\nend"), "scene.txt:3:1:"));
}

TEST_CASE("a loop's body may be longer than a block of the file") {
  std::string body;
  for (int i = 0; i < 30'000; ++i) body += "sphere center 0 0 0 radius 1\n";
  CHECK(parse(body + "for i 1 2\n" + body + "end\n" + body).world.spheres.size() == 120'000);
}

TEST_CASE("variables keep their case, and may hide constants") {
  CHECK(shown("set R 2\nset r (R / 4)\nshow (R + r)") == Numbers{2.5});
  CHECK(shown("show (floor(e))\nset e 7\nshow (floor(e))") == Numbers{2, 7});
  CHECK(shown("show (FRAME + time)", {.definitions = {}, .frame = 12, .time = 0.5}) == Numbers{12.5});
  CHECK(shown("show (frame + time)") == Numbers{0});
}

TEST_CASE("-D overrides set, but a variable can still be updated from its own value") {
  const LoadOptions options{.definitions = {{"n", "1"}, {"n", "10"}}};
  CHECK(shown("show (n)\nset n 1\nset n (2 * 2)\nshow (n)", options) == Numbers{10, 10});
  CHECK(shown("for k 1 2\nset n 0\nfor i 1 2\nset n (n + 1)\nshow (n)\nend\nend", options) ==
        Numbers{11, 12, 11, 12});
}

TEST_CASE("the report names the -D values that the scene has") {
  Assets assets;
  LoadReport report;
  const LoadOptions options{.definitions = {{"a", "1"}, {"b", "2"}, {"i", "3"}, {"typo", "4"}}};
  load_scene_text("set a 0\nfor i 1 2\nsphere center (i) 0 0 radius (b)\nend", "s", options, assets, report);
  CHECK(report.used_definitions == std::set<std::string>{"a", "b"});
}

TEST_CASE("text chooses a material or a colour, and is never read as a statement") {
  const std::string scene = "set m gold\nset c \"#fff\"\nsphere center 0 0 0 radius 1 material (m) color (c)";
  CHECK(material_of(parse(scene), 0).metal == 1);
  const Material chosen = material_of(parse(scene, {.definitions = {{"m", "water"}, {"c", "1 0.5 0"}}}), 0);
  CHECK((chosen.transparent == 1 && chosen.color == Color(1, 0.5, 0)));
  CHECK(has(errors_in(scene, {.definitions = {{"m", "gold light 9"}}}), "unknown material 'gold light 9'"));
  CHECK(has(errors_in("sun direction 0 1 0 light (n)", {.definitions = {{"n", "0,5"}}}), "decimal comma"));
  CHECK(has(errors_in("include \"f_{frame:4}_{id}_{other}\"", {.definitions = {{"id", "007"}}, .frame = 12}),
            "'f_0012_007_{other}'"));
}

TEST_CASE("random numbers repeat with their seed") {
  const Numbers values =
      shown("for k 1 2\nseed 5\nshow (random())\nshow (random())\nend\nseed 6\nshow (rand())");
  CHECK(
      (values[0] == values[2] && values[1] == values[3] && values[0] != values[1] && values[0] != values[4]));
  CHECK(shown("show (random())", {.definitions = {}, .frame = 3}) == shown("show (random())"));
}

TEST_CASE("faults in scripts are explained") {
  const std::pair<const char*, const char*> cases[] = {
      {"set size 1\nsun direction 0 1 (2 * sise)",
       "2:24: error: unknown variable 'sise'; did you mean 'size'"},
      {"set r 1\nsun direction 0 1 r", "in brackets: (r)"},
      {"sun direction 0 1 -(1)", "whole expression in brackets"},
      {"sun direction 0 1 (sqrt(-1))", "nan"},
      {"sun direction 0 1 (1 + (2)", "never closed"},
      {"set a = 1", "without '='"},
      {"set a 0,5", "comma"},
      {"set a 1\nset b a", "brackets"},
      {"set frame 1", "built in"},
      {"set a 1\nset b (a)\nset a red\nset b (a + 0)", "4:8: error: a variable here holds the text 'red'"},
      {"for i 1 2\nset i 0\nend", "open loop"},
      {"for i 1 2\nfor i 1 2\nend\nend", "outer loop"},
      {"for i 1 2 step 0\nend", "'step'"},
      {"for i 1\nend", "needs a number"},
      {"define d\nplane point 0 0 0 normal 0 1 0\nend", "bounded"},
      {"define d\ninstance d\nend", "finished"},
  };
  for (const auto& [script, words] : cases) {
    INFO(script << "\n" << errors_in(script));
    CHECK(has(errors_in(script), words));
  }
}

TEST_CASE("a long loop that seldom runs is within the limit") {
  CHECK(shown("for i 1 2e4\nif (i < 3)\nfor j 1 2e4\nend\nshow (j)\nend\nend") == Numbers{2e4, 2e4});
  CHECK(shown("for i 1 2e4\nfor j 1 (2e4 / i)\nend\nend\nshow (i)") == Numbers{2e4});
}

TEST_CASE("a loop's pace and the length of its lines count toward the limit") {
  const LoadOptions options{.definitions = {}, .max_steps = 10'000};
  const auto loop = [](const char* condition) {
    return fmt::format("for i 1 1000\nif ({})\nfor j 1 200\nend\nend\nend", condition);
  };
  CHECK(has(errors_in(loop("1"), options), ":1:1: error: this loop would run"));
  CHECK(errors_in(loop("i == 1 || i > 990"), options).empty());
  CHECK(has(errors_in("for i 1 1000\n#" + std::string(20'000, '-') + "\nend", options), "limit"));
}

TEST_CASE("scripts past a limit are refused") {
  std::string groups;
  std::string copies = "define d0\nsphere center 0 0 0 radius 1\nend\n";
  for (int i = 0; i < 1000; ++i) {
    groups += "group\n";
    copies += fmt::format("define d{}\ninstance d{}\ninstance d{}\nend\n", i + 1, i, i);
  }
  for (const std::string& script : {
           std::string("for i 1 1e15\nend"),
           std::string("for i -1e308 1e308\nend"),
           std::string("for i 1 1e6\nfor j 1 1e6\nend\nend"),
           std::string("for a 1 99\nfor b 1 99\nfor c 1 99\nfor d 1 99\nfor f 1 99\nend\nend\nend\nend\nend"),
           std::string("for i 1 1e4\nfor j 1 1e4\nbox min 0 0 0 max 1 1 1\nend\nend"),
           groups,
           copies,
       }) {
    INFO(script.substr(0, 60));
    CHECK(has(errors_in(script), "limit"));
  }
  CHECK(has(errors_in("set a " + std::string(100'000, '(') + "1" + std::string(100'000, ')')), "at most"));
  CHECK(has(errors_in("set a \"xx\"\nfor i 1 99\nset a \"{a}{a}\"\nend"), "at most"));
}

}  // namespace
}  // namespace raytrace::testing
