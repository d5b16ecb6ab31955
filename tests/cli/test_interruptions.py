"""Signals, checkpoints and going on."""

import fcntl
import os
import resource
import signal
import subprocess
import time

from harness import BALL, PATIENCE, ProgramTest, cpu_seconds

LONG = 1.2  # seconds of processor time
CHECKPOINT_DUE = 2.1  # seconds on the clock


class Interruptions(ProgramTest):
    long_command = None
    unbroken = None

    def setUp(self):
        super().setUp()
        self.write("s.txt", 'include "ball.txt"\n')
        if self.long_command is None:
            self.find_a_long_command()

    def find_a_long_command(self):
        samples, seconds = 64, 0
        while seconds < LONG:
            if seconds:
                samples = int(samples * min(1.2 * LONG / seconds, 10))
            command = f"s.txt --size 160x96 --shading path --samples {samples} --threads 1 -o a.pfm"
            before = resource.getrusage(resource.RUSAGE_CHILDREN).ru_utime
            self.call(command)
            seconds = max(resource.getrusage(resource.RUSAGE_CHILDREN).ru_utime - before, 0.001)
        Interruptions.long_command, Interruptions.unbroken = command, self.read("a.pfm")
        os.remove(self.folder / "a.pfm")

    def under_way(self, command, seconds=0.35, **options):
        process = self.start(command, **options)
        self.wait_until(lambda: cpu_seconds(process) > seconds, process)
        return process

    def stop(self, process, number=signal.SIGINT):
        process.send_signal(number)
        self.assertEqual(process.wait(PATIENCE), -number)
        return process.stderr.read().decode()

    def let_a_checkpoint_fall_due(self, process):
        process.send_signal(signal.SIGSTOP)
        time.sleep(CHECKPOINT_DUE)
        process.send_signal(signal.SIGCONT)

    def assert_goes_on(self):
        [record] = self.records(self.long_command + " --threads 2")
        self.assertLess(record["samples"], int(self.long_command.split("--samples")[1].split()[0]))
        self.assertTrue(self.read("a.pfm") == self.unbroken)
        self.assertEqual(self.names(), ["a.pfm", "ball.txt", "s.txt"])

    def test_signals_keep_the_old_output_and_lose_no_work(self):
        self.write("a.pfm", "old")
        for number in (signal.SIGINT, signal.SIGTERM):
            self.assertIn("a.pfm.partial.png", self.stop(self.under_way(self.long_command), number))
            self.assertEqual(self.names(),
                             ["a.pfm", "a.pfm.checkpoint", "a.pfm.partial.png", "ball.txt", "s.txt"])
            self.assertEqual(self.read("a.pfm"), b"old")
            self.assertGreater(self.pixels("a.pfm.partial.png").max(), 100)
        self.assert_goes_on()

    def test_a_slow_checkpoint_is_waited_for_and_comes_before_the_preview(self):
        process = self.under_way("ball.txt --size 3000x2000 --samples 100000 --threads 1", LONG)
        process.terminate()
        self.wait_until(lambda: len(self.names()) > 2, process)
        self.let_a_checkpoint_fall_due(process)  # as a busy machine would hold it up
        self.assertEqual(process.wait(PATIENCE), -signal.SIGTERM)
        self.assertLessEqual(os.stat(self.folder / "ball.png.checkpoint").st_mtime_ns,
                             os.stat(self.folder / "ball.png.partial.png").st_mtime_ns)

    def test_a_signal_that_comes_with_an_echo_loses_no_work(self):
        process = self.under_way(self.long_command)
        for number in (signal.SIGSTOP, signal.SIGHUP, signal.SIGTERM, signal.SIGCONT):
            process.send_signal(number)
        self.assertIn(-process.wait(PATIENCE), (signal.SIGHUP, signal.SIGTERM))
        self.assert_goes_on()

    def test_a_later_signal_ends_a_program_that_is_stuck_in_saving(self):
        reader, writer = os.pipe()
        self.addCleanup(os.close, reader)
        self.addCleanup(os.close, writer)
        os.write(writer, bytes(fcntl.fcntl(writer, fcntl.F_GETPIPE_SZ)))  # its last message will not fit
        process = self.under_way(self.long_command, stderr=writer)
        end = time.monotonic() + PATIENCE
        while process.poll() is None and time.monotonic() < end:
            process.terminate()
            time.sleep(0.05)
        self.assertEqual(process.returncode, -signal.SIGTERM)

    def test_a_due_checkpoint_does_not_wait_for_every_tile(self):
        process = self.under_way("ball.txt --size 3000x2000 --shading path --samples 64 --threads 1", LONG)
        self.let_a_checkpoint_fall_due(process)
        self.wait_until(lambda: "ball.png.checkpoint" in self.names(), process)
        self.assertIn("goes on", self.stop(process))
        self.assertEqual(self.pixels("ball.png.partial.png")[-1].max(), 0)

    def test_it_goes_on_after_kill_9(self):
        process = self.under_way(self.long_command)
        self.let_a_checkpoint_fall_due(process)
        self.wait_until(lambda: "a.pfm.checkpoint" in self.names(), process)
        self.stop(process, signal.SIGKILL)
        self.assert_goes_on()

    def test_a_shard_goes_on_too(self):
        self.stop(self.under_way(self.long_command + " --shard 1/1"))
        self.refused("--merge a.1-of-1.part.checkpoint -o a.pfm", 1, "is a checkpoint")
        self.assertEqual(self.call(self.long_command + " --shard 1/1 --threads 2").stderr, "")
        self.call("--merge a.1-of-1.part -o a.pfm")
        self.assertTrue(self.read("a.pfm") == self.unbroken)

    def test_a_stale_or_damaged_checkpoint_is_never_mixed_in(self):
        self.stop(self.under_way(self.long_command))
        saved = self.read("a.pfm.checkpoint")
        quick = self.long_command + " --samples 2"
        self.assertIn("starting afresh", self.call(quick).stderr)
        self.call(quick + " -o b.pfm")
        self.assert_same_files("a.pfm", "b.pfm")
        self.assertEqual(self.names(), ["a.pfm", "b.pfm", "ball.txt", "s.txt"])

        self.write("a.pfm.checkpoint", saved[:-100] + bytes(100))
        self.assertIn("is damaged", self.stop(self.under_way(self.long_command)))
        self.write("ball.txt", BALL.replace("0.8 0.2", "0.2 0.8"))
        self.assertIn("another scene", self.stop(self.under_way(self.long_command)))

    def test_a_file_that_changes_meanwhile_poisons_no_checkpoint(self):
        process = self.under_way(self.long_command)
        self.write("ball.txt", BALL.replace("0.8 0.2", "0.2 0.8"))
        self.assertIn("has changed", self.stop(process))
        self.assertNotIn("a.pfm.checkpoint", self.names())

    def test_someone_elses_file_of_that_name_is_left_alone(self):
        self.write("ball.png.checkpoint", "my notes")
        self.assertIn("some other file", self.call("ball.txt").stderr)
        self.assertEqual(self.read("ball.png.checkpoint"), b"my notes")

    def test_a_signal_ends_a_wait_for_input_or_for_a_reader(self):
        os.mkfifo(self.folder / "pipe")
        for command in ("- -o a.png", "ball.txt -o pipe", "ball.txt --shard 1/1 -o pipe"):
            process = self.start(command, stdin=subprocess.PIPE)
            self.wait_until(lambda: len(os.listdir(f"/proc/{process.pid}/task")) > 1, process)
            self.stop(process, signal.SIGTERM)

    def test_an_ignored_signal_stays_ignored(self):
        process = self.under_way("ball.txt --time 1000", ignored=[signal.SIGHUP])
        process.send_signal(signal.SIGHUP)
        self.stop(process, signal.SIGTERM)

    def test_a_stopped_film_leaves_only_whole_frames(self):
        for attempt in range(8):
            folder = self.folder / str(attempt)
            folder.mkdir()
            process = self.start(f"ball.txt --samples 1 --size 200x200 --frames 0:9999 -o {attempt}/%d.pfm")
            self.wait_until(lambda: len(os.listdir(folder)) > 5, process)
            self.stop(process, signal.SIGTERM)
            self.assertEqual([path.name for path in folder.glob(".*")], [])
            self.assertEqual(len({path.stat().st_size for path in folder.glob("*.pfm")}), 1)
