#pragma once

#include <string_view>
#include <vector>

#include "fuzz/generator/generator.h"
#include "fuzz/generator/piece.h"
#include "fuzz/random.h"

namespace lockstep::fuzz {

/// The share of this policy's programs that have ranks; 1 or more for all.
double distributed_share(const Policy& policy);
/// Whether programs may run into what PyTorch documents that it does not do.
bool allows_limits(const Policy& policy);

/// The features that one program may use. A few at a time meet each other far more often than all
/// at once would, and no common bug can spoil every program.
class Swarm {
 public:
  Swarm(const Policy& policy, Random& random, bool has_ranks);

  /// Null if the program did not draw it.
  [[nodiscard]] const Piece* find(std::string_view name) const;
  /// Null if there is none for this stage.
  const Piece* draw(Stage stage, bool may_nest, Random& random) const;
  [[nodiscard]] bool rounds() const { return rounds_; }

 private:
  std::vector<const Piece*> pieces_;
  bool rounds_;
};

}  // namespace lockstep::fuzz
