"""The example of docs/library.md, as it is printed, against the installed package."""

import re

from installed import SOURCE, InstalledTest, setting

PAGE = (SOURCE / "docs/library.md").read_text()
SAME_SCENE = """plane point 0 0 0 normal 0 1 0
sphere center 0 1 0 radius 1 color 1 0.77 0.34 roughness 0.2 metal 1
"""


def block(language):
    return re.search(f"^```{language}\n(.*?)^```", PAGE, re.S | re.M).group(1)


class Library(InstalledTest):
    def test_the_example_draws_what_the_program_draws(self):
        (self.work / "add_ball.cpp").write_text(block("cpp"))
        (self.work / "CMakeLists.txt").write_text(block("cmake"))
        prefixes = [str(self.prefix), *filter(None, setting("CMAKE_PREFIX_PATH").split(";"))]
        self.call("sh", "-ec", block("sh"), CMAKE_PREFIX_PATH=":".join(prefixes))

        (self.work / "same.txt").write_text(SAME_SCENE)
        self.call("raytrace", "same.txt")
        self.call("cmp", "ball.png", "same.png")
        with self.assertRaisesRegex(AssertionError, "(?s)gave 1.*missing.txt"):
            self.call("build/add_ball", "missing.txt", "other.png")

        # Both programs find the modules, although the prefix has moved.
        (self.work / "sum.txt").write_text("image size 16 16\nsphere center 2 0 0 radius (1 / 2)\n")
        self.call("raytrace", "sum.txt", "-o", "sky.exr")
        (self.work / "sky.txt").write_text('include "sum.txt"\nsky file "sky.exr"\n')
        self.call("build/add_ball", "sky.txt", "sky.png")

    def test_only_a_scene_that_needs_a_module_misses_it(self):
        (module,) = self.prefix.glob("lib*/**/raytrace-*-muparser.so")
        self.addCleanup(module.rename(self.folder / "aside").rename, module)
        (self.work / "plain.txt").write_text("sphere center 0 0 0 radius 2\n")
        (self.work / "computed.txt").write_text("sphere center 0 0 0 radius (1 + 1)\n")
        self.call("raytrace", "--check", "plain.txt")
        with self.assertRaisesRegex(AssertionError, "(?s)gave 1.*cannot load .*needs its muparser module"):
            self.call("raytrace", "--check", "computed.txt")

    def test_the_page_names_installed_headers(self):
        headers = re.findall(r"`(?:raytrace/)?([a-z/_]+\.hpp)`", PAGE)
        self.assertGreater(len(headers), 5)
        for header in headers:
            self.assertTrue((self.prefix / "include/raytrace" / header).exists(), header)

    def test_the_package_names_neither_the_sources_nor_the_build(self):
        targets = list(self.prefix.glob("lib*/**/raytrace-targets*.cmake"))
        self.assertTrue(targets)
        for file in targets:
            self.assertNotRegex(file.read_text(), re.escape(str(SOURCE)) + "/(include|src|build/)")
