#include "fuzz/generator/scenario.h"

#include <algorithm>
#include <array>

#include "core/text.h"
#include "fuzz/generator/parts.h"

namespace lockstep::fuzz {
namespace {

constexpr std::size_t kMostResults = 4;
constexpr int kTriesPerCall = 3;
constexpr std::array kOrdinals = {"first", "second", "third", "fourth"};

void write_main_statements(Writer& w) {
  w.steps(kBody, w.random().between(3, w.policy().most_steps));
  std::vector<std::string> returned = w.unused_locals();
  if (returned.size() > kMostResults)
    returned.erase(returned.begin(), returned.end() - kMostResults);
  // After a last statement that only had effects, a result shows what the function made of them.
  if (returned.empty() || (returned.size() < kMostResults && w.chance(0.3))) {
    returned.push_back(w.let("out result", w.fill(w.one_of({"$t * $c", "$t + $other"}))));
  }
  if (w.opts_for("memory.returned_alias")) returned.push_back(w.tensor().name);
  w.write("return " + core::join(returned, ", "));
  w.call().returned = std::move(returned);
}

std::string compile_options(Writer& w) {
  std::vector<std::string> options;
  w.call().is_full_graph = !w.has_used(kBreaks) && w.opts_for("control.fullgraph");
  if (w.call().is_full_graph) options.emplace_back("fullgraph=True");
  if (w.opts_for("control.dynamic")) options.emplace_back("dynamic=True");
  return core::join(options, ", ");
}

void write_compiled_function(Writer& w) {
  const std::string body = w.main_body({}, [&] { write_main_statements(w); });
  const std::string options = compile_options(w);
  w.call().callee = w.fresh(w.one_of({"step", "update", "run", "process"}));
  w.write_definition("@torch.compile" + (options.empty() ? "" : "(" + options + ")") + "\n" +
                     definition(w.call().callee, w.call().arguments, body));
}

void write_compiled_module(Writer& w) {
  const std::string model = make_module(w, "Model", "model", [&](const Argument& self) {
    const std::string body = w.main_body({self}, [&] { write_main_statements(w); });
    std::vector<Argument> parameters = w.call().arguments;
    parameters.insert(parameters.begin(), self);
    return definition("forward", parameters, body);
  });
  const std::string options = compile_options(w);
  w.call().callee = w.fresh("compiled");
  w.write(w.call().callee + " = torch.compile(" + model + (options.empty() ? "" : ", ") + options +
          ")");
}

void write_call(Writer& w, std::string_view ordinal) {
  Call& call = w.call();
  call.results.clear();
  for (const std::string& returned : call.returned) {
    const std::string_view own_name = std::string_view(returned).substr(returned.rfind('.') + 1);
    std::string name(ordinal);
    if (call.returned.size() > 1) name.append("_").append(own_name);
    while (std::find(call.results.begin(), call.results.end(), name) != call.results.end()) {
      name += "_again";
    }
    call.results.push_back(name);
  }
  std::vector<std::string> values;
  for (const Argument& argument : call.arguments) values.push_back(argument.value);

  std::string text =
      core::join(call.results, ", ") + " = " + call.callee + "(" + core::join(values, ", ") + ")";
  if (!call.context.empty()) text = std::exchange(call.context, {}) + '\n' + indented(text);
  if (!call.raises.empty()) {
    text = "try:\n" + indented(text) + "except " + call.raises + ":\n    " + std::string(ordinal) +
           "_failed = True";
  }
  if (text.ends_with('\n')) text.pop_back();
  w.say(text);
  for (const std::string& result : call.results) w.declare({.name = result});
  w.require_tame();
}

void write_aftermath(Writer& w, double chance) {
  while (w.chance(chance) && w.steps(kAfter)) chance /= 2;
  // Most of what a compiler can get wrong about autograd shows only in gradients.
  if (w.chance(0.6)) w.attempt([&] { write_backward(w); });
}

}  // namespace

void write_scenario(Writer& w) {
  w.steps(kInput, w.random().between(1, w.policy().most_inputs));
  w.require(!w.call().arguments.empty());
  if (w.opts_for("scenario.compiled_module", 0.4)) {
    write_compiled_module(w);
  } else {
    write_compiled_function(w);
  }
  w.perform();
  // What may change between calls is worth trying from the start too.
  const auto set_up_and_call = [&] {
    w.require(w.steps(w.chance(0.7) ? kSetup : kChange));
    write_call(w, kOrdinals[0]);
  };
  if (!w.chance(0.7) || !w.attempt(set_up_and_call)) write_call(w, kOrdinals[0]);
  write_aftermath(w, 0.3);

  const auto most_calls = std::min<std::size_t>(w.policy().most_calls, kOrdinals.size());
  // Each further call may cost a compilation, and the second already finds most stale guards.
  for (std::size_t call = 1; call < most_calls && w.chance(call == 1 ? 0.85 : 0.25); ++call) {
    const auto change_and_call = [&] {
      w.require(w.steps(kChange));
      write_call(w, kOrdinals[call]);
    };
    int tries = kTriesPerCall;
    while (tries > 0 && !w.attempt(change_and_call)) --tries;
    if (tries == 0) return;
    write_aftermath(w, 0.4);
  }
}

}  // namespace lockstep::fuzz
