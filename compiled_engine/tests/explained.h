#pragma once

#include <gmock/gmock.h>

#include "compiled_engine/engine.h"
#include "core/judge.h"
#include "core/text.h"

namespace lockstep::compiled {

/// What `lockstep explain` prints for the first rank of a program, which must conform.
inline std::string explained(const std::string& program, int ranks = 0) {
  core::Case test_case{.program = {program}};
  test_case.ranks = ranks;
  const core::Result result =
      core::judge(test_case, *reference::make_target(), *make_target(), {.strict = true});
  EXPECT_EQ(result.verdict, core::Verdict::kConforms)
      << result.reason << (result.divergences.empty() ? "" : result.divergences[0].message);
  return core::join(
      make_target()->run({.source = program, .ranks = ranks, .keep_graphs = true})[0].graphs, "\n");
}

inline int count_of(std::string_view part, std::string_view text) {
  int count = 0;
  for (std::size_t at = 0; (at = text.find(part, at)) != std::string_view::npos; ++at) ++count;
  return count;
}

}  // namespace lockstep::compiled
