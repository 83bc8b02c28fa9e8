#include "reference_engine/script.h"

#include "language/syntax/parser.h"
#include "language/vm/compiler.h"

namespace lockstep::reference {
namespace {

using language::Node;
using language::Syntax;

Statement statement_of(const Node& node) {
  const bool may_be_decorated = node.is(Syntax::kFunction) || node.is(Syntax::kClass);
  const bool is_decorated = may_be_decorated && !node[0].children.empty();
  return {.code = language::compile(node),
          .line = is_decorated ? node[0].span.last_line + 1 : node.span.line,
          .end_line = node.span.last_line,
          .is_definition =
              may_be_decorated || node.is(Syntax::kImport) || node.is(Syntax::kImportFrom)};
}

Script compile_script(const std::string& source) {
  Node program = language::parse(source);
  if (program.children.empty()) {
    program.children.push_back({.kind = Syntax::kPass, .span = {.line = 1, .last_line = 1}});
  }
  Script script;
  script.reserve(program.children.size());
  for (const Node& node : program.children) script.push_back(statement_of(node));
  return script;
}

}  // namespace

std::shared_ptr<const Script> script_of(const std::string& source) {
  thread_local std::string last_source;
  thread_local std::shared_ptr<const Script> last;
  if (last == nullptr || source != last_source) {
    last = std::make_shared<const Script>(compile_script(source));
    last_source = source;
  }
  return last;
}

}  // namespace lockstep::reference
