//! Ctrl-C, and other signals.

use std::io::{BufRead, BufReader, Write};
use std::process::{Child, Command};
use std::time::{Duration, Instant};

use crate::sandbox::{Outcome, Sandbox, XOR, lines};

pub(crate) fn send(signal: &str, child: &Child) {
    let kill = format!("kill -{signal} {}", child.id());
    assert!(Command::new("sh").args(["-c", &kill]).status().unwrap().success());
}

fn interrupt(mut child: Child) -> Outcome {
    send("INT", &child);
    let start = Instant::now();
    while child.try_wait().unwrap().is_none() {
        if start.elapsed() > Duration::from_secs(10) {
            child.kill().unwrap();
        }
        std::thread::sleep(Duration::from_millis(10));
    }
    Outcome::of(child)
}

#[test]
fn reading_ends_though_the_input_has_not() {
    let sandbox = Sandbox::new("").with("model", "old");
    let mut child = sandbox.spawn("train - -o model");
    // More than a pipe holds, so the command is reading when this returns.
    child.stdin.as_mut().unwrap().write_all(XOR.repeat(10_000).as_bytes()).unwrap();
    interrupt(child).exits(130, "");
    assert_eq!(sandbox.read("model"), b"old");
}

#[test]
fn a_cancelled_fit_goes_beside_the_old_model() {
    // Labels that are noise, at a C that takes very long to fit them.
    let noise = |row: usize| {
        format!("{} 1:{} 2:{}", row * row / 7 % 2, row * 7919 % 1009, row * 104_729 % 997)
    };
    let sandbox = Sandbox::new(lines(20_000, noise)).with("model", "old");
    let mut child = sandbox.spawn("train data -o model -c 1e7 --gamma 50 --json");
    let mut notes = BufReader::new(child.stderr.take().unwrap());
    notes.read_line(&mut String::new()).unwrap();
    std::thread::sleep(Duration::from_millis(500));
    assert_eq!(interrupt(child).exits(3, "").json()["status"], "cancelled");
    assert_eq!(sandbox.read("model"), b"old");
    sandbox.run("predict model.partial data").exits(0, "cancelled");
}

#[test]
fn a_cancelled_training_on_sound_is_kept() {
    let sandbox = crate::sound::library();
    let mut child =
        sandbox.spawn("recommend sound train data music -o model --epochs 9999999 --json");
    // The second note comes when the files have been listed.
    let mut notes = BufReader::new(child.stderr.take().unwrap()).lines();
    notes.nth(1).unwrap().unwrap();
    std::thread::sleep(Duration::from_secs(2));
    assert_eq!(interrupt(child).exits(3, "").json()["status"], "cancelled");
    sandbox.run("recommend sound for model low0 new").exits(0, "cancelled");
}

#[test]
fn predicting_ends_though_nobody_reads_the_output() {
    let sandbox = Sandbox::new(XOR).with("many", XOR.repeat(20_000)).trained("");
    let mut child = sandbox.spawn("predict model many --scores");
    let mut output = BufReader::new(child.stdout.take().unwrap());
    output.read_line(&mut String::new()).unwrap();
    interrupt(child).exits(130, "");
}

#[cfg(target_os = "linux")]
mod while_writing {
    use std::os::unix::process::ExitStatusExt;
    use std::process::Stdio;

    use super::*;

    /// Its input stays open, so its output stays half-written. `handling` is a flag of `env`.
    fn predicting(handling: &str) -> (Sandbox, Child) {
        let sandbox = Sandbox::new(XOR).with("out", "old").trained("");
        let mut child = Command::new("env")
            .args([handling, env!("CARGO_BIN_EXE_mercer"), "predict", "model", "-", "-o", "out"])
            .current_dir(sandbox.path("."))
            .stdin(Stdio::piped())
            .spawn()
            .unwrap();
        // More than a pipe holds, so the command is reading when this returns.
        child.stdin.as_mut().unwrap().write_all(XOR.repeat(10_000).as_bytes()).unwrap();
        assert_eq!(files(&sandbox), 4, "there is a draft");
        (sandbox, child)
    }

    fn files(sandbox: &Sandbox) -> usize {
        sandbox.path(".").read_dir().unwrap().count()
    }

    #[test]
    fn a_signal_leaves_the_old_file_and_no_draft() {
        for (signal, ending) in
            [("TERM", (Some(15), None)), ("HUP", (Some(1), None)), ("INT", (None, Some(130)))]
        {
            let (sandbox, mut child) = predicting("--default-signal");
            let _open = child.stdin.take();
            send(signal, &child);
            let status = child.wait().unwrap();
            assert_eq!((status.signal(), status.code()), ending);
            assert_eq!((files(&sandbox), sandbox.read("out")), (3, b"old".into()), "{signal}");
        }
    }

    #[test]
    fn an_ignored_hangup_stays_ignored() {
        let (sandbox, mut child) = predicting("--ignore-signal=HUP");
        send("HUP", &child);
        assert!(child.wait().unwrap().success());
        assert_eq!(sandbox.read("out"), b"a\na\nb\nb\n".repeat(10_000));
    }
}
