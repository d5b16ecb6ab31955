// Linking a heavy library would slow the start of every run. So the code that calls one is a module in
// src/modules, which links it plainly and is loaded when a scene first needs it.
#pragma once

namespace raytrace {

/// Loads the module through the program's run path, for good. Throws Error.
const void* find_in_module(const char* module, const char* symbol);

}  // namespace raytrace

/// In a module, offers one of its functions to the program.
#define RAYTRACE_EXPORT(function) \
  extern "C" [[gnu::visibility("default")]] const auto raytrace_##function = &(function)

/// The function that the module offers, with the type that its header declares.
#define RAYTRACE_IMPORT(module, function)                                                      \
  ([] {                                                                                        \
    static const void* const entry = raytrace::find_in_module(#module, "raytrace_" #function); \
    return *static_cast<const decltype(&(function))*>(entry);                                  \
  }())
