#pragma once

#include <array>

#include "reference_engine/nn/torch_calls.h"

namespace lockstep::reference::nn {

/// `torch.nn.Module`. An instance is a plain object whose `__dict__` holds PyTorch's own tables.
Class& module_class();
bool is_module(Value value);

inline constexpr const char* kParameters = "_parameters";
inline constexpr const char* kBuffers = "_buffers";
inline constexpr const char* kSubmodules = "_modules";
inline constexpr const char* kNonPersistent = "_non_persistent_buffers_set";

inline constexpr std::array kHookTables = {
    "_forward_pre_hooks",         "_forward_hooks",
    "_backward_pre_hooks",        "_backward_hooks",
    "_state_dict_pre_hooks",      "_state_dict_hooks",
    "_load_state_dict_pre_hooks", "_load_state_dict_post_hooks"};
/// Each says something about the hooks whose ids it holds.
inline constexpr std::array kHookOptionTables = {
    "_forward_hooks_with_kwargs", "_forward_hooks_always_called", "_forward_pre_hooks_with_kwargs"};

/// One of the tables above. Raises AttributeError before `Module.__init__`.
Dict& table_of(Run& run, Value module, const char* name);
/// `Module.__init__(module)`.
void initialize_module(Run& run, Value module);
/// `torch.nn.modules.NAME`, a subclass of Module.
ClassBuilder module_subclass(std::string_view name);

// Module's members, by topic.
void define_hook_methods(ClassBuilder& module);
void define_traversal_methods(ClassBuilder& module);
void define_state_methods(ClassBuilder& module);

void install_global_hooks(Library& library);
void install_containers(ModuleBuilder& nn);
void install_layers(ModuleBuilder& nn);
void install_init(ModuleBuilder init);
void install_optimizers(ModuleBuilder optim);

/// All of `torch.nn` but Parameter and `functional`, and `torch.optim`.
void install_nn(Library& library);

}  // namespace lockstep::reference::nn
