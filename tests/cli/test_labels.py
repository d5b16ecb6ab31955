"""Text over the picture."""

import numpy as np

from harness import BALL, ProgramTest


class Labels(ProgramTest):
    def draw(self, lines, options="", name="out.png"):
        self.write("scene.txt", BALL + lines)
        self.call(f"scene.txt --size 144x80 -o {name} {options}")
        return self.pixels(name) if name.endswith(".png") else None

    def test_a_label_has_its_exact_colour_and_stays_in_its_corner(self):
        plain = self.draw("", "--exposure -2")
        marked = self.draw('label "H" size 0.4 color "#2080c0" corner bottom_right', "--exposure -2")
        rows, columns = np.nonzero((plain != marked).any(axis=2))
        self.assertTrue(rows.min() > 40 and columns.min() > 100)
        self.assertTrue((marked == (0x20, 0x80, 0xC0)).all(axis=2).any())

    def test_variables_are_filled_in_and_text_stays_text(self):
        filled = self.draw('set x 3.14159\nset t "{none} # (1)"\nlabel "{x:.2} {t}" size 0.15')
        self.assertTrue((filled == self.draw('label "3.14 {none} # (1)" size 0.15')).all())
        self.assertFalse((filled == self.draw('label "3.14 {none}" size 0.15')).all())

    def test_merged_shards_keep_labels(self):
        label = 'label "Across all tiles" size 0.2 corner center'
        self.draw(label, name="whole.png")
        for shard in (1, 2):
            self.draw(label, f"--shard {shard}/2", f"{shard}.part")
        self.call("--merge 1.part 2.part -o merged.png")
        self.assert_same_files("whole.png", "merged.png")
