#include "fuzz/syntax/sweep.h"

#include <algorithm>

#include "fuzz/syntax/calls.h"

namespace lockstep::fuzz {
namespace {

/// Calls `visit` on the blocks that belong to a statement.
template <class Visit>
void for_each_block(Node& node, const Visit& visit) {
  for (Node& child : node.children) {
    if (child.is(Syntax::kBlock)) {
      visit(child);
    } else if (child.is(Syntax::kGroup) || child.is(Syntax::kHandler)) {
      for_each_block(child, visit);
    }
  }
}

/// Whether a statement reads one of `names` outside its blocks.
bool head_reads(const Node& node, const Names& names) {
  return std::any_of(node.children.begin(), node.children.end(), [&](const Node& child) {
    if (child.is(Syntax::kBlock)) return false;
    if (child.is(Syntax::kGroup) || child.is(Syntax::kHandler)) return head_reads(child, names);
    const bool assigned = node.is(Syntax::kAssign) && &child != &node.children.back() &&
                          (child.is(Syntax::kName) || child.is(Syntax::kTuple));
    return !assigned && intersect(read_names(child), names);
  });
}

/// Each returns whether it changed anything.
class DanglingSweep {
 public:
  explicit DanglingSweep(Node& program) : program_(program) {}

  bool block(Node& statements, const Names& lost, const Node* function) {
    bool changed = false;
    for (Node& statement : statements.children) {
      if (function != nullptr && statement.is(Syntax::kReturn)) {
        changed |= results(statement, lost, *function);
      } else if (head_reads(statement, lost)) {
        statement = {.kind = Syntax::kPass};
        changed = true;
      } else {
        changed |= inside(statement, lost, function);
      }
    }
    return changed;
  }

 private:
  bool inside(Node& statement, const Names& lost, const Node* function) {
    if (statement.is(Syntax::kFunction)) {
      Names visible = lost;
      for (const std::string& local : local_names(statement)) visible.erase(local);
      return !visible.empty() && block(statement[3], visible, &statement);
    }
    bool changed = false;
    for_each_block(statement, [&](Node& inner) { changed |= block(inner, lost, function); });
    return changed;
  }

  bool results(Node& statement, const Names& lost, const Node& function) {
    const std::vector<const Node*> results = results_of(statement);
    for (std::size_t i = 0; i < results.size(); ++i) {
      if (!intersect(read_names(*results[i]), lost)) continue;
      drop_result(program_, function, statement, i);
      return true;
    }
    return false;
  }

  Node& program_;
};

bool is_hollow(const Node& statement) {
  if (statement.is(Syntax::kPass)) return true;
  if (statement.is(Syntax::kIf)) {
    return statement[1].children.empty() && statement[2].children.empty();
  }
  if (statement.is(Syntax::kFunction) && statement.text == "__init__") {
    const Node& body = statement[3];
    return statement[1].children.size() == 1 && body.children.size() == 1 &&
           mentions(body, "super") && body[0][0].children.size() == 1;
  }
  return statement.is(Syntax::kWith) && statement.children.back().children.empty();
}

void sweep_hollow_statements(Node& block) {
  for (Node& statement : block.children) {
    for_each_block(statement, sweep_hollow_statements);
    if (statement.is(Syntax::kIf) && statement[2].children.empty()) statement[2] = {};
  }
  std::erase_if(block.children, is_hollow);
}

/// A decorator other than these may register the definition somewhere.
bool has_only_inert_decorators(const Node& definition) {
  const std::vector<Node>& decorators = definition[0].children;
  return std::all_of(decorators.begin(), decorators.end(), [](const Node& decorator) {
    return mentions(decorator, "compile") || mentions(decorator, "dataclass") ||
           mentions(decorator, "allow_in_graph") || mentions(decorator, "disable") ||
           mentions(decorator, "no_grad");
  });
}

bool is_unused_definition(Node& statement, const Names& used) {
  if (is_import(statement)) {
    std::erase_if(statement.children, [&](const Node& alias) {
      return alias.text != "*" && !intersect(bound_names(alias), used);
    });
    return statement.children.empty();
  }
  return is_definition(statement) && !used.contains(statement.text) &&
         has_only_inert_decorators(statement);
}

/// A function or class that names itself is not thereby in use.
Names all_names_read(const Node& program, Names used) {
  for (const Node& statement : program.children) {
    Names read = read_names(statement);
    if (is_definition(statement)) read.erase(statement.text);
    used.merge(read);
  }
  return used;
}

void sweep_unused_locals(Node& block, const Names& used) {
  for (Node& statement : block.children) {
    if (is_definition(statement)) continue;
    for_each_block(statement, [&](Node& inner) { sweep_unused_locals(inner, used); });
  }
  std::erase_if(block.children, [&](Node& statement) {
    if (is_definition(statement)) return is_unused_definition(statement, used);
    const std::string_view name = assigned_name(statement);
    return !name.empty() && !used.contains(name) && !may_have_effects(statement[1]);
  });
}

/// A top-level variable is observed even if nothing reads it, so it goes only if it was made from
/// no other variable and by none of the program's functions.
void sweep_untouched_variables(Node& program, const Names& used) {
  Names live;
  for (const Node& statement : program.children) {
    if (!is_definition(statement) || statement.is(Syntax::kFunction)) {
      live.merge(bound_names(statement));
    }
  }
  std::erase_if(program.children, [&](const Node& statement) {
    const std::string_view name = assigned_name(statement);
    if (name.empty() || used.contains(name)) return false;
    return callee_of(statement[1]) == "compile" || !intersect(read_names(statement[1]), live);
  });
}

}  // namespace

void sweep_dangling(Node& program, const Names& outside) {
  for (bool changed = true; changed;) {
    Names lost = free_names(program);
    for (const std::string& name : outside) lost.erase(name);
    changed = !lost.empty() && DanglingSweep(program).block(program, lost, nullptr);
  }
  sweep_hollow_statements(program);
}

void sweep_unused_definitions(Node& program, const Names& kept) {
  for (bool changed = true; changed;) {
    const Names used = all_names_read(program, kept);
    changed = std::erase_if(program.children, [&](Node& statement) {
                return is_unused_definition(statement, used);
              }) > 0;
  }
}

void sweep_unused_values(Node& program, const Names& kept) {
  for (std::size_t size = 0; size != size_of(program);) {
    size = size_of(program);
    walk_editable(program, [](Node& node, Node&) {
      if (node.is(Syntax::kFunction)) sweep_unused_locals(node[3], read_names(node[3]));
    });
    sweep_hollow_statements(program);
    sweep_untouched_variables(program, all_names_read(program, kept));
    sweep_unused_definitions(program, kept);
  }
}

}  // namespace lockstep::fuzz
