#pragma once

#include <string_view>

namespace lockstep::core {

/// A text file that ships inside the binary; see `lockstep_embed` in cmake/Targets.cmake.
struct EmbeddedFile {
  std::string_view name;
  std::string_view text;
};

}  // namespace lockstep::core
