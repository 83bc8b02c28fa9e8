#include "language/builtins/helpers.h"
#include "language/runtime/special_names.h"
#include "language/stdlib/install.h"

namespace lockstep::language {
namespace {

/// `itemgetter` or `attrgetter`: a Record of what to get.
Class& make_getter(std::string_view name, Value (*get)(Run&, Value owner, Value what)) {
  ClassBuilder builder(name);
  return builder
      .constructor([](Run& run, const Args& args) -> Value {
        args.expect(2, SIZE_MAX);
        return run.record(*args[0].as<Class>(),
                          Values(args.positional.begin() + 1, args.positional.end()));
      })
      .method("__call__", taking(2,
                                 [&type = builder.type(), get](Run& run, const Args& args) {
                                   Values found;
                                   for (const Value what : expect_record(args[0], type).fields()) {
                                     found.push_back(get(run, args[1], what));
                                   }
                                   return found.size() == 1 ? found[0]
                                                            : run.tuple(std::move(found));
                                 }))
      .type();
}

Value get_dotted(Run& run, Value owner, Value path) {
  for (const Value name :
       collect(run, call_method(run, expect<Str>(path), "split", {run.str(".")}))) {
    owner = call(run, run.library().builtins().find("getattr"), {owner, name});
  }
  return owner;
}

std::string_view without_underscores(const Key& special) {
  return special.text().substr(2, special.text().size() - 4);
}

}  // namespace

void install_operator(Library& library) {
  ModuleBuilder module = library.module("operator");
  for (std::size_t i = 0; i < kBinaryMethods.size(); ++i) {
    const auto op = static_cast<BinaryOperator>(i);
    const bool is_keyword = op == BinaryOperator::kAnd || op == BinaryOperator::kOr;
    module
        .function(
            std::string(without_underscores(kBinaryMethods[i].forward)) + (is_keyword ? "_" : ""),
            taking(2,
                   [op](Run& run, const Args& args) { return binary(run, op, args[0], args[1]); }))
        .function(without_underscores(kBinaryMethods[i].in_place),
                  taking(2, [op](Run& run, const Args& args) {
                    return binary_in_place(run, op, args[0], args[1]);
                  }));
  }
  for (std::size_t i = 0; i < kComparisonMethods.size(); ++i) {
    module.function(without_underscores(kComparisonMethods[i]),
                    taking(2, [i](Run& run, const Args& args) {
                      return compare(run, static_cast<Comparison>(i), args[0], args[1]);
                    }));
  }
  for (std::size_t i = 0; i < kUnaryMethods.size(); ++i) {
    module.function(without_underscores(kUnaryMethods[i]),
                    taking(1, [i](Run& run, const Args& args) {
                      return unary(run, static_cast<UnaryOperator>(i), args[0]);
                    }));
  }
  module.type(make_getter("operator.itemgetter", get_item))
      .type(make_getter("operator.attrgetter", get_dotted))
      .function(
          "getitem",
          taking(2, [](Run& run, const Args& args) { return get_item(run, args[0], args[1]); }))
      .function("setitem", taking(3,
                                  [](Run& run, const Args& args) {
                                    set_item(run, args[0], args[1], args[2]);
                                    return Value::none();
                                  }))
      .function("index", taking(1, [](Run& run, const Args& args) {
                  return Value::integer(to_index(run, args[0]));
                }));
}

}  // namespace lockstep::language
