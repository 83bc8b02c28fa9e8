#pragma once

#include <map>
#include <mutex>
#include <string>
#include <vector>

#include "core/result.h"
#include "fuzz/generator/generator.h"

namespace lockstep::harness {

/// What to draw for one program.
struct Diet {
  /// From 0 to 1, by operator, layer, piece or dtype ("torch.int8"): how often to draw it, against
  /// the usual. Only those under 1.
  std::map<std::string, double> shares;
  /// The operators and layers to keep to; empty for all.
  std::vector<std::string> familiar;
};

/// What a compiler of exported programs has taken and turned down. Safe to use from several
/// threads.
class Appetite {
 public:
  void learn(const fuzz::Generated& program, bool was_compiled);

  [[nodiscard]] Diet diet() const;

 private:
  struct Record {
    double taken = 0;
    double turned_down = 0;
  };

  mutable std::mutex mutex_;
  Record all_;
  std::map<std::string, Record> records_;
};

/// Whether the compiler gave a result, right or wrong.
bool was_compiled(const core::Result& result);

/// Leaves out the pieces that test only what such a compiler does not promise, unless they are
/// named.
void leave_out_unpromised(fuzz::Policy& policy);

}  // namespace lockstep::harness
