// How a module files what is assigned to it: as a parameter, a buffer, a submodule or an attribute.

#include "reference_engine/nn/module.h"

#include "language/runtime/exceptions.h"

namespace lockstep::reference::nn {
namespace {

using language::expect;
using language::taking;

Dict& instance_dict(Value module) {
  if (!is_module(module)) {
    refuse_argument(module);
  }
  return *module.object()->attributes();
}

Dict* find_table(Run& run, Value module, const char* name) {
  return run.heap().find(instance_dict(module), name).as<Dict>();
}

bool holds(Run& run, Value module, const char* table, Str& name) {
  const Dict* found = find_table(run, module, table);
  return found != nullptr && run.heap().find(*found, name).is_present();
}

Value find_in_tables(Run& run, Value module, Str& name) {
  for (const char* table : {kParameters, kBuffers, kSubmodules}) {
    const Dict* found = find_table(run, module, table);
    if (const Value value = found != nullptr ? run.heap().find(*found, name) : Value();
        value.is_present()) {
      return value;
    }
  }
  return {};
}

/// `hasattr`. For a new name, Module's `__getattr__` would raise, which is slow.
bool has_attribute(Run& run, Value module, Str& name) {
  const Class& type = type_of(module);
  const Value fallback = find_member(run, type, "__getattr__");
  if (find_member(run, type, name).is_present() ||
      !fallback.is(find_member(run, module_class(), "__getattr__"))) {
    return find_attribute(run, module, name).is_present();
  }
  return run.heap().find(instance_dict(module), name).is_present() ||
         find_in_tables(run, module, name).is_present();
}

Str& checked_name(Run& run, Value module, const char* table, Value given) {
  table_of(run, module, table);
  Str* name = given.as<Str>();
  if (name == nullptr) {
    raise(Error::kTypeError, "the name should be a string");
  }
  if (name->text().empty() || name->text().find('.') != std::string::npos ||
      (!holds(run, module, table, *name) && has_attribute(run, module, *name))) {
    raise(Error::kKeyError, "the name '" + name->text() + "' is malformed or already taken");
  }
  return *name;
}

void check_kind(bool is_right, Value value, const char* expected) {
  if (!is_right && !value.is_none()) {
    raise(Error::kTypeError, "cannot assign a " + type_of(value).name() + " as a " + expected);
  }
}

Value register_parameter(Run& run, const Args& args) {
  const auto [self, given, parameter] = args.bind({"self", "name", "param"});
  Str& name = checked_name(run, self, kParameters, given);
  check_kind(is_parameter(run, parameter), parameter, "parameter");
  if (!parameter.is_none() && !get(run, parameter, "grad_fn").is_none()) {
    raise(Error::kValueError, "cannot assign a non-leaf tensor as a parameter");
  }
  store_item(run, table_of(run, self, kParameters), name, parameter);
  return Value::none();
}

Value register_buffer(Run& run, const Args& args) {
  const auto [self, given, tensor, persistent] =
      args.bind({"self", "name", "tensor", "persistent?"});
  Str& name = checked_name(run, self, kBuffers, given);
  check_kind(is_tensor(tensor), tensor, "buffer");
  store_item(run, table_of(run, self, kBuffers), name, tensor);
  if (flag(run, persistent, true)) {
    run.heap().erase(table_of(run, self, kNonPersistent), name);
  } else {
    store_item(run, table_of(run, self, kNonPersistent), name, Value::none());
  }
  return Value::none();
}

Value add_module(Run& run, const Args& args) {
  const auto [self, given, module] = args.bind({"self", "name", "module"});
  check_kind(is_module(module), module, "submodule");
  Str& name = checked_name(run, self, kSubmodules, given);
  store_item(run, table_of(run, self, kSubmodules), name, module);
  return Value::none();
}

/// Takes the name out of every place but `kept`, where it is about to go.
void make_room(Run& run, Value module, Str& name, const char* kept) {
  table_of(run, module, kept);
  erase_item(run, instance_dict(module), name);
  for (const char* table : {kParameters, kBuffers, kSubmodules, kNonPersistent}) {
    if (std::string_view(table) != kept) {
      erase_item(run, table_of(run, module, table), name);
    }
  }
}

bool is_marked_buffer(Run& run, Value value) {
  return is_tensor(value) &&
         run.heap().find(*value.object()->attributes(), "_is_buffer").is_present();
}

Value set_member(Run& run, const Args& args) {
  const Value self = args[0];
  Str& name = expect<Str>(args[1]);
  const Value value = args[2];
  if (is_parameter(run, value)) {
    make_room(run, self, name, kParameters);
    call_on(run, self, "register_parameter", {name, value});
  } else if (holds(run, self, kParameters, name)) {
    check_kind(false, value, "parameter");
    call_on(run, self, "register_parameter", {name, value});
  } else if (is_module(value)) {
    make_room(run, self, name, kSubmodules);
    store_item(run, table_of(run, self, kSubmodules), name, value);
  } else if (holds(run, self, kSubmodules, name)) {
    check_kind(false, value, "submodule");
    store_item(run, table_of(run, self, kSubmodules), name, value);
  } else if (const bool marked = is_marked_buffer(run, value);
             marked || holds(run, self, kBuffers, name)) {
    const Value persistent = marked ? get(run, value, "persistent")
                                    : Value::boolean(!holds(run, self, kNonPersistent, name));
    call_on(run, self, "register_buffer", {name, value, persistent});
  } else {
    call_on(run, run.record(types().super, {module_class(), self}), "__setattr__", {name, value});
  }
  return Value::none();
}

Value get_member(Run& run, const Args& args) {
  Str& name = expect<Str>(args[1]);
  if (const Value value = find_in_tables(run, args[0], name); value.is_present()) {
    return value;
  }
  raise(Error::kAttributeError,
        "'" + type_of(args[0]).name() + "' object has no attribute '" + name.text() + "'");
}

Value delete_member(Run& run, const Args& args) {
  Str& name = expect<Str>(args[1]);
  for (const char* table : {kParameters, kBuffers, kSubmodules}) {
    if (erase_item(run, table_of(run, args[0], table), name)) {
      erase_item(run, table_of(run, args[0], kNonPersistent), name);
      return Value::none();
    }
  }
  return call_on(run, run.record(types().super, {module_class(), args[0]}), "__delattr__", {name});
}

/// `nn.Buffer`: a tensor that a module files as a buffer when it is assigned.
Value make_buffer(Run& run, const Args& args) {
  const auto [data, persistent] = args.bind({"data", "*persistent?"});
  const Value buffer = call_on(run, call_on(run, data, "detach"), "requires_grad_",
                               {get(run, data, "requires_grad")});
  set(run, buffer, "persistent", persistent.or_else(Value::boolean(true)));
  set(run, buffer, "_is_buffer", Value::boolean(true));
  return buffer;
}

Class& make_module_class() {
  ClassBuilder module("torch.nn.modules.module.Module");
  module.plain()
      .method("__init__",
              [](Run& run, const Args& args) {
                if (args.size() > 1 || !args.keywords.empty()) {
                  raise(Error::kTypeError, "Module.__init__() takes no arguments");
                }
                initialize_module(run, args[0]);
                return Value::none();
              })
      .method("forward",
              [](Run&, const Args&) -> Value {
                raise(Error::kNotImplementedError, "the module has no forward");
              })
      .method("__getattr__", taking(2, get_member))
      .method("__setattr__", taking(3, set_member))
      .method("__delattr__", taking(2, delete_member))
      .method("register_parameter", register_parameter)
      .method("register_buffer", register_buffer)
      .method("add_module", add_module)
      .method("register_module", add_module);
  define_hook_methods(module);
  define_traversal_methods(module);
  define_state_methods(module);
  return module.constant("<properties>", Shared::str(""))
      .lacks(
          "T_destination __setstate__ _compiled_call_impl _get_backward_hooks "
          "_get_backward_pre_hooks "
          "_get_name _load_from_state_dict _maybe_warn_non_full_backward_hook _named_members "
          "_register_load_state_dict_pre_hook _register_state_dict_hook "
          "_replicate_for_data_parallel "
          "_save_to_state_dict _slow_forward _version _wrapped_call_impl call_super_init compile "
          "dump_patches extra_repr get_extra_state ipu mtia register_backward_hook "
          "register_load_state_dict_post_hook register_load_state_dict_pre_hook "
          "register_state_dict_post_hook register_state_dict_pre_hook set_extra_state "
          "set_submodule "
          "share_memory to_empty type xpu")
      .type();
}

/// The tables of a new module, and the class of each.
std::vector<std::pair<Str*, Class*>> make_table_list() {
  std::vector<std::pair<Str*, Class*>> tables = {{&Shared::str(kNonPersistent), &types().set}};
  for (const char* name : {kParameters, kBuffers, kSubmodules}) {
    tables.emplace_back(&Shared::str(name), &types().dict);
  }
  for (const char* name : kHookTables) {
    tables.emplace_back(&Shared::str(name), &types().ordered_dict);
  }
  for (const char* name : kHookOptionTables) {
    tables.emplace_back(&Shared::str(name), &types().ordered_dict);
  }
  return tables;
}

}  // namespace

Class& module_class() {
  static Class& type = make_module_class();
  return type;
}

bool is_module(Value value) { return value.is_object() && has_type(value, module_class()); }

Dict& table_of(Run& run, Value module, const char* name) {
  Dict* table = find_table(run, module, name);
  if (table == nullptr) {
    raise(Error::kAttributeError, "Module.__init__() has not been called");
  }
  return *table;
}

void initialize_module(Run& run, Value module) {
  static const auto tables = make_table_list();
  Dict& attributes = instance_dict(module);
  store_item(run, attributes, run.str("training"), Value::boolean(true));
  store_item(run, attributes, run.str("_is_full_backward_hook"), Value::none());
  for (const auto& [name, type] : tables) {
    store_item(run, attributes, *name, run.make<Dict>(*type));
  }
}

ClassBuilder module_subclass(std::string_view name) {
  return ClassBuilder("torch.nn.modules." + std::string(name), {&module_class()}).lacks("");
}

void install_nn(Library& library) {
  ModuleBuilder nn = library.module("torch.nn");
  nn.type(module_class()).function("Buffer", make_buffer);
  library.module("torch.nn.modules.module").type(module_class());
  // No module here is one, but programs that hook every module ask.
  library.module("torch.fx").type(ClassBuilder("torch.fx.graph_module.GraphModule").type());
  install_global_hooks(library);
  install_containers(nn);
  install_layers(nn);
  install_init(library.module("torch.nn.init"));
  install_optimizers(library.module("torch.optim"));
}

}  // namespace lockstep::reference::nn
