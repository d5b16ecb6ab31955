"""The folders of src/cli depend on each other in one direction."""

import re
import unittest

from harness import SOURCE

# Each may include only those before it. docs/architecture.md has the same list.
ORDER = ["system", "command", "loading", "report", "saving", "jobs", "main"]


class Layers(unittest.TestCase):
    def test_no_folder_uses_a_later_one(self):
        files = list((SOURCE / "src/cli").glob("*/*pp"))
        self.assertEqual({file.parent.name for file in files}, set(ORDER))
        for file in files:
            used = set(re.findall(r'^#include "([^/"]+)/', file.read_text(), re.M))
            self.assertLessEqual(used, {"raytrace", *ORDER[:ORDER.index(file.parent.name)]}, file)
