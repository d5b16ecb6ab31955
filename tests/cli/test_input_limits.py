"""Past each limit the program refuses, with the place, in 4 GiB of address space."""

import gzip
import os
import re
import resource
import struct
import threading

from harness import ProgramTest, is_sanitized

SPHERE = "sphere center 0 0 0 radius 1\n"
XYZ_PROPERTIES = "property float x\nproperty float y\nproperty float z\n"
FORMATS = ("txt", "obj", "stl", "xyz", "dump", "pdb", "cif", "csv")


def ply(encoding, count):
    return f"ply\nformat {encoding} 1.0\nelement vertex {count}\n{XYZ_PROPERTIES}"


def cap_memory():
    resource.setrlimit(resource.RLIMIT_AS, (4 << 30, 4 << 30))


class InputLimits(ProgramTest):
    def check(self, name, content, words, has_lines=True):
        """With `content` None the file is there already."""
        with self.subTest(name=name, words=words):
            if content is not None:
                self.write(name, content)
            # Each thread's stack and heap take addresses, and AddressSanitizer takes terabytes.
            cap = None if self.sanitized else cap_memory
            message = self.call("--check --threads 2", name, status=1, preexec_fn=cap).stderr
            self.assertIn(words, message)
            self.assertLess(len(message), 10_000)
            self.assertRegex(message, r"^[\w./]+:\d+:\d+: error: " if has_lines else re.escape(name))

    @classmethod
    def setUpClass(cls):
        cls.sanitized = is_sanitized()

    def test_includes(self):
        self.write("b.txt", 'include "./a.txt"\n')
        self.check("a.txt", 'include "b.txt"\n', "cycle")
        remarks = "#\n" * 1000  # they count as lines, so that the limit comes sooner
        for level in range(70):
            self.write(f"deep{level}.txt", f'include "deep{level + 1}.txt"\n')
            self.write(f"twice{level}.txt", remarks + f'include "twice{level + 1}.txt"\n' * 2 * (level < 60))
        self.check("deep0.txt", None, "limit of 64")
        if not self.sanitized:
            self.check("twice0.txt", None, "limit of 100000000 lines")

    def test_definitions_that_multiply(self):
        doubling = "".join(f"define d{i + 1}\ninstance d{i}\ninstance d{i}\nend\n" for i in range(60))
        self.check("a.txt", f"define d0\n{SPHERE}end\n{doubling}instance d60\n", "limit of 20000000")

    def test_nesting(self):
        self.check("a.txt", "set a " + "(" * 100_000 + "1" + ")" * 100_000, "at most 4000")
        self.check("a.txt", "set a " + "(" * 100_000, "never closed")
        self.check("a.txt", "group\n" * 100_000, "limit of 256")

    def test_loops(self):
        three = "for i 1 2000\nfor j 1 2000\n{}for k 1 2000\n"
        for script in ("for i 1 1e15\nend\n", f"for i 1 3e9\n{SPHERE}end\n", three.format("") + "end\n" * 3,
                       three.format("") + SPHERE + "end\n" * 3):
            self.check("a.txt", script, "limit of 100000000 lines")
        if not self.sanitized:
            self.check("a.txt", three.format("if (j > 0)\n") + SPHERE + "end\n" * 4, "this loop would run")

    def test_counts_in_headers(self):
        faces = "element face 1\nproperty list uchar int vertex_indices\n"
        for count, words in ((4_000_000_000, "limit of"), (49_000_000, "cut off")):
            self.check("a.stl", bytes(80) + struct.pack("<I", count) + bytes(50), words, has_lines=False)
            self.check("a.obj", f"v 0 0 0\nf 1 1 {count}\n", "limit of" if words == "limit of" else "has 1")
            for encoding, row in (("ascii", "0 0 0\n"), ("binary_little_endian", "\0" * 12)):
                self.check("a.ply", ply(encoding, count) + faces + "end_header\n" + row, words, False)
                self.check("a.ply", ply(encoding, count) + "end_header\n" + row, "cut off", False)
        for count, words in ((4_000_000_000, "at most"), (999_000_000, "ends after 1")):
            dump = f"ITEM: NUMBER OF ATOMS\n{count}\nITEM: ATOMS x y z\n0 0 0\n"
            for name, text in (("a.xyz", f"{count}\n\nC 0 0 0\n"), ("a.dump", dump)):
                self.check(name, text, words)
                self.check(name + ".gz", gzip.compress(text.encode()), words)
        self.check("a.xyz", "1\nProperties=pos:R:900000000\n0 0 0\n", "up to 10000")

    def test_gzip_bombs(self):
        def bomb(start, filler):
            return gzip.compress(start.encode()) + gzip.compress(filler * ((1 << 22) // len(filler))) * 2500

        remark = b"#" * 99 + b"\n"
        for name in ("a.txt.gz", "a.obj.gz", "a.stl.gz", "a.pdb.gz", "a.cif.gz"):
            self.check(name, bomb("", remark), "limit of 200 times")
        self.check("a.xyz.gz", bomb("1\n\n", b" " * 99 + b"\n"), "limit of 200 times")
        self.check("a.ply.gz", bomb(ply("ascii", 1) + "end_header\n", remark), "limit of 200 times")
        self.write("sky.gz", bomb("", b"\0"))
        self.check("a.txt", 'sky file "sky.gz"', "limit of 200 times")

    def test_files_that_are_no_text(self):
        self.check("a.txt", 'include "/dev/zero"', "binary")
        self.check("/dev/zero", None, "limit of 1 GiB", has_lines=False)
        for extension in FORMATS:
            if extension not in ("stl", "txt"):
                (self.folder / f"zero.{extension}").symlink_to("/dev/zero")
                self.check(f"zero.{extension}", None, "binary")
            self.check(f"a.{extension}", "1 2 3\n".encode("utf-16"), "UTF-16")
        self.check("a.txt", b"\x89PNG\r\n\x1a\n" + bytes(range(256)), "binary")
        self.check("a.txt", 'mesh file "/dev/zero" format ply', "binary")
        self.check("a.txt", 'mesh file "/dev/zero" format stl', "more than the 0 triangles")

    def test_an_enormous_line(self):
        self.write("line", b"1 " * (33 << 20))
        for extension in (*FORMATS, "ply"):
            (self.folder / f"a.{extension}").symlink_to("line")
            self.check(f"a.{extension}", None, "limit of 64 MiB")

    def test_a_ply_file_from_a_named_pipe_needs_a_statement(self):
        os.mkfifo(self.folder / "a.ply")
        writer = threading.Thread(target=lambda: open(self.folder / "a.ply", "wb").close(), daemon=True)
        writer.start()
        self.check("a.ply", None, "needs a 'mesh' or 'particles' statement", has_lines=False)
