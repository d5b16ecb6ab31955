// A file in memory, for the library to read.
#pragma once

#include <IexBaseExc.h>
#include <ImfIO.h>
#include <ImfMultiPartInputFile.h>

#include <string_view>

#include "threads.hpp"

// From 3.3 on, the library prints its errors as well as throwing them, and makes up what a cut-off file lacks
// unless it knows the file's size.
#define RAYTRACE_OPENEXR_3_3 (OPENEXR_VERSION_MAJOR * 100 + OPENEXR_VERSION_MINOR >= 303)

namespace raytrace {

class ExrSource : public Imf::IStream {
 public:
  explicit ExrSource(std::string_view file) : IStream("image"), file_(file) {}

  bool read(char* target, int count) override {
    if (place_ > file_.size() || static_cast<std::size_t>(count) > file_.size() - place_) {
      throw Iex::InputExc("Unexpected end of file.");
    }
    place_ += file_.copy(target, count, place_);
    return place_ < file_.size();
  }
  std::uint64_t tellg() override { return place_; }
  void seekg(std::uint64_t place) override { place_ = place; }

#if RAYTRACE_OPENEXR_3_3
  std::int64_t size() override { return std::ssize(file_); }

  Imf::MultiPartInputFile open() {
    const auto stay_silent = [](exr_const_context_t, exr_result_t, const char*){};
    return {fileName(), Imf::ContextInitializer().setInputStream(this).setErrorHandler(stay_silent),
            exr_threads()};
  }
#else
  Imf::MultiPartInputFile open() { return {*this, exr_threads()}; }
#endif

 private:
  std::string_view file_;
  std::uint64_t place_ = 0;
};

}  // namespace raytrace
