// Calling a module, and the hooks around its `forward`.

#include "reference_engine/nn/backward_hooks.h"
#include "reference_engine/nn/module.h"

namespace lockstep::reference::nn {
namespace {

using language::expect;
using language::Key;
using language::Raised;

constexpr const char* kPreHooks = "_forward_pre_hooks";
constexpr const char* kHooks = "_forward_hooks";
constexpr const char* kBackwardPreHooks = "_backward_pre_hooks";
constexpr const char* kBackwardHooks = "_backward_hooks";
constexpr const char* kPreHooksWithKeywords = "_forward_pre_hooks_with_kwargs";
constexpr const char* kHooksWithKeywords = "_forward_hooks_with_kwargs";
constexpr const char* kAlwaysCalled = "_forward_hooks_always_called";

// A table of hooks for all modules has the name of a module's own, in the run's module state.
const Dict* find_global_table(Run& run, const char* name) {
  return run.heap().find(run.module_state(), name).as<Dict>();
}

/// The table of the module, or the global one if `module` is absent.
Dict& hook_table(Run& run, Value module, const char* name) {
  if (module.is_present()) {
    return table_of(run, module, name);
  }
  if (find_global_table(run, name) == nullptr) {
    store_item(run, run.module_state(), run.str(name), run.dict());
  }
  return *run.heap().find(run.module_state(), name).as<Dict>();
}

/// The global hooks, then the module's own, with their ids.
Items hooks_of(Run& run, Value module, const char* name) {
  const Dict* global = find_global_table(run, name);
  Items hooks = global != nullptr ? items_of(run, *global) : Items();
  const Items own = items_of(run, table_of(run, module, name));
  hooks.insert(hooks.end(), own.begin(), own.end());
  return hooks;
}

struct Option {
  const char* table;
  Value chosen;
};

Value register_hook(Run& run, Value module, const char* name, Value hook, Value prepend,
                    std::initializer_list<Option> options = {}) {
  Dict& table = hook_table(run, module, name);
  const Value handle = add_hook(run, table, hook);
  const Value id = (*handle.as<Record>())[1];
  if (flag(run, prepend, false)) {
    run.heap().edit(table).move_to_end(Key(run, id), false);
  }
  // Ids are never used again, so an option may outlive its hook.
  for (const Option& option : options) {
    if (flag(run, option.chosen, false)) {
      store_item(run, hook_table(run, module, option.table), id, Value::boolean(true));
    }
  }
  return handle;
}

class HookedCall {
 public:
  HookedCall(Run& run, const Args& args)
      : run_(run),
        module_(args[0]),
        positional_(run.tuple(Values(args.positional.begin() + 1, args.positional.end()))),
        keywords_(keywords_to_dict(run, args)) {}

  Value perform(Value forward) {
    try {
      return perform_steps(forward);
    } catch (const Raised& raised) {
      if (raised.is(Error::kException)) {
        run_remaining_mandatory_hooks();
      }
      throw;
    }
  }

 private:
  Value perform_steps(Value forward) {
    BackwardHooks backward(run_, module_, hooks_of(run_, module_, kBackwardPreHooks),
                           hooks_of(run_, module_, kBackwardHooks));
    for (const auto& [id, hook] : hooks_of(run_, module_, kPreHooks)) {
      run_pre_hook(id, hook);
    }
    positional_ = backward.watch_inputs(positional_);
    result_ = call_unpacked(run_, forward, collect(run_, positional_), &expect<Dict>(keywords_));
    for (const auto& [id, hook] : hooks_of(run_, module_, kHooks)) {
      run_hook(id, hook);
    }
    return backward.watch_outputs(result_);
  }

  bool has_option(const char* table, Value id) {
    const Dict* global = find_global_table(run_, table);
    const Key key(run_, id);
    return run_.heap().find(table_of(run_, module_, table), key).is_present() ||
           (global != nullptr && run_.heap().find(*global, key).is_present());
  }

  void run_pre_hook(Value id, Value hook) {
    const bool with_keywords = has_option(kPreHooksWithKeywords, id);
    const Value changed = with_keywords ? call(run_, hook, {module_, positional_, keywords_})
                                        : call(run_, hook, {module_, positional_});
    const auto* tuple = changed.as<Tuple>();
    if (changed.is_none()) {
      return;
    }
    if (!with_keywords) {
      positional_ = tuple != nullptr ? changed : run_.tuple({changed});
    } else if (tuple != nullptr && tuple->items().size() == 2) {
      positional_ = tuple->items()[0];
      keywords_ = tuple->items()[1];
    } else {
      raise(Error::kRuntimeError, "a forward pre-hook must return None or (args, kwargs)");
    }
  }

  void run_hook(Value id, Value hook) {
    begun_.push_back(id);
    const Value changed = has_option(kHooksWithKeywords, id)
                              ? call(run_, hook, {module_, positional_, keywords_, result_})
                              : call(run_, hook, {module_, positional_, result_});
    result_ = changed.is_none() ? result_ : changed;
  }

  void run_remaining_mandatory_hooks() {
    for (const auto& item : hooks_of(run_, module_, kHooks)) {
      const auto is_this = [&](Value id) { return id.is(item.first); };
      if (!has_option(kAlwaysCalled, item.first) ||
          std::any_of(begun_.begin(), begun_.end(), is_this)) {
        continue;
      }
      try {
        run_hook(item.first, item.second);
      } catch (const Raised& second) {  // PyTorch only warns, so that the first error is seen.
        if (!second.is(Error::kException)) {
          throw;
        }
      }
    }
  }

  Run& run_;
  Value module_;
  Value positional_;
  Value keywords_;
  Value result_ = Value::none();
  Values begun_;
};

Value call_module(Run& run, const Args& args) {
  const Value forward = get(run, args[0], "forward");
  for (const char* table : {kPreHooks, kHooks, kBackwardPreHooks, kBackwardHooks}) {
    if (!hooks_of(run, args[0], table).empty()) {
      return HookedCall(run, args).perform(forward);
    }
  }
  return call(run, forward, args.drop(1));
}

Native backward_hook_method(const char* table) {
  return [table](Run& run, const Args& args) {
    const auto [self, hook, prepend] = args.bind({"self", "hook", "prepend?"});
    if (std::string_view(table) == kBackwardHooks)
      set(run, self, "_is_full_backward_hook", Value::boolean(true));
    return register_hook(run, self, table, hook, prepend);
  };
}

Native global_hook_function(const char* table) {
  return [table](Run& run, const Args& args) {
    return register_hook(run, {}, table, args.bind({"hook"})[0], {});
  };
}

}  // namespace

void define_hook_methods(ClassBuilder& module) {
  module.method("__call__", call_module)
      .method("_call_impl", call_module)
      .method("register_forward_pre_hook",
              [](Run& run, const Args& args) {
                const auto [self, hook, prepend, keywords] =
                    args.bind({"self", "hook", "*prepend?", "*with_kwargs?"});
                return register_hook(run, self, kPreHooks, hook, prepend,
                                     {{kPreHooksWithKeywords, keywords}});
              })
      .method("register_forward_hook",
              [](Run& run, const Args& args) {
                const auto [self, hook, prepend, keywords, always] =
                    args.bind({"self", "hook", "*prepend?", "*with_kwargs?", "*always_call?"});
                return register_hook(run, self, kHooks, hook, prepend,
                                     {{kHooksWithKeywords, keywords}, {kAlwaysCalled, always}});
              })
      .method("register_full_backward_pre_hook", backward_hook_method(kBackwardPreHooks))
      .method("register_full_backward_hook", backward_hook_method(kBackwardHooks));
}

void install_global_hooks(Library& library) {
  library.module("torch.nn.modules.module")
      .function("register_module_forward_pre_hook", global_hook_function(kPreHooks))
      .function("register_module_forward_hook", global_hook_function(kHooks))
      .function("register_module_full_backward_pre_hook", global_hook_function(kBackwardPreHooks))
      .function("register_module_full_backward_hook", global_hook_function(kBackwardHooks));
}

}  // namespace lockstep::reference::nn
