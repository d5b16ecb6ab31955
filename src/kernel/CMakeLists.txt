set(vector_sets avx512 avx2 sse4 neon)
set(RAYTRACE_INSTRUCTION_SETS "${vector_sets}" CACHE STRING
  "The vector kernels to build, where they suit the processor. The one-lane kernel is always built.")
foreach(name IN LISTS RAYTRACE_INSTRUCTION_SETS)
  if(NOT name IN_LIST vector_sets AND NOT name STREQUAL "scalar")
    message(FATAL_ERROR "RAYTRACE_INSTRUCTION_SETS has '${name}'; choose among '${vector_sets};scalar'")
  endif()
endforeach()

# Only Highway's headers are used.
find_package(hwy REQUIRED)
get_target_property(highway_headers hwy::hwy INTERFACE_INCLUDE_DIRECTORIES)

raytrace_part(kernel dispatch.cpp)
target_link_libraries(raytrace_kernel PRIVATE raytrace_base)

# all_shapes.hpp includes every header in shapes/, so a new kind of shape is listed only in data/shapes.hpp.
file(GLOB shape_includes CONFIGURE_DEPENDS RELATIVE "${PROJECT_SOURCE_DIR}/src" shapes/*.hpp)
list(TRANSFORM shape_includes REPLACE "(.+)" "#include \"\\1\"\n")
list(JOIN shape_includes "" shape_includes)
file(CONFIGURE OUTPUT all_shapes.hpp CONTENT "@shape_includes@")

# raytrace_instruction_set(NAME LANES FLAG...) adds the kernel for one instruction set, if wanted. The target
# raytrace_lanes_NAME carries the settings for any other code that includes the kernel's headers.
function(raytrace_instruction_set name lanes)
  if(NOT name IN_LIST RAYTRACE_INSTRUCTION_SETS AND NOT name STREQUAL "scalar")
    return()
  endif()
  string(TOUPPER ${name} capitals)
  target_compile_definitions(raytrace_kernel PRIVATE RAYTRACE_HAS_${capitals})

  add_library(raytrace_lanes_${name} INTERFACE)
  target_include_directories(raytrace_lanes_${name} INTERFACE
    "${PROJECT_SOURCE_DIR}/include" "${PROJECT_SOURCE_DIR}/src" "${CMAKE_CURRENT_BINARY_DIR}")
  target_include_directories(raytrace_lanes_${name} SYSTEM INTERFACE ${highway_headers})
  target_compile_definitions(raytrace_lanes_${name} INTERFACE
    RAYTRACE_ISA=${name} RAYTRACE_ISA_NAME="${name}" RAYTRACE_LANES=${lanes}
    HWY_DISABLE_PCLMUL_AES HWY_IS_DEBUG_BUILD=0)
  # Always optimised: otherwise small library functions would be emitted with this set's instructions,
  # and the linker might pick that copy for the whole program.
  target_compile_options(raytrace_lanes_${name} INTERFACE -O3 -Wno-missing-braces -Wno-psabi ${ARGN})
  if(CMAKE_CXX_FLAGS MATCHES "-fsanitize")
    # With its checks inlined everywhere, the kernel would take many minutes to compile.
    target_compile_options(raytrace_lanes_${name} INTERFACE -O1 -DRAYTRACE_PLAIN_CALLS)
  elseif(CMAKE_CXX_COMPILER_ID STREQUAL "GNU")
    # By default GCC takes a struct of lanes for too large to keep in registers or to inline around.
    target_compile_options(raytrace_lanes_${name} INTERFACE --param=sra-max-scalarization-size-Ospeed=4096
      --param=large-stack-frame=1000000 --param=large-function-growth=10000 --param=inline-unit-growth=10000)
  endif()

  add_library(raytrace_kernel_${name} OBJECT kernel.cpp film_kernel.cpp)
  set_target_properties(raytrace_kernel_${name} PROPERTIES UNITY_BUILD OFF) # a test finds these objects by name
  target_link_libraries(raytrace_kernel_${name} PRIVATE raytrace_lanes_${name})
  target_sources(raytrace_kernel PRIVATE $<TARGET_OBJECTS:raytrace_kernel_${name}>)
endfunction()

if(CMAKE_SYSTEM_PROCESSOR MATCHES "x86_64|AMD64")
  # Left to itself, GCC splits wide loads and copies structs in narrow pieces, which wide loads then wait for.
  if(CMAKE_CXX_COMPILER_ID STREQUAL "GNU" AND CMAKE_CXX_COMPILER_VERSION VERSION_GREATER_EQUAL 12)
    set(wide_copies -mmove-max=256 -mstore-max=256)
  endif()
  raytrace_instruction_set(avx512 16 -march=x86-64-v4 -mtune=znver3 -mprefer-vector-width=512 -DHWY_COMPILE_ONLY_STATIC)
  raytrace_instruction_set(avx2 8 -march=x86-64-v3 -mtune=znver3 ${wide_copies} -DHWY_COMPILE_ONLY_STATIC)
  raytrace_instruction_set(sse4 4 -march=x86-64-v2 -DHWY_COMPILE_ONLY_STATIC)
elseif(CMAKE_SYSTEM_PROCESSOR MATCHES "aarch64|arm64")
  # The last flag turns off Highway's own dispatch, for which version 1.0.3 demands the optional crypto extension.
  raytrace_instruction_set(neon 4 -DHWY_COMPILE_ONLY_STATIC -DTOOLCHAIN_MISS_SYS_AUXV_H)
endif()
raytrace_instruction_set(scalar 1 -DHWY_COMPILE_ONLY_SCALAR)
