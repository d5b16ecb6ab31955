#include "signals.hpp"

#include <csignal>
#include <cstdlib>
#include <mutex>
#include <thread>

#include "output_file.hpp"
#include "stopwatch.hpp"

namespace raytrace::cli {
namespace {

/// One request to stop often arrives twice: `timeout` signals both its child and the group, and systemd may
/// send SIGHUP after SIGTERM.
constexpr double echo_seconds = 1;

std::atomic<bool> stop = false;
std::atomic<int> graces = 0;
std::mutex ending;  ///< held for good by the thread that ends the process

void await_graces(const sigset_t& signals) {
  constexpr timespec moment{.tv_sec = 0, .tv_nsec = 1'000'000};
  for (const Stopwatch waited; graces > 0;) {
    const bool is_echo = waited.seconds() < echo_seconds;
    if (sigtimedwait(&signals, nullptr, &moment) > 0 && !is_echo) return;
  }
}

/// A thread, unlike a handler, may take locks and wait for others.
[[noreturn]] void await_signal(sigset_t signals) {
  int number = 0;
  sigwait(&signals, &number);
  ending.lock();
  stop = true;
  await_graces(signals);
  abandon_output_files();

  // Only a death by the signal tells a shell to stop its loop too.
  sigemptyset(&signals);
  sigaddset(&signals, number);
  pthread_sigmask(SIG_UNBLOCK, &signals, nullptr);
  std::raise(number);
  std::_Exit(128 + number);  // the first process of a container outlives it
}

}  // namespace

void handle_signals() {
  std::signal(SIGPIPE, SIG_IGN);
  std::signal(SIGXFSZ, SIG_IGN);
  sigset_t signals;
  sigemptyset(&signals);
  for (const int number : {SIGINT, SIGTERM, SIGHUP}) {
    struct sigaction inherited {};
    sigaction(number, nullptr, &inherited);
    if (inherited.sa_handler != SIG_IGN) sigaddset(&signals, number);
  }
  pthread_sigmask(SIG_BLOCK, &signals, nullptr);
  std::thread(await_signal, signals).detach();
}

std::atomic<bool>& stop_flag() { return stop; }

Grace::Grace() { ++graces; }
Grace::~Grace() { --graces; }

void end_process(ExitStatus status) {
  ending.lock();
  abandon_output_files();
  std::_Exit(static_cast<int>(status));
}

}  // namespace raytrace::cli
