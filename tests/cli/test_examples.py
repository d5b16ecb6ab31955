"""The example scenes."""

from harness import SOURCE, ProgramTest


class Examples(ProgramTest):
    def test_each_scene_is_well_exposed_and_in_the_gallery(self):
        gallery = (SOURCE / "docs/gallery.md").read_text()
        scenes = sorted((SOURCE / "scenes").glob("*.txt"))
        self.assertGreaterEqual(len(scenes), 10)
        for scene in scenes:
            with self.subTest(scene.name):
                done = self.call("--size 64x36 --samples 4 -o out.png", scene)
                self.assertEqual(done.stderr, "")
                self.assertGreater(self.pixels("out.png").std(), 10)
                self.assertIn(f"gallery/{scene.stem}.jpg", gallery)
                self.assertTrue((SOURCE / f"docs/gallery/{scene.stem}.jpg").exists())
