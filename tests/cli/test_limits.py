"""The stated limits, and running out of memory, threads or disk."""

import os
import resource
import signal
import subprocess
import unittest

from harness import BALL, BINARY, PATIENCE, ProgramTest, cpu_seconds, is_sanitized
from samples import sample_files


def limited(kind, amount):
    return {"preexec_fn": lambda: resource.setrlimit(kind, (amount, amount))}


class StatedLimits(ProgramTest):
    def test_options_are_taken_up_to_the_limit_and_refused_past_it(self):
        for option, most, past in (("--size", "65535x1", "65536x1"), ("--size", "1x65535", "1x65536"),
                                   ("--size", "16384x16384", "16384x16385"), ("--samples", 1048576, 1048577),
                                   ("--depth", 1000, 1001), ("--threads", 4096, 4097),
                                   ("--time", 1e7, 1e7 + 1), ("--shard", "1/1000000", "1/1000001")):
            with self.subTest(f"{option} {past}"):
                self.call(f"ball.txt --help {option} {most}")
                self.refused(f"ball.txt {option} {past}", 2, option)
        self.refused("ball.txt --frames 0:1000000", 2, "limit of 1000000")
        self.refused("ball.txt ball.txt --frames 0:500000", 2, "limit of 1000000")
        self.refused("ball.txt --frames 2147483648:2147483648", 2, "--frames")
        self.refused("ball.txt --size 65501x1 -o a.jpg", 1, "65500")

    def test_a_scene_has_the_same_limits(self):
        for values in ("size 65536 1", "size 16384 16385", "samples 1048577", "depth 1001"):
            self.write("s.txt", f"image {values}\n")
            self.refused("s.txt", 1, "s.txt:1:")

    def test_the_extremes_are_drawn(self):
        for size, shape in (("65500x1", (1, 65500, 3)), ("1x65500", (65500, 1, 3))):
            self.call(f"ball.txt --size {size} --samples 1 -o a.png --pass intensity=a.jpg")
            self.assertEqual((self.pixels("a.png").shape, self.pixels("a.jpg").shape), (shape, shape))
        self.call("ball.txt --depth 1000 --frames 2147483647:2147483647 -o %d.png")
        self.assertIn("2147483647.png", self.names())


def with_memory(mebibytes):
    return limited(resource.RLIMIT_AS, mebibytes << 20)


@unittest.skipIf(is_sanitized(), "AddressSanitizer needs all the address space")
class Memory(ProgramTest):
    def test_the_largest_picture_under_4_gib(self):
        self.write("ball.png", "old")
        self.refused("ball.txt --size 16384x16384", 1, "out of memory", **with_memory(4096))

    def test_many_threads_fit_in_1_gib(self):
        self.call("ball.txt --size 1000x1000 --samples 1 --threads 64", **with_memory(1024))

    def squeeze(self, command, output, may_fail_late=False):
        """Raises the limit until the command fits, so that memory runs out at one stage after another."""
        self.call(f"{command} -o {output}")
        whole = [b"old", self.read(output)] if may_fail_late else [b"old"]
        messages = set()
        for limit in range(16, 512):
            self.write(output, "old")
            process = subprocess.run([BINARY, *command.split(), "-o", output], cwd=self.folder, text=True,
                                     capture_output=True, timeout=PATIENCE, **with_memory(limit))
            if process.returncode == 0:
                return messages
            if process.returncode == 127 or "libgomp" in process.stderr:  # the libraries do not fit yet
                continue
            with self.subTest(f"{command} in {limit} MiB"):
                self.assertEqual(process.returncode, 1, process.stderr)
                self.assertRegex(process.stderr, "error: .*(out of memory|cannot load)")
                self.assertIn(self.read(output), whole)
                self.assertEqual(list(self.folder.glob(".*")), [])
            messages.add(process.stderr)
        self.fail("it never fits")

    def test_every_stage_fails_with_a_message(self):
        for name, content in sample_files().items():
            self.write(name, content)
        self.write("s.txt", BALL + 'mesh file "scan.ply.gz"\nparticles file "protein.pdb"\n'
                   'sky file "meadow.hdr"\nfor i 1 20000\nsphere center (i) 0 -9 radius 0.4\nend\n')
        self.squeeze("s.txt --threads 2", "a.png")
        for name in ("a.png", "a.exr", "a.jpg", "a.hdr", "a.pfm"):
            self.squeeze("ball.txt --size 2000x128 --samples 1 --depth 0 --threads 2", name)
        self.squeeze("ball.txt --size 512x512 --samples 1 --threads 1 --shard 1/1", "a.part")
        self.squeeze("--merge a.part --threads 1", "a.png")

    def test_threads_that_cannot_start(self):
        """TBB's workers start each other, so some fail where nothing can catch that, and at any time."""
        messages = self.squeeze("ball.txt --size 256x256 --threads 16", "a.png", may_fail_late=True)
        self.assertTrue(any("cannot start a thread" in message for message in messages))


class Disk(ProgramTest):
    def test_a_file_size_limit_keeps_the_old_file(self):
        for name in ("a.png", "a.jpg", "a.exr", "a.hdr", "a.pfm", "a.part --shard 1/1"):
            file = self.write(name.split()[0], "old").name
            self.refused(f"ball.txt -o {name}", 1, f"cannot write '{file}': File too large",
                         **limited(resource.RLIMIT_FSIZE, 500))

    def test_a_full_device(self):
        self.refused("ball.txt -o /dev/full", 1, "No space left")
        with open("/dev/full", "wb") as full:
            for command in ("ball.txt -o -", "ball.txt --shard 1/1 -o -", "ball.txt --check", "--help"):
                self.refused(command, 1, "No space left", stdout=full)

    def interrupt(self, command, file_size=resource.RLIM_INFINITY):
        process = self.start(command)
        resource.prlimit(process.pid, resource.RLIMIT_FSIZE, (file_size, file_size))
        self.wait_until(lambda: cpu_seconds(process) > 0.35, process)
        process.terminate()
        self.assertEqual(process.wait(PATIENCE), -signal.SIGTERM)
        return process.stderr.read().decode()

    def test_a_checkpoint_that_does_not_fit_leaves_the_last_one_whole(self):
        command = "ball.txt --samples 1000000 --threads 1"
        self.interrupt(command)
        saved = self.read("ball.png.checkpoint")
        self.assertIn("File too large", self.interrupt(command, len(saved) - 1))
        self.assertTrue(self.read("ball.png.checkpoint") == saved)
        self.assertEqual(self.names(), ["ball.png.checkpoint", "ball.png.partial.png", "ball.txt"])

    def test_an_output_that_does_not_fit_leaves_the_checkpoint(self):
        command = "ball.txt --samples 1000000 --threads 1 -o a.pfm"
        self.interrupt(command + " --time 1000")
        self.write("a.pfm", "old")
        self.refused(command + " --time 0.01", 1, "File too large", **limited(resource.RLIMIT_FSIZE, 500))

    def test_a_disk_that_fills_up(self):
        os.mkdir(self.folder / "disk")
        mount = "mount -t tmpfs -o size=64k none disk"

        def with_small_disk(script):
            command = ["unshare", "--map-root-user", "--mount", "sh", "-c", f"{mount} && {script}", BINARY]
            return subprocess.run(command, cwd=self.folder, capture_output=True, text=True, timeout=PATIENCE)

        if with_small_disk("true").returncode != 0:
            self.skipTest("this user may not mount a file system of its own")
        done = with_small_disk('printf old > disk/a.pfm; "$0" ball.txt --size 99x99 -o disk/a.pfm; '
                               "echo $? $(ls -A disk) $(cat disk/a.pfm)")
        self.assertEqual(done.stdout, "1 a.pfm old\n")
        self.assertIn("cannot write 'disk/a.pfm': No space left", done.stderr)
