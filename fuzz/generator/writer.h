#pragma once

#include <functional>
#include <initializer_list>
#include <set>
#include <span>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "fuzz/generator/draft.h"
#include "fuzz/generator/rehearsal.h"
#include "fuzz/generator/swarm.h"

namespace lockstep::fuzz {

using Filter = std::function<bool(const Operand&)>;
using Action = std::function<void()>;

/// Values for a pattern's own `$words`.
using Words = std::initializer_list<std::pair<std::string_view, std::string_view>>;

/// What a program calls the constructor that the user named.
inline constexpr std::string_view kWrapName = "wrap";

/// One way to write something.
struct Form {
  std::string_view pattern;
  std::string_view names = {};  ///< for its result, separated by spaces; none for a statement
  std::size_t least_rank = 0;   ///< of `$t`
};

/// What a piece writes with. Each statement runs on the reference engine as it is written, those
/// of a function too, with its parameters bound to examples. So a piece can ask what any tensor is
/// like, and need not know every rule: if a statement fails, or there is nothing to pick, the rest
/// of the piece does nothing and all that it wrote is taken back.
///
/// In a pattern `$t` is the operand given, or else any tensor. The other words are:
///   $other    a tensor that fits `$t`, or a constant    $tensor   a tensor of its shape
///   $c        a small constant    $k  a small integer   $data     a new tensor of its shape
///   $dim      one of its dimensions                     $shape, $numel
///   $rows, $columns   its first and last size           $row, $column   an index into those
///   $placements       some for a tensor of its shape    $replicated
class Writer {
 public:
  /// With `ranks`, the program starts by making `mesh`.
  Writer(const Policy& policy, Random& random, int ranks);

  [[nodiscard]] const Policy& policy() const { return policy_; }
  Random& random() { return random_; }
  bool chance(double probability) { return random_.chance(probability); }
  std::string_view one_of(std::initializer_list<std::string_view> choices);
  /// True with this probability if the program drew the feature, which then counts as used.
  bool opts_for(std::string_view feature, double probability = 0.5);
  [[nodiscard]] bool has_used(Trait trait) const;
  [[nodiscard]] bool rounds() const { return swarm_.rounds(); }
  /// The shape of the inputs and of most state.
  [[nodiscard]] const Sizes& shape() const { return shape_; }
  /// Empty for a program without ranks.
  [[nodiscard]] const Sizes& mesh() const { return mesh_; }
  Call& call() { return draft_.call; }
  [[nodiscard]] const Draft& draft() const { return draft_; }

  // Pieces.
  /// Writes up to `count` pieces of a stage, and returns whether it wrote any.
  bool steps(Stage stage, std::int64_t count = 1);
  /// Keeps all that `action` writes, or none of it.
  bool attempt(const Action& action);
  void require(bool condition) { failed_ = failed_ || !condition; }
  [[nodiscard]] bool failed() const { return failed_; }

  // Variables. Those that nothing has used yet are picked more often.
  /// The first of these names that is free, or else a numbered one.
  std::string fresh(std::string_view names);
  void declare(Variable variable);
  /// A place such as `owner.member`, visible wherever its owner is.
  void declare_member(const std::string& owner, std::string_view member, Kind kind);
  Operand tensor(const Filter& filter = {});
  std::optional<Operand> find_tensor(const Filter& filter);
  /// The tensor in this place.
  Operand operand(const std::string& place);
  /// A variable of this kind whose name passes the filter; its name is empty if there is none.
  Variable find(Kind kind, const std::function<bool(std::string_view)>& filter = {});
  std::string pick(Kind kind);
  /// Picks one or, in a function, may have `make` add one to the program's state.
  Variable need(Kind kind, void (*make)(Writer&));
  /// The tensors and objects that this function has made and not used.
  [[nodiscard]] std::vector<std::string> unused_locals() const;

  // Text.
  std::string fill(std::string_view pattern, const Operand& subject, Words words = {});
  std::string fill(std::string_view pattern, Words words = {});
  /// A `torch.tensor(...)` of small dyadic numbers; `options` are further keyword arguments.
  std::string plain_literal(const Sizes& sizes, std::string_view options = {});
  /// The same, but a DTensor if the program has a mesh.
  std::string literal(const Sizes& sizes, std::string_view options = {});
  /// The same again, for a statement that will stand at top level.
  std::string outer_literal(const Sizes& sizes, std::string_view options = {});
  /// The tensor inside the constructor that the user named, if any.
  std::string wrapped(const std::string& tensor);
  void say(const std::string& statement);
  /// Adds a statement that cannot run by itself, such as `return`.
  void write(const std::string& statement);
  /// Runs a statement that is not part of the program.
  void rehearse(const std::string& statement);
  /// Assigns to a new variable and returns its name.
  std::string let(std::string_view names, const std::string& value, Kind kind = Kind::kTensor);
  /// Writes one of the forms that the operand's rank allows.
  void use(std::span<const Form> forms, const Operand& subject, Words words = {});
  void use(std::initializer_list<Form> forms, const Operand& subject, Words words = {}) {
    use(std::span(forms.begin(), forms.size()), subject, words);
  }
  void import(std::string_view statement);
  /// Adds a function or class to the top of the program.
  void define(const std::string& definition);
  /// The same without running it, for one that has been rehearsed in parts.
  void write_definition(const std::string& definition);

  // Scopes.
  [[nodiscard]] bool in_function() const { return !scopes_.empty(); }
  /// Returns the indented body that `action` writes. It sees the parameters and shared variables
  /// and, if it is a `closure`, those of the function around it.
  std::string body(const std::vector<Argument>& parameters, const Action& action,
                   bool closure = false);
  /// The same for the compiled function, whose parameters are those of call().
  std::string main_body(const std::vector<Argument>& implicit, const Action& action);
  /// Gives the compiled function one more parameter, and returns its name. Only that function can.
  std::string add_parameter(std::string_view names, const std::string& value, Kind kind);
  /// Writes statements under a `with`, `if` or `for` header. Only a `with` keeps its variables.
  void block(const std::string& header, const Action& action);
  /// Writes top-level statements, which run before the first call, from inside a function.
  void at_top(const Action& action);
  /// From here on the rehearsal is the program itself: it starts again and runs the real text.
  void perform();
  /// Fails unless every top-level tensor is tame.
  void require_tame();

 private:
  struct Scope {
    std::vector<Variable> variables;
    std::string text;
    std::vector<std::string> headers;  ///< of the open blocks
    bool is_main = false;
  };
  class Checkpoint;

  void make_mesh(int ranks);
  std::vector<Variable>& variables();
  Variable* draw_variable(Kind kind, const std::function<bool(const Variable&)>& accept);
  std::string expand(std::string_view word, const Operand& subject);
  void bind(const Argument& parameter, const std::vector<Variable>& outer);
  std::string scoped(const std::vector<Argument>& parameters, const Action& action, Scope scope);
  void run(const std::string& statement);
  bool replay();

  const Policy& policy_;
  Random& random_;
  Swarm swarm_;
  Sizes shape_;
  Sizes mesh_;
  Rehearsal rehearsal_;
  Draft draft_;
  std::vector<Scope> scopes_;
  std::set<std::string, std::less<>> names_;
  int nesting_ = 0;
  bool failed_ = false;
  bool performing_ = false;
  bool stale_ = false;  ///< while performing: the rehearsal is not what the draft would leave
  int statements_run_ = 0;
};

}  // namespace lockstep::fuzz
