// Sequential, ModuleList, ModuleDict and ParameterList.

#include "language/builtins/iterators.h"
#include "reference_engine/nn/module.h"

namespace lockstep::reference::nn {
namespace {

using language::expect;
using language::taking;

Dict& submodules(Run& run, Value self) { return table_of(run, self, kSubmodules); }
Value numeral(Run& run, std::int64_t number) { return run.str(std::to_string(number)); }

Value count(Run& run, const Args& args) {
  return Value::integer(length(run, submodules(run, args[0])));
}

Value append(Run& run, const Args& args) {
  call_on(run, args[0], "add_module", {numeral(run, length(run, args[0])), args[1]});
  return args[0];
}

Value extend(Run& run, const Args& args) {
  for (const Value item : collect(run, args[1])) {
    call_on(run, args[0], "append", {item});
  }
  return args[0];
}

/// The constructor of a container that takes its first contents through this method.
Native filled_by(const char* method, std::string_view parameter) {
  return [method, parameter](Run& run, const Args& args) {
    const auto [self, contents] = args.bind({"self", parameter});
    initialize_module(run, self);
    if (contents.is_given()) {
      call_on(run, self, method, {contents});
    }
    return Value::none();
  };
}

std::pair<Value, Value> item_at(Run& run, Value self, Value index) {
  const std::int64_t position = to_index(run, index);
  const language::Table& table = run.heap().entries(submodules(run, self));
  const auto& entry = table[language::checked_position(position, table.size())];
  return {entry.key, entry.value};
}

/// Indexing. A slice gives a new container, made from a `holder` of that `part` of the table.
Native subscript(const char* part, Class& holder) {
  return taking(2, [part, &holder](Run& run, const Args& args) {
    if (as_record(args[1], types().slice) == nullptr) {
      return item_at(run, args[0], args[1]).second;
    }
    const Value all = run.list(collect(run, call_on(run, submodules(run, args[0]), part)));
    return call(run, type_of(args[0]), {call(run, holder, {get_item(run, all, args[1])})});
  });
}

ClassBuilder list_of_modules(std::string_view name) {
  return module_subclass(name)
      .method("__len__", count)
      .method("__iter__",
              [](Run& run, const Args& args) {
                return iterate(run, call_on(run, submodules(run, args[0]), "values"));
              })
      .method("__setitem__",
              taking(3,
                     [](Run& run, const Args& args) {
                       set_attribute(run, args[0],
                                     expect<Str>(item_at(run, args[0], args[1]).first), args[2]);
                       return Value::none();
                     }))
      .method("append", taking(2, append))
      .method("extend", taking(2, extend))
      .lacks("__add__ __delitem__ __iadd__ insert pop");
}

Value initialize_sequential(Run& run, const Args& args) {
  args.expect(1, SIZE_MAX);
  initialize_module(run, args[0]);
  if (args.size() == 2 && has_type(args[1], types().ordered_dict)) {
    for (const auto& [name, module] : mapping_items(run, args[1])) {
      call_on(run, args[0], "add_module", {name, module});
    }
    return Value::none();
  }
  for (std::int64_t i = 1; i < std::ssize(args.positional); ++i) {
    call_on(run, args[0], "add_module", {numeral(run, i - 1), args[i]});
  }
  return Value::none();
}

Class& make_sequential() {
  return list_of_modules("container.Sequential")
      .method("__init__", initialize_sequential)
      .method("__getitem__", subscript("items", types().ordered_dict))
      .method("forward",
              [](Run& run, const Args& args) {
                auto [self, value] = args.bind({"self", "input"});
                const Value modules = iterate(run, self);
                for (Value module = next(run, modules); module.is_present();
                     module = next(run, modules)) {
                  value = call(run, module, {value});
                }
                return value;
              })
      .lacks("__imul__ __mul__ __rmul__ _get_item_by_idx")
      .type();
}

Class& make_module_list() {
  return list_of_modules("container.ModuleList")
      .method("__init__", filled_by("extend", "modules?"))
      .method("__getitem__", subscript("values", types().list))
      .lacks("_get_abs_string_index")
      .type();
}

Class& make_module_dict() {
  ClassBuilder builder = module_subclass("container.ModuleDict");
  for (const char* name : {"__getitem__", "__delitem__", "__len__", "__iter__", "__contains__",
                           "keys", "values", "items", "clear"}) {
    builder.method(name, [name](Run& run, const Args& args) {
      return call(run, get(run, submodules(run, args[0]), name), args.drop(1));
    });
  }
  return builder.method("__init__", filled_by("update", "modules?"))
      .method("pop",
              [](Run& run, const Args& args) {
                const auto [self, key] = args.bind({"self", "key"});
                return call_on(run, submodules(run, self), "pop", {key});
              })
      .method("__setitem__", taking(3,
                                    [](Run& run, const Args& args) {
                                      return call_on(run, args[0], "add_module",
                                                     {args[1], args[2]});
                                    }))
      .method("update", taking(2,
                               [](Run& run, const Args& args) {
                                 for (const auto& [name, module] :
                                      mapping_items(run, call(run, types().dict, {args[1]}))) {
                                   set_item(run, args[0], name, module);
                                 }
                                 return Value::none();
                               }))
      .type();
}

Str& parameter_name(Run& run, Value self, Value index) {
  const std::int64_t position = to_index(run, index.is_integral() ? index : Value());
  return run.str(std::to_string(language::checked_position(position, length(run, self))));
}

Value set_parameter(Run& run, const Args& args) {
  const bool wraps = is_tensor(args[2]) && !is_parameter(run, args[2]);
  set_attribute(run, args[0], parameter_name(run, args[0], args[1]),
                wraps ? call_torch(run, "nn.Parameter", {args[2]}) : args[2]);
  return Value::none();
}

Class& make_parameter_list() {
  return module_subclass("container.ParameterList")
      .method("__init__",
              [](Run& run, const Args& args) {
                const auto [self, values] = args.bind({"self", "values?"});
                initialize_module(run, self);
                set(run, self, "_size", Value::integer(0));
                if (values.is_given()) {
                  call_on(run, self, "extend", {values});
                }
                return Value::none();
              })
      .method("__len__", [](Run& run, const Args& args) { return get(run, args[0], "_size"); })
      .method("__iter__", [](Run& run, const Args& args) { return iterate_by_index(run, args[0]); })
      .method("__getitem__", taking(2,
                                    [](Run& run, const Args& args) {
                                      return get_attribute(run, args[0],
                                                           parameter_name(run, args[0], args[1]));
                                    }))
      .method("__setitem__", taking(3, set_parameter))
      .method("append",
              taking(2,
                     [](Run& run, const Args& args) {
                       const Value index = Value::integer(length(run, args[0]));
                       set(run, args[0], "_size",
                           binary(run, language::BinaryOperator::kAdd, index, Value::integer(1)));
                       set_item(run, args[0], index, args[1]);
                       return args[0];
                     }))
      .method("extend", taking(2, extend))
      .lacks("__call__ __iadd__ _get_abs_string_index")
      .type();
}

}  // namespace

void install_containers(ModuleBuilder& nn) {
  nn.type(make_sequential())
      .type(make_module_list())
      .type(make_module_dict())
      .type(make_parameter_list());
}

}  // namespace lockstep::reference::nn
