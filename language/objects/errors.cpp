#include "language/objects/errors.h"

#include <array>

#include "language/objects/native.h"

namespace lockstep::language {
namespace {

struct ErrorDefinition {
  std::string_view name;
  Error base;
};

// In the order of the enumeration, which has bases first.
constexpr std::array<ErrorDefinition, kErrorCount> kErrors = {{
    {"BaseException", Error::kBaseException},
    {"Exception", Error::kBaseException},
    {"ArithmeticError", Error::kException},
    {"AssertionError", Error::kException},
    {"AttributeError", Error::kException},
    {"GeneratorExit", Error::kBaseException},
    {"ImportError", Error::kException},
    {"LookupError", Error::kException},
    {"IndexError", Error::kLookupError},
    {"KeyError", Error::kLookupError},
    {"NameError", Error::kException},
    {"RuntimeError", Error::kException},
    {"NotImplementedError", Error::kRuntimeError},
    {"OverflowError", Error::kArithmeticError},
    {"StopIteration", Error::kException},
    {"TypeError", Error::kException},
    {"UnboundLocalError", Error::kNameError},
    {"ValueError", Error::kException},
    {"ZeroDivisionError", Error::kArithmeticError},
    {"dataclasses.FrozenInstanceError", Error::kAttributeError},
}};

std::array<Class*, kErrorCount> make_error_classes() {
  std::array<Class*, kErrorCount> classes{};
  classes[0] = &ClassBuilder(kErrors[0].name).with_dict().subclassable().type();
  for (std::size_t i = 1; i < kErrorCount; ++i) {
    Class* base = classes[static_cast<std::size_t>(kErrors[i].base)];
    classes[i] = &ClassBuilder(kErrors[i].name, {base}).lacks("").type();
  }
  return classes;
}

}  // namespace

Class& error_class(Error error) {
  static const std::array<Class*, kErrorCount> classes = make_error_classes();
  return *classes[static_cast<std::size_t>(error)];
}

bool Raised::is(Error error) const { return type_->derives_from(error_class(error)); }

void raise(Error error, std::string message) {
  throw Raised(error_class(error), std::move(message));
}

void unsupported(std::string construct) { throw Unsupported(std::move(construct)); }

}  // namespace lockstep::language
