#include "confined.hpp"

#include <fcntl.h>
#include <sys/resource.h>
#include <sys/wait.h>
#include <unistd.h>

#include <csignal>
#include <cstdio>
#include <fstream>
#include <new>

#include "raytrace/base/error.hpp"

namespace raytrace {
namespace {

// The child's answer ends in one of these, and so is known to be whole.
constexpr std::string_view done = "\n(done)";
constexpr std::string_view failed = "\n(failed)";
constexpr const char* gave_up =
    "the file is damaged, or needs far more memory or time than its size warrants";

void limit(auto resource, rlim_t most) {
  const rlimit both{most, most};
  setrlimit(resource, &both);  // which fails if the user's own limit is tighter
}

[[noreturn]] void be_the_child(int pipe, std::size_t bytes, std::size_t seconds,
                               const std::function<std::string()>& work) {
  std::size_t pages = 0;
  std::ifstream("/proc/self/statm") >> pages;
  if (pages > 0) limit(RLIMIT_AS, pages * getpagesize() + bytes);
  limit(RLIMIT_CPU, seconds);
  limit(RLIMIT_CORE, 0);
  for (int signal = 1; signal < NSIG; ++signal) std::signal(signal, SIG_DFL);
  std::set_new_handler([] { _exit(1); });
  std::set_terminate([] { _exit(1); });
  FILE* out = fdopen(fcntl(pipe, F_DUPFD, STDERR_FILENO + 1), "w");
  close(STDOUT_FILENO);
  close(STDERR_FILENO);
  std::string answer;
  try {
    answer = work().append(done);
  } catch (const Error& error) {
    answer = std::string(error.what()).append(failed);
  }
  std::fwrite(answer.data(), 1, answer.size(), out);
  _exit(std::fclose(out));
}

}  // namespace

std::string run_confined(std::size_t bytes, std::size_t seconds, const std::function<std::string()>& work) {
  int ends[2];
  if (pipe2(ends, O_CLOEXEC) != 0) throw Error("cannot start the process that reads this format");
  const pid_t child = fork();
  if (child == 0) {
    close(ends[0]);
    [&]() noexcept { be_the_child(ends[1], bytes, seconds, work); }();
  }
  close(ends[1]);
  std::string answer;
  char block[1 << 16];
  for (ssize_t count = 0; (count = TEMP_FAILURE_RETRY(read(ends[0], block, sizeof block))) > 0;)
    answer.append(block, count);
  close(ends[0]);
  if (child < 0) throw Error("cannot start the process that reads this format");
  TEMP_FAILURE_RETRY(waitpid(child, nullptr, 0));
  if (answer.ends_with(failed)) throw Error(answer.substr(0, answer.size() - failed.size()));
  if (!answer.ends_with(done)) throw Error(gave_up);
  answer.resize(answer.size() - done.size());
  return answer;
}

}  // namespace raytrace
