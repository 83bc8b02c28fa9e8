#include "harness/cli/generator_options.h"

#include <charconv>
#include <sstream>

#include "core/files.h"
#include "core/text.h"

namespace lockstep::harness {
namespace {

std::pair<std::string, double> parse_weight(const std::string& text) {
  const std::size_t equals = text.find('=');
  const char* end = text.data() + text.size();
  double weight = 0;
  if (equals != std::string::npos) {
    const auto [stop, error] = std::from_chars(text.data() + equals + 1, end, weight);
    if (stop == end && error == std::errc()) return {text.substr(0, equals), weight};
  }
  throw core::InputError({}, "--weight takes NAME=NUMBER, not `" + text + "`");
}

}  // namespace

void GeneratorOptions::add_to(Usage& usage) {
  usage.arguments.insert(
      usage.arguments.end(),
      {{"--seed", &seed, "N", "The same seed gives the same programs (default: 0)"},
       {"--features", &features, "A,B",
        "Only these families or features; -NAME leaves one out, and `limits` adds PyTorch's "
        "documented limits"},
       {"--weight", &weights, "NAME=X", "Draw a family or feature X times as often; repeatable"},
       {"--wrap", &wrap, "MODULE:FUNCTION",
        "Pass inputs and parameters through this constructor"}});
}

fuzz::Policy GeneratorOptions::policy() const {
  fuzz::Policy policy = {.seed = seed, .wrap = wrap};
  for (const std::string& list : features) {
    std::istringstream names(list);
    for (std::string name; std::getline(names, name, ',');) {
      policy.features.emplace_back(core::trim(name));
    }
  }
  for (const std::string& weight : weights) policy.weights.insert(parse_weight(weight));
  try {
    fuzz::check(policy);
  } catch (const std::invalid_argument& error) {
    throw core::InputError({}, error.what());
  }
  return policy;
}

}  // namespace lockstep::harness
