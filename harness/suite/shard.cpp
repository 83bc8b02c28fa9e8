#include "harness/suite/shard.h"

#include <fmt/core.h>

#include <cstdio>
#include <map>
#include <set>

#include "core/files.h"
#include "core/text.h"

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

std::string Shard::text() const { return fmt::format("{}/{}", index, count); }

std::string missing_shards(const std::vector<std::string>& present) {
  constexpr std::size_t kMostNamed = 20;
  std::map<int, std::set<int>> indices_by_count;
  for (const std::string& text : present) {
    const Shard shard = Shard::parse(text);
    indices_by_count[shard.count].insert(shard.index);
  }
  std::vector<std::string> missing;
  for (const auto& [count, indices] : indices_by_count) {
    for (int index = 1; index <= count; ++index) {
      if (indices.contains(index)) continue;
      if (missing.size() == kMostNamed) return core::join(missing, ", ") + " and more";
      missing.push_back(Shard{index, count}.text());
    }
  }
  return core::join(missing, ", ");
}

}  // namespace lockstep::harness
