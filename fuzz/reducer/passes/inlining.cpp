#include <algorithm>

#include "fuzz/reducer/passes/passes.h"
#include "fuzz/syntax/calls.h"

namespace lockstep::fuzz::passes {
namespace {

constexpr std::size_t kLargestInlined = 14;  // nodes: more makes a line hard to read

std::size_t count_uses(const Node& tree, std::string_view name) {
  std::size_t uses = 0;
  walk(tree, [&](const Node& node) { uses += node.is(Syntax::kName) && node.text == name; });
  return uses;
}

/// `a = f(x)` followed by `return a`, or by any other simple statement with the only use of `a`.
void variables(const Node& function, Edits& edits) {
  const Node& body = function[3];
  for (std::size_t i = 0; i + 1 < body.children.size(); ++i) {
    const std::string_view name = assigned_name(body[i]);
    const Node& next = body[i + 1];
    if (name.empty() || count_uses(body, name) != 2 || !read_names(next).contains(name)) continue;
    const bool simple = next.is(Syntax::kReturn) || !assigned_name(next).empty();
    if (!simple || size_of(body[i][1]) + size_of(next) > 2 * kLargestInlined) continue;
    edits.rewrite(body[i], 0, 0.05, [user = id_of(next)](Node& program, Node& site) {
      Node* statement = find_node(program, user);
      if (statement == nullptr || assigned_name(site).empty()) return;
      substitute(*statement, assigned_name(site), site[1]);
      site = {.kind = Syntax::kPass};
    });
  }
}

/// A call of a function that is one `return`, with plain arguments.
void calls(const Node& program, const Node& function, Edits& edits) {
  const Node& body = function[3];
  if (body.children.size() != 1 || results_of(body[0]).empty()) return;
  if (!function[0].children.empty() || mentions(body, function.text)) return;
  const std::vector<Node>& parameters = function[1].children;
  walk_editable(program, [&](const Node& call, const Node&) {
    if (!calls_one_of(call, {function.text}) || call.children.size() != parameters.size() + 1 ||
        !std::all_of(call.children.begin(), call.children.end(),
                     [](const Node& argument) { return argument.is_expression(); })) {
      return;
    }
    Node value = body[0][0];
    for (std::size_t i = 0; i < parameters.size(); ++i) {
      substitute(value, parameters[i].text, call[i + 1]);
    }
    edits.replace(call, 0, 0.15, std::move(value));
  });
}

}  // namespace

void inlining(const Node& program, Edits& edits) {
  walk_editable(program, [&](const Node& node, const Node&) {
    if (!node.is(Syntax::kFunction)) return;
    variables(node, edits);
    calls(program, node, edits);
  });
}

}  // namespace lockstep::fuzz::passes
