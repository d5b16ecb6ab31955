# Fails if a kernel object defines a function that the linker could merge with another object's.
execute_process(COMMAND "${NM}" --defined-only --print-file-name "${LIBRARY}"
  OUTPUT_VARIABLE symbols COMMAND_ERROR_IS_FATAL ANY)
string(REGEX MATCHALL "kernel\\.cpp\\.o: ?[0-9a-f]+ [WT] [^\n]+" functions "${symbols}")
if(NOT functions)
  message(FATAL_ERROR "found no kernel functions in ${LIBRARY}")
endif()
list(FILTER functions EXCLUDE REGEX "raytrace(6avx512|4avx2|4sse4|4neon|6scalar)|3hwy[0-9]+N_|__clang_call_terminate")
if(functions)
  message(FATAL_ERROR "shared between instruction sets: ${functions}")
endif()
