"""The packages that CPack makes. scripts/test-package.sh installs them on a clean system."""

import shutil
import subprocess
import unittest

from installed import BUILD, CMAKE, FolderTest, run, setting

CPACK = (CMAKE.with_name("cpack"), "--config", BUILD / "CPackConfig.cmake",
         "-D", "CPACK_DEBIAN_COMPRESSION_TYPE=gzip")


@unittest.skipUnless(shutil.which("dpkg-shlibdeps"), "needs Debian's dpkg-dev")
@unittest.skipIf(setting("CMAKE_PREFIX_PATH"), "the libraries may not be Debian's")
class Packages(FolderTest):
    @classmethod
    def setUpClass(cls):
        super().setUpClass()
        run(*CPACK, "-B", cls.folder, "-D", "CPACK_RAYTRACE_KEEP_DENOISER=ON", umask=0o077)
        (cls.program,) = cls.folder.glob("raytrace_*.deb")
        (cls.library,) = cls.folder.glob("libraytrace-dev_*.deb")

    def modes(self, package):
        rows = [line.split(maxsplit=5) for line in run("dpkg-deb", "--contents", package).splitlines()]
        self.assertEqual({row[1] for row in rows}, {"root/root"})
        return {row[5].removeprefix("./usr/"): row[0] for row in rows}

    def test_files_are_where_debian_looks_and_anyone_may_read_them(self):
        program, library = self.modes(self.program), self.modes(self.library)
        for name in ("man/man1/raytrace.1.gz", "bash-completion/completions/raytrace",
                     "zsh/vendor-completions/_raytrace", "fish/vendor_completions.d/raytrace.fish",
                     "doc/raytrace/copyright", "doc/raytrace/third-party/libhwy-dev.txt",
                     "doc/raytrace/scenes/lamps.txt", "doc/raytrace/docs/scene-format.md"):
            self.assertIn("share/" + name, program)
        self.assertIn("include/raytrace/raytrace.hpp", library)
        self.assertEqual(program.pop("bin/raytrace"), "-rwxr-xr-x")
        self.assertEqual({*program.values(), *library.values()}, {"drwxr-xr-x", "-rw-r--r--"})

    def test_the_program_is_stripped_and_depends_on_its_libraries(self):
        for library in ("libc6 (>= ", "libmuparser", "libopenexr"):
            self.assertIn(library, run("dpkg-deb", "--field", self.program, "Depends"))
        run("dpkg-deb", "--extract", self.program, self.folder / "root")
        self.assertIn(", stripped", run("file", self.folder / "root/usr/bin/raytrace"))
        run(self.folder / "root/usr/bin/raytrace", "-", "--size", "8x8", "-o", self.folder / "modules.exr",
            input="sphere center 0 0 0 radius (1 + 1)\n")

    @unittest.skipIf(setting("OpenImageDenoise_DIR").endswith("NOTFOUND"), "the build has no denoiser")
    def test_a_path_to_the_builders_denoiser_is_not_packed_unasked(self):
        done = subprocess.run([*CPACK, "-B", self.folder / "refused"], capture_output=True, text=True)
        self.assertNotEqual(done.returncode, 0)
        self.assertIn("scripts/package.sh", done.stderr)
        self.assertFalse(list((self.folder / "refused").glob("*.deb")))
