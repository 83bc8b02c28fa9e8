#include "fuzz/syntax/undistribute.h"

#include <algorithm>

#include "fuzz/syntax/vocabulary.h"

namespace lockstep::fuzz {
namespace {

constexpr std::string_view kPlacements = "Shard Replicate Partial";
constexpr std::string_view kSetUp = "init_device_mesh DeviceMesh get_rank get_world_size";
/// What these attributes give depends on how a tensor is spread.
constexpr std::string_view kRevealing =
    "distributed to_local _local_tensor placements device_mesh _base storage_offset";

bool is_list_of(const Node& node, std::string_view callees) {
  return (node.is(Syntax::kList) || node.is(Syntax::kTuple)) && !node.children.empty() &&
         std::ranges::all_of(node.children, [&](const Node& item) {
           return !callee_of(item).empty() && has_word(callees, callee_of(item));
         });
}

bool is_positional(const Node& call, std::size_t index) {
  return index < call.children.size() && call[index].is_expression();
}

/// The tensor that a call spreads, moves or gathers; null for any other node.
const Node* subject_of(const Node& call, bool takes_parts) {
  const std::string_view callee = callee_of(call);
  if (callee.empty() || (!takes_parts && keyword_of(call, "grad_placements") != nullptr)) {
    return nullptr;
  }
  if (callee == "redistribute" || callee == "full_tensor" ||
      (takes_parts && callee == "to_local")) {
    return call[0].is(Syntax::kAttribute) ? &call[0][0] : nullptr;
  }
  const bool wraps = callee == "from_local" &&
                     (takes_parts || (is_positional(call, 3) && is_list_of(call[3], "Replicate")));
  return (wraps || callee == "distribute_tensor") && is_positional(call, 1) ? &call[1] : nullptr;
}

void unwrap(Node& node, std::string_view marker, bool takes_parts) {
  for (Node& child : node.children) unwrap(child, marker, takes_parts);
  const Node* subject = subject_of(node, takes_parts);
  if (subject == nullptr) return;
  if (marker.empty()) {
    node = Node(*subject);
    return;
  }
  const bool is_leaf = callee_of(node) == "distribute_tensor";
  node.children = {name_node(std::string(marker)),
                   *subject,
                   {.kind = Syntax::kConstant, .text = is_leaf ? "True" : "False"}};
}

/// An import from `torch.distributed`, or a variable that holds a mesh, a rank or placements.
bool only_serves_distribution(const Node& statement) {
  if (statement.is(Syntax::kImportFrom)) return statement.text.starts_with("torch.distributed");
  if (statement.is(Syntax::kImport)) {
    return std::ranges::all_of(statement.children, [](const Node& alias) {
      return alias.text.starts_with("torch.distributed") && !alias[0].empty();
    });
  }
  if (assigned_name(statement).empty()) return false;
  const std::string_view callee = callee_of(statement[1]);
  return callee.empty() ? is_list_of(statement[1], kPlacements)
                        : has_word(kSetUp, callee) || has_word(kPlacements, callee);
}

std::optional<std::string> rewrite(Node& program, std::string_view marker, bool takes_parts) {
  unwrap(program, marker, takes_parts);
  Names dropped;
  for (Node& statement : program.children) {
    if (!only_serves_distribution(statement)) continue;
    dropped.merge(bound_names(statement));
    statement = {.kind = Syntax::kPass, .span = statement.span};
  }
  for (const std::string& name : read_names(program)) {
    if (dropped.contains(name)) return name;
  }
  std::optional<std::string> word;
  walk(program, [&](const Node& node) {
    if (node.is(Syntax::kAttribute) && has_word(kRevealing, node.text)) word = node.text;
  });
  return word;
}

}  // namespace

std::optional<std::string> undistribute(Node& program, std::string_view marker) {
  return rewrite(program, marker, false);
}

std::optional<std::string> strip_distribution(Node& program) {
  std::optional<std::string> word = rewrite(program, {}, true);
  std::erase_if(program.children, [](const Node& each) { return each.is(Syntax::kPass); });
  return word;
}

bool shrink_mesh(Node& program, std::size_t axis, int ranks) {
  bool has_mesh = false;
  walk(program, [&](Node& node) {
    if (is_list_of(node, kPlacements) && axis < node.children.size()) {
      node.children = {Node(node[axis])};
    }
    if (callee_of(node) == "get_local_rank") node.children.resize(1);
    if (callee_of(node) != "init_device_mesh" || !is_positional(node, 2)) return;
    if (!node[2].is(Syntax::kTuple) || axis >= node[2].children.size()) return;
    node[2].children = {{.kind = Syntax::kNumber, .text = std::to_string(ranks)}};
    has_mesh = true;
  });
  return has_mesh;
}

}  // namespace lockstep::fuzz
