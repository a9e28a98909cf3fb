//! The Godot side of TDM Importer. It passes files and settings to `tdm-core` and holds no map logic.

mod baking;
mod check;
mod dock;
mod editor_configs;
mod entry;
mod export;
mod file_dock;
mod first_scan;
mod hand_over;
mod heap;
mod help;
mod host;
mod importer;
mod instantiate;
mod introspect;
mod link;
mod loader;
mod log;
mod main_thread;
mod model;
mod model_copies;
mod model_importer;
mod navigation;
mod overlay;
mod overrides;
mod plugin;
mod post_import;
mod progress;
mod project;
mod renderers;
mod settings;
mod staleness;
mod terrain3d;
mod variant;
mod watcher;
mod workarounds;

use godot::init::InitStage;
use godot::prelude::*;

/// A build makes many small allocations on several threads, which the system allocators handle slowly.
#[cfg_attr(not(debug_assertions), global_allocator)]
static ALLOCATOR: mimalloc::MiMalloc = mimalloc::MiMalloc;

struct Extension;

// Godot calls `entry::gdext_rust_init`, which calls this.
#[gdextension(entry_symbol = tdm_load)]
unsafe impl ExtensionLibrary for Extension {
    fn on_stage_init(stage: InitStage) {
        if stage == InitStage::Editor {
            std::sync::LazyLock::force(&host::ADDON);
            help::add_class_pages();
            first_scan::prepare();
        }
    }

    fn on_stage_deinit(stage: InitStage) {
        if stage == InitStage::MainLoop {
            loader::shut_down();
            baking::OVEN.clear();
        }
        if stage == InitStage::Scene {
            tdm_core::threads::shut_down();
        }
    }
}
