// The methods that visit a module's submodules, parameters and buffers.

#include <unordered_set>

#include "language/builtins/iterators.h"
#include "reference_engine/nn/module.h"

namespace lockstep::reference::nn {
namespace {

using language::taking;
using language::text_of;

using NamedValues = std::vector<std::pair<std::string, Value>>;

/// Lists the contents of modules in PyTorch's order.
class Collector {
 public:
  Collector(Run& run, bool remove_duplicates) : run_(run), remove_duplicates_(remove_duplicates) {}

  void add_table(Value module, const char* table, const std::string& prefix) {
    for (const auto& [name, value] : items_of(run_, table_of(run_, module, table))) {
      add(join(prefix, name), value);
    }
  }

  void add_tree(Value module, const std::string& prefix) {
    const Run::Nested nested(run_);
    if (add(prefix, module)) {
      for (const auto& [name, child] : items_of(run_, table_of(run_, module, kSubmodules))) {
        add_tree(child, join(prefix, name));
      }
    }
  }

  NamedValues found;

 private:
  static std::string join(const std::string& prefix, Value name) {
    return prefix + (prefix.empty() ? "" : ".") + text_of(name);
  }

  bool add(const std::string& name, Value value) {
    if (value.is_none() || (remove_duplicates_ && !seen_.insert(value.object()).second)) {
      return false;
    }
    run_.charge_bytes(std::ssize(name) + 64);
    found.emplace_back(name, value);
    return true;
  }

  Run& run_;
  bool remove_duplicates_;
  std::unordered_set<const language::Object*> seen_;
};

NamedValues children_of(Run& run, Value module) {
  Collector children(run, true);
  children.add_table(module, kSubmodules, "");
  return children.found;
}

NamedValues modules_of(Run& run, Value module, Value prefix, Value remove_duplicates) {
  Collector modules(run, flag(run, remove_duplicates, true));
  modules.add_tree(module, prefix.is_absent() ? "" : text_of(prefix));
  return modules.found;
}

NamedValues members_of(Run& run, Value module, const char* table, Value recurse, Value prefix,
                       Value remove_duplicates) {
  NamedValues owners = modules_of(run, module, prefix, remove_duplicates);
  owners.resize(flag(run, recurse, true) ? owners.size() : 1);
  Collector members(run, flag(run, remove_duplicates, true));
  for (const auto& [name, owner] : owners) {
    members.add_table(owner, table, name);
  }
  return members.found;
}

Value iterate_found(Run& run, const NamedValues& found) {
  Values items;
  for (const auto& [name, value] : found) {
    items.push_back(run.tuple({run.str(name), value}));
  }
  return iterate_values(run, std::move(items));
}

/// What a `named_` method gives, without the names. It is called, since a subclass may override it.
Value without_names(Run& run, Value module, const std::string& plural, Named keywords = {}) {
  Values items = collect(run, call_on(run, module, ("named_" + plural).c_str(), {}, keywords));
  for (Value& item : items) {
    item = get_item(run, item, Value::integer(1));
  }
  return iterate_values(run, std::move(items));
}

void define_members(ClassBuilder& module, const std::string& plural, const char* table) {
  module
      .method(plural,
              [plural](Run& run, const Args& args) {
                const auto [self, recurse] = args.bind({"self", "recurse?"});
                return without_names(run, self, plural,
                                     {{"recurse", recurse.or_else(Value::boolean(true))}});
              })
      .method("named_" + plural, [table](Run& run, const Args& args) {
        const auto [self, prefix, recurse, distinct] =
            args.bind({"self", "prefix?", "recurse?", "remove_duplicate?"});
        return iterate_found(run, members_of(run, self, table, recurse, prefix, distinct));
      });
}

/// `get_submodule`, `get_parameter` or `get_buffer`.
Native getter_by_path(const char* table) {
  return [table](Run& run, const Args& args) {
    const auto [self, target] = args.bind({"self", "target"});
    const Values path = text_of(target).empty() && table == kSubmodules
                            ? Values()
                            : collect(run, call_on(run, target, "split", {run.str(".")}));
    Value found = self;
    for (const Value& step : path) {
      const Dict& holder = table_of(run, found, &step == &path.back() ? table : kSubmodules);
      found = run.heap().find(holder, *step.as<Str>());
      if (!found.is_given()) {
        language::unsupported("a path that does not lead through modules to its target");
      }
    }
    return found;
  };
}

Value train(Run& run, const Args& args) {
  const auto [self, given] = args.bind({"self", "mode?"});
  const Value mode = given.or_else(Value::boolean(true));
  if (!mode.is_bool()) {
    raise(Error::kValueError, "training mode is expected to be boolean");
  }
  set(run, self, "training", mode);
  for (const Value child : collect(run, call_on(run, self, "children"))) {
    call_on(run, child, "train", {mode});
  }
  return self;
}

Value apply(Run& run, const Args& args) {
  const auto [self, function] = args.bind({"self", "fn"});
  for (const Value child : collect(run, call_on(run, self, "children"))) {
    call_on(run, child, "apply", {function});
  }
  call(run, function, {self});
  return self;
}

}  // namespace

void define_traversal_methods(ClassBuilder& module) {
  define_members(module, "parameters", kParameters);
  define_members(module, "buffers", kBuffers);
  for (const char* plural : {"children", "modules"}) {
    module.method(plural, taking(1, [plural](Run& run, const Args& args) {
                    return without_names(run, args[0], plural);
                  }));
  }
  module
      .method("named_children", taking(1,
                                       [](Run& run, const Args& args) {
                                         return iterate_found(run, children_of(run, args[0]));
                                       }))
      .method("named_modules",
              [](Run& run, const Args& args) {
                const auto [self, prefix, distinct] =
                    args.bind({"self", "*prefix?", "*remove_duplicate?"});
                return iterate_found(run, modules_of(run, self, prefix, distinct));
              })
      .method("get_submodule", getter_by_path(kSubmodules))
      .method("get_parameter", getter_by_path(kParameters))
      .method("get_buffer", getter_by_path(kBuffers))
      .method("train", train)
      .method("eval", taking(1,
                             [](Run& run, const Args& args) {
                               return call_on(run, args[0], "train", {Value::boolean(false)});
                             }))
      .method("apply", apply)
      .method("requires_grad_",
              [](Run& run, const Args& args) {
                const auto [self, wanted] = args.bind({"self", "requires_grad?"});
                for (const Value parameter : collect(run, call_on(run, self, "parameters"))) {
                  call_on(run, parameter, "requires_grad_", {wanted.or_else(Value::boolean(true))});
                }
                return self;
              })
      .method("zero_grad", [](Run& run, const Args& args) {
        const auto [self, set_to_none] = args.bind({"self", "set_to_none?"});
        for (const Value parameter : collect(run, call_on(run, self, "parameters"))) {
          clear_gradient(run, parameter, flag(run, set_to_none, true));
        }
        return Value::none();
      });
}

}  // namespace lockstep::reference::nn
