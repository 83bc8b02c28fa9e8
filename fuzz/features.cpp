// Reads features off a program's text. It is coarser than the generator on purpose: spellings that
// are likely to share a cause share a feature.

#include "fuzz/features.h"

#include <algorithm>
#include <set>

#include "fuzz/operator_programs.h"
#include "fuzz/syntax/calls.h"
#include "fuzz/syntax/vocabulary.h"

namespace lockstep::fuzz {
namespace {

/// Names, attributes and keywords that show a feature wherever they stand.
struct Sign {
  std::string_view feature;
  std::string_view words;
};

constexpr Sign kSigns[] = {
    {"autograd.backward", "backward"},
    {"autograd.detach", "detach"},
    {"autograd.function", "Function"},
    {"autograd.grad_attribute", "grad"},
    {"autograd.grad_mode", "no_grad enable_grad set_grad_enabled inference_mode"},
    {"autograd.leaf_input", "Parameter Linear"},
    {"autograd.requires_grad", "detach_"},
    {"autograd.retain_grad", "retain_grad"},
    {"classes.context_manager", "contextmanager"},
    {"classes.copy", "copy"},
    {"classes.dataclass", "dataclass"},
    {"container.deque", "deque"},
    {"container.dict", "setdefault popitem move_to_end"},
    {"container.iterator", "iter"},
    {"container.list", "append appendleft extend insert reverse rotate pop clear"},
    {"container.set", "set discard"},
    {"container.special_dict", "OrderedDict defaultdict"},
    {"control.branch_on_autograd", "grad_fn is_leaf is_grad_enabled"},
    {"control.branch_on_layout", "is_contiguous stride storage_offset _base"},
    {"control.dynamic", "dynamic mark_dynamic"},
    {"control.fullgraph", "fullgraph"},
    {"control.graph_break", "graph_break disable item"},
    {"device.optimizer", "SGD"},
    {"dtensor.asynchronous", "async_op"},
    {"dtensor.branch", "is_shard is_partial device_mesh"},
    {"dtensor.collective", "all_reduce"},
    {"dtensor.gather", "full_tensor"},
    {"dtensor.local", "to_local from_local _local_tensor"},
    {"dtensor.mesh", "init_device_mesh DeviceMesh"},
    {"dtensor.pending_input", "Partial"},
    {"dtensor.redistribute", "redistribute"},
    {"hooks.accumulation", "register_post_accumulate_grad_hook"},
    {"hooks.backward", "register_full_backward_hook register_full_backward_pre_hook"},
    {"hooks.forward", "register_forward_hook register_forward_pre_hook"},
    {"hooks.global", "register_module_forward_hook register_module_forward_pre_hook"},
    {"hooks.removal", "remove"},
    {"hooks.tensor", "register_hook"},
    {"memory.as_strided", "as_strided"},
    {"memory.dtype_view", "int32"},
    {"memory.metadata_write", kMetadataWrites},
    {"memory.odd_view", "diagonal expand expand_as unfold"},
    {"memory.out", "out"},
    {"memory.resize", "resize_"},
    {"memory.scatter", "slice_scatter select_scatter"},
    {"memory.set", "set_"},
    {"memory.split", kSplitViews},
    {"setattr.instance_dict", "__dict__ __setattr__"},
    {"setattr.module_tables", "parameters buffers _buffers zero_grad"},
    {"setattr.optional", "hasattr"},
    {"setattr.property", "property"},
    {"subclass.branch_on_type", "isinstance"},
    {"subclass.read_inner", "payload twin"},
    {"subclass.torch_function", "as_subclass"},
};

/// Assignments to these attributes. Any other is "setattr.rebind".
constexpr Sign kStores[] = {
    {"autograd.grad_attribute", "grad"},
    {"autograd.requires_grad", "requires_grad"},
    {"classes.polymorphism", "__class__ __call__"},
    {"memory.data_assignment", "data"},
    {"setattr.forward", "forward"},
    {"subclass.write_inner", "payload twin"},
    {"subclass.write_metadata", "meta"},
};

/// Words that are signs only as a keyword or an attribute: they are common names for variables.
constexpr std::string_view kNotAsNames =
    "out grad payload twin stride item backward dynamic copy diagonal";

bool is_move(const Node& node) {
  return node.is(Syntax::kCall) && node[0].is(Syntax::kAttribute) && node[0].text == "to" &&
         node.children.size() > 1 && (node[1].text == "DEVICE" || node[1].text == "cpu");
}

enum class Place { kTopLevel, kConstructor, kFunction };

class FeatureReader {
 public:
  explicit FeatureReader(const Node& program) : program_(program) {
    walk(program, [&](const Node& node) {
      if (assigned_name(node).empty()) return;
      const Node& value = node[1];
      if (value.is(Syntax::kList) || value.is(Syntax::kDict) || root_of(value) == "collections") {
        containers_.emplace(assigned_name(node));
      }
    });
    read(program, Place::kTopLevel);
    count_calls();
  }

  [[nodiscard]] Features features() const { return {found_.begin(), found_.end()}; }

 private:
  void read(const Node& node, Place place) {
    if (is_wrapper_subclass(node)) found_.insert("subclass.wrapper");
    if (node.is(Syntax::kFunction)) {
      place = node.text == "__init__" ? Place::kConstructor : Place::kFunction;
      if (node.text == "__torch_function__") found_.insert("subclass.torch_function");
    }
    if (node.is_statement()) {
      statement(node, place);
    } else {
      expression(node, place);
    }
    for (const Node& child : node.children) {
      if (!is_wrapper_subclass(node)) {
        read(child, place);
        continue;
      }
      for (const Node& member : child.children) {
        if (!is_contract_method(node, member)) read(member, place);
      }
    }
  }

  void statement(const Node& node, Place place) {
    switch (node.kind) {
      case Syntax::kAssign:
      case Syntax::kAugmentedAssign:
        return store(node, place);
      case Syntax::kDelete:
        found_.insert(node[0].is(Syntax::kAttribute) ? "setattr.delete" : "container.list");
        return;
      case Syntax::kClass:
        if (place == Place::kFunction) found_.insert("classes.closure_class");
        return;
      case Syntax::kGlobal:
        found_.insert("setattr.global");
        return;
      case Syntax::kNonlocal:
        found_.insert("setattr.nonlocal");
        return;
      case Syntax::kTry:
        found_.insert(place == Place::kFunction ? "control.caught_exception"
                                                : "control.escaping_exception");
        return;
      default:
        return;
    }
  }

  void store(const Node& node, Place place) {
    const Node& target = node[0];
    if (target.is(Syntax::kAttribute)) {
      if (place != Place::kConstructor && !match(kStores, target.text)) {
        found_.insert("setattr.rebind");
      }
    } else if (target.is(Syntax::kSubscript) && holds_items(target)) {
      found_.insert(target[1].is(Syntax::kString) ? "container.dict" : "container.list");
    } else if (target.is(Syntax::kSubscript) || node.is(Syntax::kAugmentedAssign)) {
      write(place);
    }
    stored_ = &target;
  }

  void expression(const Node& node, Place place) {
    if (&node == stored_) return;
    if (node.is(Syntax::kYield) || node.is(Syntax::kGenerator)) found_.insert("control.generator");
    if (node.is(Syntax::kComparand) && node.text.starts_with("is") &&
        !node[0].is(Syntax::kConstant)) {
      found_.insert("control.branch_on_identity");
    }
    if (node.is(Syntax::kSubscript) && !holds_items(node)) view(place);
    if (is_move(node)) found_.insert(place == Place::kFunction ? "device.transfer" : "device.move");
    if (node.is(Syntax::kName) && has_word(kNotAsNames, node.text)) return;
    if (node.is(Syntax::kName) || node.is(Syntax::kAttribute) || node.is(Syntax::kKeyword)) {
      word(node, place);
    }
  }

  void word(const Node& node, Place place) {
    const std::string& text = node.text;
    const bool inside = place == Place::kFunction;
    if (text == "Parameter" && inside) found_.insert("autograd.new_parameter");
    if (text == "backward" && inside) found_.insert("autograd.backward_inside");
    if (text.starts_with("register_forward") && inside) found_.insert("hooks.registered_inside");
    if (text == "out" && node.is(Syntax::kKeyword)) write(place);
    if (text == "detach" && !inside) return view(place);  // one more way to share memory
    if (match(kSigns, text)) return;
    if (text.starts_with("requires_grad")) {
      const bool changes = inside && text.ends_with('_');
      found_.insert(changes ? "autograd.requires_grad" : "autograd.leaf_input");
    } else if (text == "setattr" || (text == "register_buffer" && inside)) {
      found_.insert("setattr.rebind");
    } else if (text == "delattr") {
      found_.insert("setattr.delete");
    } else if (node.is(Syntax::kAttribute)) {
      if (text == "data") found_.insert("autograd.detach");
      if (is_in_place_name(text)) write(place);
      if (has_word(kPlainViews, text)) view(place);
      if (has_word(kPassThroughs, text) && inside) found_.insert("memory.pass_through");
    }
  }

  template <std::size_t kCount>
  bool match(const Sign (&signs)[kCount], std::string_view text) {
    for (const Sign& sign : signs) {
      if (!has_word(sign.words, text)) continue;
      found_.insert(sign.feature);
      return true;
    }
    return false;
  }

  void write(Place place) {
    found_.insert(place == Place::kFunction ? "memory.write" : "scenario.write_to_result");
  }
  void view(Place place) {
    found_.insert(place == Place::kFunction ? "memory.view" : "memory.view_input");
  }

  /// Whether a subscript is of something other than a tensor, as far as the text tells.
  [[nodiscard]] bool holds_items(const Node& subscript) const {
    const Node& container = subscript[0];
    return subscript[1].is(Syntax::kString) || containers_.contains(container.text) ||
           has_word("args items shape grad_input grad_output saved_tensors meta", container.text);
  }

  /// A divergence that needs a second call is usually in a guard.
  void count_calls() {
    const Names compiled = compiled_names(program_);
    int calls = 0;
    for (const Node& statement : program_.children) {
      if (is_definition(statement)) continue;
      walk(statement, [&](const Node& node) { calls += calls_one_of(node, compiled) ? 1 : 0; });
    }
    if (calls > 1) found_.insert("scenario.repeat");
  }

  const Node& program_;
  const Node* stored_ = nullptr;  ///< the target that store() has just accounted for
  Names containers_;
  std::set<std::string_view> found_;
};

/// What surrounds an operator and may be the cause itself. The rest only says how it was spelled.
constexpr std::string_view kAroundOperators =
    "control.dynamic dtensor.mesh hooks.forward hooks.tensor memory.out scenario.repeat "
    "setattr.rebind subclass.wrapper";

Features features_of_operator_program(const Node& program) {
  Features features = subjects_of(program);
  for (const std::string& feature : FeatureReader(program).features()) {
    if (has_word(kAroundOperators, feature)) features.push_back(feature);
  }
  std::ranges::sort(features);
  return features;
}

}  // namespace

Features features_of(std::string_view source) {
  const std::optional<Node> program = try_parse(source);
  if (program && is_operator_program(*program)) return features_of_operator_program(*program);
  return program ? FeatureReader(*program).features() : Features();
}

}  // namespace lockstep::fuzz
