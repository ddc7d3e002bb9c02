//! Lets macOS's linker leave Python's symbols open in a plain `cargo build`, as maturin would.

fn main() {
    pyo3_build_config::add_extension_module_link_args();
    println!("cargo::rerun-if-changed=build.rs");
}
