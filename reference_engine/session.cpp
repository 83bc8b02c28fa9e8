#include "reference_engine/session.h"

#include "language/syntax/parser.h"
#include "language/vm/compiler.h"
#include "language/vm/interpreter.h"
#include "reference_engine/bindings/tensor_object.h"
#include "reference_engine/dtensor/module.h"
#include "reference_engine/library/compile.h"
#include "reference_engine/library/custom_op.h"
#include "reference_engine/library/deepcopy.h"
#include "reference_engine/library/pytree.h"
#include "reference_engine/library/two_tensor.h"
#include "reference_engine/nn/module.h"

namespace lockstep::reference {

const language::Library& library() {
  static const language::Library whole = [] {
    language::Library made;
    install_torch(made);
    install_compile(made);
    define_tensor_deepcopy();
    install_custom_op(made);
    install_two_tensor(made);
    dtensor::install(made);
    pytree::install(made);
    nn::install_nn(made);
    return made;
  }();
  return whole;
}

std::shared_ptr<const language::Code> compile(std::string_view source) {
  return language::compile(language::parse(source));
}

std::shared_ptr<const language::Code> compile_expression(std::string_view source) {
  return language::compile(language::parse_expression(source));
}

Session::Session(language::Budget budget, const RuntimeOptions& options) : run_(library(), budget) {
  start_runtime(run_, options);
  run_.heap().store(run_.globals(), run_.str("DEVICE"),
                    run_.str(std::string(name_of(options.device))));
}

language::Value Session::execute(const std::shared_ptr<const language::Code>& code) {
  return language::execute(run_, code);
}

language::Value Session::variable(std::string_view name) {
  return run_.heap().find(run_.globals(), name);
}

}  // namespace lockstep::reference
