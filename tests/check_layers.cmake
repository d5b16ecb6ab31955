# Fails if a folder of src or include/raytrace is not in this table, or includes from one that its row lacks.
cmake_minimum_required(VERSION 3.22)

# A folder, and then the others that it may use. Each is a regular expression, and "." is the top.
set(tables "base lanes scene kernel/data compile/tables")
set(reader "base scene formats formats/input")
set(particles "${reader} formats/(expression|ply|shapes) formats/particles")
set(text "${reader} formats/(expression|bitmap|mesh|model|particles|shapes)(/.*)? formats/text formats/text")
set(program "base scene formats/(input|particles|text) image render")
set(table
  "base"
  "lanes"
  "scene               base"
  "image               base"
  "image/develop       base image"
  "image/filter        base image kernel kernel/data"
  "image/denoise       base image image/(develop|filter) kernel"
  "image/writers       base image image/develop"
  "formats             base scene"
  "formats/input       base"
  "formats/expression  base formats/input"
  "formats/ply         base formats/input"
  "formats/bitmap      base formats/input"
  "formats/mesh        ${reader} formats/(ply|bitmap)"
  "formats/shapes      ${reader} formats/mesh"
  "formats/model       ${reader} formats/(mesh|bitmap)"
  "formats/particles/frame    ${reader} formats/expression"
  "formats/particles/lines    ${particles}/frame"
  "formats/particles/readers  ${particles}/(frame|lines)"
  "formats/particles/survey   ${particles}/frame"
  "formats/particles/drawing  ${particles}/(frame|survey)"
  "formats/particles          ${particles}/(frame|readers|survey|drawing)"
  "formats/text               base scene"
  "formats/text/values        ${reader} formats/(expression|text)"
  "formats/text/state         ${text}/values"
  "formats/text/statements    ${text}/(values|state)"
  "formats/text/interpreter   ${text}/(values|state|statements)"
  "formats/text/loading       ${text}/(values|state|statements|interpreter)"
  "modules"
  "modules/assimp      base formats/model"
  "modules/codecs      base formats/bitmap"
  "modules/freetype    base"
  "modules/gltf        base formats/(input|model)"
  "modules/threemf     base formats formats/(input|model)"
  "modules/muparser    base formats/(input|expression)"
  "modules/oidn        base image/denoise"
  "modules/openexr     base formats/(input|bitmap) image/writers"
  "kernel/data         base lanes"
  "kernel/core         lanes kernel/data"
  "kernel/shapes       kernel/core"
  "kernel/traversal    kernel/(data|core)"
  "kernel/surfaces     kernel/(data|core|traversal)"
  "kernel/materials    kernel/(data|core|surfaces)"
  "kernel/lights       kernel/(data|core|traversal|surfaces|materials)"
  "kernel/shading      kernel/(data|core|surfaces|materials|lights)"
  "kernel/film         kernel/(data|core)"
  "kernel              base kernel/(data|shading|film)"
  "compile/tables      ${tables}"
  "compile/bvh         ${tables}"
  "compile/materials   ${tables}"
  "compile/shapes      ${tables} compile/bvh"
  "compile/models      ${tables} compile/(bvh|shapes)"
  "compile/lights      ${tables} compile/(bvh|models)"
  "compile             ${tables} kernel compile/(materials|models|lights)"
  "render/photons      base scene render kernel kernel/data compile compile/(tables|lights)"
  "render/learning     render kernel kernel/data compile/tables"
  "render              base scene image image/filter kernel kernel/data compile compile/tables render/(photons|learning)"
  "cli/system          base"
  "cli/command         ${program} cli/system"
  "cli/loading         ${program} cli/(system|command)"
  "cli/report          ${program} cli/(system|command|loading)"
  "cli/saving          ${program} cli/(system|command|loading|report)"
  "cli/jobs            ${program} cli/(system|command|loading|report|saving)"
  "cli                 ${program} cli/(system|command|loading|report|saving|jobs)"
  "cli/main            cli"
  "manual              base cli/command"
  "[.]                 base scene formats/text image render")

function(check_includes path folder allowed)
  file(GLOB files "${ROOT}/${path}/*pp")
  foreach(file IN LISTS files)
    file(STRINGS "${file}" lines REGEX "^#include ([\"<]raytrace/|\".*/)")
    foreach(line IN LISTS lines)
      if(line MATCHES "^#include .raytrace/([^\">]*)/")
        set(used "${CMAKE_MATCH_1}")
      elseif(line MATCHES "^#include \"([^\"]*)/")
        set(used "${CMAKE_MATCH_1}")
        if(path MATCHES "^include")
          message(SEND_ERROR "${file} is public, and may not use src/${used}")
        endif()
      else()
        set(used .)
      endif()
      if(NOT used STREQUAL folder AND NOT used MATCHES "^(${allowed})$")
        message(SEND_ERROR "${file} may not use ${used}")
      endif()
    endforeach()
  endforeach()
endfunction()

file(GLOB_RECURSE paths LIST_DIRECTORIES true RELATIVE "${ROOT}" "${ROOT}/src/*" "${ROOT}/include/*")
if(NOT paths)
  message(FATAL_ERROR "no code in ${ROOT}")
endif()
foreach(path IN LISTS paths ITEMS src)
  if(NOT IS_DIRECTORY "${ROOT}/${path}")
    continue()
  endif()
  string(REGEX REPLACE "^(src|include/raytrace)$" "." folder "${path}")
  string(REGEX REPLACE "^(src|include/raytrace)/" "" folder "${folder}")
  set(is_listed FALSE)
  foreach(row IN LISTS table)
    string(REGEX MATCHALL "[^ ]+" uses "${row}")
    list(POP_FRONT uses name)
    if(folder MATCHES "^(${name})$")
      set(is_listed TRUE)
      string(REPLACE ";" "|" allowed "${uses}")
      check_includes("${path}" "${folder}" "${allowed}")
    endif()
  endforeach()
  if(NOT is_listed)
    message(SEND_ERROR "${path} has no row in tests/check_layers.cmake")
  endif()
endforeach()
