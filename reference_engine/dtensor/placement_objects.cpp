#include "reference_engine/dtensor/placement_objects.h"

#include <algorithm>

#include "language/builtins/helpers.h"

namespace lockstep::reference::dtensor {
namespace {

using Kind = Placement::Kind;
using language::Record;
using language::taking;

struct PlacementClasses {
  Class& base;
  std::array<Class*, 3> by_kind;
};

const PlacementClasses& placement_classes() {
  static const PlacementClasses kClasses = [] {
    const auto make = [](const std::string& name, std::initializer_list<Class*> bases) {
      return &ClassBuilder("torch.distributed.tensor.placement_types." + name, bases).type();
    };
    Class* base = make("Placement", {});
    return PlacementClasses{
        *base, {make("Replicate", {base}), make("Shard", {base}), make("Partial", {base})}};
  }();
  return kClasses;
}

Class& class_of(Kind kind) { return *placement_classes().by_kind.at(static_cast<int>(kind)); }

Placement to_placement(Value value) {
  if (!has_type(value, placement_classes().base)) language::refuse_argument(value);
  const auto& record = expect<Record>(value);
  return {static_cast<Kind>(record[0].as_int()), record[1].as_int()};
}

Reduce to_reduce(Value name) {
  if (name.is_absent()) return Reduce::kSum;
  const auto* const found = std::ranges::find(kReduceNames, language::text_of(name));
  if (found == kReduceNames.end()) refuse("the reduction '{}'", language::text_of(name));
  return static_cast<Reduce>(found - kReduceNames.begin());
}

Native testing_for(Kind kind) {
  return [kind](Run& run, const PyArgs& args) {
    const auto [self, dim] = args.bind({"self", "dim?"});
    const Placement placement = to_placement(self);
    if (dim.is_given() && kind != Kind::kShard) language::refuse_argument(dim);
    return Value::boolean(placement.kind == kind &&
                          (!dim.is_given() || placement.dim() == to_index(run, dim)));
  };
}

}  // namespace

std::array<Class*, 3> define_placements() {
  ClassBuilder(placement_classes().base)
      .method("is_replicate", testing_for(Kind::kReplicate))
      .method("is_shard", testing_for(Kind::kShard))
      .method("is_partial", testing_for(Kind::kPartial))
      .method("__eq__",
              taking(2,
                     [](Run&, const PyArgs& args) {
                       return Value::boolean(has_type(args[1], placement_classes().base) &&
                                             to_placement(args[0]) == to_placement(args[1]));
                     }))
      .method("__hash__", language::refusing("the hash of a placement"))
      .method("__repr__", language::refusing("the text of a placement"));
  ClassBuilder(class_of(Kind::kReplicate)).constructor(taking(1, [](Run& run, const PyArgs&) {
    return placement_value(run, kReplicate);
  }));
  ClassBuilder(class_of(Kind::kShard))
      .field("dim", 1)
      .constructor([](Run& run, const PyArgs& args) {
        return placement_value(run, Placement::shard(to_index(run, args.bind({"cls", "dim"})[1])));
      });
  ClassBuilder(class_of(Kind::kPartial))
      .constructor(guarded([](Run& run, const PyArgs& args) {
        return placement_value(run,
                               Placement::partial(to_reduce(args.bind({"cls", "reduce_op?"})[1])));
      }))
      .property("reduce_op", [](Run& run, const PyArgs& args) -> Value {
        return run.str(std::string(kReduceNames.at(to_placement(args[0]).detail)));
      });
  return placement_classes().by_kind;
}

Value placement_value(Run& run, Placement placement) {
  return run.record(class_of(placement.kind), {Value::integer(static_cast<int>(placement.kind)),
                                               Value::integer(placement.detail)});
}

Placements to_placements(Run& run, Value given, const Shape& mesh, std::int64_t dims) {
  Placements placements(mesh.size());
  if (!given.is_given()) return placements;
  const Values values = collect(run, given);
  if (values.size() != mesh.size()) refuse("placements that are not one for each axis of the mesh");
  std::ranges::transform(values, placements.begin(), to_placement);
  if (!reductions_commute(placements)) refuse("pending reductions of two kinds");
  for (Placement& each : placements) {
    if (!each.is_shard()) continue;
    if (each.dim() < -dims || each.dim() >= dims) refuse("{} of {} dimensions", each.str(), dims);
    each = Placement::shard(wrap_dim(each.dim(), dims));
  }
  return placements;
}

}  // namespace lockstep::reference::dtensor
