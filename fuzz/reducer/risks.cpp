#include "fuzz/reducer/risks.h"

#include "fuzz/syntax/calls.h"

namespace lockstep::fuzz {
namespace {

constexpr double kAfterDivergence = 0.005;
constexpr double kOutsideSlice = 0.06;
constexpr double kOrdinary = 0.25;
constexpr double kDiverging = 0.9;

/// What a statement of `__init__` or of a class body stores: `a` for `self.a = ...`, `a = ...` and
/// `self.register_buffer("a", ...)`.
std::string_view member_defined_by(const Node& statement) {
  if (statement.is(Syntax::kFunction)) return statement.text;
  if (statement.is(Syntax::kAssign)) return statement[0].text;
  const bool registers = statement.is(Syntax::kExpressionStatement) &&
                         callee_of(statement[0]) == "register_buffer" &&
                         statement[0].children.size() > 1;
  return registers ? std::string_view(statement[0][1].text) : std::string_view();
}

class Assessment {
 public:
  Assessment(const Node& program, const ReduceOptions& options)
      : program_(program), options_(options), variable_(diverging_variable(options)) {
    walk(program, [&](const Node& node) { ++spellings_[node.text]; });
    walk_editable(program, [&](const Node& node, const Node&) {
      for (const Node* result : results_of(node)) risks_[id_of(*result)] = kOrdinary;
      if (node.is_statement() && results_of(node).empty()) risks_[id_of(node)] = kOrdinary;
    });
    for (const Node& statement : program.children) top_level(statement);
  }

  std::map<NodeId, double> take() { return std::move(risks_); }

 private:
  void top_level(const Node& statement) {
    if (statement.is(Syntax::kFunction)) return function(statement);
    if (statement.is(Syntax::kClass)) return members(statement[2]);
    if (options_.line == 0) return;
    if (statement.span.line > options_.line) {
      walk(statement, [&](const Node& node) { assess(node, kAfterDivergence); });
    } else if (statement.span.last_line >= options_.line) {
      assess(statement, kDiverging);
    }
  }

  void members(const Node& block) {
    for (const Node& member : block.children) {
      const std::string_view name = member_defined_by(member);
      if (name == "__init__") {
        members(member[3]);
      } else if (name == "forward") {
        function(member);
      } else if (!name.empty() && !name.starts_with("__") && spellings_[name] == 1 &&
                 options_.path.find(name) == std::string::npos) {
        walk(member, [&](const Node& node) { assess(node, kOutsideSlice); });
      }
    }
  }

  /// If the divergence is in one result of a call, the function's other results seldom matter.
  void function(const Node& definition) {
    if (definition[3].children.empty()) return;
    const std::vector<const Node*> results = results_of(definition[3].children.back());
    const Names names = callers_names(program_, definition);
    walk(program_, [&](const Node& node) {
      if (!node.is(Syntax::kAssign) || !calls_one_of(node[1], names)) return;
      if (!bound_names(node).contains(variable_)) return;
      for (std::size_t i = 0; i < results.size(); ++i) {
        const bool unpacked = node[0].children.size() == results.size();
        if (unpacked) assess(*results[i], node[0][i].text == variable_ ? kDiverging : 0.15);
      }
      if (results.size() == 1) assess(*results[0], kDiverging);
    });
  }

  void assess(const Node& node, double risk) {
    if (const auto found = risks_.find(id_of(node)); found != risks_.end()) found->second = risk;
  }

  const Node& program_;
  const ReduceOptions& options_;
  std::string variable_;
  std::map<std::string_view, int> spellings_;
  std::map<NodeId, double> risks_;
};

}  // namespace

std::map<NodeId, double> removal_risks(const Node& program, const ReduceOptions& options) {
  return Assessment(program, options).take();
}

std::string diverging_variable(const ReduceOptions& options) {
  return options.path.substr(0, options.path.find_first_of(".["));
}

}  // namespace lockstep::fuzz
