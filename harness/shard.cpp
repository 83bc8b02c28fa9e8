#include "harness/shard.h"

#include <fmt/core.h>

#include <cstdio>

#include "core/files.h"

namespace lockstep::harness {

Shard Shard::parse(const std::string& text) {
  Shard shard;
  if (text.empty()) return shard;
  int length = 0;
  if (std::sscanf(text.c_str(), "%9d/%9d%n", &shard.index, &shard.count, &length) != 2 ||
      length != std::ssize(text) || shard.index < 1 || shard.index > shard.count) {
    throw core::InputError({}, fmt::format("--shard takes I/N with I from 1 to N, not `{}`", text));
  }
  return shard;
}

}  // namespace lockstep::harness
