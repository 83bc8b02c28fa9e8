#include "reference_engine/library/pytree.h"

#include <algorithm>
#include <optional>

#include "language/builtins/helpers.h"
#include "language/builtins/mappings.h"
#include "reference_engine/bindings/tensor_object.h"

namespace lockstep::reference::pytree {
namespace {

using namespace language;
using language::Args;

constexpr const char* kRegistry = "pytree_nodes";  // From a class to (flatten, unflatten).

/// The fields of a TreeSpec. A leaf's class is None.
enum SpecField : std::uint8_t { kClass, kContext, kChildren, kLeafCount };

Class& spec_class() {
  static Class& type =
      ClassBuilder("torch.utils._pytree.TreeSpec")
          .field("num_leaves", kLeafCount)
          .method("__eq__",
                  taking(2,
                         [](Run& run, const Args& args) {
                           const Record* other = as_record(args[1], spec_class());
                           const Value own =
                               run.tuple(expect_record(args[0], spec_class()).fields());
                           return Value::boolean(other != nullptr &&
                                                 equal(run, own, run.tuple(other->fields())));
                         }))
          .type();
  return type;
}

Class& leaf_spec_class() {
  static Class& type = ClassBuilder("torch.utils._pytree.LeafSpec", {&spec_class()}).type();
  return type;
}

Value leaf_spec() {
  static const Value spec = Shared::make<Record>(
      leaf_spec_class(), Values{Value::none(), Value::none(), Value::none(), Value::integer(1)});
  return spec;
}

Value find_registered(Run& run, Class& type) {
  const auto* registry =
      type.is_shared() ? nullptr : run.heap().find(run.module_state(), kRegistry).as<Dict>();
  return registry == nullptr ? Value() : run.heap().find(*registry, Key(run, type));
}

bool is_named_tuple(Run& run, const Class& type) {
  return type.derives_from(types().tuple) &&
         find_member(run, type, "_fields").as<Tuple>() != nullptr;
}

bool is_plain_mapping(const Class& type) {
  return &type == &types().dict || &type == &types().ordered_dict || &type == &default_dict_type();
}

/// What a container holds, and what else is needed to rebuild it.
struct Opened {
  Values children;
  Value context = Value::none();
};

std::optional<Opened> open(Run& run, Value tree) {
  Class& type = type_of(tree);
  if (&type == &types().tuple || &type == &types().list) {
    return Opened{collect(run, tree)};
  }
  if (&type == &size_class()) {  // Importing the compiler makes it a node, rebuilt as a tuple.
    return Opened{collect(run, tree)};
  }
  if (&type == &types().deque) {
    return Opened{collect(run, tree), tree.as<List>()->bound()};
  }
  if (is_plain_mapping(type)) {
    const Value factory =
        &type == &default_dict_type() ? get_attribute(run, tree, "default_factory") : Value::none();
    Values keys;
    Values values;
    for (const auto& [key, value] : items_of(run, *tree.as<Dict>())) {
      keys.push_back(key);
      values.push_back(value);
    }
    return Opened{std::move(values), run.tuple({factory, run.tuple(std::move(keys))})};
  }
  if (const auto* tuple = tree.as<Tuple>();
      tuple && (type.module() == "torch.return_types" || is_named_tuple(run, type))) {
    return Opened{tuple->items()};
  }
  if (const Value registered = find_registered(run, type); registered.is_present()) {
    const Values parts = collect(run, call(run, registered.as<Tuple>()->items()[0], {tree}));
    if (parts.size() != 2) {
      raise(Error::kValueError, "a flatten function must return (children, context)");
    }
    return Opened{collect(run, parts[0]), parts[1]};
  }
  return std::nullopt;
}

Value rebuild(Run& run, Class& type, Values children, Value context) {
  if (&type == &types().list || &type == &types().deque) {
    return run.make<List>(type, std::move(children), &type == &types().deque ? context : Value());
  }
  if (is_plain_mapping(type)) {
    const Values& parts = context.as<Tuple>()->items();
    const Value made =
        &type == &default_dict_type() ? call(run, type, {parts[0]}) : call(run, type);
    for (std::size_t i = 0; i < children.size(); ++i) {
      set_item(run, made, parts[1].as<Tuple>()->items()[i], children[i]);
    }
    return made;
  }
  if (type.is_shared()) {
    return run.make<Tuple>(&type == &size_class() ? types().tuple : type, std::move(children));
  }
  if (const Value registered = find_registered(run, type); registered.is_present()) {
    return call(run, registered.as<Tuple>()->items()[1], {run.list(std::move(children)), context});
  }
  return call(run, type, Args{children});
}

/// Appends the leaves, and returns the TreeSpec.
Value flatten(Run& run, Value tree, Value is_leaf, Values& leaves) {
  const Run::Nested nested(run);
  const bool stops = is_leaf.is_given() && truth(run, call(run, is_leaf, {tree}));
  std::optional<Opened> opened = stops ? std::nullopt : open(run, tree);
  if (!opened) {
    leaves.push_back(tree);
    return leaf_spec();
  }
  const std::size_t before = leaves.size();
  for (Value& child : opened->children) {
    child = flatten(run, child, is_leaf, leaves);
  }
  return run.record(spec_class(),
                    {type_of(tree), opened->context, run.tuple(std::move(opened->children)),
                     Value::count(leaves.size() - before)});
}

/// Takes its leaves from the front of `leaves`.
Value unflatten(Run& run, const Record& spec, ValueSpan& leaves) {
  const Run::Nested nested(run);
  if (spec[kClass].is_none()) {
    return std::exchange(leaves, leaves.subspan(1))[0];
  }
  Values children = spec[kChildren].as<Tuple>()->items();
  for (Value& child : children) {
    child = unflatten(run, *child.as<Record>(), leaves);
  }
  run.charge_items(children.size());
  return rebuild(run, *spec[kClass].as<Class>(), std::move(children), spec[kContext]);
}

struct Flat {
  Values leaves;
  Value spec;
};

Flat flatten_tree(Run& run, Value tree, Value is_leaf) {
  constexpr std::size_t kUsualLeaves = 8;
  Flat flat;
  flat.leaves.reserve(kUsualLeaves);
  flat.spec = flatten(run, tree, is_leaf, flat.leaves);
  return flat;
}

Value unflatten_tree(Run& run, ValueSpan leaves, Value spec) {
  const Record& root = expect_record(spec, spec_class());
  if (std::ssize(leaves) != root[kLeafCount].as_int()) {
    raise(Error::kValueError, "the number of leaves does not match the spec");
  }
  return unflatten(run, root, leaves);
}

/// `selector` is a class, a tuple of classes or a predicate.
bool is_selected(Run& run, Value selector, Value leaf) {
  return selector.as<Class>() != nullptr || selector.as<Tuple>() != nullptr
             ? is_instance(run, leaf, selector)
             : truth(run, call(run, selector, {leaf}));
}

/// `tree_map` and its three variants. The `_only` ones take a selector first.
Native mapper(bool only, bool in_place) {
  return [only, in_place](Run& run, const Args& args) {
    const auto [is_leaf] = Args{{}, args.keywords}.bind({"*is_leaf?"});
    Args{args.positional}.expect(only ? 3 : 2, only ? 3 : SIZE_MAX);
    const Args rest = args.drop(only ? 1 : 0);
    std::vector<Flat> trees;
    for (const Value tree : rest.positional.subspan(1)) {
      trees.push_back(flatten_tree(run, tree, is_leaf));
      if (!equal(run, trees.back().spec, trees[0].spec) ||
          trees.back().leaves.size() != trees[0].leaves.size()) {
        unsupported("tree_map over trees of different structure");
      }
    }
    Values mapped = trees[0].leaves;
    Values operands(trees.size());
    for (std::size_t i = 0; i < mapped.size(); ++i) {
      std::transform(trees.begin(), trees.end(), operands.begin(),
                     [&](const Flat& tree) { return tree.leaves[i]; });
      if (!only || is_selected(run, args[0], mapped[i])) {
        mapped[i] = call(run, rest[0], Args{operands});
      }
    }
    return in_place ? rest[1] : unflatten_tree(run, mapped, trees[0].spec);
  };
}

/// `tree_any` (looking for true) or `tree_all` (looking for false), and their `_only` variants.
Native searcher(bool only, bool wanted) {
  return taking(only ? 3 : 2, [only, wanted](Run& run, const Args& args) {
    const Args rest = args.drop(only ? 1 : 0);
    const Values leaves = flatten_tree(run, rest[1], {}).leaves;
    const bool found = std::any_of(leaves.begin(), leaves.end(), [&](Value leaf) {
      return (!only || is_selected(run, args[0], leaf)) &&
             truth(run, call(run, rest[0], {leaf})) == wanted;
    });
    return Value::boolean(found == wanted);
  });
}

Flat flatten_arguments(Run& run, const Args& args) {
  const auto [tree, is_leaf] = args.bind({"tree", "is_leaf?"});
  return flatten_tree(run, tree, is_leaf);
}

Value register_node(Run& run, const Args& args) {
  const auto [cls, flatten_function, unflatten_function, name] =
      args.bind({"cls", "flatten_fn", "unflatten_fn", "*serialized_type_name?"});
  auto& type = expect<Class>(cls);
  if (type.is_shared() || type.derives_from(types().tuple)) {
    unsupported("registering " + type.name() + " as a pytree node");
  }
  if (find_registered(run, type).is_present()) {
    raise(Error::kValueError, "the class is already registered as a pytree node");
  }
  const Value registry =
      call_method(run, run.module_state(), "setdefault", {run.str(kRegistry), run.dict()});
  set_item(run, registry, type, run.tuple({flatten_function, unflatten_function}));
  return Value::none();
}

}  // namespace

void install(language::Library& library) {
  library.module("torch.utils._pytree")
      .function("tree_flatten",
                [](Run& run, const Args& args) -> Value {
                  const Flat flat = flatten_arguments(run, args);
                  return run.tuple({run.list(flat.leaves), flat.spec});
                })
      .function("tree_leaves",
                [](Run& run, const Args& args) -> Value {
                  return run.list(flatten_arguments(run, args).leaves);
                })
      .function("tree_structure",
                [](Run& run, const Args& args) { return flatten_arguments(run, args).spec; })
      .function("tree_unflatten",
                [](Run& run, const Args& args) {
                  const auto [leaves, spec] = args.bind({"leaves", "treespec"});
                  return unflatten_tree(run, collect(run, leaves), spec);
                })
      .function("tree_map", mapper(false, false))
      .function("tree_map_", mapper(false, true))
      .function("tree_map_only", mapper(true, false))
      .function("tree_map_only_", mapper(true, true))
      .function("tree_any", searcher(false, true))
      .function("tree_all", searcher(false, false))
      .function("tree_any_only", searcher(true, true))
      .function("tree_all_only", searcher(true, false))
      .function("register_pytree_node", register_node);
}

}  // namespace lockstep::reference::pytree
