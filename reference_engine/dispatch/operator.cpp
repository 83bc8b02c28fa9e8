#include "reference_engine/dispatch/operator.h"

namespace lockstep::reference {

Layouts Operator::infer(const Call& call) const {
  if (check != nullptr) check(call);
  if (multi_rule != nullptr) return multi_rule(call);
  Layouts results;
  results.push_back(rule(call));
  return results;
}

std::vector<Elements> Operator::compute(const Call& call, const Layouts& results) const {
  if (multi_kernel != nullptr) return multi_kernel(call, results);
  std::vector<Elements> elements;
  elements.push_back(kernel(call, results.front()));
  return elements;
}

Tensors Operator::written(const Args& args) const {
  if (effect == Effect::kInPlace || effect == Effect::kInPlaceView) return {args[0].tensor()};
  Tensors tensors;
  if (effect == Effect::kOut) {
    for (std::size_t i = functional->schema.parameters.size(); i < args.size(); ++i) {
      tensors.push_back(args[i].tensor());
    }
  }
  return tensors;
}

}  // namespace lockstep::reference
