//! Copies the tutorial's two programs to files. The second loads what the first saves, so one test
//! runs both, where rustdoc would run them in any order.

use std::path::Path;
use std::{env, fs, io};

fn main() -> io::Result<()> {
    println!("cargo::rerun-if-changed=rust/tutorial.md");
    let page = fs::read_to_string("rust/tutorial.md")?;
    let programs: Vec<_> = page.split("```").filter_map(|part| part.strip_prefix("rust")).collect();
    assert_eq!(programs.len(), 2, "doctests.rs runs two of the tutorial's programs");
    let folder = env::var_os("OUT_DIR").expect("cargo sets it");
    for (name, program) in ["train.rs", "predict.rs"].into_iter().zip(programs) {
        fs::write(Path::new(&folder).join(name), program.replace("fn main", "pub(super) fn main"))?;
    }
    Ok(())
}
