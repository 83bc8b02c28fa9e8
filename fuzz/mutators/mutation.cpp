#include "fuzz/mutators/mutation.h"

#include <algorithm>

namespace lockstep::fuzz {
namespace {

void add_gaps(Node& block, bool in_function, std::vector<std::string> variables,
              std::vector<Gap>& gaps);

void add_function_gaps(Node& function, std::vector<Gap>& gaps) {
  if (function.text.starts_with("__")) return;
  std::vector<std::string> variables;
  for (const Node& parameter : function[1].children) {
    if (!parameter.text.starts_with('*') && parameter.text != "self" && parameter.text != "/") {
      variables.push_back(parameter.text);
    }
  }
  walk(function[3], [&](const Node& node) {
    if (node.is(Syntax::kAttribute) && node[0].is(Syntax::kName) && node[0].text == "self") {
      variables.push_back("self." + node.text);
    }
  });
  add_gaps(function[3], true, std::move(variables), gaps);
}

void add_gaps(Node& block, bool in_function, std::vector<std::string> variables,
              std::vector<Gap>& gaps) {
  for (std::size_t i = 0; i < block.children.size(); ++i) {
    Node& statement = block[i];
    if (in_function || !is_definition(statement))
      gaps.push_back({&block, i, in_function, variables});
    if (statement.is(Syntax::kReturn)) return;
    if (statement.is(Syntax::kFunction)) {
      add_function_gaps(statement, gaps);
    } else if (statement.is(Syntax::kClass)) {
      for (Node& member : statement[2].children) {
        if (member.is(Syntax::kFunction)) add_function_gaps(member, gaps);
      }
    } else if (!is_definition(statement)) {
      for (Node& child : statement.children) {
        if (child.is(Syntax::kBlock)) add_gaps(child, in_function, variables, gaps);
      }
      for (const std::string& name : bound_names(statement)) variables.push_back(name);
    }
  }
  gaps.push_back({&block, block.children.size(), in_function, std::move(variables)});
}

void add_nodes(Node& node, const std::function<bool(const Node&)>& filter,
               std::vector<Node*>& nodes) {
  if (node.is(Syntax::kBlock) || node.is(Syntax::kFormatString)) return;
  if (filter(node)) nodes.push_back(&node);
  for (Node& child : node.children) {
    const bool is_new_name = node.is(Syntax::kAssign) && &child == &node[0] &&
                             (child.is(Syntax::kName) || child.is(Syntax::kTuple));
    if (!is_new_name) add_nodes(child, filter, nodes);
  }
}

}  // namespace

bool Gap::has_statement() const {
  return index < block->children.size() && !is_definition(statement()) &&
         !statement().is(Syntax::kReturn) && !statement().is(Syntax::kGlobal) &&
         !statement().is(Syntax::kNonlocal);
}

void Gap::insert(Node statement) const {
  block->children.insert(block->children.begin() + static_cast<std::ptrdiff_t>(index),
                         std::move(statement));
}

Node Gap::remove() const {
  Node removed = std::move(statement());
  block->children.erase(block->children.begin() + static_cast<std::ptrdiff_t>(index));
  return removed;
}

std::vector<Gap> gaps_of(Node& program) {
  std::vector<Gap> gaps;
  add_gaps(program, false, {}, gaps);
  return gaps;
}

std::optional<Gap> Mutation::pick_gap(const std::function<bool(const Gap&)>& filter) {
  std::vector<Gap> gaps = gaps_of(program);
  std::erase_if(gaps, [&](const Gap& gap) { return !filter(gap); });
  return gaps.empty() ? std::nullopt : std::optional(random.pick(gaps));
}

std::pair<Node*, Gap> Mutation::pick_node(const std::function<bool(const Node&)>& filter) {
  std::vector<Gap> gaps = gaps_of(program);
  random.shuffle(gaps);
  for (Gap& gap : gaps) {
    if (gap.index == gap.block->children.size() || is_definition(gap.statement())) continue;
    std::vector<Node*> nodes;
    add_nodes(gap.statement(), filter, nodes);
    if (!nodes.empty()) return {random.pick(nodes), std::move(gap)};
  }
  return {};
}

std::string Mutation::fresh(const std::string& stem) const {
  const Names defined = bound_names(program);
  std::string name = stem;
  for (int number = 2; defined.contains(name) || mentions(program, name); ++number) {
    name = stem + std::to_string(number);
  }
  return name;
}

}  // namespace lockstep::fuzz
