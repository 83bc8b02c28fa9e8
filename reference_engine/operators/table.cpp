// An operator is one entry in its family's file, made with definition.h:
// - its ATen schema, from which `torch.NAME`, `Tensor.NAME` and `torch.ops.aten.NAME` come;
// - a rule for the checks and each result's layout, which also runs on tensors without data;
// - a kernel, on 64-bit scalars that round when stored, so that one serves every dtype;
// - a derivative, as calls of other operators, so that it can be traced and differentiated again.
//
// On `cuda`, a pointwise operator needs a row in cuda/sources.cpp, and one in
// compiled_engine/cuda/fused_kernel.cpp to be fused; any other needs an entry in cuda/.
// operator_tests writes calls from each schema and holds them against PyTorch. A new entry, like
// LOCKSTEP_OPERATOR_SEED=N, changes the calls, and may show a corner case of another operator.

#include "reference_engine/operators/table.h"

#include <stdexcept>
#include <unordered_map>

#include "reference_engine/operators/definition.h"

namespace lockstep::reference {
namespace {

struct Table {
  std::deque<Operator> operators;
  std::unordered_map<std::string_view, const Operator*> by_full_name;
  std::unordered_map<std::string_view, Overloads> by_name;

  Table() {
    define_unary({operators, "unary"});
    define_binary({operators, "binary"});
    define_comparisons({operators, "comparisons"});
    define_activations({operators, "activations"});
    define_reductions({operators, "reductions"});
    define_scans({operators, "scans"});
    define_products({operators, "products"});
    define_views({operators, "views"});
    define_reshapes({operators, "reshapes"});
    define_copies({operators, "copies"});
    define_joins({operators, "joins"});
    define_indexing({operators, "indexing"});
    define_scatters({operators, "scatters"});
    define_factories({operators, "factories"});
    define_random({operators, "random"});
    define_layers({operators, "layers"});
    define_losses({operators, "losses"});
    for (const Operator& op : operators) {
      if (!by_full_name.emplace(op.name, &op).second) {
        throw std::logic_error("operator defined twice: " + op.name);
      }
      by_name[op.schema.name].push_back(&op);
    }
  }
};

const Table& table() {
  static const Table kTable;
  return kTable;
}

}  // namespace

const std::deque<Operator>& all_operators() { return table().operators; }

const Operator* find_operator(std::string_view full_name) {
  const auto found = table().by_full_name.find(full_name);
  return found == table().by_full_name.end() ? nullptr : found->second;
}

const Operator& operator_named(std::string_view full_name) {
  const Operator* op = find_operator(full_name);
  if (op == nullptr) throw std::logic_error("no such operator: " + std::string(full_name));
  return *op;
}

const Overloads* find_overloads(std::string_view name) {
  const auto found = table().by_name.find(name);
  return found == table().by_name.end() ? nullptr : &found->second;
}

}  // namespace lockstep::reference
