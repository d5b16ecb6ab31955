# CPack runs this on the installed files before it packs them, to bring them in line with Debian's policy.
cmake_policy(VERSION 3.22)

# The denoiser's module would load a library from the builder's folder, which on another machine may be anyone's.
if(CPACK_RAYTRACE_HAS_DENOISER AND NOT CPACK_RAYTRACE_KEEP_DENOISER)
  message(FATAL_ERROR "This build loads the denoiser from a folder of this machine. Use scripts/package.sh, or "
    "run 'cpack -D CPACK_RAYTRACE_KEEP_DENOISER=ON' if every machine has it in that same place.")
endif()

function(compress file)
  execute_process(COMMAND gzip -9n "${file}" COMMAND_ERROR_IS_FATAL ANY)
endfunction()

# Both packages hold code from libraries that are compiled in, and so must carry their notices.
function(write_copyright docs)
  file(READ "${CPACK_RAYTRACE_SOURCE}/LICENSE" licence)
  file(WRITE "${docs}/copyright"
    "${licence}\nThe notices of the libraries that raytrace is built with are in third-party/.\n")
  file(MAKE_DIRECTORY "${docs}/third-party")
  foreach(library IN LISTS CPACK_RAYTRACE_LIBRARIES)
    if(EXISTS /usr/share/doc/${library}/copyright)
      file(COPY_FILE /usr/share/doc/${library}/copyright "${docs}/third-party/${library}.txt")
    else()
      message(WARNING "The package lacks the notice of ${library}, which has none in /usr/share/doc.")
    endif()
  endforeach()
endfunction()

function(write_changelog docs)
  string(TIMESTAMP date "%a, %d %b %Y %H:%M:%S +0000" UTC)
  file(WRITE "${docs}/changelog" "raytrace (${CPACK_PACKAGE_VERSION}) unstable; urgency=medium\n\n"
    "  * Release ${CPACK_PACKAGE_VERSION}.\n\n -- ${CPACK_PACKAGE_CONTACT}  ${date}\n")
  compress("${docs}/changelog")
endfunction()

set(program "${CPACK_TEMPORARY_DIRECTORY}/program/usr/share")
set(library "${CPACK_TEMPORARY_DIRECTORY}/library/usr/share")
foreach(docs IN ITEMS "${program}/doc/raytrace" "${library}/doc/libraytrace-dev")
  write_copyright("${docs}")
  write_changelog("${docs}")
endforeach()
file(WRITE "${program}/lintian/overrides/raytrace"
  "# Each shared library costs start-up time, which is most of a small picture's.\nraytrace: embedded-library\n")
if(EXISTS "${program}/man") # a cross build may lack these
  compress("${program}/man/man1/raytrace.1")
  file(RENAME "${program}/zsh/site-functions" "${program}/zsh/vendor-completions")
endif()
# Whatever the builder's umask.
execute_process(COMMAND chmod -R u+w,go=rX "${CPACK_TEMPORARY_DIRECTORY}" COMMAND_ERROR_IS_FATAL ANY)
