#include "fuzz/operator_programs.h"

#include <algorithm>
#include <set>
#include <string>

namespace lockstep::fuzz {
namespace {

std::string operator_name(const Node& attribute) {
  const std::string& text = attribute.text;
  const std::size_t first = text.find_first_not_of('_');
  if (first == std::string::npos) return text;
  const std::string name = text.substr(first, text.find_last_not_of('_') + 1 - first);
  const std::string& owner = attribute[0].text;
  return is_one_of(owner, {"linalg", "fft", "special", "masked"}) ? owner + "_" + name : name;
}

void add_operators(const Node& function, std::set<std::string>& found) {
  walk(function[3], [&](const Node& node) {
    if (node.is(Syntax::kCall) && node[0].is(Syntax::kAttribute)) {
      found.insert("operator." + operator_name(node[0]));
    } else if (node.is(Syntax::kCall) &&
               is_one_of(node[0].text, {"checkpoint", "scan", "custom"})) {
      found.insert("operator." + node[0].text);
    } else if (node.is(Syntax::kAttribute) && is_one_of(node.text, {"T", "H", "mT", "mH"})) {
      found.insert("operator." + node.text);
    } else if (node.is(Syntax::kSubscript) && !node[1].is(Syntax::kNumber)) {
      found.insert("operator.getitem");  // a number may only pick one of several results
    }
  });
}

}  // namespace

bool is_operator_program(const Node& program) {
  return std::ranges::any_of(program.children, [](const Node& statement) {
    return statement.is(Syntax::kFunction) && statement.text == "operation";
  });
}

bool is_operator_helper(const Node& statement) {
  return statement.is(Syntax::kFunction) &&
         is_one_of(statement.text, {kFilled, kDifferentiate, "scramble"});
}

Features subjects_of(const Node& program) {
  std::set<std::string> found;
  for (const Node& statement : program.children) {
    if (statement.is(Syntax::kFunction) && !is_operator_helper(statement))
      add_operators(statement, found);
    if (assigned_name(statement).empty()) continue;
    walk(statement, [&](const Node& node) {
      if (node.is(Syntax::kAttribute) && is_one_of(node[0].text, {"nn", "optim"}) &&
          !is_one_of(node.text, {"Module", "Parameter", "functional"})) {
        found.insert("layer." + node.text);
      }
    });
  }
  return {found.begin(), found.end()};
}

}  // namespace lockstep::fuzz
