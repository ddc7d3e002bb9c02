//! The arguments that timm builds a network with. Many change what it computes and none of its
//! weights' shapes, so whatever is not known here is refused.

use serde_json::Value;

/// Whether the network that is built here predicts as timm's does with this argument.
pub(super) fn is_honoured(key: &str, value: &Value) -> bool {
    let is_any = |names: &[&str]| {
        value.as_str().is_some_and(|it| names.iter().any(|name| it.eq_ignore_ascii_case(name)))
    };
    match key {
        _ if value.is_null() => true,
        // The first is read from the weights, and the second with the preprocessing.
        "num_classes" | "in_chans" => true,
        // These act only in training or in loading.
        "drop_rate" | "drop_path_rate" | "drop_block_rate" | "proj_drop_rate" => true,
        "zero_init_last" | "memory_efficient" => true,
        "pretrained" | "scriptable" | "exportable" | "no_jit" => true,
        // The rest may only repeat timm's defaults.
        "act_layer" => is_any(&["relu"]),
        "norm_layer" => is_any(&["batchnorm", "batchnorm2d"]),
        "global_pool" => is_any(&["avg", "fast"]),
        "stem_type" => value == "",
        "output_stride" => value == 32,
        "cardinality" => value == 1,
        "base_width" | "stem_width" => value == 64,
        "avg_down" | "replace_stem_pool" => value == false,
        "label_offset" => value == 0,
        _ => false,
    }
}
