// The Writer's statements, scopes and transactions.

#include "fuzz/generator/writer.h"

#include <algorithm>
#include <array>

#include "fuzz/generator/placements.h"

namespace lockstep::fuzz {
namespace {

constexpr int kTriesPerStep = 5;
constexpr int kMostNesting = 2;
constexpr std::int64_t kMostElements = 48;
/// The user's constructor is not ours to run, so the rehearsal has plain tensors.
constexpr const char* kStandInForWrap = "wrap = lambda tensor: tensor\n";

Sizes draw_shape(Random& random) {
  // Square shapes survive a transpose, and a size of 1 is a special case in most compilers.
  static const std::array<Sizes, 10> shapes = {Sizes{3},    Sizes{4},    Sizes{4},    Sizes{6},
                                               Sizes{2, 2}, Sizes{2, 2}, Sizes{2, 3}, Sizes{2, 3},
                                               Sizes{3, 2}, Sizes{1, 4}};
  return random.pick(shapes);
}

bool is_member_of(const std::string& place, const std::string& owner) {
  return place.size() > owner.size() && place.starts_with(owner) && place[owner.size()] == '.';
}

}  // namespace

/// Lists only grow during an attempt, so their lengths are enough to take it back.
class Writer::Checkpoint {
 public:
  explicit Checkpoint(Writer& writer)
      : writer_(writer),
        imports_(writer.draft_.imports.size()),
        definitions_(writer.draft_.definitions.size()),
        statements_(writer.draft_.statements.size()),
        variables_(writer.draft_.variables.size()),
        pieces_(writer.draft_.pieces.size()),
        call_(writer.draft_.call) {
    for (const Scope& scope : writer.scopes_) {
      scopes_.emplace_back(scope.variables.size(), scope.text.size());
    }
  }

  void restore() {
    Draft& draft = writer_.draft_;
    draft.imports.resize(imports_);
    draft.definitions.resize(definitions_);
    draft.statements.resize(statements_);
    draft.variables.resize(variables_);
    draft.pieces.resize(pieces_);
    draft.call = std::move(call_);
    for (std::size_t i = 0; i < scopes_.size(); ++i) {
      writer_.scopes_[i].variables.resize(scopes_[i].first);
      writer_.scopes_[i].text.resize(scopes_[i].second);
    }
  }

 private:
  Writer& writer_;
  std::size_t imports_, definitions_, statements_, variables_, pieces_;
  Call call_;
  std::vector<std::pair<std::size_t, std::size_t>> scopes_;
};

Writer::Writer(const Policy& policy, Random& random, int ranks)
    : policy_(policy),
      random_(random),
      swarm_(policy, random, ranks > 0),
      shape_(ranks > 0 ? draw_distributed_shape(ranks, random) : draw_shape(random)),
      rehearsal_(ranks) {
  import("import torch");
  if (!policy.wrap.empty()) rehearsal_.run(kStandInForWrap);
  if (ranks > 0) make_mesh(ranks);
}

void Writer::make_mesh(int ranks) {
  opts_for("dtensor.mesh", 1);
  // Two ranks make only a degenerate grid.
  mesh_ = draw_mesh(ranks, opts_for("dtensor.grid", ranks < 4 ? 0.25 : 1), random_);
  import("from torch.distributed.tensor import DTensor, Partial, Replicate, Shard");
  import("from torch.distributed.tensor import distribute_tensor, init_device_mesh");
  say(fresh("mesh") + fill(" = init_device_mesh(DEVICE, $shape)", Operand{.sizes = mesh_}));
}

std::string_view Writer::one_of(std::initializer_list<std::string_view> choices) {
  return random_.pick(choices);
}

bool Writer::opts_for(std::string_view feature, double probability) {
  const Piece* piece = swarm_.find(feature);
  if (piece == nullptr || !chance(probability)) return false;
  draft_.pieces.push_back(piece);
  return true;
}

bool Writer::has_used(Trait trait) const {
  return std::any_of(draft_.pieces.begin(), draft_.pieces.end(),
                     [&](const Piece* piece) { return piece->has(trait); });
}

bool Writer::steps(Stage stage, std::int64_t count) {
  const bool may_nest = nesting_ < kMostNesting;
  std::int64_t written = 0;
  ++nesting_;
  for (std::int64_t tries = count * kTriesPerStep; tries > 0 && written < count && !failed_;
       --tries) {
    const Piece* piece = swarm_.draw(stage, may_nest, random_);
    if (piece == nullptr) break;
    // The body of a hook is written after the options of the call that will run it.
    if (stage == kBody && draft_.call.is_full_graph && piece->has(kBreaks)) continue;
    const bool kept = attempt([&] {
      draft_.pieces.push_back(piece);
      piece->write(*this);
    });
    written += kept ? 1 : 0;
  }
  --nesting_;
  return written > 0;
}

bool Writer::attempt(const Action& action) {
  if (failed_) return false;
  Checkpoint checkpoint(*this);
  const int statements_before = statements_run_;
  action();
  const bool settles = performing_ && !in_function();
  if (settles && stale_ && !failed_) require(replay());
  if (!failed_) return true;

  checkpoint.restore();
  failed_ = settles && statements_run_ != statements_before && !replay();
  return false;
}

void Writer::run(const std::string& statement) {
  if (failed_) return;
  ++statements_run_;
  require(rehearsal_.run(statement));
}

bool Writer::replay() {
  rehearsal_.restart();
  if (!policy_.wrap.empty()) rehearsal_.run(kStandInForWrap);
  stale_ = false;
  const auto run_all = [&](const std::vector<std::string>& statements) {
    return std::all_of(statements.begin(), statements.end(),
                       [&](const std::string& statement) { return rehearsal_.run(statement); });
  };
  return run_all(draft_.imports) && run_all(draft_.definitions) && run_all(draft_.statements);
}

void Writer::perform() {
  performing_ = true;
  require(!failed_ && replay());
}

void Writer::require_tame() {
  for (const Variable& variable : draft_.variables) {
    if (variable.kind == Kind::kTensor && !failed_) {
      require(rehearsal_.is_tame(variable.name, !rounds()));
    }
  }
}

void Writer::rehearse(const std::string& statement) {
  stale_ = true;
  run(statement + '\n');
}

void Writer::say(const std::string& statement) {
  std::string runnable = statement + '\n';
  if (in_function()) {
    stale_ = true;
    const std::vector<std::string>& headers = scopes_.back().headers;
    for (std::size_t i = headers.size(); i-- > 0;) {
      if (headers[i].starts_with("with ")) runnable = headers[i] + '\n' + indented(runnable);
    }
  }
  run(runnable);
  write(statement);
}

void Writer::write(const std::string& statement) {
  if (failed_) return;
  if (in_function()) {
    Scope& scope = scopes_.back();
    scope.text += indented(statement, static_cast<int>(scope.headers.size()) + 1);
  } else {
    draft_.statements.push_back(statement + '\n');
  }
}

std::string Writer::let(std::string_view names, const std::string& value, Kind kind) {
  if (failed_) return {};
  std::string name = fresh(names);
  say(name + " = " + value);
  if (kind == Kind::kTensor) {
    const Operand made = operand(name);
    require(made.numel() > 0 && made.numel() <= kMostElements && made.rank() <= 4);
    require(failed_ || rehearsal_.is_tame(name, !rounds()));
  }
  if (failed_) names_.erase(name);
  declare({.name = name,
           .kind = kind,
           .is_shared = !in_function() && kind != Kind::kTensor,
           .is_local = in_function()});
  return name;
}

void Writer::use(std::span<const Form> forms, const Operand& subject, Words words) {
  std::vector<double> weights;
  for (const Form& form : forms) weights.push_back(form.least_rank <= subject.rank() ? 1 : 0);
  require(*std::max_element(weights.begin(), weights.end()) > 0);
  if (failed_) return;
  const Form& form = forms[random_.weighted(weights)];
  const std::string text = fill(form.pattern, subject, words);
  if (form.names.empty()) {
    say(text);
  } else {
    let(form.names, text);
  }
}

void Writer::import(std::string_view statement) {
  std::string line = std::string(statement) + '\n';
  std::vector<std::string>& imports = draft_.imports;
  if (std::find(imports.begin(), imports.end(), line) != imports.end()) return;
  run(line);
  imports.push_back(std::move(line));
}

void Writer::write_definition(const std::string& definition) {
  draft_.definitions.push_back(definition.ends_with('\n') ? definition : definition + '\n');
}

void Writer::define(const std::string& definition) {
  write_definition(definition);
  run(draft_.definitions.back());
}

/// The parameter gets the members that its example has.
void Writer::bind(const Argument& parameter, const std::vector<Variable>& outer) {
  if (parameter.parameter != parameter.value) {
    rehearse(parameter.parameter + " = " + parameter.value);
  }
  std::vector<Variable> bound = {{.name = parameter.parameter, .kind = parameter.kind}};
  for (const Variable& variable : outer) {
    if (!is_member_of(variable.name, parameter.value)) continue;
    bound.push_back({.name = parameter.parameter + variable.name.substr(parameter.value.size()),
                     .kind = variable.kind});
  }
  for (Variable& variable : bound) declare(std::move(variable));
}

std::string Writer::scoped(const std::vector<Argument>& parameters, const Action& action,
                           Scope scope) {
  if (failed_) return {};
  // Inside its own method or hook, an object goes by the parameter's name alone.
  std::erase_if(scope.variables, [&](const Variable& variable) {
    return std::any_of(parameters.begin(), parameters.end(), [&](const Argument& parameter) {
      return parameter.kind == Kind::kModule &&
             (variable.name == parameter.value || is_member_of(variable.name, parameter.value));
    });
  });
  // Names such as `self` are not unique, and the function around this one may need its own back.
  std::string restore;
  for (const Argument& parameter : parameters) {
    if (!rehearsal_.exists(parameter.parameter)) continue;
    const std::string saved = fresh("_saved");
    rehearse(saved + " = " + parameter.parameter);
    restore += parameter.parameter + " = " + saved + '\n';
  }
  scopes_.push_back(std::move(scope));
  for (const Argument& parameter : parameters) {
    bind(parameter, scopes_.size() > 1 ? scopes_[scopes_.size() - 2].variables : draft_.variables);
  }
  action();
  scope = std::move(scopes_.back());
  scopes_.pop_back();
  if (!restore.empty()) rehearsal_.run(restore);

  for (const Variable& variable : scope.variables) {
    for (const Argument& parameter : parameters) {
      if (parameter.kind == Kind::kTensor || !is_member_of(variable.name, parameter.parameter)) {
        continue;
      }
      declare_member(parameter.value, variable.name.substr(parameter.parameter.size() + 1),
                     variable.kind);
    }
  }
  require(!scope.text.empty());
  return scope.text;
}

std::string Writer::body(const std::vector<Argument>& parameters, const Action& action,
                         bool closure) {
  Scope scope;
  for (const Variable& variable : closure ? variables() : draft_.variables) {
    if (!closure && !variable.is_shared) continue;
    scope.variables.push_back(variable);
    scope.variables.back().is_local = false;
  }
  return scoped(parameters, action, std::move(scope));
}

std::string Writer::main_body(const std::vector<Argument>& implicit, const Action& action) {
  std::vector<Argument> parameters = implicit;
  parameters.insert(parameters.end(), call().arguments.begin(), call().arguments.end());
  return body(parameters, [&] {
    scopes_.back().is_main = true;
    action();
  });
}

std::string Writer::add_parameter(std::string_view names, const std::string& value, Kind kind) {
  require(in_function() && scopes_.back().is_main);
  if (failed_) return {};
  const Argument argument = {fresh(names), value, kind};
  call().arguments.push_back(argument);
  bind(argument, draft_.variables);
  return argument.parameter;
}

void Writer::block(const std::string& header, const Action& action) {
  require(in_function());
  if (failed_) return;
  write(header);
  const std::size_t length = scopes_.back().text.size();
  const std::size_t variable_count = variables().size();
  scopes_.back().headers.push_back(header);
  action();
  scopes_.back().headers.pop_back();
  require(scopes_.back().text.size() > length);
  if (!header.starts_with("with ")) variables().resize(variable_count);
}

void Writer::at_top(const Action& action) {
  const std::size_t known = draft_.variables.size();
  std::vector<Scope> suspended = std::exchange(scopes_, {});
  action();
  scopes_ = std::move(suspended);
  for (std::size_t i = known; i < draft_.variables.size(); ++i) {
    if (!draft_.variables[i].is_shared) continue;
    for (Scope& scope : scopes_) scope.variables.push_back(draft_.variables[i]);
  }
}

}  // namespace lockstep::fuzz
