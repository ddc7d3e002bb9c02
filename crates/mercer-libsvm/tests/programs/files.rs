//! What all five programs do to keep files safe.

use crate::sandbox::Sandbox;

const DATA: &str = "1 1:1\n-1 1:-1\n";

fn trained() -> Sandbox {
    let sandbox = Sandbox::new(DATA);
    sandbox.ok("svm-train data kernel");
    sandbox.ok("liblinear-train data linear");
    sandbox
}

#[test]
fn no_program_overwrites_its_input() {
    let sandbox = trained();
    let contents = || ["data", "kernel", "linear"].map(|name| sandbox.read(name));
    let before = contents();
    for line in [
        "svm-train data data",
        "svm-predict data kernel ./data",
        "svm-predict data kernel kernel",
        "svm-scale -s data data",
        "liblinear-train data data",
        "liblinear-predict data linear data",
        "liblinear-predict data linear linear",
    ] {
        sandbox.run(line).exits(1, "it is one of the inputs");
        assert_eq!(contents(), before, "{line}");
    }
}

#[cfg(target_os = "linux")]
mod on_linux {
    use std::os::unix::fs::MetadataExt;
    use std::os::unix::process::ExitStatusExt;
    use std::time::Duration;

    use super::*;
    use crate::sandbox::Outcome;

    /// Its model has a line for each index, which takes many seconds to write.
    const WIDE: &str = "1 1:1\n-1 1000000000:1\n";

    /// The size of each hidden file.
    fn drafts(sandbox: &Sandbox) -> Vec<u64> {
        let files = sandbox.path(".").read_dir().unwrap().flatten();
        let hidden = files.filter(|file| file.file_name().to_string_lossy().starts_with('.'));
        hidden.filter_map(|file| Some(file.metadata().ok()?.len())).collect()
    }

    #[test]
    fn nor_does_one_that_reads_or_writes_a_redirected_stream() {
        let sandbox = Sandbox::new(DATA);
        for script in ["svm-scale data >> data", "svm-train - data < data"] {
            Outcome::of(sandbox.shell(script)).exits(1, "it is one of the inputs");
            assert_eq!(sandbox.read("data"), DATA);
        }
    }

    #[test]
    fn what_is_made_from_private_data_is_private() {
        let sandbox = trained();
        let script = "set -e; umask 022; chmod 600 data; svm-train data 1; liblinear-train data 2
            svm-predict data kernel 3; liblinear-predict data linear 4; svm-scale -s 5 data";
        Outcome::of(sandbox.shell(script)).exits(0, "");
        let mode = |name| sandbox.path(name).metadata().unwrap().mode() & 0o777;
        assert_eq!(["1", "2", "3", "4", "5"].map(mode), [0o600; 5]);
    }

    #[test]
    fn a_signal_leaves_the_old_model_and_no_draft_unless_it_is_ignored() {
        for (handling, signals, fatal) in [
            ("--default-signal", "TERM", 15),
            ("--default-signal", "HUP", 1),
            ("--default-signal", "INT", 2),
            ("--ignore-signal=HUP", "HUP TERM", 15),
        ] {
            let sandbox = Sandbox::new(WIDE).with("model", "old");
            let script = format!("exec env {handling} liblinear-train -q data model");
            let mut child = sandbox.shell(&script).spawn().unwrap();
            while drafts(&sandbox).iter().all(|&size| size == 0) {
                assert_eq!(child.try_wait().unwrap(), None);
                std::thread::sleep(Duration::from_millis(1));
            }
            let kill = format!("for signal in {signals}; do kill -$signal {}; done", child.id());
            Outcome::of(sandbox.shell(&kill)).exits(0, "");
            assert_eq!(child.wait().unwrap().signal(), Some(fatal));
            assert_eq!((drafts(&sandbox), sandbox.read("model")), (vec![], "old".into()));
        }
    }

    #[test]
    fn a_limit_on_file_size_is_an_error_that_leaves_no_draft() {
        let sandbox = Sandbox::new(WIDE);
        let limited = sandbox.shell("ulimit -f 8; liblinear-train data model");
        Outcome::of(limited).exits(1, "model: cannot write it");
        assert!(drafts(&sandbox).is_empty());
    }

    #[test]
    fn an_escape_code_in_a_name_is_spelled_out_on_a_terminal() {
        let script = "script -qc 'svm-train \"\u{1b}]0;title\u{7}\"' /dev/null";
        let shown = Outcome::of(Sandbox::new("").shell(script)).stdout;
        assert!(shown.contains(r"\u{1b}]0;title\u{7}") && !shown.contains('\u{1b}'), "{shown:?}");
    }
}
