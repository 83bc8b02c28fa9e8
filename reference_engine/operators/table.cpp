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
