#include "fuzz/generator/parts.h"

#include <algorithm>

#include "core/text.h"

namespace lockstep::fuzz {

bool is_numeric(const Operand& tensor) { return !tensor.is_bool; }
bool is_float(const Operand& tensor) { return tensor.is_float; }
bool has_dimensions(const Operand& tensor) { return !tensor.is_bool && tensor.rank() > 0; }
bool requires_grad(const Operand& tensor) { return tensor.requires_grad; }

bool is_writable(const Operand& tensor) {
  return !tensor.is_bool && !tensor.is_expanded && !(tensor.requires_grad && tensor.is_leaf);
}

Filter shaped(const Sizes& sizes) {
  return [sizes](const Operand& tensor) { return tensor.is_float && tensor.sizes == sizes; };
}

void pass_input(Writer& w, const std::string& variable) {
  if (!w.failed()) w.call().arguments.push_back({w.fresh("x y z"), variable});
}

void add_input(Writer& w, const std::string& value, std::string_view names) {
  pass_input(w, w.let(names, value));
}

Argument& pick_argument(Writer& w, Kind kind) {
  std::vector<Argument>& arguments = w.call().arguments;
  std::vector<Argument*> matching;
  for (Argument& argument : arguments) {
    if (argument.kind == kind) matching.push_back(&argument);
  }
  if (!matching.empty()) return *w.random().pick(matching);
  w.require(false);
  return arguments.emplace_back();  // taken back with the rest of the failed piece
}

Operand pick_result(Writer& w, const Filter& filter) {
  const std::vector<std::string>& results = w.call().results;
  return w.tensor([&](const Operand& tensor) {
    return std::find(results.begin(), results.end(), tensor.name) != results.end() &&
           (!filter || filter(tensor));
  });
}

std::string share(Writer& w, std::string_view names, const std::string& value, Kind kind) {
  std::string name = w.fresh(names);
  w.at_top([&] {
    w.say(name + " = " + value);
    w.declare({.name = name, .kind = kind, .is_shared = true});
  });
  return name;
}

std::string new_parameter(Writer& w, const Sizes& sizes) {
  std::string data = w.wrapped(w.outer_literal(sizes));
  if (w.opts_for("subclass.parameter", 0.7)) {
    const Variable known = w.find(Kind::kWrapper);
    if (known.name.empty()) w.at_top([&] { make_wrapper(w); });
    data = instance_of(w, known.name.empty() ? w.find(Kind::kWrapper) : known, data);
  }
  return "torch.nn.Parameter(" + data + ")";
}

Operand differentiable(Writer& w) {
  if (std::optional<Operand> found = w.find_tensor(requires_grad)) return *found;
  w.require(w.in_function());
  const Operand input = w.tensor(is_float);
  const std::string gain = share(w, "gain weight", new_parameter(w, input.sizes), Kind::kTensor);
  return w.operand(w.let("hidden", input.name + " * " + gain));
}

std::string definition(const std::string& name, const std::vector<Argument>& parameters,
                       const std::string& body) {
  std::vector<std::string> names;
  for (const Argument& parameter : parameters) names.push_back(parameter.parameter);
  return "def " + name + "(" + core::join(names, ", ") + "):\n" + body;
}

std::string conclusion(Writer& w, const Operand& like) {
  std::string same_shape;
  std::string rest;
  for (const std::string& name : w.unused_locals()) {
    const std::optional<Operand> local =
        w.find_tensor([&](const Operand& tensor) { return tensor.name == name; });
    if (!local) continue;
    if (local->sizes == like.sizes && local->is_float) {
      same_shape += (same_shape.empty() ? "" : " + ") + name;
    } else {
      rest += " + " + name + (local->rank() == 0 ? "" : ".sum()");
    }
  }
  if (same_shape.empty() && rest.empty()) {
    return w.fill(w.one_of({"$t * $other", "$t + $other", "$t * $c", "$t"}), like);
  }
  return (same_shape.empty() ? like.name : same_shape) + rest;
}

void write_transform(Writer& w, const std::string& input) {
  w.steps(kBody, w.random().between(0, 2));
  w.write("return " + conclusion(w, w.operand(input)));
}

void write_backward(Writer& w) {
  std::vector<std::string> terms;
  for (const std::string& result : w.call().results) {
    const std::optional<Operand> found =
        w.find_tensor([&](const Operand& tensor) { return tensor.name == result; });
    if (!found || !found->requires_grad) continue;
    terms.push_back(found->rank() == 0 ? result : result + ".sum()");
  }
  w.require(!terms.empty() && w.opts_for("autograd.backward", 1));
  if (terms.size() > 1 && w.opts_for("autograd.unused_output")) terms = {w.random().pick(terms)};
  const std::string loss = core::join(terms, " + ");
  w.say((terms.size() > 1 ? "(" + loss + ")" : loss) + ".backward()");
}

}  // namespace lockstep::fuzz
