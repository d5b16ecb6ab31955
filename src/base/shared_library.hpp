#pragma once

#include <string>

namespace raytrace {

/// A library that is loaded when a scene first needs it, since linking it would slow the start of every run.
/// It stays loaded.
class SharedLibrary {
 public:
  /// Throws Error, whose message ends with `remedy`.
  SharedLibrary(const char* path, std::string remedy);

  /// Throws Error if the library has no such function.
  void* find(const char* name) const;

 private:
  void* checked(void* loaded) const;

  std::string remedy_;
  void* handle_;
};

/// A function of the library, with the type that its header declares.
#define RAYTRACE_LOADED(library, function) reinterpret_cast<decltype(&(function))>((library).find(#function))

}  // namespace raytrace
