#include "harness/cli/generator_options.h"

#include <charconv>
#include <cmath>
#include <sstream>

#include "core/files.h"
#include "core/text.h"
#include "harness/campaign/operator_service.h"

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

std::vector<std::string> items_of(const std::vector<std::string>& lists) {
  std::vector<std::string> items;
  for (const std::string& list : lists) {
    std::istringstream stream(list);
    for (std::string item; std::getline(stream, item, ',');) items.emplace_back(core::trim(item));
  }
  return items;
}

int parse_ranks(const std::string& text) {
  const char* end = text.data() + text.size();
  int ranks = 0;
  const auto [stop, error] = std::from_chars(text.data(), end, ranks);
  if (stop == end && error == std::errc()) return ranks;
  throw core::InputError({}, "--ranks takes whole numbers, not `" + text + "`");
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
       {"--wrap", &wrap, "MODULE:FUNCTION", "Pass inputs and parameters through this constructor"},
       {"--ranks", &ranks, "N,M",
        "How many ranks a program with DTensors may have (default: 2, or 1 to 8 between our own "
        "engines)"}});
}

fuzz::Policy GeneratorOptions::policy() const {
  fuzz::Policy policy = {.seed = seed, .features = items_of(features), .wrap = wrap};
  if (!ranks.empty()) policy.ranks.clear();
  for (const std::string& item : items_of(ranks)) policy.ranks.push_back(parse_ranks(item));
  for (const std::string& weight : weights) policy.weights.insert(parse_weight(weight));
  // The names of the other source are checked by the PyTorch whose databases it reads.
  fuzz::Policy of_scenarios = policy;
  std::erase_if(of_scenarios.features, is_of_operator_source);
  std::erase_if(of_scenarios.weights, [](const auto& weight) {
    return is_of_operator_source(weight.first) && weight.second >= 0 &&
           std::isfinite(weight.second);
  });
  try {
    fuzz::check(of_scenarios);
  } catch (const std::invalid_argument& error) {
    throw core::InputError({}, error.what());
  }
  return policy;
}

}  // namespace lockstep::harness
