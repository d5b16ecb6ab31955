// libjpeg, for its reader and its writer.
#pragma once

#include <array>
#include <cstdio>
#include <new>
#include <string>

// These need <cstdio> first.
#include <jerror.h>
#include <jpeglib.h>

namespace raytrace {

/// What has gone wrong in libjpeg. Throws std::bad_alloc if that is a lack of memory.
inline std::string jpeg_failure(j_common_ptr coder) {
  if (coder->err->msg_code == JERR_OUT_OF_MEMORY) throw std::bad_alloc();
  std::array<char, JMSG_LENGTH_MAX> message{};
  coder->err->format_message(coder, message.data());
  return message.data();
}

}  // namespace raytrace
