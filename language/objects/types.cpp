#include "language/objects/types.h"

#include "language/objects/native.h"

namespace lockstep::language {

Types make_types() {
  auto& object = Shared::make<Class>(nullptr, "object", "builtins", std::vector<Class*>());
  auto& type = Shared::make<Class>(nullptr, "type", "builtins", std::vector{&object});
  Shared::set_type(object, type);
  Shared::set_type(type, type);
  object.traits = {.subclassable = true, .plain = true};
  const auto define = [&](const char* name, const char* module = "builtins",
                          Class* base = nullptr) -> Class& {
    return Shared::make<Class>(&type, name, module, std::vector{base == nullptr ? &object : base});
  };
  Class& integer = define("int");
  Class& dict = define("dict");
  return {
      .object = object,
      .type = type,
      .none = define("NoneType"),
      .integer = integer,
      .boolean = define("bool", "builtins", &integer),
      .real = define("float"),
      .str = define("str"),
      .tuple = define("tuple"),
      .list = define("list"),
      .dict = dict,
      .ordered_dict = define("OrderedDict", "collections", &dict),
      .deque = define("deque", "collections"),
      .set = define("set"),
      .frozenset = define("frozenset"),
      .cell = define("cell"),
      .function = define("function"),
      .native_function = define("builtin_function_or_method"),
      .generator = define("generator"),
      .module = define("module"),
      .ellipsis = define("ellipsis"),
      .not_implemented = define("NotImplementedType"),
      .lacking = define("lacking"),
      .slot = define("member_descriptor"),
      .slice = define("slice"),
      .range = define("range"),
      .method = define("method"),
      .property = define("property"),
      .static_method = define("staticmethod"),
      .class_method = define("classmethod"),
      .super = define("super"),
      .partial_method = define("function"),
      .partial = define("partial", "functools"),
  };
}

Value ellipsis() {
  static const Value value = Shared::make<Object>(types().ellipsis, Layout::kPlain);
  return value;
}

Value not_implemented() {
  static const Value value = Shared::make<Object>(types().not_implemented, Layout::kPlain);
  return value;
}

Class& type_of_scalar(Value value) {
  switch (value.tag()) {
    case Value::Tag::kBool:
      return types().boolean;
    case Value::Tag::kInt:
      return types().integer;
    case Value::Tag::kFloat:
      return types().real;
    default:
      return types().none;
  }
}

}  // namespace lockstep::language
