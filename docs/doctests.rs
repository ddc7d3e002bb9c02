//! Runs the manual's Rust examples as tests. They are here because a published crate holds nothing
//! from outside its own folder.

macro_rules! pages {
    ($($name:ident: $path:literal,)*) => {
        $(
            #[cfg(doctest)]
            #[doc = include_str!($path)]
            mod $name {}
        )*
        #[cfg(test)]
        const PAGES: &[&str] = &[$($path),*];
    };
}

pages! {
    readme: "../README.md",
    images: "command/images.md",
    convex: "rust/convex.md",
    descent: "rust/descent.md",
    estimators: "rust/estimators.md",
    kernels: "rust/kernels.md",
    linear: "rust/linear.md",
    networks: "rust/networks.md",
    nystrom: "rust/nystrom.md",
    perceptron: "rust/perceptron.md",
    qp: "rust/qp.md",
    scales: "rust/scales.md",
    search: "rust/search.md",
    svm: "rust/svm.md",
}

#[cfg(test)]
mod tests {
    use std::error::Error;
    use std::path::{Path, PathBuf};
    use std::{env, fs};

    use walkdir::WalkDir;

    const DOCS: &str = env!("CARGO_MANIFEST_DIR");

    mod train {
        include!(concat!(env!("OUT_DIR"), "/train.rs"));
    }

    mod predict {
        include!(concat!(env!("OUT_DIR"), "/predict.rs"));
    }

    /// Each page, with its text.
    fn pages() -> impl Iterator<Item = (PathBuf, String)> {
        let files = WalkDir::new(DOCS).into_iter().map(|entry| entry.unwrap().into_path());
        let pages = files.filter(|path| path.extension() == Some("md".as_ref()));
        pages.chain([Path::new(DOCS).join("../README.md")]).map(|path| {
            let text = fs::read_to_string(&path).unwrap();
            (path, text)
        })
    }

    #[test]
    fn the_tutorials_second_program_loads_what_its_first_saves() -> Result<(), Box<dyn Error>> {
        let folder = tempfile::tempdir()?;
        env::set_current_dir(&folder)?;
        fs::copy(Path::new(DOCS).join("../samples/penguins.csv"), "penguins.csv")?;
        train::main()?;
        predict::main()
    }

    #[test]
    fn every_page_with_rust_in_it_is_tested() {
        for (path, text) in pages().filter(|(_, text)| text.contains("```rust")) {
            let mut tested = super::PAGES.iter().chain(&["rust/tutorial.md"]);
            assert!(tested.any(|page| path.ends_with(page)), "list {path:?} in doctests.rs");
            assert!(!text.contains("```rust,ignore"), "{path:?} has an ignored example");
        }
    }

    #[test]
    fn every_link_leads_to_a_file_and_a_heading() {
        let anchor = |heading: &str| {
            let is_kept = |c: char| c.is_alphanumeric() || "-_ ".contains(c);
            let title = heading.trim_start_matches('#').trim().to_lowercase();
            title.replace(|c| !is_kept(c), "").replace(' ', "-")
        };
        for (path, text) in pages() {
            let links = text.split("](").skip(1).filter_map(|rest| rest.split(')').next());
            for link in links.filter(|link| !link.contains("://")) {
                let (file, heading) = link.split_once('#').unwrap_or((link, ""));
                let target = if file.is_empty() { path.clone() } else { path.with_file_name(file) };
                let has_heading = || {
                    let text = fs::read_to_string(&target).unwrap();
                    text.lines().any(|line| line.starts_with('#') && anchor(line) == heading)
                };
                assert!(
                    target.exists() && (heading.is_empty() || has_heading()),
                    "{path:?}: {link}"
                );
            }
        }
    }
}
